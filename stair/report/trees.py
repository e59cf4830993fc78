"""Print markup as a tree, and as the text that goes into a template."""

import re

import lxml.html
from lxml.html import HtmlElement
from markupsafe import Markup

from stair.extract import dom
from stair.extract.flatten import PRINTED_BLOCKS

HEADINGS = tuple(sorted(dom.HEADINGS))
BLOCKS = PRINTED_BLOCKS | {"div"}
# These stand for a cut and for an image until the tree is written out, so pages lose theirs.
CUT = "\ufdd0"
OBJECT = "\ufffc"
# Nor can WeasyPrint bear Unicode's own line ends after a space.
UNSETTABLE = re.compile(f"[{CUT}{OBJECT}\x7f-\x9f\u2028\u2029]")
# WeasyPrint's time for a block grows with the square of its length, so a longer one is split.
MAX_BLOCK = 30_000
PIECE = re.compile(r".{1,9999}\Z|.{1,9999}\n|.{1,9999} |.{1,2000}", re.DOTALL)

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc]")
WIDE = re.compile("[\u2e80-\ud7ff\uff00-\uff60]")  # Chinese, Japanese and Korean
SAMPLE = 2_000


def printable(text: str) -> str:
    return UNSETTABLE.sub(" ", dom.printable(text))


def direction(text: str) -> str:
    """Names in Latin letters are common in texts that run leftward, so a third is enough."""
    leftward = len(RIGHT_TO_LEFT.findall(sample := text[:SAMPLE]))
    return "rtl" if leftward and 3 * leftward >= sum(map(str.isalpha, sample)) else "ltr"


def columns(text: str) -> int:
    """How wide a text is, in letters."""
    return len(text) if text.isascii() else len(text) + len(WIDE.findall(text))


def new(tag: str, text: str | None = None, **attributes: str) -> HtmlElement:
    element = lxml.html.Element(tag, attributes)
    element.text = text
    return element


def parent_of(element: HtmlElement) -> HtmlElement:
    parent = element.getparent()
    assert parent is not None
    return parent


def has_blocks(element: HtmlElement) -> bool:
    return any(child.tag in BLOCKS for child in element)


def rows_of(table: HtmlElement) -> list[HtmlElement]:
    """Not those of the tables within it."""
    return list(table.xpath("tr | thead/tr | tbody/tr | tfoot/tr"))


def parse(markup: str) -> HtmlElement:
    tree: HtmlElement = lxml.html.document_fromstring(f"<body>{printable(markup)}</body>")[0]
    tree.tag = "div"
    _split_long_blocks(tree)
    return tree


def plain(text: str) -> HtmlElement:
    tree = new("div")
    tree.extend(new("p", line) for line in printable(text).split("\n") if line.strip())
    _split_long_blocks(tree)
    return tree


def _split_long_blocks(tree: HtmlElement) -> None:
    for block in tree.xpath(
        "(.//p | .//pre)[string-length() > $most][not(.//img | .//math)]", most=MAX_BLOCK
    ):
        block.text, *others = PIECE.findall(block.text_content())
        del block[:]
        for piece in reversed(others):
            block.addnext(new(block.tag, piece))


def serialise(tree: HtmlElement) -> Markup:
    tree.set("class", "text")
    if direction(tree.text_content()) == "rtl":
        tree.set("dir", "rtl")
    html = lxml.html.tostring(tree, encoding="unicode")
    # The space before a mark does not break, so that a mark never has a line to itself.
    html = re.sub(rf"(?<!\s)\s+{CUT}", '<span class="cut">\xa0[…]</span>', html)
    return Markup(html.replace(CUT, '<span class="cut">[…]</span>'))
