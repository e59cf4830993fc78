"""The default method: find the groups and their subgroups, put them in order, and name them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stair.group import dividing
from stair.group.labels import Labeller
from stair.group.similarity import Similarity
from stair.group.terms import read_all
from stair.model import Group, Grouping, Page
from stair.relevance.rows import Indices

LARGE_GROUP = 12
WELL_NAMED = 0.12  # a subgroup whose label has less merit is only there to make a second


class Topics:
    """`pages` are in the order of their URLs, which breaks every tie.

    Without scores, a page's relevance is the share of the query's words that it has.
    """

    def __init__(
        self,
        pages: Sequence[Page],
        query: str,
        scores: Sequence[float] | None,
        vectors: NDArray[np.float32] | None,
    ) -> None:
        self._read = read = read_all(pages, query)
        self._scores = scores or [one.match for one in read]
        self._similarity = Similarity.of(read, vectors)
        self._labeller = Labeller(read, self._similarity, query)

    def grouping(self) -> Grouping:
        everything = np.arange(len(self._read))
        found = self._in_order(dividing.groups(self._read, self._similarity))
        groups = tuple(
            Group(label.text, self._urls(members), self._subgroups(members, label.text))
            for members, label in zip(found, self._labeller.labels(found, everything), strict=True)
        )
        other = np.delete(everything, [at for members in found for at in members])
        return Grouping(groups, self._urls(self._best_first(other)))

    def _subgroups(self, group: Indices, above: str) -> tuple[Group, ...]:
        found = dividing.subgroups(group, self._similarity) if len(group) >= LARGE_GROUP else []
        if len(found) < 2:
            return ()
        found = self._in_order(found)
        labels = self._labeller.labels(found, group, above)
        needed = min(WELL_NAMED, sorted(label.merit for label in labels)[-2])
        return tuple(
            Group(label.text, self._urls(members))
            for members, label in zip(found, labels, strict=True)
            if label.merit >= needed
        )

    def _in_order(self, groups: list[Indices]) -> list[Indices]:
        """By their best pages' scores, and the largest first among equals."""
        ordered = map(self._best_first, groups)
        return sorted(ordered, key=lambda group: (-self._scores[group[0]], -len(group), group[0]))

    def _best_first(self, pages: Indices) -> Indices:
        """By score, and the most typical first among equals."""
        typical = self._similarity.cosines[pages[:, None], pages].sum(axis=1).tolist()
        keys = [
            (-self._scores[at], -round(sum_of_cosines, 9), at)
            for at, sum_of_cosines in zip(pages.tolist(), typical, strict=True)
        ]
        return np.array([at for _, _, at in sorted(keys)], np.intp)

    def _urls(self, pages: Indices) -> tuple[str, ...]:
        return tuple([self._read[at].page.url for at in pages.tolist()])
