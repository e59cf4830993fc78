"""The sections that are relevant as a whole. A page is the outermost, headed by its title."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from stair.model import Page
from stair.relevance.question import Question, Shares
from stair.report.select.rated import RELEVANT, SOMEWHAT_LIKE, Rated, words_in
from stair.report.select.scope import Scope

PERVADING = 0.2  # of a section's passages, that have a word
COVERED = 0.7  # of the topic's words, in a heading that names it
# The mean relevance that makes a section relevant: with the topic in its heading, and without.
HEADED, DENSE = 0.1, 0.35
# An answer is printed with the section around it, of up to so many words for the very best.
ANSWER, AROUND = 0.55, 1_600
IN_DEPTH = 0.8  # the strength of a further page that is given to the question
INTRODUCTION = 2  # passages


class Section(NamedTuple):
    passages: list[Rated]
    heading: str
    depth: int  # how many headings its passages share, which is 0 for the page
    strength: float = 0.0  # how relevant it is
    is_titled: bool = False  # it is a page with the subject in its title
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
    pages = (section.passages for section in sections if not section.depth)
    having = Counter(term for row in pages for one in row for term in set(one.terms))
    for section in sections:
        subject = scope.subject(section.page.language)
        heading = subject.analyse(section.heading)
        is_headed = subject.within(heading) >= COVERED and section.best >= RELEVANT
        if (is_headed and section.mean >= HEADED) or _is_pervaded(
            section, heading, sorted(subject.query, key=having.__getitem__)
        ):
            yield section._replace(
                strength=max(section.best, 0.5 + section.likeness / 2), is_titled=not section.depth
            )
        elif section.best >= RELEVANT and section.mean >= DENSE:
            yield section._replace(strength=section.usual)


def _is_pervaded(section: Section, heading: list[str], name: list[str]) -> bool:
    """Whether the heading has the name's rarest word, its first, and the text has the others.

    So "Isolation in SQLite" is on transaction isolation, and "Gold" is not on the gold standard.
    """
    if not name or name[0] not in heading or section.likeness < SOMEWHAT_LIKE:
        return False
    shares = (fmean(term in one.terms for one in section.passages) for term in {*name} - {*heading})
    return all(share > PERVADING for share in shares)


def _answering(sections: list[Section], scope: Scope) -> Iterator[Section]:
    """Those that the question heads, those around an answer, and its subject's introduction."""
    question = Question(scope.asked, sections[0].page.language if sections else "")
    pages = (section.passages for section in sections if not section.depth)
    share = question.shares(Counter(question.mask(one.terms) for row in pages for one in row))
    for section in sections:
        terms = scope.subject(section.page.language).analyse
        title, heading = terms(section.page.title), terms(section.heading)
        above, own = question.mask(title) if section.depth else 0, question.mask(heading)
        is_subject = question.part_of(title) >= (0.5 if section.page is sections[0].page else 1)
        # With its page's title, as "Extinction" is under "Dinosaur".
        is_headed = own & ~above and share[own | above] >= COVERED
        if is_subject and 2 * above.bit_count() >= len(question.words):
            is_headed = is_headed or question.expects.shows_aspect(section.heading)
        is_around = section.best >= ANSWER and words_in(section.passages) <= AROUND * section.best
        if is_headed and (is_subject or (section.best >= RELEVANT and section.mean >= HEADED)):
            yield section._replace(
                strength=max(section.best, is_subject), is_given=is_subject and section.depth > 0
            )
        elif is_around or (section.best >= RELEVANT and section.mean >= DENSE):
            yield section._replace(strength=max(section.usual, section.best * 0.8))
        elif is_subject and not section.depth:
            yield Section(section.passages[:INTRODUCTION], section.heading, 0, strength=ANSWER)
        elif not section.depth and _goes_into(section, own, question, share):
            yield section._replace(strength=IN_DEPTH, is_titled=True)


def _goes_into(page: Section, title: int, question: Question, share: Shares) -> bool:
    """Whether the title has most of the question, and the text has the rest throughout.

    So a page on one mass extinction goes into why dinosaurs died out, and "Extinction" does not.
    """
    if share[title] <= 0.5 or page.best < RELEVANT:
        return False
    masks = [question.mask(one.terms) for one in page.passages]
    others = (1 << at for at in range(len(question.words)) if not title >> at & 1)
    return all(fmean(bool(mask & bit) for mask in masks) > PERVADING for bit in others)
