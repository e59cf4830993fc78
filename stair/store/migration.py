"""Bringing a record of format 1 up to format 2, which keeps each page's document.

One transaction changes the tables. The stored bodies are then read again, and each commit notes
how far that has got, so that the next command goes on after a kill.
"""

import json
import re
import shutil
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

from stair.errors import DroppedError
from stair.extract.result import Extracted
from stair.extract.workers import extract_all
from stair.files import cache_folder
from stair.model import Body, Listener, Notice, Page, Progress
from stair.model.aligning import aligned
from stair.store.database import FILE_NAME, FORMAT, connect_as_is, format_of, is_current
from stair.store.lock import REPAIR, write_lock
from stair.store.migration_digests import upgrade_seen
from stair.store.pages import Pages

COMMIT_SECONDS = 0.5
LEAST_KEPT = 0.9  # of a stored text's words, for a new reading to take its place

TO_FORMAT_2 = """
BEGIN IMMEDIATE;
ALTER TABLE texts ADD COLUMN structure BLOB NOT NULL DEFAULT x'';
CREATE TABLE choice_times (
    topic_id INTEGER NOT NULL REFERENCES topics (id) ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
    time TEXT NOT NULL,
    PRIMARY KEY (page_id, topic_id)
) WITHOUT ROWID;
INSERT INTO choice_times
    SELECT topic_id, page_id, strftime('%Y-%m-%dT%H:%M:%S+00:00') FROM members WHERE choice != '';
INSERT INTO meta VALUES ('reread', 0);
PRAGMA user_version = 2;
COMMIT;
"""


def migrate(folder: Path, listener: Listener) -> None:
    with write_lock(folder, REPAIR), closing(connect_as_is(folder, to_write=True)) as db:
        if is_current(db):  # another command did it while this one waited
            return
        listener(Notice(f"Upgrading the index in {folder} to format {FORMAT}. This is done once."))
        if format_of(db) == 1:
            db.executescript(TO_FORMAT_2)
        _reread_bodies(db, listener)
        pages = Pages(db)
        for (url,) in db.execute("SELECT DISTINCT url FROM seen").fetchall():
            if page_id := pages.find(url):  # those with no body to read are still left
                upgrade_seen(db, pages.get(page_id))
        db.execute("DELETE FROM meta WHERE name = 'reread'")
        db.commit()


def writable_copy(folder: Path) -> Path:
    """A folder in the user's cache with a copy of this record, as it is now."""
    files = (folder / FILE_NAME, folder / f"{FILE_NAME}-wal")
    states = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.exists()]
    copies = cache_folder() / "upgraded" / _name_for(str(folder.resolve()))
    home = copies / _name_for(states)
    if not (home / FILE_NAME).exists():
        with write_lock(home, REPAIR):
            for stale in set(copies.iterdir()) - {home}:
                shutil.rmtree(stale, ignore_errors=True)
            if not (home / FILE_NAME).exists():
                _copy(folder, home)
    return home


def _name_for(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=8).hexdigest()


def _copy(folder: Path, home: Path) -> None:
    draft = home / f"{FILE_NAME}.new"
    draft.unlink(missing_ok=True)
    with closing(connect_as_is(folder)) as db, closing(sqlite3.connect(draft)) as copy:
        db.backup(copy)
    draft.rename(home / FILE_NAME)


def _reread_bodies(db: sqlite3.Connection, listener: Listener) -> None:
    pages, committed = Pages(db), time.monotonic()
    (last,) = db.execute("SELECT value FROM meta WHERE name = 'reread'").fetchone()
    ids = [page_id for (page_id,) in db.execute("SELECT page_id FROM bodies ORDER BY page_id")]
    left = [page_id for page_id in ids if page_id > int(last)]
    for done, (page_id, found) in enumerate(_readings(pages, left), len(ids) - len(left) + 1):
        if not isinstance(found, DroppedError):
            stored = pages.get(page_id)
            upgrade_seen(db, stored, found.page)
            is_better = _reads_as_well(found.page, stored)
            pages.put_document(page_id, found.page if is_better else aligned(stored, found.page))
        if time.monotonic() - committed > COMMIT_SECONDS:
            db.execute("UPDATE meta SET value = ? WHERE name = 'reread'", (page_id,))
            db.commit()
            committed = time.monotonic()
            listener(Progress("Upgrading", done, len(ids)))


def _readings(pages: Pages, ids: list[int]) -> Iterator[tuple[int, Extracted | DroppedError]]:
    bodies = ((pages.url(page_id), pages.body(page_id) or Body(b"")) for page_id in ids)
    found = (reading for _, _, reading in extract_all(bodies, lenient=True))
    return zip(ids, found, strict=True)


def _reads_as_well(reading: Page, stored: Page) -> bool:
    old, new = (Counter(re.findall(r"\w+", page.text)) for page in (stored, reading))
    return (old & new).total() >= LEAST_KEPT * old.total()
