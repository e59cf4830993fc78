"""The terms that tell each group from the pages around it."""

from itertools import islice

import numpy as np

from stair.group.similarity import Similarity
from stair.relevance.rows import Indices

OUTSIDE_WEIGHT = 2
PRECISION_POWER = 1.3


def key_terms(
    similarity: Similarity,
    groups: list[Indices],
    within: Indices,
    most: int,
    without: frozenset[str],
) -> list[dict[str, float]]:
    """Each group's best terms with how nearly they are its alone. None is of only one page."""
    rows, terms, counts = similarity.counts.entries()
    group_of = np.full(len(similarity.counts), -1)
    group_of[within] = len(groups)
    for number, group in enumerate(groups):
        group_of[group] = number
    entries = (group_of[rows] >= 0) & (similarity.counts.frequencies()[terms] > 1)
    held, columns = np.unique(terms[entries], return_inverse=True)
    cells = group_of[rows[entries]] * len(held) + columns
    totals = np.bincount(cells, np.sqrt(counts[entries]), (len(groups) + 1) * len(held))
    totals = totals.reshape(len(groups) + 1, len(held))

    sizes = np.array([len(group) for group in groups]).reshape(-1, 1)
    inside = totals[:-1] / sizes
    outside = (totals.sum(axis=0) - totals[:-1]) / np.maximum(len(within) - sizes, 1)
    precise = (inside / (inside + OUTSIDE_WEIGHT * outside + 1e-9)) ** PRECISION_POWER
    ranks = np.argsort(-inside * precise, axis=1, kind="stable")[:, : 3 * most]

    found = []
    values = np.take_along_axis(precise, ranks, axis=1).tolist()
    for best, precisions in zip(held[ranks].tolist(), values, strict=True):
        telling = zip(map(similarity.terms.__getitem__, best), precisions, strict=True)
        # A pair of words serves as a term for similarity, but is no word of a label.
        words = ((t, p) for t, p in telling if p and t not in without and " " not in t)
        found.append(dict(islice(words, most)))
    return found
