"""A page's main content as a document."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from stair.extract.dom import CELLS, HEADINGS, Element, raw_text, text_of
from stair.extract.flatten import PRINTED_BLOCKS, flatten
from stair.extract.parsed import ParsedPage
from stair.extract.pruning import prune
from stair.extract.tables import tidy_tables
from stair.extract.tex import convert_tex
from stair.model import Block, Cell, Document, Span
from stair.net.urls import normalise

MARKS: dict[Any, Any] = {"em": "emphasis", "strong": "strong", "code": "code", "s": "strike"}
MARKS |= {"sub": "sub", "sup": "sup", "a": "link", "math": "formula"}
WITHIN: dict[Any, Any] = {"ul": "bullets", "ol": "numbers", "dd": "definition"}
WITHIN |= {"blockquote": "quote"}


def document_of(page: ParsedPage, source: bytes) -> Document:
    for section in page.root.iter("section", "div"):
        if section.get("id") and len(section) and section[0].tag in HEADINGS:
            section[0].set("id", section.get("id"))
    root = prune(page, embedded=True)
    convert_tex(root, source)
    tidy_tables(root)
    flatten(root)
    return Document(tuple(b for b in _blocks(root, (), page.base) if b.text or b.source))


def _blocks(element: Element, within: Any, base: str) -> Iterator[Block]:
    tag = str(element.tag)
    anchors = (element.get("id", ""),) if element.get("id") else ()
    within += (WITHIN[tag],) if tag in WITHIN else ()
    if tag == "pre":
        yield Block("code", raw_text(element), (), anchors, within)
    elif tag == "table":
        yield _table(element)._replace(anchors=anchors, within=within)
    elif tag == "figure" or (tag == "p" and not text_of(element)):
        for image in element.iter("img"):
            source, label = image.get("src", ""), image.get("alt", "")
            yield Block("figure", text_of(element), (), anchors, within, 0, source, label)
    else:
        text, spans = _inline(element, element.text or "", [], base)
        kind: Any = "heading" if tag in HEADINGS else {"li": "item", "dt": "term"}.get(tag)
        number = int(tag[1]) if tag in HEADINGS else 0
        if tag == "li" and within[-1:] == ("numbers",):
            number = 1 + len(list(element.itersiblings("li", preceding=True)))
        block = Block(kind or "paragraph", text, tuple(spans), anchors, within, number)
        yield block.part(len(text) - len(text.lstrip()), len(text.rstrip()))
        for child in element.iterchildren(*PRINTED_BLOCKS):
            yield from _blocks(child, within, base)


def _inline(element: Element, text: str, spans: list[Span], base: str) -> tuple[str, list[Span]]:
    text = re.sub(r"\s+", " ", text)
    for child in element:
        if child.tag not in PRINTED_BLOCKS:
            start, at, target = len(text), len(spans), ""
            text, _ = _inline(child, text + (child.text or ""), spans, base)
            if child.tag == "a":
                target = normalise(child.get("href", ""), base) or ""
            elif child.tag == "math":
                target = etree.tostring(child, encoding="unicode", with_tail=False)
            if child.tag in MARKS and (target or child.tag != "a"):
                spans.insert(at, Span(start, len(text), MARKS[child.tag], target))
        text = re.sub(r"\s+", " ", text + (child.tail or ""))
    return text, spans


def _table(table: Element) -> Block:
    text, rows = "", []
    for row in table.xpath("tr | */tr"):
        cells: list[Cell] = []
        for cell in row.iterchildren(*CELLS):
            text += " | " if cells else "\n" if text else ""
            cells.append(Cell(len(text), len(text := text + text_of(cell)), cell.tag == "th"))
        rows.append(tuple(cells))
    return Block(
        "table",
        text,
        label=" ".join(map(text_of, table[:1].copy())) if table.find("caption") is not None else "",
        rows=tuple(rows),
    )
