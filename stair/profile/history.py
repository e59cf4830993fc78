"""Reads a browser's history file, on a copy. Nothing here touches the network."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from stair.errors import StairError
from stair.model import Listener, Seed, ignore
from stair.net.urls import normalise
from stair.sources.base import plain, result
from stair.sources.bookmarks.exports import inside
from stair.sources.bookmarks.files import read_seeds

MAX_VISITED = 50_000  # the latest pages of one file
SQLITE_MARK = b"SQLite format 3\0"

FIREFOX = "SELECT id, url, title FROM moz_places ORDER BY last_visit_date DESC, url LIMIT ?"
CHROME = "SELECT rowid, url, title FROM urls ORDER BY last_visit_time DESC, url LIMIT ?"
# Firefox keeps a tag as a folder, so this finds both. The guids of its own folders end in "__".
FIREFOX_FOLDERS = """
SELECT mark.fk, folder.title
FROM moz_bookmarks AS mark JOIN moz_bookmarks AS folder ON folder.id = mark.parent
WHERE folder.guid NOT GLOB '*__'
"""


def read_visited(path: Path, listener: Listener = ignore) -> list[Seed]:
    """The pages in Firefox's places.sqlite, Chrome's History, or any export of bookmarks."""
    try:
        with path.open("rb") as file:
            is_history = file.read(len(SQLITE_MARK)) == SQLITE_MARK
        return _from_history(path) if is_history else read_seeds(path, listener)
    except OSError as error:
        raise StairError(f"Cannot read {path}: {error.strerror}.") from None
    except sqlite3.Error as error:
        cure = "Name Firefox's places.sqlite or Chrome's History, with the browser closed."
        raise StairError(f"{path} is not a browser's history ({error}). {cure}") from None


def _from_history(path: Path) -> list[Seed]:
    # A running browser locks the file, and holds its latest visits in a log beside it.
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("", "-wal", "-journal"):
            if (part := Path(f"{path.resolve()}{suffix}")).exists():
                shutil.copyfile(part, Path(folder, f"copy{suffix}"))
        with closing(sqlite3.connect(Path(folder, "copy"))) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            return _pages(db)


def _pages(db: sqlite3.Connection) -> list[Seed]:
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    folders: dict[int, tuple[str, ...]] = {}
    for place, name in db.execute(FIREFOX_FOLDERS) if "moz_bookmarks" in tables else ():
        folders[place] = inside(folders.get(place, ()), plain(name))
    rows = db.execute(FIREFOX if "moz_places" in tables else CHROME, (MAX_VISITED,))
    return [
        result("user", url, title, tags=folders.get(place, ()))
        for place, address, title in rows
        if (url := normalise(str(address)))
    ]
