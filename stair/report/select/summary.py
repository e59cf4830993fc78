"""The passages that the book opens with: the answer, or what the subject is and its aspects."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import groupby, islice, takewhile

from stair.model import Passage, Ranked
from stair.model.passage import stands_alone
from stair.model.sentences import count_words
from stair.relevance.answer_type import expected_by
from stair.relevance.passages import answering
from stair.relevance.question import Question
from stair.report.select.coverage import Coverage, best_first
from stair.report.select.rated import SOMEWHAT_LIKE, Rated, says_something, words_in
from stair.report.select.rating import Ratings
from stair.report.select.repeats import Said
from stair.report.select.scope import Scope
from stair.text.analyser import analyser

MAX_WORDS = 400  # most of a page
ANSWER_WORDS = 250
LONGEST, SHORTEST = 130, 15  # words of one passage
LONGEST_ASPECT = 60
LEAD_SHARE = 0.5  # of the summary, from the lead of the subject's own page
OPENERS = 2  # the first passages of a section, of which one stands for it
GOES_ON = 0.5  # the match of a section that goes on with the answer of the one before
OFFERS, SHARPNESS, TYPICAL = 25, 6, 30

# It goes on from something, or its first sentence sends the reader to something.
_POINTS_AWAY = re.compile(
    r"(?:\S+ ){1,4}(?:also|however|this|these|too)\b|[^.]*\b(?:[Tt]able|[Ff]igure) \d"
    r"|For .{1,80}, see |See |Main article"
)
_DEFINES = re.compile(r"^.{0,80}?\b(?=(?:is|are|was|were|refers? to|means) (?:an?|the|one|any)\b)")


def summary_of(
    ranked: Sequence[Ranked], ratings: Ratings, scope: Scope, words: int
) -> list[Passage]:
    if scope.kind == "question" and (answer := _answer(ranked, ratings, scope, words)):
        return answer
    summary, everything = _Summary(min(words, MAX_WORDS)), ratings.passages
    _from_own_page(summary, ratings.rows.get(scope.main, []))
    if len(summary.passages) < 2:
        near = (one for one in everything if one.match or one.likeness >= SOMEWHAT_LIKE)
        offers = nlargest(OFFERS, filter(_is_quotable, near), lambda one: one.bearing)
        _from_pieces(summary, offers, everything, scope)
    return summary.passages


def openings(rows: Iterable[list[Rated]], words: int) -> list[Passage]:
    """A reading list has no subject to sum up, so each page says what it is about."""
    summary = _Summary(min(words, MAX_WORDS))
    for row in rows:
        for one in islice(filter(_can_stand_alone, row), 1):
            summary.add(one.passage, LONGEST_ASPECT)
    return summary.passages


def _answer(ranked: Sequence[Ranked], ratings: Ratings, scope: Scope, words: int) -> list[Passage]:
    """A fact is told by the best sentences. A cause takes longer, so its own section goes first."""
    summary = _Summary(min(words, ANSWER_WORDS))
    for lead in _answering_lead(ratings.rows[ranked[0].page.url], scope) if ranked else ():
        summary.add(lead, LONGEST_ASPECT)
    section = next((one for one in ratings.sections if one.is_given), None)
    if section and expected_by(scope.asked).kind == "cause":
        for one in _openers(section.passages[0], ratings.rows[section.page.url]):
            summary.add(one.passage, LONGEST_ASPECT)
    for passage in filter(says_something, answering(scope.asked, ranked, ANSWER_WORDS)):
        if passage.words > summary.left:
            break  # what follows would be there only for being short
        if not any(map(passage.touches, summary.passages)):
            summary.passages.append(passage)
            summary.left -= passage.words
    return summary.passages


def _answering_lead(row: list[Rated], scope: Scope) -> Iterator[Passage]:
    """The subject's first sentence, if it has the rest of the question: a liner that sank."""
    for one in islice(filter(_can_stand_alone, row), 1):
        page, block = one.passage.page, one.passage.blocks[0]
        question, terms = Question(scope.asked, page.language), analyser(page.language).terms
        title, (start, end) = question.mask(terms(page.title)), block.sentences[0]
        held = question.mask(terms(block.text[start:end]))
        if title and held & ~title and (held | title).bit_count() == len(question.words):
            yield Passage(page, one.passage.places[:1], (start, end))


def _openers(first: Rated, row: list[Rated]) -> Iterator[Rated]:
    """The first passage of each section from here on, while they match the question."""
    following = filter(_is_quotable, row[row.index(first) :])
    openers = (next(part) for _, part in groupby(following, lambda one: one.passage.headings))
    return takewhile(lambda one: one.match >= GOES_ON, openers)


class _Summary:
    def __init__(self, words: int) -> None:
        self.passages: list[Passage] = []
        self.left = words
        self._said = Said()

    def add(self, passage: Passage, longest: int = LONGEST) -> bool:
        """As much of it as fits, unless that says again what has been said."""
        short = _opening(passage, min(longest, self.left))
        if not short or self._said.repeats_part_of(short.blocks[0]):
            return False
        if self.passages and short.words < SHORTEST:
            return False
        self.passages.append(short)
        self._said.add_all(short.blocks[0])
        self.left -= short.words
        return True


def _from_own_page(summary: _Summary, row: list[Rated]) -> None:
    """Its lead, from where it names the subject, and a passage from each of its longest parts."""
    if not (own := list(filter(_is_quotable, row))):
        return
    first = next((one for one in own[:3] if one.match), own[0])
    reserve = (1 - LEAD_SHARE) * summary.left
    for one in own[own.index(first) :]:
        if one is first or (summary.left > reserve and not one.passage.headings):
            summary.add(one.passage)
    quotable = set(own) - {first}
    for section in _aspects(row, 1):
        openers = [one for one in section if one in quotable][:OPENERS]
        openers.sort(key=lambda one: not one.match)
        any(summary.add(one.passage, LONGEST_ASPECT) for one in openers)
    summary.passages.sort(key=lambda passage: passage.places.start)


def _aspects(row: list[Rated], depth: int) -> list[list[Rated]]:
    """A page's sections, the longest first. One that is most of the page gives its subsections."""
    sections: defaultdict[tuple[str, ...], list[Rated]] = defaultdict(list)
    for one in row:
        if len(path := one.passage.headings[:depth]) == depth:
            sections[path].append(one)
    found = []
    for section in sections.values():
        is_most = 2 * words_in(section) > words_in(row)
        found += (is_most and _aspects(section, depth + 1)) or [section]
    return sorted(found, key=words_in, reverse=True)


def _from_pieces(
    summary: _Summary, offers: list[Rated], everything: list[Rated], scope: Scope
) -> None:
    """One that says what the subject is, and then those that say most of what the others say."""
    coverage = Coverage({one: one.bearing**SHARPNESS for one in offers}, everything, TYPICAL)
    for one in _definitions(offers, scope) if not summary.passages else ():
        if summary.add(one.passage):
            coverage.cover(one)
            break
    for one in best_first(offers, coverage.gain):
        if summary.add(one.passage):
            coverage.cover(one)


def _definitions(offers: Iterable[Rated], scope: Scope) -> Iterator[Rated]:
    for one in offers:
        subject, defined = (
            scope.subject(one.passage.page.language),
            _DEFINES.match(one.passage.text),
        )
        if defined and subject.named_by(subject.analyse(defined[0])) > 0.4:
            yield one


def _is_quotable(rated: Rated) -> bool:
    return rated.bearing > 0 and _can_stand_alone(rated)


def _can_stand_alone(rated: Rated) -> bool:
    block = rated.passage.blocks[0]
    is_paragraph = block.kind == "paragraph" and block.is_prose and not block.within
    is_whole = stands_alone(block.text) and not _POINTS_AWAY.match(block.text)
    return is_paragraph and is_whole


def _opening(passage: Passage, words: int) -> Passage | None:
    """All of a short passage, or the first sentences of a long one, but never a bare lead-in."""
    block = passage.blocks[0]
    is_text = all(one.kind == "item" for one in passage.blocks[1:])
    if is_text and passage.words <= words and not passage.text.endswith(":"):
        return passage
    ends = [end for _, end in block.sentences if block.text[end - 1] not in ":："]
    fitting = [end for end in ends if count_words(block.text[:end]) <= words]
    start = passage.sentences[0] if passage.sentences else 0
    span = (start, start + fitting[-1]) if fitting else None
    return span and Passage(passage.page, passage.places[:1], span)
