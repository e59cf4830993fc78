"""The sections that are relevant as a whole. A page is the outermost, headed by its title."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from stair.model import Page
from stair.relevance.question import Question
from stair.report.select.rated import MUCH_LIKE, RELEVANT, Rated, words_in
from stair.report.select.scope import Scope

HALF = 0.25  # as `Subject.within` counts
COVERED = 0.7  # of the topic's words, in a heading that names it
# The mean relevance that makes a section relevant: with the topic in its heading, and without.
HEADED, DENSE = 0.1, 0.35
# An answer is printed with the section around it, of up to so many words for the very best.
ANSWER, AROUND = 0.55, 1_600
INTRODUCTION = 2  # passages


class Section(NamedTuple):
    passages: list[Rated]
    heading: str
    depth: int  # how many headings its passages share, which is 0 for the page
    strength: float = 0.0  # how relevant it is
    is_given: bool = False  # to the question, on the page of its subject

    @property
    def page(self) -> Page:
        return self.passages[0].passage.page

    @property
    def best(self) -> float:
        return max(one.relevance for one in self.passages)

    @property
    def likeness(self) -> float:
        return fmean(one.likeness for one in self.passages)

    @property
    def usual(self) -> float:
        return (self.mean + self.best) / 2

    @property
    def mean(self) -> float:
        total = sum(one.relevance * one.words for one in self.passages)
        return total / (words_in(self.passages) or 1)


def sections_of(row: list[Rated]) -> Iterator[Section]:
    if row:
        page, under = row[0].passage.page, defaultdict(list)
        document = page.document
        for one in row:
            for heading in document.outline[one.passage.places.start]:
                under[heading].append(one)
        yield Section(row, page.title, 0)
        for at, passages in under.items():
            yield Section(passages, document.blocks[at].text, len(document.outline[at]) + 1)


def relevant_sections(
    rows: Mapping[str, list[Rated]], scope: Scope, by_name: bool
) -> list[Section]:
    sections = [section for row in rows.values() for section in sections_of(row)]
    return list(_naming(sections, scope) if by_name else _answering(sections, scope))


def _naming(sections: list[Section], scope: Scope) -> Iterator[Section]:
    for section in sections:
        subject = scope.subject(section.page.language)
        named = subject.within(subject.analyse(section.heading))
        # "Isolation in SQLite" has half of "transaction isolation", and its text bears that out.
        is_headed = named >= COVERED or (named >= HALF and section.likeness >= MUCH_LIKE)
        if section.best >= RELEVANT and section.mean >= (HEADED if is_headed else DENSE):
            yield section._replace(strength=section.best if is_headed else section.usual)


def _answering(sections: list[Section], scope: Scope) -> Iterator[Section]:
    """Those that the question heads, those around an answer, and its subject's introduction."""
    question = Question(scope.asked, sections[0].page.language if sections else "")
    pages = (section.passages for section in sections if not section.depth)
    share = question.shares(Counter(question.mask(one.terms) for row in pages for one in row))
    for section in sections:
        terms = scope.subject(section.page.language).analyse
        title, heading = terms(section.page.title), terms(section.heading)
        above, own = question.mask(title) if section.depth else 0, question.mask(heading)
        is_subject = question.part_of(title) == 1
        # With its page's title, as "Extinction" is under "Dinosaur".
        is_headed = own & ~above and share[own | above] >= COVERED
        is_around = section.best >= ANSWER and words_in(section.passages) <= AROUND * section.best
        if is_headed and (is_subject or (section.best >= RELEVANT and section.mean >= HEADED)):
            yield section._replace(
                strength=max(section.best, is_subject), is_given=is_subject and section.depth > 0
            )
        elif is_around or (section.best >= RELEVANT and section.mean >= DENSE):
            yield section._replace(strength=max(section.usual, section.best * 0.8))
        elif is_subject and not section.depth:
            yield Section(section.passages[:INTRODUCTION], section.heading, 0, strength=ANSWER)
