"""An SVG picture made safe: it keeps its shapes and text, and can refer to nothing outside."""

import re

from lxml import etree

from stair.errors import DroppedError
from stair.extract.html.dom import Element

MAX_SVG_BYTES = 2_000_000
MAX_SHAPES = 20_000  # as drawn, so with each reuse counted
MAX_SVG_DEPTH = 50  # likewise
DEFAULT_SIZE = (300, 150)  # as in a browser

NAMESPACE = "http://www.w3.org/2000/svg"
DRAWN = {
    "circle", "clipPath", "defs", "ellipse", "g", "line", "linearGradient", "marker", "mask",
    "path", "pattern", "polygon", "polyline", "radialGradient", "rect", "stop", "style", "svg",
    "symbol", "text", "textPath", "tspan", "use",
}  # fmt: skip
SHAPES = ("circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "use")
PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "in": 96, "cm": 37.8, "mm": 3.78, "em": 16, "ex": 8}

# A backslash could spell any of the others.
_REACHES_OUT = re.compile(r"""\\|@import|@font-face|(url|src|image-set)\((?!['"]?#)""", re.I)
_REFERENCE = re.compile(r"""(?:^|url\(['"]?)#([^\s'")]+)""")
_LENGTH = re.compile(r"\s*(\d{1,9}(?:\.\d*)?)([a-z]*)\s*")


def clean_svg(data: bytes) -> tuple[bytes, int, int]:
    """The safe picture with its width and height, or DroppedError."""
    if len(data) > MAX_SVG_BYTES:
        raise DroppedError("image too large", f"an SVG of over {MAX_SVG_BYTES:,} bytes")
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError:
        raise DroppedError("unreadable image") from None
    if root.tag not in ("svg", f"{{{NAMESPACE}}}svg"):
        raise DroppedError("unreadable image")
    safe = etree.Element(f"{{{NAMESPACE}}}svg", nsmap={None: NAMESPACE})
    _copy(root, safe)
    _check_reuse(safe)
    return etree.tostring(safe), *_size(safe)


def is_stand_in(svg: bytes) -> bool:
    """A blank, or one patch of colour, only holds the place of a lazy picture."""
    drawn = etree.fromstring(svg).iter(*(f"{{*}}{name}" for name in (*SHAPES, "text")))
    return len(list(drawn)) < 2


def _copy(element: Element, safe: Element) -> None:
    for name, value in element.items():
        name = name.removeprefix("{http://www.w3.org/1999/xlink}")
        is_link_out = name == "href" and not value.startswith("#")
        if not (is_link_out or name.startswith(("on", "{")) or _REACHES_OUT.search(value)):
            safe.set(name, value)
    is_style = safe.tag == f"{{{NAMESPACE}}}style"
    safe.text = None if is_style and _REACHES_OUT.search(element.text or "") else element.text
    for child in () if is_style else element:
        name = str(child.tag).removeprefix(f"{{{NAMESPACE}}}")
        name = "g" if name in ("a", "switch") else name
        if name in DRAWN:
            copy = etree.SubElement(safe, f"{{{NAMESPACE}}}{name}")
            copy.tail = child.tail
            _copy(child, copy)


def _check_reuse(root: Element) -> None:
    """Ten shapes that each use the one before ten times would draw billions, and a loop more."""
    by_id = {element.get("id"): element for element in root.iter()}
    waiting, drawn = [(root, 0)], 1
    while waiting:
        element, depth = waiting.pop()
        names = (name for value in element.values() for name in _REFERENCE.findall(value))
        parts = [*element, *(by_id[name] for name in names if name in by_id)]
        drawn += len(parts)
        if drawn > MAX_SHAPES or depth > MAX_SVG_DEPTH:
            raise DroppedError("image too large", f"an SVG of over {MAX_SHAPES:,} shapes")
        waiting += ((part, depth + 1) for part in parts)


def _size(root: Element) -> tuple[int, int]:
    width, height = _pixels(root.get("width", "")), _pixels(root.get("height", ""))
    box = [_pixels(side) for side in root.get("viewBox", "").replace(",", " ").split()[2:]]
    if not (width and height) and len(box) == 2 and all(box):
        scale = width / box[0] or height / box[1] or 1
        width, height = box[0] * scale, box[1] * scale
    return round(width or DEFAULT_SIZE[0]), round(height or DEFAULT_SIZE[1])


def _pixels(length: str) -> float:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * PIXELS_PER.get(match[2], 0) if match else 0
