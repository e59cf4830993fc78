"""Nested grouping, exactly as Aviram published it (Yale, 2007)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from stair.model import Group, Grouping, Page
from stair.relevance.rows import Floats, Rows, Vocabulary
from stair.relevance.tfidf import page_counts
from stair.text.headline import unmarked

DUPLICATE = 0.9999


@dataclass(eq=False)
class _List:
    """A list holds pages, known by their ranks, and further lists."""

    pages: list[int] = field(default_factory=list)
    lists: list["_List"] = field(default_factory=list)


def nested_groups(pages: Sequence[Page]) -> Grouping:
    """`pages` are in rank order. Each group is headed, and named, by its best-ranked page."""
    root = _nest(_pairs(_cosines(pages)), len(pages))
    groups = (
        Group(_name(pages[ranks[0]]), tuple(pages[at].url for at in ranks))
        for ranks in _flatten(root)
    )
    return Grouping(tuple(groups))


def _name(page: Page) -> str:
    return unmarked(page.title).strip() or page.url


def _cosines(pages: Sequence[Page]) -> Floats:
    """Of stem counts, each multiplied by N/df with no logarithm."""
    counts = Rows.of([page_counts(page) for page in pages], Vocabulary())
    return counts.cosines(len(pages) / counts.frequencies())


def _pairs(cosines: Floats) -> Iterator[tuple[int, int]]:
    """From most to least alike, and by rank when equal. A page with no words has no cosine."""
    has_words = cosines.diagonal() > 0
    usable = (cosines <= DUPLICATE) & np.outer(has_words, has_words)
    first, second = np.nonzero(np.triu(usable, 1))
    for at in np.argsort(-cosines[first, second].round(12), kind="stable"):
        yield int(first[at]), int(second[at])


def _nest(pairs: Iterator[tuple[int, int]], count: int) -> _List:
    outermost: dict[int, _List] = {}
    for pair in pairs:
        alone = [page for page in pair if page not in outermost]
        clusters = list(dict.fromkeys(outermost[page] for page in pair if page in outermost))
        if alone:
            joined = clusters[0] if clusters else _List()
            joined.pages += alone
            outermost |= dict.fromkeys(alone, joined)
        elif len(clusters) == 2:
            both = _List(lists=clusters)
            outermost |= {page: both for page, old in outermost.items() if old in clusters}
        if len(outermost) == count:
            break
    remaining = [page for page in range(count) if page not in outermost]
    return _List(remaining, list(dict.fromkeys(outermost.values())))


def _flatten(root: _List) -> Iterator[list[int]]:
    """From shallow lists to deep ones, and within a depth by best rank."""
    level = [root]
    while level:
        yield from sorted(sorted(held.pages) for held in level if held.pages)
        level = [inner for held in level for inner in held.lists]
