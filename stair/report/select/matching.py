"""Which passages match the topic by its own words, and which are like those."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from statistics import median

from stair.model import Ranked
from stair.relevance.passages import scored
from stair.report.select.rated import Rated
from stair.report.select.scope import Scope
from stair.text.bm25 import idf

FIXED_NAME = 0.3  # of the passages with all its words, the share that have them together
# A passage that is about the subject names it once, and again for each so many words.
USUAL_GAP = 50
PROPER = 0.1  # a word that fewer passages have in lower case is a proper name
RUNNERS_UP = 14  # the best answer may be wrong, so the next few count however far behind they are
CORE = 40  # the best matches, whose words are the topic's words
FEW = 8


def match_name(passages: Sequence[Rated], scope: Scope) -> bool:
    """False if the topic is a few words of the user's own, and no name that the pages use."""
    times, apart = {}, {}
    for one in passages:
        subject = scope.subject(one.passage.page.language)
        if not subject.terms.isdisjoint(one.terms):
            times[one] = subject.times_named(one.terms)
            apart[one] = min(map(one.terms.count, subject.query), default=0)
    naming = [one for one in times if times[one]]
    fixed = len(naming) / max(len(naming), sum(map(bool, apart.values())), 1)
    if not naming or (fixed < FIXED_NAME and not scope.main):
        return False
    short, trust = _short_name(list(times), naming, scope)
    for one, count in times.items():
        # Where the words are seldom apart, they are so by chance: gold, and a standard.
        loosely = max(trust * (one.terms.count(short) - count), (1 - fixed) * (apart[one] - count))
        mentions = count + max(0, loosely)
        one.match = min(1, mentions / (1 + one.words / USUAL_GAP))
    return True


def _short_name(passages: list[Rated], naming: list[Rated], scope: Scope) -> tuple[str, float]:
    """The rarest word of the name, and how likely it is to stand for all of it.

    "Stalingrad" does. "Revolution" is also written in lower case, and is mostly some other one.
    """
    using: defaultdict[str, list[Rated]] = defaultdict(list)
    for one in passages:
        for term in scope.subject(one.passage.page.language).query.keys() & one.terms:
            using[term].append(one)
    if not using:
        return "", 0.0
    pages = {term: {one.url for one in uses} for term, uses in using.items()}
    rarest = min(sorted(pages), key=lambda term: len(pages[term]))
    uses = using[rarest]
    if sum(f" {rarest}" in one.passage.text for one in uses) < PROPER * len(uses):
        named = pages[rarest].intersection(one.url for one in naming)
        return rarest, math.sqrt(len(named) / len(pages[rarest]))
    return rarest, min(1, len(naming) / len(uses)) ** 2


def match_question(passages: Sequence[Rated], ranked: Sequence[Ranked], question: str) -> None:
    found = scored(question, ranked)
    scores = {
        (one.page.url, at): max(score, RUNNERS_UP / (RUNNERS_UP + 1 + rank))
        for rank, (one, score) in enumerate(found)
        for at in one.places
    }
    for one in passages:
        one.match = scores.get((one.url, one.passage.places.start), 0)


def find_likeness(passages: Sequence[Rated], own: Sequence[Rated], only_own: bool) -> None:
    """Cosines with the centroid of the best matches, as shares of what is usual near the top.

    The passages of the topic's `own` page or section count as the best.
    """
    terms = {one: set(one.terms) for one in passages}
    having = Counter(term for held in terms.values() for term in held)
    weights = {term: idf(count, len(passages)) for term, count in having.items()}
    lengths = {one: math.hypot(*map(weights.__getitem__, held)) or 1 for one, held in terms.items()}
    first = set(own)
    core = nlargest(
        CORE, own if only_own else passages, lambda p: (p.match + (p in first), p.words)
    )
    centroid: defaultdict[str, float] = defaultdict(float)
    for one in core:
        for term in terms[one]:
            centroid[term] += one.match * weights[term] ** 2 / lengths[one]
    cosines = {
        one: math.fsum(map(centroid.__getitem__, centroid.keys() & held)) / lengths[one]
        for one, held in terms.items()
    }
    # A few passages are far more like their own centroid than any other can be.
    best = nlargest(FEW, cosines.keys() - first, cosines.__getitem__) if only_own else core
    usual = median([cosines[one] for one in best if one.match or only_own] or [0]) or 1
    for one in passages:
        one.likeness = min(1, cosines[one] / usual)
