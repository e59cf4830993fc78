"""The document: what a page says, as a sequence of typed blocks.

Every reader makes one and every later stage takes one, so markup is parsed once. A block is plain
text with spans over it, which costs far less in Python than an object for each word.
"""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

from stair.model.sentences import count_words, sentences

Kind = Literal[
    "heading",
    "paragraph",
    "item",  # opens an item of the innermost list that it is within
    "term",  # what the definition after it defines, such as a function's signature
    "code",
    "table",  # its text has a line for each row, with " | " between cells
    "figure",  # its text is the caption
    "formula",  # on a line of its own; its text is the TeX, or else the symbols
    "note",  # a footnote
    "cut",  # where blocks were left out
]
Container = Literal["bullets", "numbers", "definition", "quote"]
Mark = Literal[
    "emphasis",
    "strong",
    "code",
    "strike",
    "sub",
    "sup",  # after a digit its text begins with "^", so that 10^9 is not 109; print omits that
    "link",  # to the absolute address in `target`
    "note",  # of no length; `target` is the anchor of a footnote
    "ruby",  # `target` is the reading
    "formula",  # `target` is MathML
    "image",  # of no length; `target` is its address
    "cut",  # over the CUT_MARK that stands for sentences left out
]
CUT_MARK = "[…]"

# The end of a long line in the middle of a sentence, and a heading with an empty line either side.
_WRAP = re.compile(r"\n(?=[a-zß-öø-ÿа-я])(?<=[^\n]{50}[^\W\d_]\n|[^\n]{50},\n)")
_HEADING = re.compile(r"\n?(#{1,6}) (\S.{,150})\n?")
SHORTEST_PROSE = 40  # in bytes, since scripts of wider characters say more with each
_STOPS = tuple(".!?:…。！？：؟।")
_CLOSERS = "\"'”’»)]」』 "


class Span(NamedTuple):
    """A mark over `text[start:end]` of its block. Spans nest, and the outer one comes first."""

    start: int
    end: int
    mark: Mark
    target: str = ""


class Cell(NamedTuple):
    """`text[start:end]` of its table."""

    start: int
    end: int
    header: bool = False
    columns: int = 1
    rows: int = 1


class Block(NamedTuple):
    kind: Kind
    text: str  # a line end in it is a line break
    spans: tuple[Span, ...] = ()
    anchors: tuple[str, ...] = ()  # the fragments that lead here, the best first; "page=3" in a PDF
    within: tuple[Container, ...] = ()  # from the outside in
    number: int = 0  # a heading's level from 1, or the place of an item among numbers
    source: str = ""  # a figure's address, or a formula's MathML
    label: str = ""  # a figure's alternative text, or a table's caption
    rows: tuple[tuple[Cell, ...], ...] = ()

    @property
    def sentences(self) -> list[tuple[int, int]]:
        return sentences(self.text)

    @property
    def is_prose(self) -> bool:
        """Whether it is running text, and not a label, a credit or an entry in a list."""
        return self.kind in ("paragraph", "item") and is_prose(self.text)

    def part(self, start: int, end: int) -> "Block":
        """Some of its sentences, with their marks."""
        spans = tuple(
            span._replace(start=max(span.start, start) - start, end=min(span.end, end) - start)
            for span in self.spans
            if (span.start < end and start < span.end) or start < span.start == span.end <= end
        )
        return self._replace(text=self.text[start:end], spans=spans)


@dataclass(frozen=True)
class Document:
    """A page's main content, without its title."""

    blocks: tuple[Block, ...] = ()

    @classmethod
    def of_lines(cls, text: str) -> "Document":
        """Bare text. A line is a paragraph, unless it is plainly wrapped or a Markdown heading."""
        blocks = []
        for chunk in _WRAP.sub(" ", text).split("\n\n"):
            if heading := _HEADING.fullmatch(chunk):
                blocks.append(Block("heading", heading[2], number=len(heading[1])))
            else:
                blocks += (Block("paragraph", line) for line in chunk.split("\n") if line.strip())
        return cls(tuple(blocks))

    @property
    def text(self) -> str:
        """What is searched. Captions are left out, since they interrupt the prose."""
        return "\n".join(block.text for block in self.blocks if _is_searched(block))

    @property
    def words(self) -> int:
        return sum(count_words(block.text) for block in self.blocks)

    @cached_property
    def outline(self) -> list[tuple[int, ...]]:
        """For each block, the places of the headings and terms that it stands under."""
        return list(_outline(self.blocks))

    def headings(self, at: int) -> tuple[str, ...]:
        """The heading path of the block at this place."""
        return tuple(self.blocks[above].text for above in self.outline[at])

    def anchor(self, at: int) -> str:
        """The fragment that leads nearest to the block at this place, or ""."""
        places = (self.blocks[place] for place in (at, *reversed(self.outline[at])))
        return next((block.anchors[0] for block in places if block.anchors), "")

    @property
    def images(self) -> list[str]:
        """The addresses of its pictures, in reading order."""
        return list(dict.fromkeys(url for block in self.blocks for url in _images(block)))

    def pack(self) -> bytes:
        """All but `text`, which is stored beside it. A searched block's text gives its length."""
        rows = [(b.kind, len(b.text) if _is_searched(b) else b.text, *b[2:]) for b in self.blocks]
        packed = json.dumps(rows, separators=(",", ":"), check_circular=False)
        return zlib.compress(packed.encode(), 1)

    @classmethod
    def unpack(cls, text: str, structure: bytes) -> "Document":
        if not structure:
            return cls.of_lines(text)
        return cls(tuple(_unpacked(text, json.loads(zlib.decompress(structure)))))


def packs_images(structure: bytes) -> bool:
    """Whether a packed document may have pictures, told ten times as fast as by unpacking it."""
    rows = zlib.decompress(structure) if structure else b""
    return b'"figure"' in rows or b'"image"' in rows


def is_prose(text: str) -> bool:
    return len(text.encode()) >= SHORTEST_PROSE and text.rstrip(_CLOSERS).endswith(_STOPS)


def _is_searched(block: Block) -> bool:
    return bool(block.text) and block.kind != "figure"


def _images(block: Block) -> Iterator[str]:
    if block.kind == "figure":
        yield block.source
    yield from (span.target for span in block.spans if span.mark == "image")


def _outline(blocks: tuple[Block, ...]) -> Iterator[tuple[int, ...]]:
    headings: list[int] = []
    terms: list[int] = []
    for at, block in enumerate(blocks):
        if block.kind == "heading":
            headings = [above for above in headings if blocks[above].number < block.number]
        # Terms in a row share the definition that follows them.
        if terms and not (block.kind == "term" and terms[-1] == at - 1):
            terms = [above for above in terms if len(blocks[above].within) < len(block.within)]
        yield (*headings, *terms)
        if block.kind == "heading":
            headings.append(at)
        elif block.kind == "term":
            terms.append(at)


# As `_make`, without a call in Python for each.
_span, _cell = partial(tuple.__new__, Span), partial(tuple.__new__, Cell)


def _unpacked(text: str, packed: list[Any]) -> Iterator[Block]:
    start = 0
    for kind, own, spans, anchors, within, number, source, label, rows in packed:
        if isinstance(own, int):
            end = start + own
            own, start = text[start:end], end + 1
        marks = tuple(map(_span, spans))
        cells = tuple([tuple(map(_cell, row)) for row in rows]) if rows else ()
        yield Block(kind, own, marks, tuple(anchors), tuple(within), number, source, label, cells)
