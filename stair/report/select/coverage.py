"""How much a passage adds of what the relevant passages say, for each word that it spends."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from stair.report.select.rated import Rated

OWN = 0.3  # of a pair's weight, the part that comes from the passage itself
OVERHEAD = 10  # words, so that no scrap wins by being short


class Coverage:
    """A text is its pairs of adjacent terms. A pair weighs as much as the passages that have it.

    `typical` is the further weight of a pair whose two words are all but only in those passages.
    """

    def __init__(
        self, weights: Mapping[Rated, float], everything: Sequence[Rated], typical: float
    ) -> None:
        self._weights = weights
        self._pairs: defaultdict[tuple[str, str], float] = defaultdict(float)
        terms: defaultdict[str, float] = defaultdict(float)
        for rated, weight in weights.items():
            for pair in set(pairwise(rated.terms)):
                self._pairs[pair] += weight
            for term in set(rated.terms):
                terms[term] += weight
        having = Counter(term for rated in everything for term in set(rated.terms))
        total = sum(weights.values()) or 1
        self._typical = {
            t: w * math.sqrt(typical / (having[t] + 2) / total) for t, w in terms.items()
        }

    def gain(self, rated: Rated) -> float:
        weight, typical = self._weights[rated], self._typical
        new = (pair for pair in set(pairwise(rated.terms)) if pair in self._pairs)
        return math.fsum(
            self._pairs[a, b] + weight * (OWN - 1 + typical[a] * typical[b]) for a, b in new
        ) / (rated.words + OVERHEAD)

    def cover(self, rated: Rated) -> None:
        for pair in pairwise(rated.terms):
            self._pairs.pop(pair, None)


def best_first(
    offers: Iterable[Rated], worth: Callable[[Rated], float], least: float = 0
) -> Iterator[Rated]:
    """Worth only falls as more is taken, so only the head of the queue is judged again."""
    places = {
        (one.url, one.passage.places.start, one.passage.sentences or ()): one for one in offers
    }
    queue = [(-worth(one), key) for key, one in places.items()]
    heapq.heapify(queue)
    while queue and -queue[0][0] >= least:
        before, key = heapq.heappop(queue)
        if (now := worth(places[key])) < -before:
            heapq.heappush(queue, (-now, key))
        else:
            yield places[key]
