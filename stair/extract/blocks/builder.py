"""A page's main content as a document."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from stair.extract.blocks.anchors import Anchors
from stair.extract.blocks.captions import attach_captions
from stair.extract.blocks.figures import Figure, find_figures
from stair.extract.blocks.inline import Marker, joined
from stair.extract.blocks.lists import Items
from stair.extract.blocks.notes import Note, find_notes, without_number
from stair.extract.blocks.roles import Role, is_label, roles_of
from stair.extract.blocks.tables import data_tables, table_block
from stair.extract.html.dom import HEADINGS
from stair.extract.html.hints import Hint
from stair.extract.html.layout import Box, Inline, Line, Picture
from stair.extract.html.mathml import mathml_of, tex_of
from stair.extract.html.parsed import ParsedPage
from stair.extract.pictures.addresses import label_of
from stair.model import Block, Document, Span

OPENING = 3  # blocks, among which the title may be said again


def document_of(page: ParsedPage) -> Document:
    builder = _Builder(page)
    blocks = attach_captions(builder.blocks(), builder.titles)
    return Document(tuple(_levelled(_untitled(blocks, page.title))))


class _Builder:
    def __init__(self, page: ParsedPage) -> None:
        layout, content = page.layout, page.content
        self._page, self._kept = page, set(content.lines)
        notes = find_notes(layout, content.lines)
        self._notes = {line: note for note in notes.values() for line in note.lines}
        self._marker = Marker(layout, page.resolve, {key: one.anchor for key, one in notes.items()})
        figures, captions = find_figures(page, self._kept)
        others = {*self._notes, *captions} - self._kept
        self._lines = sorted([*content.lines, *others], key=attrgetter("at"))
        self.titles = {layout.text_in(box) for box in layout.hinted(Hint.CAPTION)}
        boxes = [box for box in layout.boxes if box in content.boxes and box is not content.root]
        self._tables = data_tables(layout, boxes, self._kept)
        self._roles = roles_of(content.root, boxes, self._tables, layout)
        self._anchors = Anchors(layout, content)
        self._items = Items(self._roles)
        self._in_cells: dict[Box, list[tuple[Picture, str]]] = defaultdict(list)
        apart = [one for one in figures if not self._place_inline(one) and one.url]
        self._figures = apart[::-1]  # the next is last

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        label = None
        for lines, role in self._groups():
            if self._figures:
                blocks += self._figures_before(lines[0].at)
            block = self._block(lines, role)
            if label and label is blocks[-1] and not role.whole and _goes_on(label, block):
                blocks[-1] = _under_label(label, block)
            elif role.item:
                blocks += self._items.place(block, role.item)
            else:
                blocks.append(block)
            label = block if role.whole and block.kind == "paragraph" else None
        return [*blocks, *self._figures_before(len(self._page.layout.lines))]

    def _role(self, box: Box) -> Role:
        """A box that the content leaves out, such as a caption, has that of the box around it."""
        return next((self._roles[one] for one in box.lineage() if one in self._roles), Role())

    def _groups(self) -> list[tuple[list[Line], Role]]:
        """The lines of each block."""
        groups: list[tuple[list[Line], Role]] = []
        group: list[Line] = []
        last = None
        for line in self._lines:
            role = self._roles.get(line.box) or self._role(line.box)
            whole = self._notes.get(line) or role.whole
            is_next = line.after_break and group and group[-1].at + 1 == line.at
            if whole is last and (whole or is_next):
                group.append(line)
            else:
                groups.append((group := [line], role))
            last = whole
        return groups

    def _block(self, lines: list[Line], role: Role) -> Block:
        first, whole, within = lines[0], role.whole, role.within
        if note := self._notes.get(first):
            return self._note(note)
        anchors = self._anchors.of(lines, whole or first.box)
        if whole in self._tables:
            table = table_block(self._tables[whole], lines, self._marker, self._in_cells)
            return table._replace(anchors=anchors, within=within)
        if whole:
            return self._title(lines, whole, role, anchors)
        if first.box.tag == "pre":
            return Block("code", first.text, (), anchors, within)
        if len(lines) == 1 and (math := _lone_formula(first, self._page.layout.pieces)):
            text, source = tex_of(math.element) or first.text, mathml_of(math.element, True)
            return Block("formula", text, (), anchors, within, source=source)
        text, spans = self._marker.lines(lines)
        return Block("paragraph", text, tuple(spans), anchors, within)

    def _title(self, lines: list[Line], whole: Box, role: Role, anchors: tuple[str, ...]) -> Block:
        """A heading, a term or a label."""
        text, spans = self._marker.lines(lines, " ")
        # A title's link to itself is of no use in print.
        own = f"{self._page.url}#"
        spans = [span for span in spans if span.mark != "link" or not span.target.startswith(own)]
        if is_label(whole, role):
            spans = [Span(0, len(text), "strong"), *(one for one in spans if one.mark != "strong")]
            return Block("paragraph", text, tuple(spans), anchors, role.within)
        if whole.tag in HEADINGS:
            return Block("heading", text, tuple(spans), anchors, number=int(whole.tag[1]))
        if "sig" in whole.names.split():  # a function's signature, in a manual
            spans = [Span(0, len(text), "code")]
        return Block("term", text, tuple(spans), anchors, role.within)

    def _note(self, note: Note) -> Block:
        text, spans = self._marker.lines(note.lines)
        block = Block("note", text, tuple(spans), (note.anchor,), number=note.number)
        return without_number(block, note)

    def _place_inline(self, figure: Figure) -> bool:
        """Whether a picture has its place in a table's cell, or between the words of a line."""
        picture, layout = figure.picture, self._page.layout
        if (table := self._role(picture.box).whole) in self._tables and not figure.caption:
            cells = (box for box in picture.box.lineage() if box.parent in self._tables[table])
            self._in_cells[next(cells, table)].append((picture, figure.url))
            return True
        line = next(iter(layout.lines[picture.line : picture.line + 1]), None)
        if not (figure.url and line in self._kept) or figure.caption or not line:
            return False
        before = layout.pieces[max(line.pieces.start, picture.piece - 3) : picture.piece]
        after = layout.pieces[picture.piece : min(line.pieces.stop, picture.piece + 3)]
        if is_amid := all(any(map(str.strip, side)) for side in (before, after)):
            at = picture.piece
            line.inlines.append(Inline("image", picture.element, at, at, figure.url))
        return is_amid

    def _figures_before(self, line: int) -> Iterator[Block]:
        while self._figures and self._figures[-1].picture.line <= line:
            picture, url, caption = self._figures.pop()
            text, spans = self._marker.lines(caption, " ")
            anchors = self._anchors.of_figure(picture)
            role = self._role(picture.box)
            within = () if role.item and role.item not in self._items.opened else role.within
            label = label_of(picture.element)
            yield Block("figure", text, tuple(spans), anchors, within, source=url, label=label)


def _lone_formula(line: Line, pieces: list[str]) -> Inline | None:
    """The formula that is all of a line."""
    if len(line.inlines) != 1 or (inline := line.inlines[0]).mark != "formula":
        return None
    return inline if len(pieces[inline.start].strip()) >= len(line.text) else None


def _goes_on(label: Block, block: Block) -> bool:
    return block.kind == "paragraph" and block.within == label.within


def _under_label(label: Block, block: Block) -> Block:
    """A label such as "Warning" is the first line of its paragraph, so that they stay together."""
    text, spans = joined([(one.text, list(one.spans)) for one in (label, block)], "\n")
    return label._replace(text=text, spans=tuple(spans), anchors=label.anchors + block.anchors)


def _untitled(blocks: list[Block], title: str) -> list[Block]:
    def is_title(block: Block) -> bool:
        return block.kind in ("heading", "paragraph") and block.text.casefold() == title.casefold()

    return [block for block in blocks[:OPENING] if not is_title(block)] + blocks[OPENING:] or blocks


def _levelled(blocks: list[Block]) -> Iterator[Block]:
    """Headings start at the first level and skip none, whichever the page used."""
    used = sorted({block.number for block in blocks if block.kind == "heading"})
    for block in blocks:
        is_heading = block.kind == "heading"
        yield block._replace(number=used.index(block.number) + 1) if is_heading else block
