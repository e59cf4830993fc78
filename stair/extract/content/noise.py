"""The noise inside the content's box, and when a box that looks like noise is kept after all."""

from collections import defaultdict

from stair.extract.content.prose import BULKY, FULL_LINE, MIN_ARTICLE, Prose
from stair.extract.html.dom import HEADINGS
from stair.extract.html.hints import Hint
from stair.extract.html.layout import Box, Layout

MOSTLY = 0.45  # of the prose under one kind of hint, above which that hint is not believed
MIN_POST = 150  # characters, for a box to be kept on that ground
MAX_CLUTTER_PROSE = 1_000
MIN_DATA_CELLS = 12


def quiet_boxes(root: Box, layout: Layout, prose: Prose, is_manual: bool) -> set[Box]:
    """The root, and the boxes inside it that are not noise."""
    quiet = without(prose.noise, root, layout)
    wrong = _wrong_hints(root, quiet, prose)
    paragraphs = (b for b in reversed(layout.lines) if b.prose >= FULL_LINE and b.box in quiet)
    text_end = next((line.box.start for line in paragraphs if line.box.tag == "p"), 0)

    def is_kept(box: Box) -> bool:
        if is_manual and _is_note(box):
            return True
        if box.hint is Hint.CLUTTER and _is_substantial(box, layout, prose, box.end <= text_end):
            return True
        is_post = box.size >= min(MIN_POST, root.size / 2) and not box.is_links
        return box.hint in wrong and is_post

    noise = {box for box in prose.noise if not is_kept(box)}
    return quiet if len(noise) == len(prose.noise) else without(noise, root, layout)


def _wrong_hints(root: Box, quiet: set[Box], prose: Prose) -> set[Hint]:
    """A forum is all comments, and some themes call every section a banner."""
    weights: dict[Hint, float] = defaultdict(float)
    for box in prose.noise:
        if box.parent in quiet:
            weights[box.hint] += prose.raw[box]
    has_text = any(prose.own[box] for box in quiet if box.tag not in HEADINGS)
    return {
        hint
        for hint, weight in weights.items()
        if weight * BULKY.get(hint, 1) > MOSTLY * prose.raw[root]
        and (weight > MIN_ARTICLE or not has_text)
    }


def _is_note(box: Box) -> bool:
    """A manual's asides, and the titles of its listings and tables, are part of it."""
    is_title = box.hint is Hint.CAPTION and box.tag not in ("figure", "figcaption")
    is_aside = box.tag == "aside" or "sidebar" in box.names.split()
    return is_title or (is_aside and not box.is_links)


def _is_substantial(box: Box, layout: Layout, prose: Prose, amid_text: bool) -> bool:
    """Whether a box holds too much prose, code or data to be clutter."""
    if box.tag == "table" and amid_text and "sidebar" not in box.names:
        return box.end - box.start >= MIN_DATA_CELLS
    lines = layout.lines[box.start : box.end]
    if 2 * sum(len(line.text) for line in lines if line.box.tag == "pre") > box.size:
        return True
    return prose.raw[box] > MAX_CLUTTER_PROSE and 10 * box.linked < box.size


def without(noise: set[Box], root: Box, layout: Layout) -> set[Box]:
    """The root and the boxes inside it, but for these and what they hold."""
    boxes = {root}
    for box in layout.boxes:
        if box.parent in boxes and box not in noise:
            boxes.add(box)
    return boxes
