"""Fitting tables to the page.

A table never becomes narrower than its longest words. One that might not fit is given smaller
type and fixed columns, and if that is not enough it is continued in further tables below.
"""

import math
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from lxml.html import HtmlElement

from stair.report.mending import SPACES
from stair.report.trees import WIDE, new, parent_of, rows_of

# In ems of the table's own type, and ample for the widest fallback font.
CHARACTER = 0.64
PADDING = 1.0
CAPITAL = 1.2  # characters
PICTURE = 6  # characters
LONGEST_UNBROKEN = 20  # characters; an address should not starve the other columns
EASY_LINE = 20  # characters, for a cell that would otherwise take more than CELL_LINES
CELL_LINES = 6
# In ems of the body's type.
TYPE_SIZE = 0.78  # as in book.css
MIN_TYPE_SIZE = 0.62
INDENT = 1.5
# A table within these is kept on one page.
SHORT_ROWS = 8
SHORT_TEXT = 800


class Cell(NamedTuple):
    element: HtmlElement
    row: int
    columns: range


class Column(NamedTuple):
    """The lengths of its longest word and of its longest cell."""

    word: float
    text: float

    @property
    def need(self) -> float:
        return min(self.word, LONGEST_UNBROKEN) * CHARACTER + PADDING

    @property
    def ease(self) -> float:
        """What it needs besides, for its sentences not to be set a word to a line."""
        return max(min(self.text / CELL_LINES, EASY_LINE) - self.word, 0) * CHARACTER

    @property
    def claim(self) -> float:
        """On the width that is left over."""
        return math.sqrt(max(self.text - self.word, 1)) + self.ease


def fit_tables(tree: HtmlElement, width: float) -> None:
    for table in reversed(list(tree.iter("table"))):
        indents = sum(1 for _ in table.iterancestors("li", "dd", "blockquote"))
        _promote_header(table)
        _fit(table, max(width - INDENT * indents, width / 2))


def _promote_header(table: HtmlElement) -> None:
    """A `thead` is repeated on each page."""
    first, *others = rows_of(table) or [table]
    is_header = others and all(cell.tag == "th" and not cell.get("rowspan") for cell in first)
    if is_header and table.find("thead") is None:
        _put_first(table, head := new("thead"))
        head.append(first)


def _put_first(table: HtmlElement, part: HtmlElement) -> None:
    table.insert(len(table.findall("caption")), part)


def _fit(table: HtmlElement, width: float) -> None:
    cells = list(_cells(table))
    columns = _measure(cells)
    if len(rows_of(table)) <= SHORT_ROWS and len(table.text_content()) <= SHORT_TEXT:
        table.classes.add("short")
    if len(columns) == 1:
        table.classes.add("box")
        return
    unbroken = TYPE_SIZE * sum(column.word * CHARACTER + PADDING for column in columns)
    # One that fills the width anyway is fixed too: that spares WeasyPrint measuring every word.
    is_narrow = TYPE_SIZE * sum(column.text for column in columns) * CHARACTER <= 1.5 * width
    if unbroken <= width and is_narrow and not table.xpath("ancestor::table | .//table | .//pre"):
        return
    first, *others = bands = _bands(columns, width / MIN_TYPE_SIZE)
    if others:
        for band in reversed(bands):
            table.addnext(piece := _band_of(table, cells, band, is_first=band is first))
            _fix_columns(piece, [columns[at] for at in band], width)
        table.drop_tree()
    else:
        _fix_columns(table, columns, width)


def _cells(table: HtmlElement) -> Iterator[Cell]:
    taken_until: dict[int, int] = {}  # the row at which a column is free again
    for number, row in enumerate(rows_of(table)):
        start = 0
        for cell in row:
            while taken_until.get(start, 0) > number:
                start += 1
            columns = range(start, start := start + int(cell.get("colspan", 1)))
            taken_until |= dict.fromkeys(columns, number + int(cell.get("rowspan", 1)))
            yield Cell(cell, number, columns)


def _measure(cells: list[Cell]) -> list[Column]:
    columns = [Column(1, 1)] * max((cell.columns.stop for cell in cells), default=1)
    for element, _, span in cells:
        text = SPACES.sub(" ", " ".join(element.itertext()))  # a no-break space joins its words
        least = PICTURE if element.find(".//img") is not None else 0
        word = max([least, *map(_unbreakable, text.split(" "))]) / len(span)
        for at in span:
            columns[at] = Column(
                max(columns[at].word, word), max(columns[at].text, len(text) / len(span))
            )
    return columns


def _unbreakable(word: str) -> float:
    """Chinese and Japanese break between any two characters."""
    return (max(map(len, WIDE.split(word))) or 2) * (CAPITAL if word.isupper() else 1)


def _bands(columns: list[Column], width: float) -> list[list[int]]:
    """The columns of each table. All begin with the first, which names the rows."""
    bands = [[0]]
    for at, column in enumerate(columns[1:], 1):
        if len(bands[-1]) > 1 and sum(columns[one].need for one in bands[-1]) + column.need > width:
            bands.append([0])
        bands[-1].append(at)
    return bands


def _band_of(table: HtmlElement, cells: list[Cell], band: list[int], is_first: bool) -> HtmlElement:
    piece = new("table")
    piece.extend(map(deepcopy, table.findall("caption") if is_first else ()))
    parts, rows = {}, []
    for row in rows_of(table):
        if (part := parent_of(row)) not in parts:
            parts[part] = new("tbody" if part is table else str(part.tag))
            piece.append(parts[part])
        parts[part].append(empty := new("tr"))
        rows.append(empty)
    for cell in cells:
        if span := sum(at in cell.columns for at in band):
            rows[cell.row].append(copy := deepcopy(cell.element))
            copy.set("colspan", str(span))
    return piece


def _fix_columns(table: HtmlElement, columns: list[Column], width: float) -> None:
    """Each column gets what its words need, and the wordier ones share what is left."""
    needed = sum(column.need for column in columns)
    size = min(max(width / (needed + sum(one.ease for one in columns)), MIN_TYPE_SIZE), TYPE_SIZE)
    spare = max(width / size - needed, 0) / sum(column.claim for column in columns)
    widths = [column.need + spare * column.claim for column in columns]
    _put_first(table, group := new("colgroup"))
    group.extend(new("col", style=f"width:{one / sum(widths):.1%}") for one in widths)
    table.classes.add("fixed")
    table.set("style", f"font-size:{size:.2f}rem")
