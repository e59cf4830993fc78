"""The passage: a piece of one document that can be read alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from stair.model.document import Block
from stair.model.page import Page
from stair.model.sentences import count_words

LABELS = ("heading", "term")

_DEPENDENT = re.compile(
    r"(?:Its?(?! (?:is|was|has been) (?:\w+ ){1,2}(?:to|that)\b)|They|Their|Them|He|His|She|Her"
    r"|This(?! (?:module|function|method|class|page|section|chapter|article|study|paper)\b)|These"
    r"|That|Those|Such|Both|Another|Others|The (?:latter|former|other|same)|However|But|And|Or|Yet|So"
    r"|Also|Thus|Hence|Therefore|Then|Instead|Otherwise|Moreover|Furthermore|Nevertheless|Similarly"
    r"|Likewise|Conversely|Consequently|Additionally|Alternatively|Meanwhile|Finally"
    r"|For (?:example|instance|this)|In (?:addition|contrast|this|that|these|other words)"
    r"|As a result|On the other hand)\b(?!-)"
)


class Passage(NamedTuple):
    """A run of blocks, of which the first may give only some of its sentences."""

    page: Page
    places: range  # of its blocks in the page's document
    sentences: tuple[int, int] | None = None  # a span of the first block's text

    @property
    def blocks(self) -> tuple[Block, ...]:
        blocks = self.page.document.blocks[self.places.start : self.places.stop]
        return (blocks[0].part(*self.sentences), *blocks[1:]) if self.sentences else blocks

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)

    @property
    def words(self) -> int:
        return count_words(self.text)

    @property
    def section(self) -> str:
        """The heading path on one line, or "" above the first heading."""
        return " > ".join(" ".join(heading.split()) for heading in self.headings)

    @property
    def headings(self) -> tuple[str, ...]:
        return self.page.document.headings(self.places.start)

    @property
    def link(self) -> str:
        """The address of this very place."""
        anchor = quote(self.page.document.anchor(self.places.start), safe="=/:")
        return f"{self.page.url.partition('#')[0]}#{anchor}" if anchor else self.page.url


def stands_alone(text: str) -> bool:
    """Whether it can be read without the sentence before, as "It also ..." cannot."""
    return not _DEPENDENT.match(text)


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


def _may_complete(blocks: tuple[Block, ...], at: int) -> bool:
    return bool(blocks[at].within) or _completes(blocks[at], blocks[at - 1], blocks[at - 1])


def _completes(block: Block, before: Block, first: Block) -> bool:
    if block.kind in LABELS or "figure" in (block.kind, before.kind):
        return False
    return (
        block.kind in ("code", "formula")
        or before.text.endswith((":", "："))
        or (first.text.endswith((":", "：")) and len(block.within) > len(first.within))
    )
