"""The part that each box plays in the document: its lists and quotes, and the block it makes."""

import re
from collections.abc import Container
from typing import NamedTuple

from stair.extract.html.dom import HEADINGS
from stair.extract.html.layout import Box, Layout
from stair.model import document

MAX_NESTING = 24
MAX_ADMONITION = 3_000  # characters; a page of notes may be called "note" too
MAX_HEADING = 400  # a longer one was left unclosed, or is there for its type
MAX_LABEL = 100

CONTAINERS: dict[str, document.Container] = {
    "ul": "bullets", "ol": "numbers", "dd": "definition", "blockquote": "quote",
}  # fmt: skip
ADMONITIONS = frozenset({
    "admonition", "callout", "caution", "custom-block", "important", "markdown-alert", "note",
    "theme-admonition", "tip", "warning",
})  # fmt: skip
_TITLE = re.compile(r"title|heading|header", re.IGNORECASE)


class Role(NamedTuple):
    within: tuple[document.Container, ...] = ()
    whole: Box | None = None  # the heading, term, label or table whose lines make one block
    item: Box | None = None  # the innermost item of a list
    label: Box | None = None  # the title of the innermost admonition


def roles_of(
    root: Box, boxes: list[Box], tables: Container[Box], layout: Layout
) -> dict[Box, Role]:
    """`boxes` are those inside `root`, in the order of the page."""
    roles = {root: (top := Role())}
    for box in boxes:
        role = roles.get(box.parent or root, top)
        is_plain = box.tag in ("p", "div") and not box.names
        roles[box] = (
            role if is_plain or role.whole or not box.size else _role(box, role, tables, layout)
        )
    return roles


def is_label(box: Box, role: Role) -> bool:
    """Whether a box titles only what is beside it, where a heading would take in all below."""
    if box.tag in HEADINGS and "quote" in role.within:
        return True
    return box.tag == "summary" or box is role.label or "rubric" in box.names


def _role(box: Box, outer: Role, tables: Container[Box], layout: Layout) -> Role:
    tag = box.tag
    if tag == "summary" and layout.lines[box.start].box.tag in HEADINGS:
        return outer
    if tag in HEADINGS and box.size > MAX_HEADING:
        return outer
    if tag in HEADINGS or tag == "dt" or box in tables or is_label(box, outer):
        return Role(outer.within, box, outer.item, outer.label)
    if tag == "li":
        is_listed = outer.within[-1:] in (("bullets",), ("numbers",))
        return Role(
            (outer if is_listed else _inside(outer, "bullets")).within, None, box, outer.label
        )
    if tag in CONTAINERS:
        return _inside(outer, CONTAINERS[tag])
    if tag != "p" and box.size <= MAX_ADMONITION and ADMONITIONS.intersection(box.names.split()):
        return _inside(outer, "quote")._replace(label=_title_of(box, layout))
    return outer


def _inside(outer: Role, container: document.Container) -> Role:
    item = None if container in ("bullets", "numbers") else outer.item
    return Role((*outer.within, container)[:MAX_NESTING], None, item, outer.label)


def _title_of(admonition: Box, layout: Layout) -> Box | None:
    for box in layout.lines[admonition.start].box.lineage():
        if box is admonition or box.size > MAX_LABEL or box.end == admonition.end:
            break
        if box.tag in HEADINGS or _TITLE.search(box.names):
            return box
    return None
