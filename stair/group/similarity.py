"""How alike pages are, by their words and, with the embedding model, by their meaning."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from stair.group.terms import PageTerms
from stair.relevance.rows import Floats, Indices, Rows, Vocabulary

# A term weighs count^0.7 · √idf. Full idf would mute the words that a large group shares.
COUNT_POWER = 0.7
IDF_POWER = 0.5
LONE_TERM = 0.2  # a term of one page joins it to no other, and should not dilute those that do

CHANCE_QUANTILE = 0.25
MAX_CHANCE = 0.3

# With the model. These add up to over 1, since its cosines are lower than smoothed ones of words.
WORDS = 0.6
MEANING = 0.88
CENTRING = 0.75


_thread_pools = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """On such small matrices BLAS's threads cost more than they save, most of all when busy."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@dataclass(frozen=True)
class Similarity:
    counts: Rows
    terms: list[str]  # of its columns
    cosines: Floats
    vectors: NDArray[np.float32] | None

    @classmethod
    def of(
        cls, pages: Sequence[PageTerms], vectors: NDArray[np.float32] | None = None
    ) -> "Similarity":
        vocabulary = Vocabulary()
        counts = Rows.of([one.counts for one in pages], vocabulary)
        rarity = counts.idf() ** IDF_POWER
        rarity[counts.frequencies() == 1] *= LONE_TERM
        if vectors is not None:
            # The model gives all pages without words one vector, but they are not alike.
            vectors = vectors * np.array([[bool(r.in_heading or r.in_text)] for r in pages])
        return cls(counts, list(vocabulary.ids), counts.cosines(rarity, COUNT_POWER), vectors)

    def among(self, members: Indices) -> Floats:
        """With zeros on the diagonal, and leaving out what all of these pages have in common."""
        alike = _through_neighbours(_above_chance(self.cosines[np.ix_(members, members)]))
        if self.vectors is not None:
            alike = WORDS * alike + MEANING * _by_meaning(self.vectors[members])
        np.fill_diagonal(alike, 0)
        return alike


def _above_chance(cosines: Floats) -> Floats:
    """Any two long pages share some words. A few pages are too few to tell how many."""
    at = int(CHANCE_QUANTILE * cosines.size)
    chance = min(np.partition(cosines, at, axis=None)[at] * (1 - 2 / len(cosines)), MAX_CHANCE)
    return np.maximum(cosines - max(float(chance), 0), 0)


def _through_neighbours(cosines: Floats) -> Floats:
    """The cosines once each page has borrowed the words of the pages like it.

    Two snippets on one sense often share no word, but both share words with a third.
    """
    products = cosines @ cosines @ cosines
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    products /= np.outer(lengths, lengths)
    return products


def _by_meaning(vectors: NDArray[np.float32]) -> Floats:
    """Cosines without most of what all the pages share, which is the query's meaning."""
    own = vectors - CENTRING * vectors.mean(axis=0, dtype=np.float64)
    own[~vectors.any(axis=1)] = 0
    own /= np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1e-6)
    cosines: Floats = np.maximum(own @ own.T, 0)
    return cosines
