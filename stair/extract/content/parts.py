"""Content that stands apart from the longest prose: answers, replies, a recipe's ingredients."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from stair.extract.content.prose import FULL_LINE, Prose
from stair.extract.content.trimming import SENTENCE_ENDS
from stair.extract.html.dom import CELLS, HEADINGS
from stair.extract.html.hints import Hint, hint_in_discussion
from stair.extract.html.layout import Box, Layout, Line
from stair.extract.metadata.declared import Metadata

MAX_OPENING_POST = 2_000  # characters, on a page that does not say that it is a discussion
MAX_INGREDIENTS = 3_000

_THREAD_ADDRESS = re.compile(
    r"//(forums?|discuss\w*)\.|/(forums?|threads?|questions|issues|discussions?|comments)/."
    r"|/t/[^/]+/\d|viewtopic|showthread|/item\?id="
)
_POST = re.compile(r"post|message|reply|question", re.IGNORECASE)
_INGREDIENTS = re.compile(r"(ingr[eé]di[eë]nt\w{,2}|zutaten|材料)\W*", re.IGNORECASE)


def find_parts(core: Box, layout: Layout, prose: Prose, about: Metadata, url: str) -> list[Box]:
    """The outermost such boxes. They, and a discussion's comments, are taken off the noise."""
    found = layout.hinted(Hint.PART)
    ingredients = set(_ingredient_lists(layout))
    comments = [box for box in layout.hinted(Hint.COMMENTS) if box.end > core.start]
    posts = _other_posts(core, prose)
    if (comments or posts) and _is_discussion(core, comments, prose, about, url):
        for box in comments:
            box.hint = hint_in_discussion(box.element)
        replies = [box for box in comments if box.hint is Hint.PART]
        prose.noise.difference_update(replies)
        found += replies + posts
    around, parts = set(core.lineage()), set[Box]()
    for box in sorted([*found, *ingredients], key=lambda box: (box.start, -box.end)):
        way_in = list(takewhile(lambda outer: outer not in around, box.lineage()))
        if box in ingredients:  # which may be set as a sidebar
            prose.noise.difference_update(way_in)
        is_text = box.size and (box in ingredients or not box.is_links)
        if is_text and way_in and parts.isdisjoint(way_in) and prose.noise.isdisjoint(way_in):
            parts.add(box)
    return list(parts)


def with_parts(kept: list[Line], lines: list[Line], parts: list[Box], layout: Layout) -> list[Line]:
    """The trimmed lines with the text of the parts, but without their names, votes and links."""
    inside = layout.lines_in(parts).intersection(lines)
    texts = set(filter(_is_text, inside))
    # A short reply is marked up as the long ones are.
    styles = {(line.box.tag, line.box.names) for line in texts if line.box.names}
    labels = {
        line
        for line in inside - texts
        if line.box.tag not in HEADINGS | CELLS and (line.box.tag, line.box.names) not in styles
    }
    # Without prose, the parts are lists such as ingredients, whatever their tags.
    wanted = {*kept, *texts} - labels if texts else {*kept, *inside}
    return [line for line in lines if line in wanted]


def _is_text(line: Line) -> bool:
    if line.box.tag == "li" or _INGREDIENTS.fullmatch(line.text):
        return True
    is_prose = line.prose >= FULL_LINE or line.text.endswith(SENTENCE_ENDS) or line.after_break
    return not line.is_link and (is_prose or line.box.tag in ("math", "p", "pre"))


def _is_discussion(core: Box, comments: list[Box], prose: Prose, about: Metadata, url: str) -> bool:
    """It says so, or it is a short post that nothing calls an article, with as much in reply."""
    if _THREAD_ADDRESS.search(url) or about.is_discussion():
        return True
    if prose.inner[core] > MAX_OPENING_POST or about.is_article():
        return False
    if any(box.hint is Hint.ARTICLE and box.tag != "main" for box in core.lineage()):
        return False
    replies = {box.start: box.size - box.linked for box in reversed(comments)}
    return len(replies) > 1 and 2 * sum(replies.values()) > prose.inner[core]


def _other_posts(core: Box, prose: Prose) -> list[Box]:
    """One long post may outweigh all the others, which are named as it is."""
    return [
        other
        for box in core.lineage()
        if _POST.search(box.names) or box.hint is Hint.PART
        for other in prose.children[box.parent]
        if other is not box and _POST.search(other.names) and other.tag == box.tag
    ]


def _ingredient_lists(layout: Layout) -> Iterator[Box]:
    """A list under such a heading, with the heading."""
    for heading, item in pairwise(layout.lines):
        if heading.box.tag in HEADINGS and _INGREDIENTS.fullmatch(heading.text):
            items = next((box for box in item.box.lineage() if box.tag in ("ol", "ul")), None)
            if items and items.start == item.at and items.size <= MAX_INGREDIENTS:
                yield from (heading.box, items)
