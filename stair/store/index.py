"""The tantivy index as readers see it, with its note of how far into the record it has got."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import tantivy

from stair.errors import StairError
from stair.store.documents import RECIPE

FOLDER_NAME = "stair.tantivy"
NOTE_NAME = "stair.json"
# A set of terms takes tantivy as long to prepare as this many single terms do.
FEW_PAGES = 300

Match = tuple[float, tantivy.DocAddress]  # a score, and the page that has it


def any_of(queries: Iterable[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(tantivy.Occur.Should, query) for query in queries])


class UnusableIndexError(StairError):
    """The index is missing or damaged, or was made by another analyser or from another record."""


class Note(NamedTuple):
    """It points to the index. Replacing it swaps in another, even while readers hold the first."""

    folder: str  # beside the note
    recipe: str
    record: str  # the record's identity
    revision: int
    synonyms: str  # their scope; empty if any page was indexed without WordNet


class Index:
    """One unchanging view of the index. It is safe to share between threads."""

    def __init__(self, root: Path, note: Note) -> None:
        self.note, self._folder = note, root / note.folder
        with failing_as_unusable():
            self.handle = tantivy.Index.open(str(self._folder))
            self.handle.config_reader("manual")
            self.schema = self.handle.schema
            self.searcher = self.handle.searcher()
            pages = dict(self.searcher.terms_with_prefix("language", ""))
        self.languages = sorted(pages, key=lambda code: -pages[code]) or ["en"]  # commonest first
        self.size = self.searcher.num_docs
        # Until a rebuild, tantivy's statistics count the pages that were replaced or removed.
        self.dead = sum(pages.values()) - self.size

    def pages(self, ids: Sequence[int]) -> tantivy.Query:
        """A query for these pages, whose score means nothing."""
        if len(ids) > FEW_PAGES:
            return tantivy.Query.term_set_query(self.schema, "id", ids)
        return any_of(tantivy.Query.term_query(self.schema, "id", page_id) for page_id in ids)

    def best(self, query: tantivy.Query, limit: int) -> tuple[int, list[Match]]:
        """How many pages match, and the best of them."""
        found = self.searcher.search(query, limit, count=True)
        return found.count, found.hits  # type: ignore[attr-defined]

    def count(self, query: tantivy.Query) -> int:
        return self.best(query, 1)[0]

    def is_intact(self) -> bool:
        """Read every segment file, and compare it with the checksum in its footer."""
        try:
            return all(map(_matches_checksum, self._folder.glob("?" * 32 + ".*")))
        except (OSError, ValueError, LookupError, TypeError):
            return False


def read_note(root: Path, identity: str) -> Note:
    with failing_as_unusable():
        note = Note(**json.loads((root / NOTE_NAME).read_bytes()))
    if (note.recipe, note.record) != (RECIPE, identity) or not str(note.folder).isalnum():
        raise UnusableIndexError("The search index is out of date. Run `stair reindex`.")
    return note


@contextmanager
def failing_as_unusable() -> Iterator[None]:
    """tantivy reports damage as ValueError or as a Rust panic, which is no Exception at all."""
    try:
        yield
    except (StairError, KeyboardInterrupt):
        raise
    except BaseException as error:
        panic = type(error).__name__ == "PanicException"
        if not (panic or isinstance(error, OSError | ValueError | TypeError)):
            raise
        raise UnusableIndexError(
            f"The search index cannot be used ({error}). Check the free disk space,"
            " then run `stair reindex`; the stored pages are safe."
        ) from error


def _matches_checksum(path: Path) -> bool:
    data = memoryview(path.read_bytes())
    end = -8 - int.from_bytes(data[-8:-4], "little")
    return bool(zlib.crc32(data[:end]) == json.loads(bytes(data[end:-8]))["crc"])
