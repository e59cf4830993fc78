"""The one scorer. It rates a sentence by its own words, its block, its section and its page."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise
from operator import mul, or_
from typing import NamedTuple

from stair.model import Page
from stair.model.passage import stands_alone
from stair.relevance.asking import shows_kind
from stair.relevance.question import Question
from stair.relevance.shortlist import Candidate, Shortlist

SUBJECT = 3  # a sentence's subject stands within about so many words of its start
ENOUGH_NEWS = 12  # words that are not the question's own
DEEPEST = 10  # blocks into a section, past which one is as deep as another


class Features(NamedTuple):
    """Each is within 0..1. A text's share is the part of the question that it has, by rarity."""

    page: float  # its score, beside the best page's
    about: float  # how much of the page's title is the question's words
    named: float  # the block opens a section, a definition or a page that the question names
    early: float  # the block is near the top of the page
    section: float  # the share of the block with its headings and title
    prose: float
    example: float  # code or its lead-in, where the question asks how to do something
    own: float  # the sentence's share
    context: float  # its share with the sentence before, by what is rare in this page
    pairs: float  # how many of the question's pairs of words it has
    subject: float  # it begins with one of the question's words
    news: float  # it says more than the question does, and is no question itself
    figures: float  # how many of its words are numbers or symbols
    alone: float  # it can be read without the sentence before
    kind: float  # it has the kind of answer that is asked for: a date, a cause, a name


# The log odds that a sentence holds the answer. benchmarks/answer_weights.py fits them.
WEIGHTS = Features(
    page=3.6,
    about=1.0,
    named=3.7,
    early=1.8,
    section=3.5,
    prose=0.5,
    example=2.0,
    own=2.9,
    context=3.2,
    pairs=3.4,
    subject=1.6,
    news=1.5,
    figures=1.4,
    alone=0.6,
    kind=1.6,
)


class Sentence(NamedTuple):
    score: float
    page: Page
    at: int  # the place of its block
    span: tuple[int, int]
    mask: int  # the question's words that it seems to have
    features: tuple[float, ...]

    @property
    def text(self) -> str:
        return self.page.document.blocks[self.at].text[slice(*self.span)]


def rate(shortlist: Shortlist, blocks: Iterable[tuple[Candidate, int]]) -> list[Sentence]:
    """The sentences of these blocks that could answer, the best first. Code is not split."""
    found = [sentence for page, at in blocks for sentence in _sentences(shortlist, page, at)]
    return sorted(found, key=lambda sentence: -sentence.score)


def _sentences(shortlist: Shortlist, page: Candidate, at: int) -> Iterator[Sentence]:
    question, block = shortlist.question, page.blocks[at]
    spans = [(0, len(block.text))] if block.kind == "code" else block.sentences
    texts = [block.text[start:end] for start, end in spans]
    masks = question.loose_masks(texts, page.reader)
    of_block = _of_block(shortlist, page, at)
    # The first sentence may answer its heading, and any other the sentence before it.
    for span, text, mask, before in zip(spans, texts, masks, [0, *masks], strict=False):
        if mask or before or span is spans[0]:
            shares = shortlist.share[mask], page.share[mask | before]
            wording = _of_wording(question, text, page.reader.all_terms(text))
            features = (*of_block, *shares, *wording)
            yield Sentence(sum(map(mul, WEIGHTS, features)), page.page, at, span, mask, features)


def _of_block(shortlist: Shortlist, page: Candidate, at: int) -> tuple[float, ...]:
    question, share, outline = shortlist.question, shortlist.share, page.page.document.outline[at]
    start = outline[-1] + 1 if outline else 0
    # A function is named by its signature less the parameters.
    name = page.blocks[start - 1].text.partition("(")[0] if outline else page.page.title
    name_share = share[page.masks[start - 1] if outline else page.title]
    depth = sum(block.is_prose for block in page.blocks[start : min(at, start + DEEPEST)])
    return (
        page.score / shortlist.top_score,
        page.title and question.part_of(page.reader.terms(page.page.title)),
        name_share and name_share * question.part_of(page.reader.terms(name)) / (1 + depth),
        1 / math.log2(2 + at),
        share[reduce(or_, (page.masks[above] for above in (*outline, at)), page.title)],
        page.blocks[at].is_prose,
        question.kind == "method" and any(b.kind == "code" for b in page.blocks[at : at + 2]),
    )


def _of_wording(question: Question, text: str, terms: list[str]) -> tuple[float, ...]:
    asked = list(map(question.bits.__contains__, terms))
    return (
        len(question.pairs.intersection(pairwise(terms))) / (len(question.pairs) or 1),
        SUBJECT / (SUBJECT + asked.index(True)) if True in asked else 0,
        0 if text.endswith("?") else min(1, asked.count(False) / ENOUGH_NEWS),
        (len(terms) - sum(map(str.isalpha, terms))) / (1 + len(terms)),
        stands_alone(text),
        shows_kind(text, question.kind),
    )
