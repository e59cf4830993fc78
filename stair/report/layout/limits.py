"""How much of one page is printed at most, since a renderer holds a whole table or list at once."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from stair.model import CUT_MARK, Block, Document

MAX_ELEMENTS = 30_000  # blocks, marks and cells of one article
MAX_CELLS = 5_000  # of one table
CUT = Block("cut", CUT_MARK)


def within_limits(document: Document) -> Document:
    """With a marked cut for what is beyond them."""
    blocks = [part for block in document.blocks for part in _first_rows(block)]
    sizes = accumulate(1 + len(block.spans) + sum(map(len, block.rows)) for block in blocks)
    if (end := bisect_right(list(sizes), MAX_ELEMENTS)) < len(blocks):
        # A first block that is too much by itself keeps its text.
        blocks[end:] = [CUT] if end else [blocks[0]._replace(spans=()), CUT]
    return Document(tuple(blocks))


def _first_rows(table: Block) -> Iterator[Block]:
    """A cell counts for each place that it spans."""
    places = [[max(cell.columns * cell.rows, 1) for cell in row] for row in table.rows]
    count = bisect_right(list(accumulate(map(sum, places))), MAX_CELLS)
    if count == len(table.rows):
        yield table
        return
    fitting = bisect_right(list(accumulate(places[0])), MAX_CELLS)
    rows = table.rows[:count] or (table.rows[0][: max(fitting, 1)],)
    end = max((cell.end for row in rows for cell in row), default=0)
    yield from (table.part(0, end)._replace(rows=rows), CUT)
