"""Which of a ranking's pages a report prints: no copies, and not one aspect many times over."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from stair.group.similarity import Similarity, one_thread
from stair.group.terms import read_all
from stair.model import Ranked
from stair.relevance.duplicates import containments

# Pages further down than this many times n, and a few more, are not looked at.
REACH = 2
SPARE = 20

# A page that scores less than this share of a page within it is mostly about other things.
DILUTED = 0.5

# What a page loses by its cosine with the nearest one already taken. The best page scores 1.
REPEAT_COST = 0.75
# Pages off the topic repeat nothing, so variety alone would favour them. Against that, a page
# with a low score loses by being unlike the best pages as a whole.
STRANGENESS_COST = 1.1


def choose(
    ranked: Sequence[Ranked],
    n: int,
    *,
    query: str = "",
    pinned: Collection[str] = (),
    first: Collection[str] = (),
) -> list[Ranked]:
    """`n` pages, or all that are `pinned` if those are more, in the ranking's order.

    The `first` are taken whatever they repeat, as far as the pins leave room.
    """
    pages = distinct(ranked, REACH * n + SPARE, pinned)
    n = max(n, sum(item.page.url in pinned for item in pages))
    if len(pages) <= n:
        return pages
    due = [(item.page.url in pinned) * 2 + (item.page.url in first) for item in pages]
    return [pages[at] for at in sorted(_varied(pages, n, query, due))]


def distinct(ranked: Sequence[Ranked], n: int, pinned: Collection[str] = ()) -> list[Ranked]:
    """About the best `n` and the `pinned` ones, with their copies folded into them."""
    pages: list[Ranked] = []
    seen = 0
    while 2 * len(pages) <= n and seen < len(ranked):
        seen = max(n, 2 * seen)
        beyond = [item for item in ranked[seen:] if item.page.url in pinned]
        pages = _folded([*ranked[:seen], *beyond], pinned)
    return pages


def _folded(ranked: Sequence[Ranked], pinned: Collection[str]) -> list[Ranked]:
    """Each copy's address goes to the best copy, which takes the best place among them.

    The best is the first in the ranking that gives way to no other. A pinned page always stays.
    """
    pairs = _giving_way(ranked, pinned)
    holders = defaultdict(list)
    for part, whole in sorted(pairs):
        holders[part].append(whole)

    def merit(at: int) -> tuple[bool, bool, int]:
        is_excerpt = any((whole, at) not in pairs for whole in holders[at])
        return ranked[at].page.url not in pinned, is_excerpt, at

    copies: dict[int, list[int]] = {}
    for at in sorted(range(len(ranked)), key=merit):
        best = min((whole for whole in holders[at] if whole in copies), key=merit, default=None)
        if best is None or ranked[at].page.url in pinned:
            copies[at] = []
        else:
            copies[best].append(at)
    places = sorted((min([best, *rest]), best) for best, rest in copies.items())
    return [
        ranked[best]._replace(
            score=ranked[place].score,
            also_at=(*ranked[best].also_at, *_addresses(ranked, copies[best])),
        )
        for place, best in places
    ]


def _giving_way(ranked: Sequence[Ranked], pinned: Collection[str]) -> set[tuple[int, int]]:
    """Pairs of places, the first of which may fold into the second.

    An excerpt gives way to its article, but a blog's archive gives way to its one post that fits.
    """

    def is_diluted(whole: Ranked, part: Ranked) -> bool:
        return whole.score.value < DILUTED * part.score.value and whole.page.url not in pinned

    return {
        (whole, part) if is_diluted(ranked[whole], ranked[part]) else (part, whole)
        for part, whole in containments([item.page for item in ranked])
    }


def _addresses(ranked: Sequence[Ranked], copies: list[int]) -> list[str]:
    return [url for at in sorted(copies) for url in (ranked[at].page.url, *ranked[at].also_at)]


@one_thread()
def _varied(ranked: Sequence[Ranked], n: int, query: str, due: Sequence[int]) -> list[int]:
    """Take the page that is worth most, less what it repeats of one already taken; and again.

    A page that is more `due` than another goes before it, whatever they are worth.
    """
    cosines = Similarity.of(read_all([item.page for item in ranked], query)).cosines
    np.fill_diagonal(cosines, 0)
    kinship = cosines[:, :n].mean(axis=1)
    strangeness = np.maximum(1 - kinship / (np.median(kinship[:n]) or 1), 0)
    scores = np.array([item.score.value for item in ranked])
    scores = scores / (scores.max() or 1)
    worth = scores - STRANGENESS_COST * strangeness * (1 - scores)
    worth += np.array(due) * (np.ptp(worth) + 2 * REPEAT_COST)

    chosen, said = [], np.zeros(len(ranked))
    for _ in range(n):
        at = int((worth - REPEAT_COST * said).argmax())
        chosen.append(at)
        worth[at] = -np.inf
        said = np.maximum(said, cosines[at])
    return chosen
