"""The index for those who only read: kept open, renewed after a write, repaired when it can be."""

import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stair.errors import BusyError, StairError
from stair.model import Listener, Notice
from stair.settings import Settings
from stair.store import database
from stair.store import record as records
from stair.store.index import FOLDER_NAME, Index, UnusableIndexError, read_note

# How long to leave the catching up to a writer who was found at work.
RETRY_SECONDS = 1.0


class Reader:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._home = settings.index  # or a migrated copy of it
        self._borrowed: Path | None = None
        self._index: Index | None = None
        self._next_try = 0.0
        self._idle: list[sqlite3.Connection] = []
        self._version = (0, 0)  # of the file, which may be replaced under a kept connection
        weakref.finalize(self, _close_all, self._idle)
        self._mutex = threading.RLock()

    @contextmanager
    def record(self) -> Iterator[records.Record]:
        """As `records.reading`, on a kept connection: a new one costs as much as a search."""
        folder = self._settings.index
        records.require(folder)
        status = (folder / database.FILE_NAME).stat()
        version = (status.st_ino, status.st_mtime_ns)
        with database.explained(folder):
            with self._mutex:
                if version != self._version:
                    _close_all(self._idle)
                    db, self._home = records.located(folder)
                    self._version = version
                else:
                    db = self._idle.pop() if self._idle else records.connect(self._home)
            try:
                with records.snapshot(db) as record:
                    yield record
            finally:
                with self._mutex:
                    if version == self._version:
                        self._idle.append(db)
                    else:
                        db.close()

    def index(self, record: records.Record, listener: Listener) -> Index:
        """The newest view. While a writer is at work, it may be a moment off the record."""
        identity, revision = record.identity(), record.revision()
        with self._mutex:
            try:
                index = self._open(identity)
            except UnusableIndexError:
                return self.repair(listener)
            if index.note.revision != revision and time.monotonic() >= self._next_try:
                try:
                    return self.repair(listener, anew=False)
                except StairError as error:
                    if not isinstance(error, BusyError):
                        listener(Notice(f"The latest changes are not searched yet. {error}"))
                    self._next_try = time.monotonic() + RETRY_SECONDS
            return index

    def repair(self, listener: Listener, anew: bool = True) -> Index:
        """Take the write lock for as long as it takes to catch the index up, or make it anew."""
        with self._mutex:
            if database.is_writable(self._home):
                try:
                    return self._repair_in_place(listener, anew)
                except StairError as error:  # such as a full disk
                    if isinstance(error, BusyError) or not anew:
                        raise
            self._index = self._borrow(listener)
            return self._index

    def _repair_in_place(self, listener: Listener, anew: bool) -> Index:
        from stair.store.lock import REPAIR
        from stair.store.store import Store

        if anew:
            listener(Notice("Rebuilding the search index from the stored pages."))
        with Store.writing(self._home, self._settings, REPAIR, listener, 0, anew) as store:
            identity = store.record.identity()
        self._index = self._borrowed = None
        return self._open(identity)

    def _open(self, identity: str) -> Index:
        root = self._borrowed or self._home / FOLDER_NAME
        note = read_note(root, identity)
        if self._index is None or self._index.note != note:
            try:
                self._index = Index(root, note)
            except UnusableIndexError:  # a rebuild may have just removed the note's folder
                self._index = Index(root, read_note(root, identity))
        return self._index

    def _borrow(self, listener: Listener) -> Index:
        """An index in a temporary folder. A read-only one cannot even hold tantivy's lock."""
        import shutil
        import tempfile

        from stair.store.indexer import rebuild, write_note
        from stair.store.store import load_synonyms

        root, scratch = self._home / FOLDER_NAME, Path(tempfile.mkdtemp(prefix="stair-"))
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        self._borrowed = scratch
        with records.reading(self._home) as record:
            with suppress(UnusableIndexError, OSError):
                note = read_note(root, record.identity())
                (scratch / note.folder).mkdir()
                for file in (root / note.folder).glob("[!.]*"):
                    (scratch / note.folder / file.name).symlink_to(file.absolute())
                if note.revision == record.revision():
                    write_note(scratch, note)
                    return Index(scratch, note)
            synonyms = load_synonyms(self._settings, listener)
            return Index(scratch, rebuild(scratch, record, synonyms, listener))


def _close_all(connections: list[sqlite3.Connection]) -> None:
    while connections:
        connections.pop().close()
