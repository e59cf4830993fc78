"""Tables of data, told from those that only lay a page out."""

from collections import defaultdict

from stair.extract.blocks.inline import Marker, shifted
from stair.extract.html.dom import CELLS
from stair.extract.html.layout import Box, Layout, Line, Picture
from stair.extract.pictures.addresses import label_of
from stair.model import Block, Cell, Span

MAX_CELL_TEXT = 2_000  # a longer cell holds an article, not a value
MAX_VALUE = 20  # characters, in the word for an icon
MAX_COLUMN_SPAN, MAX_ROW_SPAN = 60, 500

Rows = dict[Box, list[Box]]  # the cells of each


def data_tables(layout: Layout, boxes: list[Box], kept: set[Line]) -> dict[Box, Rows]:
    tables: dict[Box, Rows] = defaultdict(lambda: defaultdict(list))
    for cell in boxes:
        if cell.tag in CELLS and (row := cell.parent):
            table: Box | None = row
            while table and table.tag != "table":
                table = table.parent
            if table:
                tables[table][row].append(cell)
    return {table: rows for table, rows in tables.items() if _is_data(table, rows, layout, kept)}


def table_block(
    rows: Rows, lines: list[Line], marker: Marker, pictures: dict[Box, list[tuple[Picture, str]]]
) -> Block:
    """`pictures` are those that stand in no line of text, with their addresses, by box."""
    own: dict[Box | None, list[Line]] = defaultdict(list)
    cells = {cell for row in rows.values() for cell in row}
    for line in lines:
        cell: Box | None = line.box
        while cell and cell not in cells:
            cell = cell.parent
        own[cell].append(line)
    caption = " ".join(line.text for line in own[None])
    texts, spans, table = [caption] if caption else [], list[Span](), []
    at = len(caption) + bool(caption)
    for row in rows.values():
        parts = [_content(own[cell], pictures.get(cell, []), marker) for cell in row]
        if not any(text or marks for text, marks in parts):
            continue
        placed = []
        for cell, (text, marks) in zip(row, parts, strict=True):
            sizes = (
                _extent(cell, "colspan", MAX_COLUMN_SPAN),
                _extent(cell, "rowspan", MAX_ROW_SPAN),
            )
            placed.append(Cell(at, at + len(text), cell.tag == "th", *sizes))
            spans += marks and shifted(marks, at)
            at += len(text) + len(" | ")
        at -= len(" | ") - len("\n")
        texts.append(" | ".join(text for text, _ in parts))
        table.append(tuple(placed))
    return Block("table", "\n".join(texts), tuple(spans), label=caption, rows=tuple(table))


def with_caption(table: Block, caption: Block) -> Block:
    """The caption is the first line of the text too, so that it is searched."""
    label = caption.text.replace("\n", " ")
    by = len(label) + 1
    rows = tuple(
        tuple(Cell(cell.start + by, cell.end + by, *cell[2:]) for cell in row) for row in table.rows
    )
    return table._replace(
        text=f"{label}\n{table.text}",
        spans=tuple(shifted(table.spans, by)),
        anchors=(*caption.anchors, *table.anchors),
        label=label,
        rows=rows,
    )


def _is_data(table: Box, rows: Rows, layout: Layout, kept: set[Line]) -> bool:
    cells = [cell for row in rows.values() for cell in row]
    # Such as a listing, without the cell that has its line numbers.
    if sum(cell.size > 0 for cell in cells) < 2 or table.element.get("role") == "presentation":
        return False
    if any(cell.tag == "th" for cell in cells):
        return True
    lines = (line for line in layout.lines[table.start : table.end] if line in kept)
    if any(line.box.tag in ("h1", "h2") or "\n" in line.text for line in lines):
        return False
    is_nest = next(table.element.iterdescendants("table"), None) is not None
    return not is_nest and all(cell.size <= MAX_CELL_TEXT for cell in cells)


def _content(
    lines: list[Line], pictures: list[tuple[Picture, str]], marker: Marker
) -> tuple[str, list[Span]]:
    text, spans = marker.lines(lines)
    if not pictures:
        return text, spans
    images = [Span(0, 0, "image", url) for _, url in pictures if url]
    # A tick or a cross may be all that a cell says.
    if (
        pictures
        and not (text or images)
        and len(word := label_of(pictures[0][0].element)) <= MAX_VALUE
    ):
        return word, []
    return text, images + spans


def _extent(cell: Box, name: str, most: int) -> int:
    if (count := cell.element.get(name)) is None:
        return 1
    count = count.strip()
    return max(1, min(int(count[:9]), most)) if count.isdecimal() else 1
