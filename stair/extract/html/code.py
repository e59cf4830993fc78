"""The text of a code block as a browser shows it, whatever its highlighter did to the lines."""

import re

from lxml import etree

from stair.extract.html.dom import Element, is_alone, raw_text

_LINE = re.compile(r"(?<!\S)(\w+-)?line(?!\S)")
_LINE_NUMBER = re.compile(r"lineno|line-?number(?!s)|(?<!\S)(ln|lnt|gutter)(?!\S)")
_NAMES_LINES = etree.XPath(
    "boolean(.//@class[contains(., 'line') or contains(., 'ln') or contains(., 'gutter')])"
)
LINE_TAGS = ("div", "li", "p", "tr")
CONTROL_TAGS = ("button", "script", "style")


def code_text(pre: Element) -> str:
    text = "".join(_pieces(pre)) if _hides_lines(pre) else raw_text(pre)
    return text.replace("\xa0", " ").strip("\n").rstrip()


def is_listing(code: Element) -> bool:
    """Whether a <code> is several lines that stand alone, though not in a <pre>."""
    return is_alone(code) and raw_text(code).strip().count("\n") > 1


def _hides_lines(pre: Element) -> bool:
    """A quick test, since most highlighters only colour words."""
    has_tags = next(pre.iter("br", *LINE_TAGS, *CONTROL_TAGS), None) is not None
    return has_tags or (len(pre) > 0 and bool(_NAMES_LINES(pre)))


def _pieces(pre: Element) -> list[str]:
    pieces = ["\n"]
    walk = etree.iterwalk(pre, events=("start", "end"))
    for event, element in walk:
        tag, names = element.tag, element.get("class", "")
        if event == "end":
            if tag == "br" or (_lacks_line_end(element, names) and not pieces[-1].endswith("\n")):
                pieces.append("\n")
            if element.tail and element is not pre:
                pieces.append(element.tail)
        elif tag in CONTROL_TAGS or (tag == "span" and _LINE_NUMBER.search(names)):
            walk.skip_subtree()
        elif element.text:
            pieces.append(element.text)
        elif not len(element) and _lacks_line_end(element, names):
            pieces.append("\n")
    return pieces


def _lacks_line_end(element: Element, names: str) -> bool:
    """Whether an element is a line that only a style sheet breaks."""
    is_line = element.tag in LINE_TAGS or ("line" in names and _LINE.search(names))
    return bool(is_line) and not (element.tail or "").startswith("\n")
