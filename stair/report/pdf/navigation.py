"""A bound PDF's links and outline."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import pydyf
from pydyf import Array, Dictionary, String

from stair.report.pdf.lifting import Leaf

POINTS_PER_PIXEL = 0.75
# A link to this prefix and an id ends with that place's page number.
PAGE_OF = "page-of-"
LINK = b"<</Type/Annot/Subtype/Link/Border[0 0 0]/Rect[%.1f %.1f %.1f %.1f]%b>>"

Sheets = Sequence[tuple[Dictionary, Leaf]]  # each page in the PDF, and what is on it


class Entry(NamedTuple):
    level: int
    item: Dictionary
    is_open: bool
    children: list["Entry"]


def add_navigation(pdf: pydyf.PDF, sheets: Sheets) -> None:
    places = {
        name: _destination(sheet, leaf, point)
        for sheet, leaf in reversed(sheets)
        for name, point in leaf.anchors.items()
    }
    names = Array(part for name in sorted(places) for part in (String(name), places[name]))
    pdf.catalog["Names"] = Dictionary({"Dests": Dictionary({"Names": names})})
    for sheet, leaf in sheets:
        links = ((kind, target.removeprefix(PAGE_OF), box) for kind, target, box in leaf.links)
        sheet["Annots"] = Array(
            _link(leaf, kind, target, box)
            for kind, target, box in links
            if kind == "external" or target in places
        )
    _add_outline(pdf, sheets)


def _destination(sheet: Dictionary, leaf: Leaf, point: Sequence[float]) -> Array:
    x, y = point[0] * POINTS_PER_PIXEL, (leaf.height - point[1]) * POINTS_PER_PIXEL
    return Array([sheet.reference, "/XYZ", round(x), round(y), 0])


def _link(leaf: Leaf, kind: str, target: str, box: Sequence[float]) -> bytes:
    left, top, right, bottom = box
    corners = (left, leaf.height - bottom, right, leaf.height - top)
    action = b"/A<</S/URI/URI%b>>" if kind == "external" else b"/Dest%b"
    return LINK % (*(one * POINTS_PER_PIXEL for one in corners), action % String(target).data)


def _add_outline(pdf: pydyf.PDF, sheets: Sheets) -> None:
    path = [root := Entry(0, Dictionary(), True, [])]
    pdf.add_object(root.item)
    for sheet, leaf in sheets:
        for level, label, point, state in leaf.bookmarks:
            while path[-1].level >= level:
                path.pop()
            item = Dictionary({"Title": String(label), "Dest": _destination(sheet, leaf, point)})
            pdf.add_object(item)
            path[-1].children.append(entry := Entry(level, item, state == "open", []))
            path.append(entry)
    _join(root)
    pdf.catalog["Outlines"] = root.item.reference


def _join(entry: Entry) -> int:
    """Point it and its children at each other, and give the number that show beneath it."""
    if not (items := [child.item for child in entry.children]):
        return 0
    for before, after in pairwise(items):
        before["Next"], after["Prev"] = after.reference, before.reference
    for item in items:
        item["Parent"] = entry.item.reference
    count = len(items) + sum(map(_join, entry.children))
    entry.item.update(First=items[0].reference, Last=items[-1].reference)
    entry.item["Count"] = count if entry.is_open else -count
    return count if entry.is_open else 0
