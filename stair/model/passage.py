"""The passage: a piece of one document that can be read alone."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from stair.model.document import Block
from stair.model.page import Page
from stair.model.sentences import count_words

LABELS = ("heading", "term")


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


def passages(page: Page) -> Iterator[Passage]:
    """Each block with those that complete it: a list with its lead-in, an example with its text."""
    blocks, start = page.document.blocks, 0
    for at, block in enumerate(blocks):
        if block.kind in LABELS:
            start = at + 1
        elif at + 1 == len(blocks) or not _completes(blocks[at + 1], block, blocks[start]):
            yield Passage(page, range(start, at + 1))
            start = at + 1


def _completes(block: Block, before: Block, first: Block) -> bool:
    if block.kind in LABELS or "figure" in (block.kind, before.kind):
        return False
    return (
        block.kind in ("code", "formula")
        or before.text.endswith((":", "："))
        or (first.text.endswith((":", "：")) and len(block.within) > len(first.within))
    )
