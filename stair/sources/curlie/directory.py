"""The user's copy of the Curlie web directory: one SQLite file, and how to look things up in it."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from stair.files import data_folder
from stair.sources.base import SourceError

CREDIT = (
    "With content from Curlie.org - the largest human-edited directory of the web. "
    "Contribute by submitting a website or becoming an editor."
)

FORMAT = 1
SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE categories (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,        -- "Science/Biology/Marine Biology"
    leaf TEXT NOT NULL,        -- its last part
    standing INTEGER NOT NULL  -- lower for the more general
);
CREATE TABLE sites (
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    category INTEGER NOT NULL,
    host INTEGER NOT NULL,     -- the CRC-32 of its host, and
    place INTEGER NOT NULL     -- of its whole place, which keeps their index small
);
-- A row's id is its category's standing, above the 32 bits of the site's row id. So matches come
-- out best first, and a search stops early however common its words are.
CREATE VIRTUAL TABLE words USING fts5(
    leaf, path, title, description,
    content='', columnsize=0, detail=column, tokenize='porter unicode61 remove_diacritics 2'
);
"""
SITE_BITS = 32
SITE_MASK = (1 << SITE_BITS) - 1

# Where all of a query's words must be, from the strongest evidence to the weakest.
TIERS = ("leaf: {0} AND {{title description}}: {0}", "leaf: {0}", "title: {0}", "{0}")

# A host with more entries than this is shared, so its front page says nothing of its other pages.
MAX_ENTRIES_OF_ONE_SITE = 5

_ENTRIES = "SELECT url, title, description, path FROM sites JOIN categories ON id = category"


class Entry(NamedTuple):
    url: str
    title: str
    description: str
    path: str


class Directory:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def search(self, words: Sequence[str], limit: int) -> list[Entry]:
        """The best entries that have all the words."""
        # Split as the index splits, since it keeps no positions and so cannot match a phrase.
        tokens = re.findall(r"[^\W_]+", " ".join(words))
        wanted = "({})".format(" ".join(f'"{token}"' for token in tokens))
        matches = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid LIMIT ?"
        found: dict[int, None] = {}
        for tier in TIERS if tokens else ():
            if len(found) < limit:
                rows = self._db.execute(matches, (tier.format(wanted), limit))
                found |= {row & SITE_MASK: None for (row,) in rows}
        return [entry for row in found for entry in self._entries("sites.rowid = ?", row)][:limit]

    def covering(self, url: str) -> list[Entry]:
        """The entries for an address, or else for the nearest folder above it."""
        host, *steps = place_of(url).split("/")
        count = "SELECT count(*) FROM (SELECT 1 FROM sites WHERE host = ? LIMIT ?)"
        (listed,) = self._db.execute(count, (_crc(host), MAX_ENTRIES_OF_ONE_SITE + 1)).fetchone()
        shallowest = 1 if steps and listed > MAX_ENTRIES_OF_ONE_SITE else 0
        for depth in range(len(steps), shallowest - 1, -1) if listed else ():
            place = "/".join([host, *steps[:depth]])
            entries = self._entries("host = ? AND place = ?", *keys_of(place))
            if exact := [entry for entry in entries if place_of(entry.url) == place]:
                return exact
        return []

    def _entries(self, condition: str, *values: int) -> list[Entry]:
        return [Entry(*row) for row in self._db.execute(f"{_ENTRIES} WHERE {condition}", values)]


def directory_path() -> Path:
    return data_folder() / "curlie.sqlite"


@contextmanager
def open_directory() -> Iterator[Directory]:
    path = directory_path()
    if not path.exists():
        raise SourceError("The directory is not on this machine yet. Run `stair directory`.")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            if db.execute("PRAGMA user_version").fetchone() != (FORMAT,):
                raise sqlite3.DatabaseError("another format")
            yield Directory(db)
    except sqlite3.DatabaseError as error:
        raise SourceError(f"Cannot read {path} ({error}). Run `stair directory` again.") from None


def place_of(url: str) -> str:
    """An address without its scheme, "www." or last slash. Most entries date from before https."""
    return url.partition("://")[2].lower().removeprefix("www.").rstrip("/")


def keys_of(place: str) -> tuple[int, int]:
    return _crc(place.partition("/")[0]), _crc(place)


def _crc(text: str) -> int:
    return crc32(text.encode())
