"""The one scorer. It rates a sentence by its own words, its block, its section and its page."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, pairwise
from operator import mul, or_
from typing import NamedTuple

from stair.model import Page
from stair.model.document import Block
from stair.model.passage import name_of, pieces, stands_alone
from stair.relevance.question import Question
from stair.relevance.shortlist import Candidate, Shortlist, is_paragraph

SUBJECT = 3  # a sentence's subject stands within about so many words of its start
ENOUGH_NEWS = 12  # words that are not the question's own
EXAMPLE = 600  # characters; longer code is a listing or a program's output
DEEPEST = 10  # blocks into a section, past which one is as deep as another
VOTERS = 25  # the best sentences, whose names and figures count as votes for an answer


class Features(NamedTuple):
    """Most are within 0..1. A text's share is the part of the question that it has, by rarity."""

    page: float  # its score, beside the best page's
    about: float  # how much of the page's title is the question's words
    named: float  # the block opens a section, a definition or a page that the question names
    exact: float  # and that name is all of the question
    early: float  # the block is near the top of the page
    section: float  # the share of the block with its headings and title
    beside: float  # and with the two blocks on either side
    example: float  # code or its lead-in, where the question asks how to do something
    headed: float  # it opens the subject's section on what is asked: "Diet" for what it eats
    size: float  # the logarithm of its sentences, since a long block has more words by chance
    own: float  # the sentence's share, in which the page's own subject goes without saying
    context: float  # its share with the sentence before, by what is rare in this page
    recent: float  # and with the two before and the title, by what is rare in all the pages
    pairs: float  # how many of the question's pairs of words it has
    subject: float  # it begins with one of the question's words
    news: float  # it says more than the question does, and is no question itself
    figures: float  # how many of its words are numbers or symbols
    alone: float  # it can be read without the sentence before
    kind: float  # it has the kind of answer that is asked for: a date, a cause, a name
    unit: float  # it has a figure in the right unit
    aspect: float  # on the subject's page, it has a word for the aspect asked for
    votes: float  # the logarithm of how many of the best sentences share a name or figure with it


# The log odds that a sentence holds the answer. benchmarks/answer_weights.py fits them.
WEIGHTS = Features(
    page=3.4,
    about=-0.5,
    named=2.2,
    exact=1.5,
    early=2.3,
    section=2.6,
    beside=1.2,
    example=2.3,
    headed=4.5,
    size=-0.3,
    own=2.8,
    context=1.2,
    recent=2.5,
    pairs=3.6,
    subject=1.5,
    news=1.4,
    figures=0.9,
    alone=0.3,
    kind=1.3,
    unit=3.2,
    aspect=2.2,
    votes=1.2,
)


class Sentence(NamedTuple):
    score: float
    page: Page
    at: int  # the place of its block
    span: tuple[int, int]
    mask: int  # the question's words that it seems to have
    features: tuple[float, ...]
    digresses: bool = False  # it is on the subject, and shows nothing of what is asked about it

    @property
    def text(self) -> str:
        return self.page.document.blocks[self.at].text[slice(*self.span)]


def rate(shortlist: Shortlist, blocks: Iterable[tuple[Candidate, int]]) -> list[Sentence]:
    """The sentences of these blocks that could answer, the best first. Code is not split."""
    found = [sentence for page, at in blocks for sentence in _sentences(shortlist, page, at)]
    found.sort(key=lambda sentence: -sentence.score)
    if shortlist.question.expects.entity:
        return sorted(_with_votes(found, shortlist.question), key=lambda sentence: -sentence.score)
    return found


def _with_votes(best_first: list[Sentence], question: Question) -> Iterator[Sentence]:
    """The right name or figure recurs among the likely sentences, and a chance one does not."""
    asked = question.text.lower()
    held = [
        {one for one in question.expects.entities(sentence.text) if one.lower() not in asked}
        for sentence in best_first
    ]
    ballot = Counter(chain.from_iterable(held[:VOTERS]))
    for rank, (sentence, entities) in enumerate(zip(best_first, held, strict=True)):
        votes = math.log(max((ballot[one] + (rank >= VOTERS) for one in entities), default=1))
        features = (*sentence.features[:-1], votes)
        yield sentence._replace(score=sentence.score + WEIGHTS.votes * votes, features=features)


def _sentences(shortlist: Shortlist, page: Candidate, at: int) -> Iterator[Sentence]:
    question, block = shortlist.question, page.blocks[at]
    spans = pieces(block)
    texts = [block.text[start:end] for start, end in spans]
    if texts and at and page.blocks[at - 1].kind == "term":
        texts[0] = f"{name_of(page.blocks[at - 1])} {texts[0]}"  # as it will be read
    masks = question.loose_masks(texts, page.reader)
    of_block = (*_of_block(shortlist, page, at), math.log(len(spans) or 1))
    share, last, second_last = shortlist.share, 0, 0
    for span, text, mask in zip(spans, texts, masks, strict=True):
        # The first sentence may answer its heading, and any other those just before it.
        if (recent := mask | last | second_last) or span is spans[0]:
            shares = share[mask | page.subject], page.share[mask | last], share[recent | page.title]
            wording = _of_wording(question, text, page.reader.all_terms(text))
            aspect = page.home and page.home * question.expects.shows_aspect(text)
            features = Features._make((*of_block, *shares, *wording, aspect, 0))  # no votes yet
            score = sum(map(mul, WEIGHTS, features))
            digresses = _digresses(question, page, recent, features)
            yield Sentence(score, page.page, at, span, mask, features, digresses)
        last, second_last = mask, last


def _digresses(question: Question, page: Candidate, mask: int, features: Features) -> bool:
    """Whether it has only the page's subject, of which something more is asked."""
    asks_more = page.subject.bit_count() < len(question.words) or question.expects.aspect
    tells_more = mask & ~page.subject or features.headed or features.aspect or features.unit
    return bool(page.subject and asks_more and not tells_more)


def _of_block(shortlist: Shortlist, page: Candidate, at: int) -> tuple[float, ...]:
    question, share, outline = shortlist.question, shortlist.share, page.page.document.outline[at]
    start = outline[-1] + 1 if outline else 0
    named = 0.0
    if name_share := share[page.masks[start - 1] if outline else page.title]:
        name = name_of(page.blocks[start - 1]) if outline else page.page.title
        named = name_share * question.part_of(page.reader.terms(name))
    before = page.blocks[start : min(at, start + DEEPEST)]
    opening = is_paragraph(page.blocks[at]) / (1 + sum(map(is_paragraph, before)))
    return (
        page.score / shortlist.top_score,
        page.about,
        opening * named,
        opening * math.isclose(named, 1),
        1 / math.log2(2 + at),
        share[reduce(or_, (page.masks[above] for above in (*outline, at)), page.title)],
        share[reduce(or_, page.masks[max(0, at - 2) : at + 3])],
        question.expects.kind == "method" and any(map(_is_example, page.blocks[at : at + 2])),
        opening * page.home * (not page.aspect_headings.isdisjoint(outline)),
    )


def _is_example(block: Block) -> bool:
    return block.kind == "code" and len(block.text) <= EXAMPLE


def _of_wording(question: Question, text: str, terms: list[str]) -> tuple[float, ...]:
    asked = list(map(question.bits.__contains__, terms))
    return (
        len(question.pairs.intersection(pairwise(terms))) / (len(question.pairs) or 1),
        SUBJECT / (SUBJECT + asked.index(True)) if True in asked else 0,
        0 if text.endswith("?") else min(1, asked.count(False) / ENOUGH_NEWS),
        (len(terms) - sum(map(str.isalpha, terms))) / (1 + len(terms)),
        stands_alone(text),
        question.expects.shows_kind(text),
        question.expects.shows_unit(text),
    )
