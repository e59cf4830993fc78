"""How relevant each passage is to the topic, seen with its section and its page.

A passage that names the subject, or matches the question, is relevant as far as it is like the
others that do. A section that is mostly such passages, or is headed by the topic, is relevant as a
whole.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from stair.model import Ranked
from stair.model.passage import stands_alone
from stair.report.select.body import body_of
from stair.report.select.matching import find_likeness, match_name, match_question
from stair.report.select.rated import RELEVANT, Rated
from stair.report.select.scope import Scope
from stair.report.select.sections import Section, relevant_sections
from stair.text.bm25 import idf, saturation

UNLIKE = 0.25  # what is left of a match that is not like the others
FEEDBACK = 0.85  # the match of a passage that is just like the section given to the question
MEMBER = 0.2  # the mean likeness of a page that belongs to a broad topic
LAST_MEMBER = 0.55  # its relevance, if it were last in the ranking
LEANING = 0.6  # what is left of a passage that goes on from one that is not relevant
# In a section or page that is relevant as a whole, what each passage gets for its place.
LEAD, OPENING, LATER = 1.0, 0.8, 0.6
# Bearing is likeness and BM25, with so much of the page's rank, its mean likeness, and for being
# near the top of the page.
FAINTLY_LIKE = 0.1
RANK, PAGE, EARLY = 2.0, 0.3, 0.5


class Ratings(NamedTuple):
    rows: dict[str, list[Rated]]  # each page's passages in their order, by its address
    sections: list[Section]  # those that are relevant as a whole

    @property
    def passages(self) -> list[Rated]:
        return [one for row in self.rows.values() for one in row]


def rate(ranked: Sequence[Ranked], scope: Scope, pinned: Collection[str]) -> Ratings:
    rows = {item.page.url: _read(item, scope) for item in ranked}
    passages = Ratings(rows, []).passages
    if not (by_name := scope.kind != "question" and match_name(passages, scope)):
        match_question(passages, ranked, scope.asked)
    # A word of a question turns up anywhere, so there the page must bear the passage out.
    best = max((item.score.value for item in ranked), default=0) or 1
    ranks = {item.page.url: item.score.value / best for item in ranked}
    trust = (
        dict.fromkeys(ranks, 1.0) if by_name else {u: math.sqrt(rank) for u, rank in ranks.items()}
    )
    _find_relevance(passages, trust, rows.get(scope.main, []))
    sections = relevant_sections(rows, scope, by_name)
    if given := [one for section in sections if section.is_given for one in section.passages]:
        # A section that is given to the question has the words of its answer.
        for one in given:
            one.match = 1
        _find_relevance(passages, trust, given, feedback=FEEDBACK)
        sections = relevant_sections(rows, scope, by_name)
    ratings = Ratings(rows, sections)
    lifts = [(section.passages, section.strength) for section in ratings.sections]
    for url, row in rows.items():
        if url in pinned or url == scope.main:
            lifts.append((row, 1.0))
        elif scope.kind == "broad" and _is_member(url, row, scope):
            lifts.append((row, LAST_MEMBER + (1 - LAST_MEMBER) * ranks[url]))
    for section, strength in lifts:
        lift(section, strength)
    _find_bearing(ranks, ratings, scope)
    return ratings


def _is_member(url: str, row: list[Rated], scope: Scope) -> bool:
    """A page on a sparrow is about birds throughout, though it may never say so."""
    return url in scope.parts or fmean([one.likeness for one in row] or [0]) >= MEMBER


def _find_relevance(
    passages: list[Rated], trust: Mapping[str, float], own: list[Rated], feedback: float = 0
) -> None:
    find_likeness(passages, own, only_own=bool(feedback))
    for one in passages:
        match = max(one.match, feedback * one.likeness)
        one.relevance = trust[one.url] * match * (UNLIKE + (1 - UNLIKE) * one.likeness)
    for before, one in pairwise(passages):
        if before.relevance < RELEVANT and not stands_alone(one.passage.text):
            one.relevance *= LEANING


def _read(item: Ranked, scope: Scope) -> list[Rated]:
    terms = scope.subject(item.page.language).analyse
    return [Rated(one, terms(one.text), one.words) for one in body_of(item.page)]


def lift(section: list[Rated], strength: float) -> None:
    """The further into a section a passage is, the less it is missed."""
    opened: tuple[str, ...] | None = None
    for at, one in enumerate(section):
        headings = one.passage.headings
        place = LEAD if not (headings and at) else OPENING if headings != opened else LATER
        one.relevance = max(strength * place, (one.relevance + strength * place) / 2)
        if any(block.is_prose for block in one.passage.blocks):
            opened = headings


def _find_bearing(ranks: Mapping[str, float], ratings: Ratings, scope: Scope) -> None:
    bm25 = _bm25(ratings.passages, scope)
    for url, row in ratings.rows.items():
        page = RANK * ranks[url] + PAGE * fmean([one.likeness for one in row] or [0])
        for at, one in enumerate(row):
            if one.match or one.likeness >= FAINTLY_LIKE or (url == scope.main and one.relevance):
                own = one.likeness + bm25[one] + EARLY * 3 / (3 + at)
                one.bearing = (own + page) / (2 + RANK + PAGE + EARLY)


def _bm25(passages: list[Rated], scope: Scope) -> dict[Rated, float]:
    """As shares of the best."""
    asked = {one: scope.subject(one.passage.page.language).query for one in passages}
    held = {one: Counter(filter(asked[one].__contains__, one.terms)) for one in passages}
    having = Counter(term for counts in held.values() for term in counts)
    usual = fmean([len(one.terms) for one in passages] or [0]) or 1
    scores = {
        one: sum(
            idf(having[term], len(passages)) * saturation(count, len(one.terms) / usual)
            for term, count in counts.items()
        )
        for one, counts in held.items()
    }
    best = max(scores.values(), default=0) or 1
    return {one: score / best for one, score in scores.items()}
