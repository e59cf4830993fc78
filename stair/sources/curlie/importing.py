"""Makes the user's copy of the web directory from Curlie's dump.

The dump is streamed into a draft, which replaces the old copy only once it is complete.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from stair.errors import BusyError, DroppedError, StairError
from stair.files import replacing
from stair.model import Listener, Progress, ignore
from stair.net.client import Client
from stair.net.urls import normalise
from stair.settings import Settings
from stair.sources.curlie.directory import (
    SCHEMA,
    SITE_BITS,
    SITE_MASK,
    directory_path,
    keys_of,
    place_of,
)
from stair.sources.curlie.dump import CATEGORIES, SITES, read_dump

DUMP_URL = "https://curlie.org/directory-dl"
BATCH = 20_000

# A category's standing is its depth, plus this for the parts that serve one place or language.
NARROW_PARTS, NARROW = ("Regional", "World"), 10

_IDS = f"""
SELECT (standing << {SITE_BITS}) + sites.rowid
FROM sites JOIN categories ON id = category ORDER BY 1
"""
_WORDS = f"""
INSERT INTO words (rowid, leaf, path, title, description)
SELECT value, leaf, categories.path, title, description FROM json_each(?)
CROSS JOIN sites ON sites.rowid = value & {SITE_MASK}
CROSS JOIN categories ON categories.id = category
"""


@dataclass(frozen=True)
class Imported:
    path: Path
    sites: int
    categories: int


def import_directory(dump: str, settings: Settings, listener: Listener = ignore) -> Imported:
    """`dump` is the archive, a folder that it was unpacked into, or its address."""
    path = directory_path()
    given = (normalise(dump) or dump).partition("?")[0]  # without a password or a token
    with _alone(path), _on_disk(dump, path.parent, settings, listener) as source:
        try:
            with replacing(path) as draft, closing(sqlite3.connect(draft)) as db:
                return Imported(path, *_build(db, source, given, listener))
        except sqlite3.Error as error:
            raise StairError(f"Cannot write {path}: {error}. It needs about 1 GB.") from None


@contextmanager
def _alone(path: Path) -> Iterator[None]:
    """Be the only import, so that the drafts lying about are those of one that was killed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_suffix(".lock")).acquire(timeout=0)
    except Timeout:
        raise BusyError("Another `stair directory` is running. Let it finish.") from None
    except OSError as error:
        raise StairError(f"Cannot write in {path.parent}: {error.strerror}.") from None
    with lock:
        for draft in path.parent.glob(".*curlie*.part"):
            draft.unlink()
        yield


@contextmanager
def _on_disk(dump: str, folder: Path, settings: Settings, listener: Listener) -> Iterator[Path]:
    if not dump.lower().startswith(("http://", "https://")):
        yield Path(dump)
        return
    path = folder / ".curlie-dump.part"
    try:
        with Client(settings) as client:
            client.allow(dump)
            client.download(dump, path, listener)
    except DroppedError as error:
        cure = f"Fetch {DUMP_URL} another way, and run `stair directory FILE`."
        raise StairError(f"Cannot download the directory ({error}). {cure}") from None
    try:
        yield path
    finally:
        path.unlink()


def _build(db: sqlite3.Connection, source: Path, given: str, listener: Listener) -> tuple[int, int]:
    # A draft that fails is thrown away, so it needs no journal.
    db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {SCHEMA}")
    for kind, rows in read_dump(source, given, listener):
        if kind == SITES:
            sites = ((*row, *keys_of(place_of(row[0]))) for row in rows)
            db.executemany("INSERT INTO sites VALUES (?, ?, ?, ?, ?, ?)", sites)
        else:
            wanted = (_category(*row) for row in rows if "/Adult/" not in f"/{row[1]}/")
            db.executemany("INSERT OR REPLACE INTO categories VALUES (?, ?, ?, ?)", wanted)
    # Only now are all the categories known: a site may come before its own, or in another file.
    listener(Progress("sorting"))
    db.execute("DELETE FROM sites WHERE category NOT IN (SELECT id FROM categories)")
    counts = "SELECT (SELECT count(*) FROM sites), (SELECT count(*) FROM categories)"
    total, categories = db.execute(counts).fetchone()
    if not total:
        raise StairError(f"{given} has no sites. A dump has *{SITES} and *{CATEGORIES} files.")
    db.execute("CREATE INDEX places ON sites (host, place)")
    _index_words(db, total, listener)
    db.commit()
    return total, categories


def _category(number: str, path: str) -> tuple[str, str, str, int]:
    steps = path.replace("_", " ").removeprefix("Top/").split("/")
    return number, "/".join(steps), steps[-1], len(steps) + NARROW * (steps[0] in NARROW_PARTS)


def _index_words(db: sqlite3.Connection, total: int, listener: Listener) -> None:
    ids, done = db.execute(_IDS), 0
    while batch := ids.fetchmany(BATCH):
        db.execute(_WORDS, (json.dumps([row for (row,) in batch]),))
        done += len(batch)
        listener(Progress("indexing", done, total))
