"""A page's main content as markup that is safe and fit for print."""

from html import escape
from itertools import islice

import nh3
from lxml import etree

from stair.extract.dom import HEADINGS, Element, printable, text_of
from stair.extract.embedded import take_embedded
from stair.extract.flatten import PRINTED_BLOCKS, PRINTED_INLINE, flatten
from stair.extract.formats.detect import format_of
from stair.extract.parsed import parse_page
from stair.extract.pruning import prune
from stair.extract.result import may_show_images
from stair.extract.tables import CUT_MARK, tidy_tables
from stair.extract.tex import convert_tex
from stair.model import Body, Image, Page

MAX_ELEMENTS = 30_000

MATH_TAGS = frozenset({
    "math", "menclose", "merror", "mfenced", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover",
    "mpadded", "mphantom", "mprescripts", "mroot", "mrow", "ms", "mspace", "msqrt", "mstyle",
    "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover", "none",
})  # fmt: skip
MATH_ATTRIBUTES = {
    "accent", "accentunder", "alttext", "close", "columnalign", "display", "displaystyle", "fence",
    "form", "largeop", "linethickness", "mathvariant", "movablelimits", "notation", "open",
    "scriptlevel", "separators", "stretchy", "width",
}  # fmt: skip
ATTRIBUTES = {
    "*": {"dir", "id", "lang"},
    "a": {"href"},
    "img": {"alt", "src"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
} | dict.fromkeys(MATH_TAGS, MATH_ATTRIBUTES)

_ALLOW_LIST = nh3.Cleaner(
    tags={*PRINTED_BLOCKS, *PRINTED_INLINE, *MATH_TAGS},
    attributes=ATTRIBUTES,
    url_schemes={"http", "https"},
    url_relative="deny",
    link_rel=None,
)


def print_markup(page: Page, body: Body | None) -> str:
    """An HTML fragment without the title, from the page's text alone if it has no other markup."""
    return _markup(page, body, embedded=False)[0]


def illustrated_markup(page: Page, body: Body | None) -> tuple[str, dict[str, Image]]:
    """Print markup that also shows the pictures held in the page itself, and those by address."""
    return _markup(page, body, embedded=True)


def _markup(page: Page, body: Body | None, embedded: bool) -> tuple[str, dict[str, Image]]:
    if body is None or (kind := format_of(page.url, body)) == "pdf":
        return _from_text(page), {}
    from stair.extract.polish import polish

    document = parse_page(page.url, body, kind)
    root = prune(document, embedded)
    images = take_embedded(root)
    root.set("dir", _direction(root))
    convert_tex(root, body.data)
    tidy_tables(root)
    flatten(root)
    _drop_title(root, page.title)
    _cut(root)
    html = etree.tostring(root, method="html", encoding="unicode", with_tail=False)
    return _ALLOW_LIST.clean(printable(polish(html, page, document.base))).strip(), images


def image_urls(page: Page, body: Body | None) -> list[str]:
    """The addresses of the images that `print_markup` shows, in order."""
    if body is None or not may_show_images(body) or (kind := format_of(page.url, body)) == "pdf":
        return []
    root = prune(parse_page(page.url, body, kind))
    return [image.attrib["src"] for image in root.iter("img")]


def _from_text(page: Page) -> str:
    lines = [line for line in printable(page.text).split("\n") if line.strip()]
    if lines[1:] and lines[0].strip() == page.title:
        del lines[0]
    if len(lines) > MAX_ELEMENTS:
        lines[MAX_ELEMENTS:] = [CUT_MARK]
    return "".join(f"<p>{escape(line, quote=False)}</p>\n" for line in lines)


def _direction(root: Element) -> str:
    """The direction that the content inherits, unless it is the default."""
    declared = (outer.get("dir", "").lower() for outer in (root, *root.iterancestors()))
    return "rtl" if next(filter(None, declared), "") == "rtl" else ""


def _drop_title(root: Element, title: str) -> None:
    for element in root[:3] if len(root) > 1 else ():
        if element.tag in HEADINGS | {"p"} and text_of(element).casefold() == title.casefold():
            root.remove(element)


def _cut(root: Element) -> None:
    """End an article at its limit of elements, with a mark."""
    last = next(islice(root.iter(), MAX_ELEMENTS, None), None)
    if last is None:
        return
    while last is not root and (parent := last.getparent()) is not None:
        del parent[parent.index(last) + 1 :]
        last = parent
    etree.SubElement(root, "p").text = CUT_MARK
