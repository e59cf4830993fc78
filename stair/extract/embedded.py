"""Pictures that a page holds itself: as `data:` addresses, or drawn in SVG among its text."""

from base64 import b64decode
from contextlib import suppress
from urllib.parse import quote, unquote_to_bytes

from lxml import etree

from stair.errors import DroppedError
from stair.extract.dom import Element, printable
from stair.extract.pictures.svg import DRAWN, MAX_SVG_DEPTH
from stair.model import Image

MAX_EMBEDDED = 20  # they are all decoded within the time for reading one article
# No request is ever made of it: the name is reserved, and the bytes are at hand.
ADDRESS = "https://embedded.invalid/{}"

# Most SVG in a page is icons and logos. A diagram has labels, or is wide and has many shapes.
MIN_LABELS = 2
MIN_SHAPES = 20
MIN_WIDTH = 200  # pixels
SHAPES = ("circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "use")

# An HTML parser lowers every name, and SVG's are case-sensitive.
_MIXED_CASE = """
    clipPathUnits gradientTransform gradientUnits markerHeight markerUnits markerWidth
    maskContentUnits maskUnits patternContentUnits patternTransform patternUnits
    preserveAspectRatio refX refY spreadMethod startOffset textLength viewBox
"""
SPELLING = {name.lower(): name for name in (*DRAWN, *_MIXED_CASE.split())} | {"xlink:href": "href"}


def promote_diagrams(root: Element) -> None:
    """Make an <img> of each inline SVG that is a diagram."""
    for svg in root.xpath(".//svg[not(ancestor::svg or ancestor::a or ancestor::button)]"):
        if _is_diagram(svg):
            source = quote(etree.tostring(_as_xml(svg)))
            alt = printable(svg.get("aria-label") or svg.findtext("title") or "")
            svg.clear(keep_tail=True)
            svg.tag = "img"
            svg.attrib.update({"src": f"data:image/svg+xml,{source}", "alt": alt})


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


def take_embedded(root: Element) -> dict[str, Image]:
    """Give each `data:` picture an address, and return by address those that can be printed."""
    images = {}
    for at, element in enumerate(root.xpath(".//img[starts-with(@src, 'data:')]")):
        source, url = element.get("src"), ADDRESS.format(at)
        element.set("src", url)
        if at < MAX_EMBEDDED and (image := _decode(source, url)):
            images[url] = image
    return images


def _decode(source: str, url: str) -> Image | None:
    from stair.extract.pictures.prepare import prepare_image

    kind, _, payload = source.partition(",")
    try:
        data = unquote_to_bytes(payload)
        data = b64decode(data + b"==") if kind.endswith(";base64") else data
        image = prepare_image(url, data)
    except (ValueError, DroppedError):
        return None
    return None if _is_stand_in(image) else image


def _is_stand_in(image: Image) -> bool:
    """An SVG that is blank or one patch of colour only holds the place of a lazy picture."""
    if image.media_type != "image/svg+xml":
        return False
    drawn = etree.fromstring(image.data).iter(*(f"{{*}}{name}" for name in (*SHAPES, "text")))
    return len(list(drawn)) < 2
