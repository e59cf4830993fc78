"""Which pages go together: the senses among short results, or the chapters among whole pages."""

from collections.abc import Sequence

import numpy as np

from stair.group.clusters import aspects, members, senses
from stair.group.similarity import Similarity
from stair.group.terms import PageTerms, are_whole
from stair.relevance.rows import Floats, Indices

MIN_TO_DIVIDE = 8  # fewer whole pages than this may well be one chapter
FEWEST_CHAPTERS = 3
# Two chapters are enough when pages across them are only this share as alike as pages within.
TWO_SUBJECTS = 1 / 3
# A whole page fits nowhere when its nearest is only this share as near as most pages' nearest.
STRAY = 0.4

# In a small group, a result of some length that shares just one word once is there by chance.
SMALL_GROUP = 8
SOME_LENGTH = 10


def groups(pages: Sequence[PageTerms], similarity: Similarity) -> list[Indices]:
    """Each has two pages or more. Pages that fit nowhere are left out."""
    if len(pages) >= MIN_TO_DIVIDE and are_whole(pages):
        return _chapters(similarity)
    found = members(senses(similarity.among(np.arange(len(pages)))))
    if similarity.vectors is None:
        found = [_firm(group, pages) if len(group) <= SMALL_GROUP else group for group in found]
    return [group for group in found if len(group) > 1]


def subgroups(group: Indices, similarity: Similarity) -> list[Indices]:
    group = np.sort(group)
    return [group[part] for part in members(aspects(similarity.among(group), fewest=2))]


def _chapters(similarity: Similarity) -> list[Indices]:
    nearest = np.sort(similarity.cosines, axis=1)[:, -2]
    # Copies are as near as can be, and would make strays of all the rest.
    usual = min(float(np.median(nearest)), 0.5)
    fitting = np.flatnonzero(nearest > STRAY * usual)
    if len(fitting) < 2:
        return []
    alike = similarity.among(fitting)
    clusters = aspects(alike, fewest=2)
    count = len(members(clusters))
    cosines = similarity.cosines[fitting][:, fitting]
    if count < FEWEST_CHAPTERS and not _are_apart(cosines, clusters):
        clusters = aspects(alike, FEWEST_CHAPTERS)
    return [fitting[chapter] for chapter in members(clusters)]


def _are_apart(cosines: Floats, clusters: Indices) -> bool:
    together = clusters[:, None] == clusters
    across = cosines[~together]
    np.fill_diagonal(together, False)
    within = cosines[together]
    return bool(across.size and within.size and across.mean() < TWO_SUBJECTS * within.mean())


def _firm(group: Indices, pages: Sequence[PageTerms]) -> Indices:
    counts = [pages[at].counts for at in group.tolist()]
    seen: set[str] = set()
    shared: set[str] = set()
    for page in counts:
        shared |= seen.intersection(page)
        seen.update(page)
    return group[
        [
            len(page) < SOME_LENGTH or sum(page[term] for term in shared.intersection(page)) > 1
            for page in counts
        ]
    ]
