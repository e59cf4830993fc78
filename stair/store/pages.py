"""Pages in the record: their text, bodies, links, tags and addresses."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from stair.errors import NotFoundError
from stair.files import file_url
from stair.model import Body, Link, Page, Tag, now
from stair.text.tags import clean_tags


class Pages:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def find(self, url: str) -> int | None:
        """The page with this address, as its own or as another that led to it."""
        return self._first(
            "SELECT id FROM pages WHERE url = ?1"
            " UNION ALL SELECT page_id FROM aliases WHERE url = ?1",
            url,
        )

    def find_typed(self, text: str) -> int | None:
        """The page at an address as a person types it, or at the path of a file that was added."""
        if found := self.find(text):
            return found
        from stair.net.urls import from_user

        spellings = (from_user(text), from_user(f"http://{text}"), file_url(Path(text)))
        found = next(filter(None, map(self.find, filter(None, spellings))), None)
        return found or self._find_printed(text)

    def under(self, prefix: str) -> list[tuple[int, str]]:
        """The id and address of each page whose address begins so."""
        query = "SELECT id, url FROM pages WHERE url BETWEEN ?1 AND ?1 || char(0x10FFFF)"
        return self._db.execute(query, (prefix,)).fetchall()

    def with_same_text(self, text: str) -> int | None:
        return self._first("SELECT min(id) FROM pages WHERE digest = ?", _digest(text))

    def count(self) -> int:
        return self._first("SELECT count(*) FROM pages") or 0

    def addresses(self) -> Iterator[tuple[int, str]]:
        """Every page's id and address, oldest first."""
        return self._db.execute("SELECT id, url FROM pages ORDER BY id")

    def url(self, page_id: int) -> str:
        return str(self._db.execute("SELECT url FROM pages WHERE id = ?", (page_id,)).fetchone()[0])

    def get(self, page_id: int) -> Page:
        if page := self.each([page_id]).get(page_id):
            return page
        raise NotFoundError("The page has been removed.")

    def each(self, ids: Iterable[int]) -> dict[int, Page]:
        """Those of the pages that are still there, as the index may be a moment behind."""
        rows = self._db.execute(
            "SELECT pages.id, url, title, text, language, author, published, site_name, licence,"
            " fetched, structure, EXISTS (SELECT 1 FROM tags WHERE tags.page_id = pages.id)"
            " FROM json_each(?) CROSS JOIN pages ON pages.id = value JOIN texts ON page_id = value",
            (json.dumps(list(ids)),),
        )
        return {
            at: Page(url, title, text, self.tags(at) if is_tagged else (), *facts)
            for at, url, title, text, *facts, is_tagged in rows.fetchall()
        }

    def tags(self, page_id: int) -> tuple[Tag, ...]:
        query = "SELECT name, origin FROM tags WHERE page_id = ? ORDER BY position"
        return tuple(map(Tag._make, self._db.execute(query, (page_id,))))

    def body(self, page_id: int) -> Body | None:
        query = "SELECT data, content_type, etag, last_modified FROM bodies WHERE page_id = ?"
        row = self._db.execute(query, (page_id,)).fetchone()
        return Body(_unpack(row[0]), *row[1:]) if row else None

    def has_body(self, page_id: int) -> bool:
        return bool(self._first("SELECT 1 FROM bodies WHERE page_id = ?", page_id))

    def links(self, page_id: int) -> list[Link]:
        row = self._db.execute("SELECT data FROM links WHERE page_id = ?", (page_id,)).fetchone()
        return [Link(*link) for link in json.loads(_unpack(row[0]))] if row else []

    def aliases(self, page_id: int) -> list[str]:
        query = "SELECT url FROM aliases WHERE page_id = ? ORDER BY url"
        return [url for (url,) in self._db.execute(query, (page_id,))]

    def is_kept(self, page_id: int) -> bool:
        return bool(self._first("SELECT kept FROM pages WHERE id = ?", page_id))

    def put(
        self,
        page: Page,
        body: Body | None = None,
        links: Sequence[Link] = (),
        aliases: Iterable[str] = (),
    ) -> int:
        """Store a page, or update the one at its address. Tags that others gave it stay.

        A copy that is older, emptier or a placeholder gives only its tags, and raises
        WorseCopyError. One that is fetched now has no `fetched` yet.
        """
        from stair.store.copies import WorseCopyError, shortcoming

        page_id = self._first("SELECT id FROM pages WHERE url = ?", page.url)
        stored = self.get(page_id) if page_id else Page(page.url)
        had_body = bool(page_id and self.has_body(page_id))
        served = page.url.startswith("http") and bool(body or had_body)
        reason = shortcoming(page, stored, served)
        # The same text without the markup that it came from adds nothing, and would lose that.
        is_bare = had_body and not body and (page.title, page.text) == (stored.title, stored.text)
        if page_id and (reason or is_bare):
            self.add_tags(page_id, (tag for tag in page.tags if tag.origin != "page"))
            if page.text != stored.text:
                raise WorseCopyError(reason, page_id)
        else:
            page_id = self._write(replace(page, fetched=page.fetched or _after(stored.fetched)))
            self._put_body(page_id, body, links)
        self.add_aliases(page_id, aliases)
        return page_id

    def put_bookmark(self, page: Page, aliases: Iterable[str] = ()) -> int:
        """A page known only by its title or a snippet. To one with a text it gives just tags."""
        for page_id in filter(None, map(self.find, (page.url, page.url.partition("#")[0]))):
            if (stored := self.get(page_id)).fetched or len(stored.text) > 2 * len(page.text):
                self.add_tags(page_id, page.tags)
                break
        else:
            page_id = self._write(replace(page, fetched=""))
        self.add_aliases(page_id, aliases)
        return page_id

    def put_document(self, page_id: int, page: Page) -> None:
        """Store another reading of the same body."""
        query = "UPDATE pages SET digest = ?1 WHERE id = ?2 AND digest != ?1"
        if self._db.execute(query, (_digest(page.text), page_id)).rowcount:
            self._note_change(page_id)
        self._put_text(page_id, page)

    def set_tags(self, page_id: int, tags: Iterable[Tag]) -> None:
        cleaned = clean_tags(tags)
        if set(cleaned) != set(self.tags(page_id)):
            self._db.execute("DELETE FROM tags WHERE page_id = ?", (page_id,))
            rows = [(page_id, position, *tag) for position, tag in enumerate(cleaned)]
            self._db.executemany("INSERT INTO tags VALUES (?, ?, ?, ?)", rows)
            self._note_change(page_id)

    def add_tags(self, page_id: int, tags: Iterable[Tag]) -> None:
        self.set_tags(page_id, [*self.tags(page_id), *tags])

    def add_aliases(self, page_id: int, urls: Iterable[str]) -> None:
        """An address that is some page's own is never taken from it."""
        self._db.executemany(
            "INSERT OR REPLACE INTO aliases"
            " SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 FROM pages WHERE url = ?1)",
            [(url, page_id) for url in urls],
        )

    def touch(self, page_id: int) -> None:
        """Note that the stored copy was found to be current."""
        self._db.execute(
            "UPDATE pages SET fetched = max(fetched, ?) WHERE id = ?", (now(), page_id)
        )

    def keep(self, page_id: int) -> None:
        """Let the page outlive the topics that it is in."""
        self._db.execute("UPDATE pages SET kept = 1 WHERE id = ?", (page_id,))

    def remove(self, page_id: int) -> None:
        self._db.execute("DELETE FROM pages WHERE id = ?", (page_id,))
        self._note_change(page_id)

    def _find_printed(self, text: str) -> int | None:
        """The page whose address is printed so, with its credentials taken out."""
        from stair.store.page_names import page_name
        from stair.text.addresses import public_address, public_link

        if not text.startswith(("http://", "https://")):
            return None
        near = self.under(re.split("[?#; ]", text)[0])
        marked = ((at, url) for at, url in near if "=" in url)
        forms = (public_address, public_link, page_name)
        return next((at for at, url in marked if any(text == form(url) for form in forms)), None)

    def _write(self, page: Page) -> int:
        indexed = (page.title, page.language, page.published, _digest(page.text))
        query = "SELECT title, language, published, digest FROM pages WHERE url = ?"
        changed = self._db.execute(query, (page.url,)).fetchone() != indexed
        page_id: int = self._db.execute(
            "INSERT INTO pages"
            " (url, title, language, published, digest, author, site_name, licence, fetched)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (url) DO UPDATE SET"
            " (title, language, published, digest, author, site_name, licence, fetched)"
            " = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) RETURNING id",
            (page.url, *indexed, page.author, page.site_name, page.licence, page.fetched),
        ).fetchone()[0]
        self._db.execute("DELETE FROM aliases WHERE url = ?", (page.url,))
        self._put_text(page_id, page)
        if changed:
            self._db.execute("DELETE FROM vectors WHERE page_id = ?", (page_id,))
            self._note_change(page_id)
        others = [tag for tag in self.tags(page_id) if tag.origin != "page"]
        self.set_tags(page_id, [*page.tags, *others])
        return page_id

    def _put_text(self, page_id: int, page: Page) -> None:
        row = (page_id, page.text, page.structure)
        self._db.execute("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", row)

    def _put_body(self, page_id: int, body: Body | None, links: Sequence[Link]) -> None:
        self._db.execute("DELETE FROM bodies WHERE page_id = ?", (page_id,))
        self._db.execute("DELETE FROM links WHERE page_id = ?", (page_id,))
        if body:
            row = (page_id, body.content_type, body.etag, body.last_modified, _pack(body.data))
            self._db.execute("INSERT INTO bodies VALUES (?, ?, ?, ?, ?)", row)
        if links:
            packed = _pack(json.dumps(links, check_circular=False).encode())
            self._db.execute("INSERT INTO links VALUES (?, ?)", (page_id, packed))

    def _note_change(self, page_id: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO changes (page_id) VALUES (?)", (page_id,))

    def _first(self, query: str, *values: object) -> int | None:
        row = self._db.execute(query, values).fetchone()
        return row[0] if row else None


def _after(earlier: str) -> str:
    """The time now, to the microsecond if it takes that to tell two copies apart."""
    return now() if now() > earlier else datetime.now(UTC).isoformat()


# A query needs neither hashlib nor zstandard, and should not wait for them to load.


def _digest(text: str) -> bytes:
    from hashlib import blake2b

    return blake2b(text.encode(), digest_size=16).digest()


def _pack(data: bytes) -> bytes:
    import zstandard

    return zstandard.compress(data, 1)


def _unpack(data: bytes) -> bytes:
    import zstandard

    try:
        return zstandard.decompress(data)
    except zstandard.ZstdError as error:
        raise sqlite3.DatabaseError(error) from None
