"""How relevant each passage is to the topic, seen with its section and its page.

A passage that names the subject, or matches the question, is relevant as far as it is like the
others that do. A section that is mostly such passages, or is headed by the subject, is relevant
as a whole.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from statistics import median

from stair.model import Passage, Ranked
from stair.relevance.passages import scored
from stair.report.select.body import body_of
from stair.report.select.scope import Scope
from stair.text.bm25 import idf

RELEVANT = 0.3
CORE = 40  # the best matches, whose words are the topic's words
UNLIKE = 0.35  # what is left of a match that has none of those
USUAL_GAP = 40  # words between mentions of the subject, in a passage that is about it
SHORT_NAME = 0.5  # of the pages with a word of the name, the share that have the whole name
FIXED_NAME = 0.3  # of the passages with all its words, the share that have them together
SHARPNESS = 3  # a question's best passages score little more than the rest
# The mean relevance that makes a section relevant as a whole: with the subject in its heading,
# and without.
HEADED, DENSE = 0.15, 0.42
# In a section or page that is relevant as a whole, what each passage gets for its place.
LEAD, OPENING, LATER = 1.0, 0.8, 0.6


@dataclass(eq=False)
class Rated:
    passage: Passage
    terms: list[str]
    words: int
    match: float = 0.0  # it names the subject, or matches the question
    likeness: float = 0.0  # to the best matches
    relevance: float = 0.0

    @property
    def url(self) -> str:
        return self.passage.page.url


def rate(ranked: Sequence[Ranked], scope: Scope, whole: set[str]) -> dict[str, list[Rated]]:
    """Each page's passages in their order. The pages in `whole` are about the topic throughout."""
    rows = {
        item.page.url: [
            Rated(one, scope.subject(item.page.language).analyse(one.text), one.words)
            for one in body_of(item.page)
        ]
        for item in ranked
    }
    everything = [one for row in rows.values() for one in row]
    if scope.is_question or not _match_name(rows, scope):
        _match_question(everything, ranked, scope.asked)
    _find_likeness(everything, scope.main)
    for one in everything:
        one.relevance = one.match * (UNLIKE + (1 - UNLIKE) * one.likeness)
    for url, row in rows.items():
        sections = [(row, 1.0)] if url in whole else list(_relevant_sections(row, scope))
        for section, strength in sections:
            _lift(section, strength)
    return rows


def _match_name(rows: Mapping[str, list[Rated]], scope: Scope) -> bool:
    """Whether the topic is a name that the pages use, and not a few words of the user's own."""
    named, scattered = {}, 0
    for one in (one for row in rows.values() for one in row):
        subject = scope.subject(one.passage.page.language)
        if not subject.terms.isdisjoint(one.terms):
            named[one] = subject.times_named(one.terms)
            scattered += subject.query.keys() <= set(one.terms)
    naming = [one for one, times in named.items() if times]
    if not naming or (len(naming) < FIXED_NAME * scattered and not scope.main):
        return False
    short = _short_names(list(named), {one.url for one in naming}, scope)
    for one, times in named.items():
        trust, times = max((1.0 if times else 0.0, times), *short(one))
        one.match = trust * (1 + min(1, USUAL_GAP * times / (one.words + 1))) / 2
    return True


def _short_names(passages: list[Rated], naming: set[str], scope: Scope):  # type: ignore[no-untyped-def]
    pages: defaultdict[str, set[str]] = defaultdict(set)
    for one in passages:
        for term in scope.subject(one.passage.page.language).query.keys() & one.terms:
            pages[term].add(one.url)
    trust = {term: len(urls & naming) / len(urls) for term, urls in pages.items()}
    best = min(pages, key=lambda term: (len(pages[term]), term), default="")

    def short(one: Rated) -> list[tuple[float, int]]:
        is_used = trust.get(best, 0) >= SHORT_NAME and best in one.terms
        return [(trust[best], one.terms.count(best))] if is_used else [(0, 0)]

    return short


def _match_question(passages: list[Rated], ranked: Sequence[Ranked], question: str) -> None:
    scores = {(one.page.url, one.places.start): score for one, score in scored(question, ranked)}
    for one in passages:
        one.match = scores.get((one.url, one.passage.places.start), 0) ** SHARPNESS


def _find_likeness(passages: list[Rated], main: str) -> None:
    """Cosines with the centroid of the best matches, as shares of those matches' usual one."""
    having = Counter(term for one in passages for term in set(one.terms))
    weights = {term: idf(count, len(passages)) for term, count in having.items()}

    def length(terms: set[str]) -> float:
        return math.hypot(*map(weights.__getitem__, terms)) or 1

    core = nlargest(CORE, passages, lambda one: (one.match + (one.url == main), one.words))
    centroid: defaultdict[str, float] = defaultdict(float)
    for one in core:
        share = one.match / length(terms := set(one.terms))
        for term in terms:
            centroid[term] += share * weights[term] ** 2
    for one in passages:
        terms = set(one.terms)
        one.likeness = math.fsum(map(centroid.__getitem__, centroid.keys() & terms)) / length(terms)
    usual = median([one.likeness for one in core if one.match] or [0]) or 1
    for one in passages:
        one.likeness = min(1, one.likeness / usual)


def _relevant_sections(row: list[Rated], scope: Scope) -> Iterator[tuple[list[Rated], float]]:
    """With how relevant each is. The page is the outermost section, headed by its title."""
    if not row:
        return
    page = row[0].passage.page
    subject, document = scope.subject(page.language), page.document
    sections: defaultdict[int, list[Rated]] = defaultdict(list, {-1: row})
    for one in row:
        for heading in document.outline[one.passage.places.start]:
            sections[heading].append(one)
    for place, section in sections.items():
        heading = subject.analyse(page.title if place < 0 else document.blocks[place].text)
        words = sum(one.words for one in section) or 1
        mean = sum(one.relevance * one.words for one in section) / words
        best = max(one.relevance for one in section)
        if best >= RELEVANT and mean >= (HEADED if subject.within(heading) >= 0.7 else DENSE):
            yield section, (mean + best) / 2


def _lift(section: list[Rated], strength: float) -> None:
    """The further into a section a passage is, the less it is missed."""
    heading: tuple[str, ...] | None = None
    for at, one in enumerate(section):
        headings = one.passage.headings
        place = LEAD if not (headings and at) else OPENING if headings != heading else LATER
        one.relevance = max(strength * place, (one.relevance + strength * place) / 2)
        if any(block.is_prose for block in one.passage.blocks):
            heading = headings
