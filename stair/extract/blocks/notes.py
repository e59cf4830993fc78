"""Footnotes: the boxes to which the marks in the content lead, wherever they stand."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from stair.extract.fields import tidy
from stair.extract.html.dom import HEADINGS, text_of
from stair.extract.html.layout import Box, Layout, Line, Target
from stair.model import Block

MAX_NOTE = 5_000  # characters; a longer box is a section that the mark refers to

_OWN_NUMBER = re.compile(r"(?:[\^↑]|\[\w{,3}\]|\(\d{,3}(?:, ?\d*)*\)|[.:)](?!\w))?\s*")


class Note(NamedTuple):
    anchor: str
    number: int
    label: str  # what its mark says
    lines: list[Line]


def find_notes(layout: Layout, lines: list[Line]) -> dict[str, Note]:
    """By the fragment in their marks' links."""
    marks = [(line, one) for line in lines for one in line.inlines if one.mark == "note"]
    targets = {target.name: target for target in reversed(layout.targets)} if marks else {}
    notes: dict[str, Note] = {}
    taken: set[Line] = set()
    for line, mark in marks:
        target = targets.get(mark.target) or targets.get(unquote(mark.target))
        # A note's own link leads back up the page.
        if target and target.line > line.at and mark.target not in notes:
            own = list(_lines_of(target, layout))
            if own and taken.isdisjoint(own):
                label = text_of(mark.element).strip("[]() ")
                notes[mark.target] = Note(tidy(target.name), len(notes) + 1, label, own)
                taken.update(own)
    return notes


def without_number(block: Block, note: Note) -> Block:
    """A note often begins with its number, which is printed anew."""
    start = 0
    if re.match(rf"{re.escape(note.label)}(?:[.:)]\s|\n)", block.text):
        start = len(note.label)
    if sign := _OWN_NUMBER.match(block.text, start):
        start = sign.end()
    return block.part(start, len(block.text)) if 0 < start < len(block.text) else block


def _lines_of(target: Target, layout: Layout) -> Iterator[Line]:
    box: Box | None = target.box
    if target.box.tag == "dt":  # the number is a term, and the note its definition
        box = next((line.box for line in layout.lines[target.box.end : target.box.end + 1]), None)
        box = box and next((outer for outer in box.lineage() if outer.tag == "dd"), None)
    elif target.line != target.box.start:
        return
    if box and box.size <= MAX_NOTE:
        lines = layout.lines[box.start : box.end]
        if not any(line.box.tag in HEADINGS for line in lines):
            yield from lines
