"""Mending print markup into well-nested HTML.

The allow-list says which elements a page may use, but not where. Cutting needs every piece of
text to be in a block of its own, and EPUB readers need what the HTML standard asks for.
"""

import re
from itertools import groupby

from lxml.html import HtmlElement

from stair.report.trees import BLOCKS, HEADINGS, has_blocks, new, parent_of

# The elements that belong in only some parents.
PARENTS = {
    "li": ("ul", "ol"),
    "dt": ("dl",),
    "dd": ("dl",),
    "figcaption": ("figure",),
    "caption": ("table",),
    "thead": ("table",),
    "tbody": ("table",),
    "tfoot": ("table",),
    "tr": ("tbody", "thead", "tfoot", "table"),
    "td": ("tr",),
    "th": ("tr",),
}
ITEMS = {"ul": "li", "ol": "li", "dl": "dd"}
ONLY_TEXT = {"pre", "dt", "caption", *HEADINGS}
MAY_BE_EMPTY = {"hr", "td", "th"}
BULLETS = ("*", "•")
SPACES = re.compile("[ \t\r\n]+")
VALUES = {
    "dir": re.compile("ltr|rtl"),
    "lang": re.compile("[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*"),
    "start": re.compile("-?[0-9]{1,9}"),
    "type": re.compile("[1aAiI]"),
}


def mend(tree: HtmlElement) -> None:
    _unnest(tree)
    _collapse_spaces(tree)
    for element in reversed(list(tree.iter(*BLOCKS))):
        _arrange(element)
        if element is not tree and _is_idle(element):
            element.drop_tree()
    for element in tree.findall(".//div"):
        element.drop_tag()
    _mend_inlines(tree)
    for name, valid in VALUES.items():
        for element in tree.xpath(f".//*[@{name}]"):
            if not valid.fullmatch(element.get(name)):
                del element.attrib[name]


def _unnest(tree: HtmlElement) -> None:
    """Give each block a parent that may hold it."""
    for element in list(tree.iterdescendants(*BLOCKS)):
        parent = parent_of(element)
        while parent.tag not in BLOCKS:  # a link or an emphasis around blocks
            parent.drop_tag()
            parent = parent_of(element)
        if parent.tag in ONLY_TEXT:
            element.tail = ("\n" if parent.tag == "pre" else " ") + (element.tail or "")
            element.drop_tag()
            continue
        if parent.tag == "p":
            parent.tag = "div"
        if parent.tag not in PARENTS.get(str(element.tag), (parent.tag,)):
            element.tag = "div"


def _collapse_spaces(tree: HtmlElement) -> None:
    """The source's indentation would count as length."""
    for text in tree.xpath(".//text()[not(ancestor::pre)]"):
        setattr(text.getparent(), "tail" if text.is_tail else "text", SPACES.sub(" ", text))


def _arrange(element: HtmlElement) -> None:
    if element.tag in ITEMS:
        _wrap_items(element)
    elif element.tag == "div" or (
        element.tag in ("li", "dd", "blockquote") and has_blocks(element)
    ):
        _wrap_lines(element)
    elif element.tag == "figure":
        captions = element.findall("figcaption")
        for caption in captions:
            if caption is not element[-1] or (caption.tail or "").strip():
                caption.tag = "div"
                _wrap_lines(caption)
    elif element.tag == "table":
        _order_parts(element)


def _order_parts(table: HtmlElement) -> None:
    """One caption at the top, and one head and one foot in their places."""
    for at, caption in enumerate(table.findall("caption")):
        if at:
            caption.tag = "p"
            table.addprevious(caption)
        else:
            table.insert(0, caption)
    parts = table.xpath("thead | tbody | tfoot")
    for part in parts:
        if part is not parts[0 if part.tag == "thead" else -1]:
            part.tag = "tbody"


def _mend_inlines(tree: HtmlElement) -> None:
    for link in tree.xpath(" | ".join(f".//{tag}//a" for tag in (*HEADINGS, "a"))):
        link.drop_tag()
    for stray in tree.xpath(".//rt[not(parent::ruby)] | .//ruby[not(*[last()][self::rt])]"):
        stray.tag = "span"


def _is_empty(element: HtmlElement) -> bool:
    return not any(text.strip() for text in element.itertext()) and element.find(".//img") is None


def _is_idle(element: HtmlElement) -> bool:
    """A row of empty cells stays, since a cell above may span it. A list's stray bullet goes."""
    if element.tag == "tr":
        return not len(element)
    if element.tag == "p" and not len(element) and (element.text or "").strip() in BULLETS:
        return bool(element.xpath("following-sibling::*[1][self::ul]"))
    return element.tag not in MAY_BE_EMPTY and _is_empty(element)


def _wrap_lines(container: HtmlElement) -> None:
    """Put each stretch of loose text and inline elements into a paragraph."""
    nodes: list[HtmlElement | str] = [container.text or ""]
    for child in container:
        nodes += [child, child.tail or ""]
        child.tail = None
    container.text = None
    children = []
    for is_block, run in groupby(nodes, lambda node: getattr(node, "tag", "") in BLOCKS):
        if is_block:
            children += [node for node in run if not isinstance(node, str)]
        elif not _is_empty(paragraph := _paragraph(list(run))):
            children.append(paragraph)
    container[:] = children
    for child in container:
        child.tail = "\n"


def _paragraph(nodes: list[HtmlElement | str]) -> HtmlElement:
    paragraph = new("p")
    for node in nodes:
        if not isinstance(node, str):
            paragraph.append(node)
        elif len(paragraph):
            paragraph[-1].tail = node
        else:
            paragraph.text = node
    return paragraph


def _wrap_items(listing: HtmlElement) -> None:
    _wrap_lines(listing)
    for child in list(listing):
        if listing.tag in PARENTS.get(str(child.tag), ()):
            continue
        item = child.getprevious()
        if item is None or item.tag == "dt" or not has_blocks(item):
            child.addprevious(item := new(ITEMS[str(listing.tag)]))
        item.append(child)
