"""Which of the relevant passages are printed: the best first, until the words run out."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nlargest

from stair.report.select.coverage import Coverage, best_first
from stair.report.select.rated import RELEVANT, Rated

SHARPNESS = 2
OFFERS_PER_WORD = 0.1  # passages that may fill a length, for each word of it


class Budget:
    """`half_life` gives the number of words from a page that halve the worth of its next passage."""

    def __init__(self, words: int, pages: int, half_life: Mapping[str, float]) -> None:
        self.left = words
        self.taken: dict[Rated, None] = {}
        self._most_pages, self._half_life = pages, half_life
        self._from_page: Counter[str] = Counter()

    def has_place_for(self, url: str) -> bool:
        return url in self._from_page or len(self._from_page) < self._most_pages

    def take(self, rated: Rated, words: int | None = None) -> None:
        """`words` is what it costs, if that is not its length."""
        if rated not in self.taken:
            self.taken[rated] = None
            self.left -= rated.words if words is None else words
            self._from_page[rated.url] += rated.words

    def fill_by_relevance(self, offers: Iterable[Rated], least: float = RELEVANT) -> None:
        def worth(rated: Rated) -> float:
            had = self._from_page[rated.url] / self._half_life.get(rated.url, math.inf)
            return rated.relevance / (1 + had)

        self._fill(best_first((one for one in offers if one.relevance >= RELEVANT), worth, least))

    def fill_by_coverage(self, passages: Sequence[Rated]) -> None:
        """Put the subject together from pieces: those that say most of what the others say."""
        offers = nlargest(round(OFFERS_PER_WORD * self.left) + 50, passages, lambda one: one.bearing)
        coverage = Coverage({one: one.bearing**SHARPNESS for one in offers if one.bearing}, passages)
        for rated in self.taken:
            coverage.cover(rated)
        self._fill(best_first((one for one in offers if one.bearing), coverage.gain), coverage.cover)

    def add_sources(self, offers: Iterable[Rated], pages: int) -> None:
        """Take the best passage of further pages, until there are so many."""
        for rated in sorted(offers, key=lambda one: -one.relevance):
            if rated.url not in self._from_page and len(self._from_page) < pages:
                self._fill([rated])

    def _fill(self, offers: Iterable[Rated], taken: Callable[[Rated], None] | None = None) -> None:
        for rated in offers:
            if self.has_place_for(rated.url) and rated.words <= self.left:
                self.take(rated)
                if taken:
                    taken(rated)
