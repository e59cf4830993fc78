"""Fitting tables to the page.

Columns are fixed, which spares WeasyPrint measuring every word. A table that might not fit is given
smaller type, and if that is not enough it is continued in further tables below.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from stair.model import Block, Cell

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
MAX_SPAN = 100  # columns of one cell

WIDE = re.compile("[\u2e80-\ud7ff\uff00-\uff60]")  # Chinese, Japanese and Korean


class Placed(NamedTuple):
    cell: Cell
    row: int
    columns: range


class Fitted(NamedTuple):
    table: Block
    widths: tuple[float, ...]  # of its columns, relative to one another
    type_size: float
    share: float = 1  # of the line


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


def fit(table: Block, measure: float) -> list[Fitted]:
    """`measure` is the width of the page's text, in ems."""
    width = max(measure - INDENT * len(table.within), measure / 2)
    cells = list(grid(table))
    columns = _measure(table, cells)
    ample = [max(column.text, column.word) * CHARACTER + PADDING for column in columns]
    if TYPE_SIZE * sum(ample) <= width:
        return [Fitted(table, tuple(ample), TYPE_SIZE, TYPE_SIZE * sum(ample) / width)]
    return [
        _fixed(_band_of(table, cells, band), [columns[at] for at in band], width)
        for band in _bands(columns, width / MIN_TYPE_SIZE)
    ]


def grid(table: Block) -> Iterator[Placed]:
    taken_until: dict[int, int] = {}  # the row at which a column is free again
    for number, row in enumerate(table.rows):
        start = 0
        for cell in row:
            while taken_until.get(start, 0) > number:
                start += 1
            columns = range(start, start := start + min(max(cell.columns, 1), MAX_SPAN))
            taken_until |= dict.fromkeys(columns, number + cell.rows)
            yield Placed(cell, number, columns)


def _measure(table: Block, cells: list[Placed]) -> list[Column]:
    columns = [Column(1, 1)] * max((cell.columns.stop for cell in cells), default=1)
    pictures = {span.start for span in table.spans if span.mark == "image"}
    for cell, _, span in cells:
        text = table.text[cell.start : cell.end].replace("\n", " ")
        least = PICTURE if pictures & {cell.start, cell.end} else 0
        # Not any white space, since a no-break space joins its words.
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


def _band_of(table: Block, cells: list[Placed], band: list[int]) -> Block:
    rows: list[list[Cell]] = [[] for _ in table.rows]
    for cell, row, columns in cells:
        if span := sum(at in columns for at in band):
            rows[row].append(cell._replace(columns=span))
    is_first = band[1:2] in ([], [1])
    return table._replace(rows=tuple(map(tuple, rows)), label=table.label if is_first else "")


def _fixed(table: Block, columns: list[Column], width: float) -> Fitted:
    """Each column gets what its words need, and the wordier ones share what is left."""
    needed = sum(column.need for column in columns)
    size = min(max(width / (needed + sum(one.ease for one in columns)), MIN_TYPE_SIZE), TYPE_SIZE)
    spare = max(width / size - needed, 0) / sum(column.claim for column in columns)
    widths = [column.need + spare * column.claim for column in columns]
    return Fitted(table, tuple(widths), size)
