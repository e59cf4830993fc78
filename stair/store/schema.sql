-- The record, format 2. Times are ISO 8601 in UTC, and an unknown value is ''.

-- 'identity' ties a tantivy index to the record that it was made from. 'reread' is there while a
-- migration is unfinished, and is the id of the last page that it has done.
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    language TEXT NOT NULL,
    author TEXT NOT NULL,
    published TEXT NOT NULL,
    site_name TEXT NOT NULL,
    licence TEXT NOT NULL,
    fetched TEXT NOT NULL,            -- '' for a bookmark, whose text is at most a snippet
    digest BLOB NOT NULL,             -- BLAKE2b-128 of the text
    kept INTEGER NOT NULL DEFAULT 0   -- added outside any topic, so it outlives them
);
CREATE INDEX pages_by_digest ON pages (digest);

CREATE TABLE texts (
    page_id INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    structure BLOB NOT NULL DEFAULT x''  -- the rest of its document: see Document.pack
);

CREATE TABLE bodies (
    page_id INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    content_type TEXT NOT NULL,
    etag TEXT NOT NULL,
    last_modified TEXT NOT NULL,
    data BLOB NOT NULL                -- zstd
);

CREATE TABLE links (
    page_id INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    data BLOB NOT NULL                -- zstd of JSON: [[url, anchor, context, in body], ...]
);

-- The other addresses that a page was given or reached under.
CREATE TABLE aliases (
    url TEXT PRIMARY KEY,
    page_id INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX aliases_by_page ON aliases (page_id);

CREATE TABLE tags (
    page_id INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,             -- 'page', 'user', 'import' or a source's name
    PRIMARY KEY (page_id, position)
) WITHOUT ROWID;

-- The latest change to each page, removals included. The index notes the revision it has reached.
CREATE TABLE changes (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    page_id INTEGER NOT NULL UNIQUE
);

CREATE TABLE images (
    url TEXT NOT NULL UNIQUE,
    media_type TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    data BLOB NOT NULL
);

CREATE TABLE page_images (
    page_id INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    PRIMARY KEY (page_id, url)
) WITHOUT ROWID;
CREATE INDEX page_images_by_url ON page_images (url);

CREATE TRIGGER image_unused AFTER DELETE ON page_images
WHEN NOT EXISTS (SELECT 1 FROM page_images WHERE url = old.url)
BEGIN DELETE FROM images WHERE url = old.url; END;

CREATE TABLE vectors (
    page_id INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    model TEXT NOT NULL,
    data BLOB NOT NULL,               -- little-endian float32, of unit length
    UNIQUE (page_id, model)
);

CREATE TABLE topics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,         -- the name, case-folded
    name TEXT NOT NULL,
    crawled TEXT NOT NULL DEFAULT '',
    other_names TEXT NOT NULL DEFAULT '[]',
    options TEXT NOT NULL DEFAULT '{}' -- JSON: where its last crawl started and could go
);

CREATE TABLE members (
    topic_id INTEGER NOT NULL REFERENCES topics (id) ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    score REAL NOT NULL,              -- as the crawl judged it
    depth INTEGER NOT NULL,
    sources TEXT NOT NULL,            -- JSON: the sources that gave it as a seed
    choice TEXT NOT NULL DEFAULT '',  -- 'pin' or 'drop'
    PRIMARY KEY (topic_id, page_id)
) WITHOUT ROWID;
CREATE INDEX members_by_page ON members (page_id);

-- When a page was last pinned, dropped or released, so that an older export does not undo it.
CREATE TABLE choice_times (
    topic_id INTEGER NOT NULL REFERENCES topics (id) ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    time TEXT NOT NULL,
    PRIMARY KEY (page_id, topic_id)
) WITHOUT ROWID;

CREATE TABLE interests (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    options TEXT NOT NULL             -- JSON, as in topics
) WITHOUT ROWID;

-- What each page said when a digest last covered it.
CREATE TABLE seen (
    topic_id INTEGER NOT NULL REFERENCES topics (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    marks BLOB NOT NULL,              -- its text then: eight bytes that say so, and zlib
    UNIQUE (topic_id, url)
);
