"""Markup to a tree of elements, and the few helpers that lxml lacks."""

import re
from typing import TypeAlias

from lxml import etree

from stair.errors import DroppedError
from stair.extract.fields import printable

Element: TypeAlias = etree._Element

MAX_TAGS = 300_000
MAX_DEPTH = 250

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})

# libxml2 would nest all that follows in each of these, and a document has no use for them.
_NEVER_CLOSED = re.compile(rb"</?(?:font|wbr)(?:[\s/][^<>]*)?>", re.IGNORECASE)


# What highlighters and Sphinx put round each word: half of the elements in a manual.
_TOKEN = re.compile(rb'<span class="(?:pre|(?!ad|ln)[a-z][a-z\d]?)">([^<]*)</span>')


class Tree:
    """A page's elements. Those that are sought by their tag are all found in one pass."""

    SOUGHT = (
        "area", "base", "body", "button", "frame", "iframe", "img", "input", "label", "link",
        "math", "meta", "noscript", "ruby", "script", "template", "time",
    )  # fmt: skip

    def __init__(self, root: Element) -> None:
        self.root = root
        self._found: dict[object, list[Element]] = {tag: [] for tag in self.SOUGHT}
        for element in root.iter(*self.SOUGHT):
            self._found[element.tag].append(element)

    def all(self, *tags: str) -> list[Element]:
        """Those that no repair has renamed, tag by tag."""
        return [element for tag in tags for element in self._found[tag] if element.tag == tag]

    def by_id(self) -> dict[str, Element]:
        names = self.root.xpath("descendant::*/@id")
        return {str(name): name.getparent() for name in reversed(names)}


def parse(data: bytes) -> Element:
    """`data` is UTF-8, without control characters."""
    if b"<font" in data or b"<FONT" in data or b"<wbr" in data:
        data = _NEVER_CLOSED.sub(b"", data)
    if len(data) > MAX_TAGS and data.count(b"<") - data.count(b"</") > MAX_TAGS:
        raise DroppedError("too much markup", f"over {MAX_TAGS:,} tags")
    data = b"".join(_TOKEN.split(data))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(data, parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise too_deep()
    if root is None:
        return etree.Element("html")
    # Browsers show what follows </html>; libxml2 puts it beside the root.
    root.extend(list(root.itersiblings()))
    # A browser closes a control at a stray end tag, where libxml2 puts the rest of the page inside.
    for landmark in root.iter("main", "h1"):
        for control in list(landmark.iterancestors("button", "label", "object", "select", "svg")):
            control.tag = "div"
    return root


def too_deep() -> DroppedError:
    return DroppedError("too deeply nested", f"over {MAX_DEPTH} levels")


def text_of(element: Element) -> str:
    """All the text in an element, on one line."""
    return " ".join(raw_text(element).split())


def raw_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def is_alone(element: Element) -> bool:
    """Whether an element is all that its parent holds."""
    parent = element.getparent()
    if parent is None or element.getprevious() is not None or element.getnext() is not None:
        return False
    return not f"{parent.text or ''}{element.tail or ''}".strip()


def blank(element: Element) -> None:
    """Leave an empty shell. Taking it out would copy the text around it."""
    element.clear(keep_tail=True)
    element.tag = "span"


def fill(element: Element, source: Element) -> None:
    """Make an element a plain wrapper of all that `source` holds, which is left empty."""
    text, children = printable(source.text or ""), list(source)
    source.text = None
    blank(element)
    element.text = text
    element.extend(children)
