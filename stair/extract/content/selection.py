"""The choice of a page's main content.

The search narrows to the box that holds the prose, widens again to take in answers and the like,
leaves out the noise inside that box, and trims what is left. A hub or a manual is not trimmed,
since its links are part of it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from stair.extract.content.narrowing import narrow
from stair.extract.content.noise import quiet_boxes, without
from stair.extract.content.parts import Parts, find_parts, with_parts
from stair.extract.content.prose import Prose
from stair.extract.content.trimming import trim
from stair.extract.html.dom import Element
from stair.extract.html.hints import Hint
from stair.extract.html.layout import Box, Layout, Line
from stair.extract.metadata.declared import Metadata

HUB_SHARE = 0.4  # of its text in links or teasers, above which they are what a page is for


@dataclass(frozen=True)
class Content:
    root: Box
    boxes: set[Box]  # the root, and those inside it that are not noise
    lines: list[Line]
    is_hub: bool = False  # a list of other pages

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def all_content(layout: Layout, element: Element, title: Box | None) -> Content:
    """All that is shown in an element, but the heading that gives the page its title."""
    root = next(box for box in layout.boxes if box.element is element)
    noise = set(layout.hinted(Hint.CAPTION, Hint.HIDDEN))
    boxes = without(noise, root, layout)
    return Content(root, boxes, [line for line in _untitled(layout, title) if line.box in boxes])


def find_content(
    layout: Layout, about: Metadata, headline: Box | None, title: Box | None, url: str
) -> Content:
    """`headline` shows where the article begins. `title` is that heading, if it is to go."""
    prose = Prose(layout, headline)
    core = narrow(layout, prose)
    is_manual = any(3 * box.size > core.size for box in layout.hinted(Hint.SECTION))
    parts = Parts([], []) if is_manual else find_parts(core, layout, prose, about, url)
    spread = [core, *parts.posts, *parts.lists]
    root = _around(spread)
    boxes = quiet_boxes(root, layout, prose, is_manual)
    if root is not core:
        start = min(box.start for box in (*spread, *filter(None, [headline])))
        end = max(box.end for box in spread)
        boxes = {box for box in boxes if box.end >= start and box.start < end}
    lines = [line for line in _untitled(layout, title) if line.box in boxes]
    size = _size(lines)
    if sum(line.linked for line in lines) >= HUB_SHARE * size:
        return Content(root, boxes, lines, is_hub=True)

    lists = (box for box in layout.hinted(Hint.CONTENTS) if box in boxes and box.is_links)
    contents = layout.lines_in(lists)
    lines = [line for line in lines if line not in contents]
    if is_manual:
        return Content(root, boxes, lines)
    teasers = layout.lines_in(prose.teasers).intersection(lines)
    is_listing = _size(teasers) >= HUB_SHARE * size
    kept = trim(lines, set() if is_listing else teasers, layout, url)
    if spread[1:]:
        return Content(root, boxes, with_parts(kept, lines, parts, layout))
    return Content(root, boxes, kept, is_listing)


def _around(boxes: list[Box]) -> Box:
    """The innermost box that holds all of these."""
    common = set(boxes[0].lineage())
    for box in boxes[1:]:
        common.intersection_update(box.lineage())
    return next(box for box in boxes[0].lineage() if box in common)


def _untitled(layout: Layout, title: Box | None) -> list[Line]:
    return layout.lines[: title.start] + layout.lines[title.end :] if title else layout.lines


def _size(lines: Iterable[Line]) -> int:
    return sum(len(line.text) for line in lines)
