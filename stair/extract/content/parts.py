"""Content that stands apart from the longest prose: answers, replies, a recipe's lists."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from stair.extract.content.discussions import find_replies
from stair.extract.content.prose import FULL_LINE, Prose
from stair.extract.content.trimming import MAX_LABEL, SENTENCE_ENDS
from stair.extract.html.dom import CELLS, HEADINGS, text_of
from stair.extract.html.hints import Hint
from stair.extract.html.layout import Box, Layout, Line
from stair.extract.metadata.declared import Metadata

MAX_INGREDIENTS = 3_000  # characters
MAX_SECTIONS = 10

_INGREDIENTS = re.compile(
    r"(ingr[eé]di[eë]nt\w{,2}|zutaten|材料|(what )?you(.ll| will)? need)( ?[:(（].*| for .*)?", re.I
)
_ANSWERS = re.compile(r"(\d+ |best |accepted )?(answers?|antworte?n?|réponses?)\W*", re.IGNORECASE)
_RECIPE = re.compile(r"ingredient|recipe", re.IGNORECASE)


class Parts(NamedTuple):
    posts: list[Box]  # whose text is kept, without the names and votes around it
    lists: list[Box]  # which are kept whole


def find_parts(core: Box, layout: Layout, prose: Prose, about: Metadata, url: str) -> Parts:
    """Those that were taken for noise, as comments and sidebars are, are taken off it."""
    named = layout.hinted(Hint.PART)
    lists = [box for box in named if _RECIPE.search(str(box.element.values()))]
    posts = [box for box in named if not _RECIPE.search(str(box.element.values()))]
    headings = [box for box in layout.boxes if box.tag in HEADINGS and 0 < box.size <= MAX_LABEL]
    for heading in _saying(_INGREDIENTS, headings, layout):
        section = [*takewhile(lambda box: not _is_headed(box, layout), _after(heading, prose))]
        if sum(box.size for box in section) <= MAX_INGREDIENTS:
            lists += heading, *section
    for heading in _saying(_ANSWERS, headings, layout):
        posts += _after(heading, prose)
    posts += find_replies(core, layout, prose, about, url, has_answers=bool(posts))

    around = set(core.lineage())

    def way_in(box: Box) -> Iterator[Box]:
        return takewhile(lambda outer: outer not in around, box.lineage())

    lists = [box for box in lists if box.size and box not in around and not _is_menu(box)]
    for box in lists:
        prose.noise.difference_update(way_in(box))
    posts = [box for box in posts if box.size and box not in around and not box.is_links]
    return Parts([box for box in posts if prose.noise.isdisjoint(way_in(box))], lists)


def with_parts(kept: list[Line], lines: list[Line], parts: Parts, layout: Layout) -> list[Line]:
    """`kept` is what trimming left of `lines`."""
    inside = layout.lines_in(parts.posts)
    texts = set(filter(_is_text, inside))
    # A short reply is marked up as the long ones are.
    styles = {(line.box.tag, line.box.names) for line in texts if line.box.names}
    labels = {
        line
        for line in inside - texts
        if line.box.tag not in HEADINGS | CELLS and (line.box.tag, line.box.names) not in styles
    }
    wanted = {*kept, *texts} - labels | layout.lines_in(parts.lists)
    return [line for line in lines if line in wanted]


def _saying(words: re.Pattern[str], headings: list[Box], layout: Layout) -> list[Box]:
    return [box for box in headings if words.fullmatch(layout.text_in(box))][:MAX_SECTIONS]


def _after(heading: Box, prose: Prose) -> list[Box]:
    """The boxes that follow a heading, or its wrapper, in the same box."""
    *_, top = takewhile(lambda box: box.end == heading.end, heading.lineage())
    return [box for box in prose.children[top.parent] if box.start >= top.end]


def _is_headed(box: Box, layout: Layout) -> bool:
    return layout.lines[box.start].box.tag in ("h1", "h2", "h3")


def _is_menu(box: Box) -> bool:
    """A shop or a site of recipes has "Ingredients" among its pages too."""
    is_linked = box.is_links and not re.search(r"\d", text_of(box.element))
    return is_linked or any(outer.tag in ("footer", "form", "nav") for outer in box.lineage())


def _is_text(line: Line) -> bool:
    is_prose = line.prose >= FULL_LINE or line.text.endswith(SENTENCE_ENDS) or line.after_break
    return not line.is_link and (is_prose or line.box.tag in ("li", "math", "p", "pre"))
