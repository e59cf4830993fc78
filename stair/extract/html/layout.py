"""A page laid out as nested boxes and lines of text, with the marks, links and pictures in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from stair.extract.html.dom import CELLS, HEADINGS, Element
from stair.extract.html.hints import Hint
from stair.model.document import Mark

BOX_TAGS = HEADINGS | CELLS | {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header",
    "hgroup", "hr", "li", "main", "menu", "nav", "noframes", "noscript", "ol", "p", "pre",
    "section", "summary", "table", "tbody", "tfoot", "thead", "tr", "ul",
}  # fmt: skip
MARKS: dict[str, Mark] = {
    "em": "emphasis", "i": "emphasis", "cite": "emphasis", "dfn": "emphasis", "var": "emphasis",
    "strong": "strong", "b": "strong", "code": "code", "tt": "code", "kbd": "code", "samp": "code",
    "s": "strike", "del": "strike", "strike": "strike", "sub": "sub", "sup": "sup",
}  # fmt: skip


@dataclass(slots=True, eq=False)
class Box:
    """An element that begins a new line. It holds `lines[start:end]`."""

    element: Element
    tag: str
    names: str  # its classes
    hint: Hint
    parent: "Box | None"
    start: int
    end: int = 0
    size: int = 0  # of all the text in it, in characters
    linked: int = 0  # how many of those are in links

    @property
    def is_links(self) -> bool:
        return 2 * self.linked > self.size

    def lineage(self) -> Iterator["Box"]:
        """This box, and those around it from the inside out."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Inline:
    """A mark over `pieces[start:end]`, which may reach beyond one line."""

    mark: Mark
    element: Element
    start: int
    end: int
    target: str = ""  # a link's `href`, or the id to which a note's mark leads


@dataclass(slots=True, eq=False)
class Line:
    """A run of text that no box or line break interrupts."""

    text: str
    box: Box
    linked: int
    at: int  # its place among the page's lines
    pieces: range
    inlines: list[Inline]
    after_break: bool  # whether one <br> is all that parts it from the line before
    prose: float = 0.0  # its weight as running text, once that is worked out

    @property
    def is_link(self) -> bool:
        return self.linked >= 0.9 * len(self.text)


@dataclass(slots=True)
class Anchor:
    element: Element
    href: str
    relations: list[str]
    text: str
    box: Box
    line: int  # the place of the line in which it begins
    pieces: range


class Picture(NamedTuple):
    element: Element
    box: Box
    line: int  # the place of the line that it is in, or else before
    piece: int  # likewise
    in_link: bool


class Target(NamedTuple):
    """An id or a name, to which a fragment leads."""

    name: str
    box: Box
    line: int
    piece: int | None  # where it stands in the box's text, unless it is the box's own


@dataclass
class Layout:
    """Each list is in the order of the page, and so a box comes before those inside it."""

    boxes: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)  # the text between one tag and the next
    anchors: list[Anchor] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)

    def hinted(self, *hints: Hint) -> list[Box]:
        return [box for box in self._hinted if box.hint in hints]

    @cached_property
    def _hinted(self) -> list[Box]:
        none = Hint.NONE
        return [box for box in self.boxes if box.hint is not none]

    def lines_in(self, boxes: Iterable[Box]) -> set[Line]:
        return {line for box in boxes for line in self.lines[box.start : box.end]}

    def text_in(self, box: Box) -> str:
        return " ".join(line.text for line in self.lines[box.start : box.end])
