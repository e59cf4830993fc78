"""Catching the tantivy index up with the record, and making it anew."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

import tantivy

from stair.files import replacing
from stair.model import Listener, tracked
from stair.store.documents import RECIPE, Synonyms, document, schema
from stair.store.index import NOTE_NAME, Index, Note, failing_as_unusable
from stair.store.record import Record

WRITER_MEMORY = 96_000_000


class Indexer:
    """Writes to one index. Only the holder of the write lock may have one."""

    def __init__(self, index: Index, record: Record, synonyms: Synonyms | None) -> None:
        self._record, self._synonyms = record, synonyms
        self.note, self._added = index.note, index.note.revision
        with failing_as_unusable():
            self._writer = index.handle.writer(WRITER_MEMORY, num_threads=1)

    def catch_up(self, listener: Listener) -> bool:
        """Whether there was anything to do. Until the note is written, it would be done again."""
        self.add_changes(listener)
        return self.commit()

    def add_changes(self, listener: Listener) -> None:
        """Searches see none of them before the next `commit`."""
        if not (changed := self._record.changed_since(self._added)):
            return
        with failing_as_unusable():
            for page_id, present in tracked(changed, "Indexing", listener):
                self._writer.delete_documents_by_term("id", page_id)
                if present:
                    page = self._record.pages.get(page_id)
                    self._writer.add_document(document(page_id, page, self._synonyms))
        self._added = self._record.revision()

    def commit(self) -> bool:
        if self._added == self.note.revision:
            return False
        with failing_as_unusable():
            self._writer.commit()
        scope = self.note.synonyms if self._synonyms else ""
        self.note = self.note._replace(revision=self._added, synonyms=scope)
        return True

    def close(self) -> None:
        with failing_as_unusable():
            self._writer.wait_merging_threads()


def rebuild(root: Path, record: Record, synonyms: Synonyms | None, listener: Listener) -> Note:
    """Index the whole record in a new folder, then point the note at it. Searches go on."""
    note = Note(
        os.urandom(4).hex(), RECIPE, record.identity(), 0, synonyms.scope if synonyms else ""
    )
    fresh = root / note.folder
    try:
        with failing_as_unusable():
            root.mkdir(0o700, exist_ok=True)
            fresh.mkdir(0o700)
            tantivy.Index(schema(), str(fresh))
            indexer = Indexer(Index(root, note), record, synonyms)
            indexer.catch_up(listener)
            indexer.close()
    except BaseException:
        _remove(fresh)
        raise
    write_note(root, indexer.note)
    for other in set(root.iterdir()) - {fresh, root / NOTE_NAME}:
        _remove(other)
    return indexer.note


def write_note(root: Path, note: Note) -> None:
    with replacing(root / NOTE_NAME) as draft:
        draft.chmod(0o600)
        draft.write_text(json.dumps(note._asdict()), "utf-8")


def _remove(path: Path) -> None:
    """On Windows, what a reader holds open stays until a later rebuild."""
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
