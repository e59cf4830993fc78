"""The blocks that are worth scoring for a question, found without analysing whole pages."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from stair.model import Ranked
from stair.model.document import Block
from stair.model.passage import LABELS
from stair.relevance.question import Question, Shares
from stair.text.analyser import analyser

OPENING = 2  # so many paragraphs under a heading may answer by the heading's words alone
EVERY_WORD = -1  # as a mask


def is_paragraph(block: Block) -> bool:
    """Prose, or the few words that define a term."""
    return block.is_prose or (block.kind == "paragraph" and "definition" in block.within)


class Candidate:
    """A ranked page, with the words of the question that each of its blocks seems to hold."""

    def __init__(self, question: Question, item: Ranked) -> None:
        self.page, self.score = item.page, item.score.value
        self.reader = analyser(item.page.language)
        self.blocks = item.page.document.blocks
        self.masks = question.loose_masks([block.text for block in self.blocks], self.reader)
        title = self.reader.terms(item.page.title)
        self.title, self.about = question.mask(title), question.part_of(title)
        self.subject = self.title if self.about == 1 else 0  # the words that the page is about
        self.home = 0.0  # how surely it is the page of the question's subject
        self.aspect_headings: set[int] = set()
        self._question = question

    @cached_property
    def share(self) -> Shares:
        """A word that is all over this page says little of where in it the answer stands."""
        return self._question.shares(Counter(self.masks))

    def expect_aspect(self) -> None:
        """Take it for the page of the question's subject, which tells of the aspect asked for."""
        if self.about:
            self.home, shows = self.about, self._question.expects.shows_aspect
            self.aspect_headings = {
                at
                for at, one in enumerate(self.blocks)
                if one.kind == "heading" and shows(one.text)
            }

    def has(self, phrase: str, at: int) -> bool:
        """Whether a phrase in lower case stands in this block, or in a label just above it."""
        start = at - (at > 0 and self.blocks[at - 1].kind in LABELS)
        return any(phrase in block.text.lower() for block in self.blocks[start : at + 1])


class Shortlist:
    def __init__(self, question: Question, ranked: Sequence[Ranked]) -> None:
        self.question = question
        self.pages = [Candidate(question, item) for item in ranked]
        self.share = question.shares(Counter(mask for page in self.pages for mask in page.masks))
        if question.expects.aspect and self.pages:
            max(self.pages, key=lambda page: page.about * page.score).expect_aspect()
        self.top_score = max((page.score for page in self.pages), default=0) or 1

    def best(
        self, pages: Iterable[Candidate], most: int, phrase: str = ""
    ) -> list[tuple[Candidate, int]]:
        """The likeliest blocks, each as its page and its place. Those with `phrase` come first."""
        rough = (
            ((not phrase or page.has(phrase, at), value), page, at)
            for page in pages
            for value, at in self._rough(page)
        )
        return [(page, at) for _, page, at in heapq.nlargest(most, rough, key=lambda one: one[0])]

    def _rough(self, page: Candidate) -> Iterator[tuple[float, int]]:
        share, label, depth = self.share, page.title, 0
        for at, (block, mask) in enumerate(zip(page.blocks, page.masks, strict=True)):
            if block.kind in LABELS:
                label, depth = EVERY_WORD if at in page.aspect_headings else mask, 0
            elif block.kind != "figure" and block.text not in ("", page.page.title):
                opening = label if depth < OPENING else 0
                depth += depth < OPENING and is_paragraph(block)
                if mask or opening:
                    words = share[mask] + share[mask | label] + share[mask | label | page.title] / 2
                    yield words + share[opening] + page.score / self.top_score, at
