"""Diagrams that a page draws in SVG among its text."""

from contextlib import suppress
from urllib.parse import quote

from lxml import etree

from stair.extract.fields import printable
from stair.extract.html.dom import Element
from stair.extract.pictures.svg import DRAWN, MAX_SVG_DEPTH, SHAPES

# Most SVG in a page is icons and logos. A diagram has labels, or is wide and has many shapes.
MIN_LABELS = 2
MIN_SHAPES = 20
MIN_WIDTH = 200  # pixels

# An HTML parser lowers every name, and SVG's are case-sensitive.
_MIXED_CASE = """
    clipPathUnits gradientTransform gradientUnits markerHeight markerUnits markerWidth
    maskContentUnits maskUnits patternContentUnits patternTransform patternUnits
    preserveAspectRatio refX refY spreadMethod startOffset textLength viewBox
"""
SPELLING = {name.lower(): name for name in (*DRAWN, *_MIXED_CASE.split())} | {"xlink:href": "href"}


def diagram_address(svg: Element) -> str:
    """A `data:` address that holds it, or "" if it is no diagram."""
    return f"data:image/svg+xml,{quote(etree.tostring(_as_xml(svg)))}" if _is_diagram(svg) else ""


def _is_diagram(svg: Element) -> bool:
    # Labels in HTML are not drawn, and boxes without them say nothing.
    if svg.get("aria-hidden") == "true" or svg.find(".//foreignobject") is not None:
        return False
    labels = len(svg.findall(".//text"))
    shapes = sum(1 for _ in svg.iter(*SHAPES))
    width = svg.get("width", "").rstrip("ptx").partition(".")[0][:9]
    is_wide = width.isdecimal() and int(width) >= MIN_WIDTH
    is_store = all(child.tag in ("defs", "style", "symbol") for child in svg)  # of parts for others
    return not is_store and (labels >= MIN_LABELS or (is_wide and shapes >= MIN_SHAPES))


def _as_xml(element: Element, depth: int = 0) -> Element:
    copy = etree.Element("unknown")
    with suppress(ValueError):  # HTML allows names that XML does not
        copy.tag = SPELLING.get(str(element.tag), element.tag)
    for name, value in element.items():
        with suppress(ValueError):
            if name != "xmlns":
                copy.set(SPELLING.get(name, name), value)
    copy.text = printable(element.text or "")
    for child in element if depth <= MAX_SVG_DEPTH else ():  # a deeper one is refused anyway
        copy.append(part := _as_xml(child, depth + 1))
        part.tail = printable(child.tail or "")
    return copy
