"""Lifting finished pages out of WeasyPrint's PDF, so that another process can bind them.

They are taken while they are still pydyf's objects, so no PDF is written only to be parsed again.
"""

import zlib
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pydyf

STREAM = b"\nstream\n"
# pydyf's level 9 takes a twentieth of the whole job's time, and saves little.
COMPRESSION = 3


class Leaf(NamedTuple):
    """A page's size and navigation, as WeasyPrint gives them: in CSS pixels from its top left."""

    width: float
    height: float
    anchors: dict[str, Any]
    bookmarks: list[Any]
    links: list[Any]


class Lifted(NamedTuple):
    """Objects go by their numbers in the PDF that they come from."""

    objects: dict[int, bytes]
    resources: int
    contents: list[int]  # one for each page


class Piece(NamedTuple):
    leaves: list[Leaf]
    lifted: Lifted
    unprinted: set[str]  # the characters that no font has
    producer: str


def first_pages(leaves: list[Leaf]) -> dict[str, int]:
    """The page, from 0, on which each anchor's element begins."""
    return {name: at for at, leaf in reversed(list(enumerate(leaves))) for name in leaf.anchors}


def lift(pdf: "pydyf.PDF") -> Lifted:
    """Leaves `pdf` empty, so that writing it costs nothing."""
    pages = [pdf.objects[number_of(reference)] for reference in pdf.page_references]
    contents = [number_of(page["Contents"]) for page in pages]
    for content in map(pdf.objects.__getitem__, contents):
        content.compress = False
        commands = content.data.partition(STREAM)[2].removesuffix(b"\nendstream")
        content.stream = [zlib.compress(b"q\n%b\nQ" % commands, COMPRESSION)]
        content.extra["Filter"] = "/FlateDecode"
    objects = {one.number: one.data for one in pdf.objects[1:]}
    del pdf.objects[1:]
    return Lifted(objects, number_of(pages[0]["Resources"]), contents)


def number_of(reference: bytes) -> int:
    return int(reference.split()[0])
