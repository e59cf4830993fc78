"""The record and its index together, in the hands of the one writer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from stair.model import Listener, Notice, ignore
from stair.settings import Settings
from stair.store import database
from stair.store import record as records
from stair.store.documents import Synonyms
from stair.store.index import FOLDER_NAME, Index, UnusableIndexError, read_note
from stair.store.indexer import Indexer, rebuild, write_note
from stair.store.lock import PATIENCE_SECONDS, write_lock
from stair.text import wordnet

# Replaced and removed pages linger in the index and shift its average page length. It is made
# anew when that is quick, or when they are many enough to pay for it.
QUICK_REBUILD = 300
DEAD_SHARE = 0.25

REMEMBERED = 50_000  # terms whose synonyms are kept at hand


class Store:
    def __init__(
        self, folder: Path, record: records.Record, settings: Settings, listener: Listener
    ) -> None:
        self.record = record
        self._folder, self._listener = folder / FOLDER_NAME, listener
        self._synonyms = load_synonyms(settings, listener)
        self._indexer: Indexer | None = None

    @classmethod
    @contextmanager
    def writing(
        cls,
        folder: Path,
        settings: Settings,
        job: str = "another writer",
        listener: Listener = ignore,
        patience: float = PATIENCE_SECONDS,
        anew: bool = False,
    ) -> Iterator["Store"]:
        """Take the lock and open the index, making it if need be, or `anew`. An error undoes
        only what was not yet committed."""
        if records.exists(folder):
            # A record of a newer format is refused before even a lock file is left beside it.
            records.upgraded(folder, listener)
        with write_lock(folder, job, patience):
            database.create(folder)
            with records.editing(folder) as record:
                store = cls(folder, record, settings, listener)
                try:
                    if anew or not store._has_index():
                        store.rebuild()
                    yield store
                    store._finish()
                finally:
                    store._close_indexer()

    def sync(self) -> None:
        """Commit the record, and let searches see what is new."""
        self.record.commit()
        try:
            self._indexer = self._indexer or self._open_indexer()
            if self._indexer.catch_up(self._listener):
                write_note(self._folder, self._indexer.note)
        except UnusableIndexError:
            self.rebuild()

    def rebuild(self) -> None:
        self.record.commit()
        self._close_indexer()
        rebuild(self._folder, self.record, self._synonyms, self._listener)

    def _has_index(self) -> bool:
        with suppress(UnusableIndexError):
            return bool(read_note(self._folder, self.record.identity()))
        return False

    def _finish(self) -> None:
        self.sync()
        self._close_indexer()
        index = self._open_index()
        if index.dead and (index.size <= QUICK_REBUILD or index.dead > DEAD_SHARE * index.size):
            self.rebuild()

    def _open_index(self) -> Index:
        return Index(self._folder, read_note(self._folder, self.record.identity()))

    def _open_indexer(self) -> Indexer:
        index = self._open_index()
        if index.note.revision > self.record.revision():
            raise UnusableIndexError("The record was restored from a backup.")
        if self._synonyms and index.note.synonyms != self._synonyms.scope:
            raise UnusableIndexError("The index lacks the synonyms that can now be had.")
        return Indexer(index, self.record, self._synonyms)

    def _close_indexer(self) -> None:
        indexer, self._indexer = self._indexer, None
        if indexer:
            # All that can fail here is a merge, and the index is whole without it.
            with suppress(UnusableIndexError):
                indexer.close()


def load_synonyms(settings: Settings, listener: Listener) -> Synonyms | None:
    if words := wordnet.load(settings):
        return Synonyms(lru_cache(REMEMBERED)(words.synonyms), settings.all_synonyms)
    listener(Notice(f"Going on without synonyms, since WordNet is missing. {wordnet.HOW_TO_GET}"))
    return None
