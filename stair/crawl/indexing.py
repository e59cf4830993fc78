"""Keeping the search index up with a running crawl, in a process of its own.

Analysing pages holds the GIL, and would take a quarter of the loop's time. Whatever fails here is
left to the store's own `sync`, which the crawl ends with.
"""

import time
from concurrent.futures import Future
from contextlib import closing
from functools import cache

from stair.crawl import threads
from stair.model import ignore
from stair.processes import Pool
from stair.settings import Settings
from stair.store import record as records
from stair.store.index import FOLDER_NAME, Index, read_note
from stair.store.indexer import Indexer, write_note
from stair.store.store import load_synonyms

EVERY_SECONDS = 1.0
MAX_SECONDS = 600.0
LAST_SECONDS = 3.0

_synonyms = cache(load_synonyms)


class BackgroundIndexer:
    """The holder of the write lock closes this before it next touches the index itself."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pool = Pool(1)
        self._task: Future[None] | None = None
        self._started = time.monotonic()

    def note_commit(self) -> None:
        is_idle = self._task is None or self._task.done()
        if is_idle and time.monotonic() > self._started + EVERY_SECONDS:
            self._started = time.monotonic()
            self._task = self._pool.submit(_catch_up, self._settings, seconds=MAX_SECONDS)

    def close(self) -> None:
        """The last pages go to the worker too, if there is one, since it knows their words."""
        with self._pool:
            if self._task:
                last = self._pool.submit(_catch_up, self._settings, seconds=MAX_SECONDS)
                threads.finished(last, threads.after(LAST_SECONDS))


def _catch_up(settings: Settings) -> None:
    root, synonyms = settings.index / FOLDER_NAME, _synonyms(settings, ignore)
    with records.reading(settings.index) as record:
        note = read_note(root, record.identity())
        if note.revision < record.revision():
            with closing(Indexer(Index(root, note), record, synonyms)) as indexer:
                indexer.catch_up(ignore)
                write_note(root, indexer.note)
