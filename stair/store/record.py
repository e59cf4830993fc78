"""The SQLite record: everything that stair has stored. The tantivy index is derived from it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from stair.errors import StairError
from stair.model import Listener, ignore
from stair.store.database import connect_as_is, explained, is_current, is_writable
from stair.store.database import exists as exists
from stair.store.database import require as require
from stair.store.images import Images
from stair.store.pages import Pages
from stair.store.profile import Profile
from stair.store.topics import Topics
from stair.store.vectors import Vectors


class Record:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.pages = Pages(db)
        self.topics = Topics(db)
        self.images = Images(db)
        self.vectors = Vectors(db)
        self.profile = Profile(db)

    def commit(self) -> None:
        self.db.commit()

    def identity(self) -> str:
        return str(self.db.execute("SELECT value FROM meta WHERE name = 'identity'").fetchone()[0])

    def revision(self) -> int:
        return self.db.execute("SELECT max(revision) FROM changes").fetchone()[0] or 0

    def changed_since(self, revision: int) -> list[tuple[int, bool]]:
        """The id of each page that changed, and whether it is still there."""
        return self.db.execute(
            "SELECT page_id, id NOT NULL FROM changes LEFT JOIN pages ON id = page_id"
            " WHERE revision > ? ORDER BY revision",
            (revision,),
        ).fetchall()

    def shrink(self) -> None:
        """Give the space of removed pages back to the disk."""
        self.db.executescript("PRAGMA incremental_vacuum")

    def verify(self) -> None:
        """Read the whole file, and raise if any of it is damaged."""
        (verdict,) = self.db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])


@contextmanager
def reading(folder: Path) -> Iterator[Record]:
    """The record as it is now, whatever a writer does meanwhile."""
    with explained(folder), closing(connect(folder)) as db, snapshot(db) as record:
        yield record


@contextmanager
def snapshot(db: sqlite3.Connection) -> Iterator[Record]:
    db.executescript("PRAGMA query_only = ON; BEGIN")
    try:
        yield Record(db)
    finally:
        db.rollback()


@contextmanager
def editing(folder: Path) -> Iterator[Record]:
    """The record for changing, committed if the block ends well.

    Pages change only under the write lock: see `Store`. Choices and interests need none.
    """
    with explained(folder), closing(connect(folder, to_write=True)) as db:
        # A commit that is not flushed survives a kill, though not a power cut. Checkpoints flush.
        db.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;"
            " PRAGMA journal_size_limit = 16000000"
        )
        yield Record(db)
        db.commit()
        db.execute("PRAGMA wal_checkpoint")


def connect(folder: Path, to_write: bool = False) -> sqlite3.Connection:
    """To the record in today's format. A reader may get that of a copy: see `upgraded`."""
    return located(folder, to_write)[0]


def located(folder: Path, to_write: bool = False) -> tuple[sqlite3.Connection, Path]:
    """As `connect`, with the folder that the record is in."""
    db = connect_as_is(folder, to_write)
    if is_current(db):
        return db, folder
    db.close()
    home = upgraded(folder)
    return connect_as_is(home, to_write), home


def upgraded(folder: Path, listener: Listener = ignore) -> Path:
    """Migrate an older record, and give its folder: that of a private copy if it is read-only."""
    with explained(folder):
        with closing(connect_as_is(folder)) as db:
            if is_current(db):
                return folder
        from stair.store.migration import migrate, writable_copy

        home = folder if is_writable(folder) else writable_copy(folder)
        migrate(home, listener)
        return home


def upgrade_if_old(folder: Path, listener: Listener) -> None:
    """Whatever else is wrong with the folder is left for its first use to report."""
    is_old = False
    with suppress(StairError, sqlite3.Error), closing(connect_as_is(folder)) as db:
        is_old = not is_current(db)
    if is_old:
        upgraded(folder, listener)
