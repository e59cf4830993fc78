"""A sparse matrix of terms with a row for each page or link. It can grow, as a crawl does."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stair.text.bm25 import idf

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Terms are multiplied a block at a time, so that no more cells than this are ever dense.
BLOCK_CELLS = 4_000_000


class Vocabulary:
    """Numbers terms in the order that they are met."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self.ids)

    def number(self, terms: Iterable[str]) -> list[int]:
        return list(map(self.ids.__getitem__, terms))


class Rows:
    """Each row holds some terms' numbers, with a value for each."""

    def __init__(self) -> None:
        self._columns = array("i")
        self._values = array("f")
        self._lengths = array("i")

    @classmethod
    def of(cls, counts: Sequence[Mapping[str, float]], vocabulary: Vocabulary) -> "Rows":
        rows = cls()
        rows._columns.fromlist(vocabulary.number(chain.from_iterable(counts)))
        rows._values.fromlist(list(chain.from_iterable(row.values() for row in counts)))
        rows._lengths.fromlist(list(map(len, counts)))
        return rows

    def __len__(self) -> int:
        return len(self._lengths)

    def entries(self) -> tuple[Indices, Indices, Floats]:
        """The row, the column and the value of each."""
        rows = np.repeat(np.arange(len(self)), self._lengths)
        return rows, np.array(self._columns, np.intp), np.array(self._values, float)

    def frequencies(self, width: int = 0) -> Indices:
        """How many rows have each term."""
        return np.bincount(np.asarray(self._columns), minlength=width)

    def idf(self, width: int = 0, unseen: int = 0) -> Floats:
        """Of each term, as if there were `unseen` more rows that have none of them."""
        by_frequency = [idf(rows, len(self) + unseen) for rows in range(len(self) + 1)]
        return np.take(by_frequency, self.frequencies(width))

    def append(self, columns: list[int], values: list[float]) -> None:
        self._columns.fromlist(columns)
        self._values.fromlist(values)
        self._lengths.append(len(columns))

    def dot(self, weights: Floats, power: int = 1) -> Floats:
        """Each row times `weights`, whose last stands for any term that is newer than they are."""
        products = weights.take(self._columns, mode="clip")
        products *= np.asarray(self._values) ** power
        lengths = np.asarray(self._lengths)
        filled, totals = lengths > 0, np.zeros(len(lengths))
        totals[filled] = np.add.reduceat(products, (lengths.cumsum() - lengths)[filled])
        return totals

    def total(self, row_weights: Floats, width: int, counting: bool = False) -> Floats:
        """The weighted sum of the rows. `counting` takes every value to be 1."""
        products = np.repeat(row_weights, self._lengths)
        if not counting:
            products *= self._values
        return sums(self._columns, products, width)

    def cosines(self, weights: Floats, power: float = 1) -> Floats:
        """Between all rows, each value raised to `power` and then weighted by its term."""
        rows, columns, values = self.entries()
        values = values**power * weights[columns]
        lengths = np.sqrt(sums(rows, values**2, len(self)))
        values /= np.where(lengths > 0, lengths, 1)[rows]
        shared = self.frequencies() > 1
        places = np.where(shared, np.cumsum(shared) - 1, -1)[columns]
        width = max(1, min(BLOCK_CELLS // max(len(self), 1), int(shared.sum())))
        cosines = np.zeros((len(self), len(self)))
        for start in range(0, shared.sum(), width):
            inside = (places >= start) & (places < start + width)
            block = np.zeros((len(self), width))
            block[rows[inside], places[inside] - start] = values[inside]
            cosines += block @ block.T
        np.fill_diagonal(cosines, lengths > 0)
        return cosines


def sums(groups: ArrayLike, values: Floats, count: int) -> Floats:
    """The sum of the values in each of `count` groups."""
    return np.bincount(np.asarray(groups), values, count).astype(float)


def logistic(odds: Floats) -> Floats:
    """From log odds to likelihood, by way of tanh, which cannot overflow."""
    likelihoods: Floats = (1 + np.tanh(odds / 2)) / 2
    return likelihoods
