"""From similarities to clusters. Neither way is told how many there are.

Both take a matrix with zeros on its diagonal, and give each page the number of its cluster.
"""

import math
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from stair.relevance.rows import Floats, Indices

# Senses are joined while they are more alike than CUT + CUT_RISE · the mean similarity.
CUT = 0.24
CUT_RISE = 0.6
# A query's main sense is broad, so a cluster's pull grows as this power of its size.
PULL = 0.2
PULL_PAGES = 100  # among more pages than this, a size counts as its share of this many
# That pull can swallow a second sense. It is parted again when the normalised similarities'
# second eigenvalue, which is 1 for two islands and 0 for one even mass, is above this.
TWO_SENSES = 0.37
FEWEST_PARTED = 4

# Above 1, modularity prefers smaller clusters, which are easier to name.
RESOLUTION = 1.15
MAX_ASPECTS = 12
MAX_SWEEPS = 10
EVEN = 1e-6  # pages whose similarities differ by less than this share are copies, not aspects


def senses(alike: Floats) -> Indices:
    """For short results, where a sense may be one page or most of them."""
    cut = CUT + CUT_RISE * alike.mean()
    clusters = _after(list(takewhile(lambda m: m[2] > cut, _merges(alike, PULL))), len(alike))
    for cluster in members(clusters):
        if len(cluster) >= 3 * FEWEST_PARTED:
            clusters[cluster[_half(alike[cluster][:, cluster])]] += len(alike)
    return clusters


def aspects(alike: Floats, fewest: int) -> Indices:
    """For pages that all have something in common: the division with the best modularity.

    Where it can, it has between `fewest` and 1.5 · √pages clusters of two pages or more.
    """
    if np.count_nonzero(alike > (1 - EVEN) * alike.max()) == alike.size - len(alike):
        return np.zeros(len(alike), np.intp)
    degrees = alike.sum(axis=1)
    gains = alike - RESOLUTION * np.outer(degrees, degrees) / (degrees.sum() or 1)
    np.fill_diagonal(gains, 0)
    most = min(round(1.5 * math.sqrt(len(alike))), MAX_ASPECTS)
    return _adopt(_settle(_best_level(alike, gains, fewest, most), gains, fewest, most), alike)


def members(clusters: Indices) -> list[Indices]:
    """The pages of each cluster that has more than one."""
    return [np.flatnonzero(clusters == at) for at in np.flatnonzero(np.bincount(clusters) > 1)]


def _merges(alike: Floats, pull: float) -> Iterator[tuple[int, int, float]]:
    """Average link: the cluster kept, the one merged into it, and how strongly, strongest first.

    Each row's best is kept as an upper bound and checked only when it comes to the top, which
    makes the whole quadratic in practice rather than cubic.
    """
    means, sizes, pulls = alike.copy(), [1] * len(alike), np.ones(len(alike))
    np.fill_diagonal(means, -np.inf)
    strengths = means.copy() if pull else means
    bounds = strengths.max(axis=1)
    while (bound := bounds.item(kept := int(bounds.argmax()))) > 0:
        strength = strengths.item(kept, gone := int(strengths[kept].argmax()))
        if strength < bound:
            bounds[kept] = strength
            continue
        yield kept, gone, strength
        size = sizes[kept] + sizes[gone]
        merged = means[kept] * (sizes[kept] / size) + means[gone] * (sizes[gone] / size)
        means[kept] = means[:, kept] = merged
        means[:, gone] = strengths[:, gone] = -np.inf
        sizes[kept] = size
        if pull:
            pulls[kept] = own = max(size * min(PULL_PAGES / len(alike), 1), 1) ** pull
            strengths[kept] = strengths[:, kept] = merged * np.maximum(pulls, own)
        bounds[kept], bounds[gone] = np.inf, -np.inf


def _half(alike: Floats) -> Indices:
    """The pages on one side of a cluster that is really two, or none."""
    scale = np.sqrt(alike.sum(axis=1))
    values, vectors = np.linalg.eigh(alike / np.outer(scale, scale))
    side = vectors[:, -2] > 0
    is_two = values[-2] > TWO_SENSES and min(side.sum(), (~side).sum()) >= FEWEST_PARTED
    return np.flatnonzero(side & is_two)


def _best_level(alike: Floats, gains: Floats, fewest: int, most: int) -> Indices:
    merges, between, sizes = list(_merges(alike, pull=0)), gains.copy(), [1] * len(alike)
    merits, modularity, count = [(False, 0.0)], 0.0, 0
    for kept, gone, _ in merges:
        modularity += between.item(kept, gone)
        between[kept] = between[:, kept] = between[kept] + between[gone]
        count += 1 - (sizes[kept] > 1) - (sizes[gone] > 1)
        sizes[kept] += sizes[gone]
        merits.append((fewest <= count <= most, modularity))
    return _after(merges[: merits.index(max(merits))], len(alike))


def _after(merges: list[tuple[int, int, float]], pages: int) -> Indices:
    clusters = list(range(pages))
    for kept, gone, _ in reversed(merges):
        clusters[gone] = clusters[kept]
    return np.array(clusters)


def _settle(clusters: Indices, gains: Floats, fewest: int, most: int) -> Indices:
    """Move each page to the cluster that gains most by it, which undoes early merges' mistakes."""
    clusters = clusters.copy()
    sizes = np.bincount(clusters, minlength=len(clusters))
    count = int(np.count_nonzero(sizes > 1))
    for _ in range(MAX_SWEEPS):
        before = clusters.copy()
        # Moves are made one at a time, but only pages that would gain by one are looked at.
        numbers, places = np.unique(clusters, return_inverse=True)
        offers = gains @ (clusters[:, None] == numbers)
        restless = offers.max(axis=1) > np.maximum(offers[np.arange(len(clusters)), places], 0)
        for page in np.flatnonzero(restless).tolist():
            old = clusters[page]
            by_cluster = np.bincount(clusters, gains[page], len(clusters))
            new = by_cluster.argmax()
            if by_cluster[new] <= max(by_cluster[old], 0):
                continue
            after = count + int(sizes[new] == 1) - int(sizes[old] == 2)
            if min(fewest, count) <= after <= max(most, count):
                clusters[page], count = new, after
                sizes[old] -= 1
                sizes[new] += 1
        if (clusters == before).all():
            break
    return clusters


def _adopt(clusters: Indices, alike: Floats) -> Indices:
    """A page that is still alone joins the cluster most like it, if any is like it at all."""
    sizes, adopted = np.bincount(clusters, minlength=len(clusters)), clusters.copy()
    for page in np.flatnonzero(sizes[clusters] == 1):
        means = np.bincount(clusters, alike[page], len(clusters)) * (sizes > 1) / sizes.clip(1)
        if means.max() > 0:
            adopted[page] = means.argmax()
    return adopted
