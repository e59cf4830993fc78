"""The one walk over a page's tree, which lays it out. Every crawled page passes through here."""

import re
import sys

from stair.extract.fields import printable
from stair.extract.html.code import code_text, is_listing
from stair.extract.html.dom import MAX_DEPTH, Element, text_of, too_deep
from stair.extract.html.hints import HINTED_TAGS, Hint, hint_of
from stair.extract.html.layout import (
    BOX_TAGS,
    MARKS,
    Anchor,
    Box,
    Inline,
    Layout,
    Line,
    Picture,
    Target,
)
from stair.extract.html.mathml import formula_text
from stair.model.document import Mark

MIN_HOVER_CARD = 100  # characters of nothing but links, in the middle of a sentence

UNREAD_TAGS = frozenset({
    "audio", "button", "canvas", "datalist", "iframe", "input", "label", "link", "meta", "noembed",
    "rp", "rtc", "script", "select", "style", "template", "textarea", "title", "video",
})  # fmt: skip
RAISED = frozenset({"sup", "super", "superscript"})  # classes
PICTURE_TAGS = frozenset({"img", "object", "svg"})
# The whole text of a heading's link to itself, or of a footnote's link back.
SIGNS = frozenset({"¶", "#", "§", "🔗", "↩", "↩︎", "↩️", "↑", "^", "\u200b"})

_NOTE_MARK = re.compile(r"\[\w{1,3}\]|[*†‡]{1,3}")
_NOTE_NAME = re.compile(r"note|(?<![a-z])ft?n", re.IGNORECASE)
_NONE: dict[str, str] = {}
_NO_HINT, _HIDDEN = Hint.NONE, Hint.HIDDEN  # an enum's members are slow to look up
_OPEN = sys.maxsize  # the end of a mark whose element is still being read


def lay_out(root: Element) -> Layout:
    walk = _Walk()
    walk.box(root, "html", {}, Hint.NONE, None, 0)
    return walk.layout


class _Walk:
    def __init__(self) -> None:
        self.layout = Layout()
        self._lines, self._pieces = self.layout.lines, self.layout.pieces
        self._open: dict[Mark, Inline] = {}
        self._ruby_base = 0  # the piece at which the characters with the next reading begin
        # Of the line that is being read:
        self._first_piece = 0
        self._inlines: list[Inline] = []
        self._linked = 0
        self._after_break = False

    def box(
        self,
        element: Element,
        tag: str,
        attributes: dict[str, str],
        hint: Hint,
        parent: Box | None,
        depth: int,
    ) -> None:
        if parent and len(self._pieces) > self._first_piece:
            self._end_line(parent)
        self._after_break = False
        box = Box(element, tag, attributes.get("class", ""), hint, parent, len(self._lines))
        self.layout.boxes.append(box)
        if "id" in attributes:
            self.layout.targets.append(Target(attributes["id"], box, box.start, None))
        if tag == "pre":
            self._code(element, box)
        elif tag == "math":
            self._formula(element)
        elif len(element) or depth > MAX_DEPTH:
            self._inside(element, box, depth)
        elif text := element.text:
            self._pieces.append(text)
        self._end_line(box)
        box.end = len(self._lines)
        if parent:
            parent.size += box.size
            parent.linked += box.linked

    def _inside(self, element: Element, box: Box, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise too_deep()
        pieces = self._pieces
        # White space counts only inside a line, and leaving it out spares most boxes a line.
        if (text := element.text) and (len(pieces) > self._first_piece or not text.isspace()):
            pieces.append(text)
        for child in element:
            tag: str = child.tag  # type: ignore[assignment]  # the parser leaves only elements
            if tag in BOX_TAGS:
                attributes = dict(items) if (items := child.items()) else _NONE
                hint = hint_of(child, tag, attributes) if items or tag in HINTED_TAGS else _NO_HINT
                self.box(child, tag, attributes, hint, box, depth + 1)
            elif tag == "br":
                self._after_break = self._end_line(box)
            elif tag not in UNREAD_TAGS:
                self._inline(child, tag, box, depth + 1)
            if (text := child.tail) and (len(pieces) > self._first_piece or not text.isspace()):
                pieces.append(text)

    def _inline(self, element: Element, tag: str, box: Box, depth: int) -> None:
        attributes = dict(items) if (items := element.items()) else _NONE
        hint = hint_of(element, tag, attributes) if items else _NO_HINT
        if hint is _HIDDEN:
            return
        if name := attributes.get("id") or (tag == "a" and attributes.get("name")):
            self.layout.targets.append(Target(name, box, len(self._lines), len(self._pieces)))
        if tag == "a" and "href" in attributes:
            self._anchor(element, attributes, box, depth)
        elif tag in PICTURE_TAGS:
            self._picture(element, attributes, box)
        elif hint is not _NO_HINT and self._stands_apart(element, tag, hint):
            self.box(element, tag, attributes, hint, box, depth)
        elif tag in MARKS:
            self._marked(element, tag, box, depth)
        elif tag == "span":
            self._span(element, attributes, box, depth)
        else:
            self._rare_inline(element, tag, attributes, box, depth)

    def _span(self, element: Element, attributes: dict[str, str], box: Box, depth: int) -> None:
        if attributes.get("class") in RAISED or "super" in attributes.get("style", ""):
            self._marked(element, "sup", box, depth)
        elif not (children := len(element)):
            self._pieces.append(element.text or "")
        elif children < 3 or not _is_hover_card(element):
            self._inside(element, box, depth)

    def _rare_inline(
        self, element: Element, tag: str, attributes: dict[str, str], box: Box, depth: int
    ) -> None:
        here = len(self._pieces)
        if tag == "math" and attributes.get("display") == "block":
            self.box(element, tag, attributes, Hint.NONE, box, depth)
        elif tag == "math":
            self._formula(element)
        elif tag == "rt":
            self._inlines.append(Inline("ruby", element, self._ruby_base, here))
            self._ruby_base = here
        elif tag == "q":
            self._pieces.append("“")
            self._inside(element, box, depth)
            self._pieces.append("”")
        else:
            self._ruby_base = here if tag == "ruby" else self._ruby_base
            self._inside(element, box, depth)

    def _stands_apart(self, element: Element, tag: str, hint: Hint) -> bool:
        """Whether an inline element with a hint is a box. Words inside a sentence are not."""
        if "-" in tag:
            return True
        if hint is not Hint.CAPTION or (element.tail or "").strip():
            return False
        if (after := element.getnext()) is not None and after.tag in ("a", *MARKS):
            return False
        pictures = self.layout.pictures
        start = max(self._first_piece, pictures[-1].piece if pictures else 0)
        is_first = not any(map(str.strip, self._pieces[start : start + 20]))
        return is_first or element.find(".//img") is not None

    def _marked(self, element: Element, tag: str, box: Box, depth: int) -> None:
        if tag == "sup" and (link := element.find(".//a")) is not None:
            if "#" in link.get("href", "") or "[" in text_of(element):
                return self._notes(element)
        elif tag == "code" and len(self._pieces) == self._first_piece and is_listing(element):
            return self.box(element, "pre", {}, Hint.NONE, box, depth)
        elif tag == "cite" and len(element) > 1:  # a whole reference, with its own italics
            return self._inside(element, box, depth)
        return self._under(MARKS[tag], "", element, box, depth)

    def _under(self, mark: Mark, target: str, element: Element, box: Box, depth: int) -> None:
        """Read an element's content under a mark."""
        if mark in self._open:
            return self._inside(element, box, depth)
        inline = self._open[mark] = Inline(mark, element, len(self._pieces), _OPEN, target)
        self._inlines.append(inline)
        if len(element):
            self._inside(element, box, depth)
        else:
            self._pieces.append(element.text or "")
        inline.end = len(self._pieces)
        del self._open[mark]
        return None

    def _anchor(self, element: Element, attributes: dict[str, str], box: Box, depth: int) -> None:
        href = attributes["href"]
        if "#" in href and _is_note_mark(element, attributes):
            return self._notes(element)
        if element.text in SIGNS and not len(element):
            return None
        start, line = len(self._pieces), len(self._lines)
        self._under("link", href, element, box, depth)
        text = " ".join("".join(self._pieces[start:]).split())
        if line == len(self._lines):
            self._linked += len(text)
        relations = attributes["rel"].lower().split() if "rel" in attributes else []
        pieces = range(start, len(self._pieces))
        return self.layout.anchors.append(Anchor(element, href, relations, text, box, line, pieces))

    def _notes(self, element: Element) -> None:
        here = len(self._pieces)
        for link in element.iter("a"):
            if name := link.get("href", "").partition("#")[2]:
                self._inlines.append(Inline("note", link, here, here, name))

    def _picture(self, element: Element, attributes: dict[str, str], box: Box) -> None:
        if "emoji" in attributes.get("class", ""):
            self._pieces.append(attributes.get("alt", ""))
        else:
            line, piece = len(self._lines), len(self._pieces)
            self.layout.pictures.append(Picture(element, box, line, piece, "link" in self._open))

    def _formula(self, element: Element) -> None:
        here = len(self._pieces)
        self._inlines.append(Inline("formula", element, here, here + 1))
        self._pieces.append(formula_text(element))

    def _code(self, element: Element, box: Box) -> None:
        here, line = range(len(self._pieces), len(self._pieces)), len(self._lines)
        for link in element.iter("a"):
            href, relations = link.get("href", ""), link.get("rel", "").lower().split()
            self.layout.anchors.append(
                Anchor(link, href, relations, text_of(link), box, line, here)
            )
        self._pieces.append(printable(code_text(element)))

    def _end_line(self, box: Box) -> bool:
        """Whether there was a line to end."""
        start, end, after_break = self._first_piece, len(self._pieces), self._after_break
        self._after_break = False
        if start == end:
            return False
        text = "".join(self._pieces[start:])
        if box.tag != "pre" and (not (text := text.strip()).isprintable() or "  " in text):
            text = self._respaced(text, start)
        if text:
            linked = len(text) if "link" in self._open else min(self._linked, len(text))
            at, pieces = len(self._lines), range(start, end)
            self._lines.append(Line(text, box, linked, at, pieces, self._inlines, after_break))
            box.size += len(text)
            box.linked += linked
        self._first_piece, self._linked, self._inlines = end, 0, [*self._open.values()]
        return bool(text)

    def _respaced(self, text: str, start: int) -> str:
        """The text of the pieces from `start` on, with one space for each run of white space."""
        if (text := " ".join(text.split())).isprintable():
            return text
        # A character reference such as &#27; gets a control character past the parser.
        self._pieces[start:] = map(printable, self._pieces[start:])
        return " ".join("".join(self._pieces[start:]).split())


def _is_note_mark(link: Element, attributes: dict[str, str]) -> bool:
    """Whether a link to a fragment is a footnote's number or sign, though not inside a <sup>."""
    first = link[0] if len(link) else link
    if len(first.text or "") > 5 or len(text := text_of(link)) > 5:
        return False
    if _NOTE_MARK.fullmatch(text) or link.find("sup") is not None:
        return True
    return text.isdecimal() and bool(_NOTE_NAME.search(" ".join(attributes.values())))


def _is_hover_card(element: Element) -> bool:
    links = element.findall("a")
    if len(links) < 3 or element.find("br") is not None:
        return False
    linked = sum(len(text_of(link)) for link in links)
    return linked >= MIN_HOVER_CARD and len(text_of(element)) <= linked + len(links)
