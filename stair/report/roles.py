"""The part that each block plays in the book, where its page's markup does not say."""

import re

from lxml.html import HtmlElement

from stair.report.trees import HEADINGS, direction, parent_of

MAX_LEAD = 120
# A few words without a stop, above a real paragraph: "Note", "Further examples".
SIDE_HEAD = re.compile(r"[A-Z][a-z]+( [A-Za-z]+){0,3}")
MIN_PARAGRAPH = 60
MAX_WORD = 30  # characters that fit a line of any paper, though not of any cell
INLINE = "self::a or self::code or self::em or self::span or self::strong"
NESTED_INLINES = f".//*[{INLINE}][parent::*[{INLINE}]][not(ancestor::table)]"


def cast(tree: HtmlElement) -> None:
    # A page's headings begin at h2, and in a book that is the article's title.
    for heading in list(tree.iter(*HEADINGS)):
        heading.tag = f"h{min(max(HEADINGS.index(heading.tag) + 2, 3), 6)}"
    for paragraph in tree.iter("p"):
        if role := _role(paragraph):
            paragraph.set("class", role)
    for item in tree.xpath(".//li[*[1][self::ul or self::ol]]"):
        item.set("class", "holder")  # of a list, with no words of its own to mark
    for block in tree:
        if not block.get("dir") and direction(block.text_content()) == "rtl":
            block.set("dir", "rtl")
    for code in tree.iter("pre"):
        code.set("dir", "ltr")
    _keep_words_whole(tree)


def _keep_words_whole(tree: HtmlElement) -> None:
    """Within an element that opens a line, WeasyPrint splits a word rather than carry it over."""
    for inner in tree.xpath(NESTED_INLINES):
        previous = inner.getprevious()
        before = parent_of(inner).text if previous is None else previous.tail
        longest = max(map(len, inner.text_content().split(" ")))
        if (before or "").endswith(" ") and longest <= MAX_WORD:
            inner.classes.add("whole")


def _role(paragraph: HtmlElement) -> str:
    """Both roles keep a line from ending a page without what it introduces."""
    text, following = paragraph.text_content().strip(), paragraph.getnext()
    if following is None or not 0 < len(text) <= MAX_LEAD:
        return ""
    above_prose = following.tag == "p" and len(following.text_content()) >= MIN_PARAGRAPH
    if above_prose and not len(paragraph) and SIDE_HEAD.fullmatch(text):
        return "side-head"
    is_bold = text == (paragraph.findtext("strong") or "").strip()
    return "leading" if is_bold or text.endswith(":") else ""
