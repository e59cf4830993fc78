"""Binding pages that were set apart into one PDF, with its page numbers, links and outline."""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pydyf
from pydyf import Array, Dictionary, String

from stair.report.layout.edition import Edition
from stair.report.layout.papers import POINTS_PER_MM, SHEETS
from stair.report.pdf.lifting import STREAM, Leaf, Lifted, Piece, first_pages
from stair.report.pdf.navigation import PAGE_OF, POINTS_PER_PIXEL, add_navigation
from stair.report.pdf.typeset import CREATOR

REFERENCE = re.compile(rb"(\d+) 0 R\b")
# As in piece.html, whose last page has the ten digits in this size of type.
DIGITS_SIZE = 10
CONTENTS_SIZE = 0.85  # of the body's type
DESCENT = 0.26  # from a line's foot to its baseline, in ems
GREY = b"0.36 0.4 0.44 rg"


class Page(NamedTuple):
    piece: Piece
    at: int

    @property
    def leaf(self) -> Leaf:
        return self.piece.leaves[self.at]


class Digits(NamedTuple):
    """What it takes to write a number in a piece's own font, without setting any page again."""

    font: bytes
    glyphs: list[bytes]
    width: float  # of each, in ems

    @classmethod
    def of(cls, piece: Piece) -> "Digits":
        stream = piece.lifted.objects[piece.lifted.contents[-1]].partition(STREAM)[2]
        commands = zlib.decompressobj().decompress(stream)
        font, shown = re.findall(rb"(/\S+) [\d.]+ Tf\s+\[(.*?)\] TJ", commands)[-1]
        glyphs = re.findall(rb"\w{4}", b"".join(re.findall(rb"<(\w*)>", shown)))
        left, _, right, _ = piece.leaves[-1].links[-1][2]
        return cls(font, glyphs, (right - left) / len(glyphs) / DIGITS_SIZE)

    def write(self, number: int, x: float, y: float, size: float, share: float) -> bytes:
        """`share` of its width lies to the left of `x`."""
        glyphs = [self.glyphs[int(digit)] for digit in str(number)]
        x -= share * len(glyphs) * self.width * size
        shown = b"".join(glyphs)
        return b"BT %b %.2f Tf %.2f %.2f Td <%b> Tj ET" % (self.font, size, x, y, shown)


def bind(pages: Sequence[Page], book: Edition) -> bytes:
    pdf = pydyf.PDF()
    numbers = {name: at + 1 for name, at in first_pages([page.leaf for page in pages]).items()}
    pieces = {id(page.piece): page.piece for page in pages}
    copiers = {key: (_Copier(pdf, one.lifted), Digits.of(one)) for key, one in pieces.items()}
    sheets = []
    for number, page in enumerate(pages, 1):
        (copy, digits), leaf, lifted = copiers[id(page.piece)], page.leaf, page.piece.lifted
        pdf.add_object(
            stamp := pydyf.Stream([GREY, *_numbers(leaf, number, numbers, digits, book)])
        )
        size = [0, 0, leaf.width * POINTS_PER_PIXEL, leaf.height * POINTS_PER_PIXEL]
        sheet = Dictionary(
            {"Type": "/Page", "Parent": pdf.pages.reference, "MediaBox": Array(size)}
        )
        sheet["Contents"] = Array([copy(lifted.contents[page.at]), stamp.reference])
        sheet["Resources"] = copy(lifted.resources)
        pdf.add_page(sheet)
        sheets.append((sheet, leaf))
    add_navigation(pdf, sheets)
    _describe(pdf, book, pages[0].piece.producer)
    pdf.write(output := io.BytesIO())
    return output.getvalue()


def _numbers(
    leaf: Leaf, number: int, numbers: dict[str, int], digits: Digits, book: Edition
) -> Iterator[bytes]:
    """The page's own number, and those in its part of the contents."""
    sheet = SHEETS[book.options.paper]
    if number > 1:
        middle = (sheet.left + sheet.width - sheet.right) / 2 * POINTS_PER_MM
        yield digits.write(
            number, middle, sheet.bottom / 2.3 * POINTS_PER_MM, sheet.margin_type_size, 0.5
        )
    for _, target, (_, _, right, bottom) in leaf.links:
        if target.startswith(PAGE_OF) and (found := numbers.get(target.removeprefix(PAGE_OF))):
            size = CONTENTS_SIZE * sheet.type_size
            baseline = (leaf.height - bottom) * POINTS_PER_PIXEL + DESCENT * size
            yield digits.write(found, right * POINTS_PER_PIXEL, baseline, size, 1)


def _describe(pdf: pydyf.PDF, book: Edition, producer: str) -> None:
    facts = {
        "Title": book.topic,
        "Author": CREATOR,
        "Keywords": ", ".join(chapter.label for chapter in book.chapters),
        "Creator": CREATOR,
        "Producer": producer,
        "CreationDate": "D:" + book.date.replace("-", ""),
    }
    pdf.info.update({name: String(value) for name, value in facts.items()})
    pdf.catalog["Lang"] = String(book.language)


class _Copy(pydyf.Object):  # type: ignore[misc]
    data = b""


class _Copier:
    """Copies a piece's objects as bytes, and only renumbers them."""

    def __init__(self, pdf: pydyf.PDF, lifted: Lifted) -> None:
        self._pdf = pdf
        self._objects = lifted.objects
        self._copies: dict[int, bytes] = {}

    def __call__(self, number: int) -> bytes:
        """With all that it refers to. A page's own text is in streams, which are not searched."""
        if number not in self._copies:
            self._pdf.add_object(copy := _Copy())
            self._copies[number] = copy.reference
            head, keyword, stream = self._objects[number].partition(STREAM)
            copy.data = REFERENCE.sub(lambda found: self(int(found[1])), head) + keyword + stream
        return self._copies[number]
