"""Keeping the search index up with a running crawl, in a process of its own.

Analysing pages holds the GIL, and would take a quarter of the loop's time. Whatever fails here is
left to the store's own `sync`, which the crawl ends with.
"""

import time
from concurrent.futures import Future
from functools import cache

from stair.crawl import threads
from stair.model import ignore
from stair.processes import Pool
from stair.settings import Settings
from stair.store import record as records
from stair.store.index import FOLDER_NAME, Index, read_note
from stair.store.indexer import Indexer, write_note
from stair.store.store import load_synonyms

# Pages are analysed as they come, so that few are left at the end. Commits cost more.
ADD_SECONDS = 0.2
COMMIT_SECONDS = 1.0
MAX_SECONDS = 600.0
LAST_SECONDS = 3.0


class BackgroundIndexer:
    """The holder of the write lock closes this before it next touches the index itself."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pool = Pool(1)
        self._task: Future[None] | None = None
        self._added = self._committed = time.monotonic()

    def note_commit(self) -> None:
        now = time.monotonic()
        if now > self._added + ADD_SECONDS and (self._task is None or self._task.done()):
            if self._task is None:
                self._pool.give_way()
            commits = now > self._committed + COMMIT_SECONDS
            self._added, self._committed = now, now if commits else self._committed
            self._task = self._pool.submit(_catch_up, self._settings, commits, seconds=MAX_SECONDS)

    def close(self) -> None:
        """The last pages go to the worker too, if there is one, since it knows their words."""
        with self._pool:
            if self._task:
                last = self._pool.submit(_finish, self._settings, seconds=MAX_SECONDS)
                threads.finished(last, threads.after(LAST_SECONDS))


@cache
def _open(settings: Settings) -> tuple[records.Record, Indexer]:
    record, root = records.Record(records.connect(settings.index)), settings.index / FOLDER_NAME
    index = Index(root, read_note(root, record.identity()))
    return record, Indexer(index, record, load_synonyms(settings, ignore))


def _catch_up(settings: Settings, commits: bool) -> None:
    record, indexer = _open(settings)
    try:
        with records.snapshot(record.db):
            indexer.add_changes(ignore)
        if commits and indexer.commit():
            write_note(settings.index / FOLDER_NAME, indexer.note)
    except Exception:
        _open.cache_clear()  # what was added may be lost, so the next begins from the note
        raise


def _finish(settings: Settings) -> None:
    _catch_up(settings, commits=True)
    _open(settings)[1].close()
