"""The passage: a piece of one document that can be read alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from stair.model.document import Block
from stair.model.page import Page
from stair.model.sentences import LONGEST, count_words

LABELS = ("heading", "term")
LEAD_IN_ENDS = (":", "：")
GAP = 2  # characters between two sentences

_HERE = r"(?! (?:module|function|method|class|page|section|chapter|article|study|paper)\b)"
_DEPENDENT = (
    r"(?:Its?(?! (?:is|was|has been) (?:\w+ ){1,2}(?:to|that)\b)|They|Their|Them|He|His|She|Her"
    rf"|This{_HERE}|These|That|Those|Such|Both|Another|Others|The (?:latter|former|other|same)"
    r"|However|But|And|Or|Yet|So|Also|Thus|Hence|Therefore|Then|Instead|Otherwise|Moreover"
    r"|Furthermore|Nevertheless|Similarly|Likewise|Conversely|Consequently|Additionally"
    r"|Alternatively|Meanwhile|Finally|For (?:example|instance)|In (?:addition|contrast|that)"
    r"|where|which|In other words|As a result|On the other hand)\b(?!-)"
    rf"|(?:[\w’']+ ){{1,3}}(?:this|these)\b{_HERE}"
)


class Passage(NamedTuple):
    """A run of blocks, of which the first may give only some of its sentences."""

    page: Page
    places: range  # of its blocks in the page's document
    sentences: tuple[int, int] | None = None  # a span of the first block's text

    @property
    def blocks(self) -> tuple[Block, ...]:
        blocks = self.page.document.blocks[self.places.start : self.places.stop]
        if not self.sentences or self.sentences == (0, len(blocks[0].text)):
            return blocks
        part = blocks[0].part(*self.sentences)
        # Some rows of a table are no table.
        return (part._replace(kind="paragraph", rows=()) if part.rows else part, *blocks[1:])

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)

    @property
    def words(self) -> int:
        return count_words(self.text)

    @property
    def section(self) -> str:
        """The heading path on one line, or "" above the first heading."""
        document = self.page.document
        return " > ".join(
            name_of(document.blocks[at]) for at in document.outline[self.places.start]
        )

    @property
    def headings(self) -> tuple[str, ...]:
        return self.page.document.headings(self.places.start)

    @property
    def link(self) -> str:
        """The address of this very place."""
        anchor = quote(self.page.document.anchor(self.places.start), safe="=/:")
        return f"{self.page.url.partition('#')[0]}#{anchor}" if anchor else self.page.url

    def touches(self, other: "Passage") -> bool:
        """Whether they overlap, or are next to each other in one block."""
        (start, end), (other_start, other_end) = self._extent, other._extent
        reach, other_reach = (end[0], end[1] + GAP), (other_end[0], other_end[1] + GAP)
        return self.page is other.page and start <= other_reach and other_start <= reach

    def joined(self, other: "Passage") -> "Passage":
        """The one passage that two make if they touch."""
        (first, start), *_, (last, end) = sorted((*self._extent, *other._extent))
        end = end if first == last else len(self.page.document.blocks[first].text)
        return Passage(self.page, range(first, last + 1), (start, end))

    @property
    def _extent(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """Where it begins and ends, each as a block's place and an offset in its text."""
        first, last = self.places[0], self.places[-1]
        length = len(self.page.document.blocks[last].text)
        start, end = self.sentences or (0, length)
        return (first, start), (last, end if first == last else length)


def pieces(block: Block) -> list[tuple[int, int]]:
    """The spans that may be quoted apart: a text's sentences, a table's rows, or code whole."""
    rows = [(row[0].start, row[-1].end) for row in block.rows if row]
    if block.kind in ("code", "formula"):
        rows = [(0, len(block.text))]
    if rows and all(end - start <= LONGEST for start, end in rows):
        return [(start, end) for start, end in rows if start < end]
    return block.sentences


def stands_alone(text: str) -> bool:
    """Whether it can be read without the sentence before, as "It also ..." cannot."""
    return not re.match(_DEPENDENT, text)


def passage_at(page: Page, at: int) -> Passage:
    """The one of `passages` that holds the block at this place."""
    blocks, start = page.document.blocks, at
    while start and blocks[start - 1].kind not in LABELS and _may_complete(blocks, start):
        start -= 1
    return next(one for one in passages(page, start) if at in one.places)


def passages(page: Page, start: int = 0) -> Iterator[Passage]:
    """Each block with those that complete it: a list with its lead-in, an example with its text."""
    blocks = page.document.blocks
    for at, block in enumerate(blocks[start:], start):
        if block.kind in LABELS:
            start = at + 1
        elif at + 1 == len(blocks) or not _completes(blocks[at + 1], block, blocks[start]):
            yield Passage(page, range(start, at + 1))
            start = at + 1


def name_of(label: Block) -> str:
    """A function is named without its parameters."""
    name = " ".join(label.text.split())
    return re.sub(r"(?<=\w)\(.*", "()", name) if label.kind == "term" else name


def _may_complete(blocks: tuple[Block, ...], at: int) -> bool:
    return bool(blocks[at].within) or _completes(blocks[at], blocks[at - 1], blocks[at - 1])


def _completes(block: Block, before: Block, first: Block) -> bool:
    if block.kind in LABELS or "figure" in (block.kind, before.kind):
        return False
    return (
        block.kind in ("code", "formula")
        or before.text.endswith(LEAD_IN_ENDS)
        or (first.text.endswith(LEAD_IN_ENDS) and len(block.within) > len(first.within))
    )
