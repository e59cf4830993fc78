"""Which of the relevant passages are printed: the best first, until the words run out."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from stair.report.select.rating import RELEVANT, Rated


class Budget:
    """A passage is worth its relevance, less what it repeats and what its page has had already.

    `half_life` gives the number of words from each page that halve the worth of its next passage.
    """

    def __init__(self, words: int, half_life: Mapping[str, float]) -> None:
        self.left = words
        self.taken: list[Rated] = []
        self._half_life = half_life
        self._from_page: Counter[str] = Counter()
        self._pairs: set[tuple[str, str]] = set()

    def take(self, rated: Rated) -> None:
        self.taken.append(rated)
        self.left -= rated.words
        self._from_page[rated.url] += rated.words
        self._pairs.update(pairwise(rated.terms))

    def fill(self, offers: Iterable[Rated], least: float, most_pages: int) -> None:
        for rated in self.best_first(set(offers).difference(self.taken), least):
            has_place = rated.url in self._from_page or len(self._from_page) < most_pages
            if has_place and rated.words <= self.left:
                self.take(rated)

    def best_first(self, offers: Iterable[Rated], least: float) -> Iterator[Rated]:
        """Worth only falls as more is taken, so only the head of the queue is judged again."""
        places = {(one.url, one.passage.places.start): one for one in offers}
        queue = [(-one.relevance, key) for key, one in places.items() if one.relevance >= RELEVANT]
        heapq.heapify(queue)
        while queue:
            before, key = heapq.heappop(queue)
            if (worth := self._worth(places[key])) < least:
                continue
            if worth < -before:
                heapq.heappush(queue, (-worth, key))
            else:
                yield places[key]

    def _worth(self, rated: Rated) -> float:
        pairs = set(pairwise(rated.terms))
        new = (len(pairs - self._pairs) + 1) / (len(pairs) + 1)
        had = self._from_page[rated.url] / self._half_life.get(rated.url, math.inf)
        return rated.relevance * min(1, 1.3 * new) / (1 + had)
