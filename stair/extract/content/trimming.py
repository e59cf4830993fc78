"""Lines inside the content that are no part of it: links to other stories, bylines, pleas."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from stair.extract.content.prose import FULL_LINE
from stair.extract.html.dom import CELLS, HEADINGS
from stair.extract.html.layout import Box, Layout, Line
from stair.net.urls import host_of

LINK_LINE = 0.6  # of a line in links
MAX_LABEL = 60  # characters, such as the unlinked part of "Read more: ..."
MIN_HEADLINE = 32  # characters in an item, on average
MAX_PLEA = 300
MIN_SECTIONS = 3  # fewer linked headings than this are adverts set into the text
MIN_KEPT = 0.3  # of the text, when the ends are trimmed
MIN_BEFORE_AFTERWORD = 0.4  # of the prose

DATA_TAGS = CELLS | {"caption", "dd", "dt", "li", "math", "pre", "summary"}
SENTENCE_ENDS = tuple('.!?:"”。')

_LABEL = re.compile(
    r"\W*(advert(isement|ising)?|ad|sponsored( content| links)?|anzeige|publicidad|publicité"
    r"|(story|article) continues below.*|continue reading.*|loading|share( this.*)?|tweet"
    r"|read more|see also|related( \w+)?|comments?|image copyright.*)\W*",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"\W*(about the authors?|(related|recommended|latest|recent|popular|more|similar) "
    r"(articles|content|news|posts|stories)|you (may|might) (also )?(like|enjoy)|read next"
    r"|share this (article|post|story)|leave a (comment|reply)|\d+ comments)\W*",
    re.IGNORECASE,
)
_PLEA = re.compile(
    r"©|\bcopyright \d|all rights reserved|\bfollow (\S+ ){1,4}(on |at )?(twitter|facebook|insta|@)"
    r"|\b(sign up|subscribe) (for|to|here|now|today)\b|\b(our|the) (\w+ ){0,2}newsletter|your inbox"
    r"|\bclick here\b|affiliate links?|be reached at|originally (appeared|published)"
    r"|^\W*(by|posted|published|updated|last updated|filed under|(tags|photo|image|source):)\s"
    r".{,70}(?<![.!?])$",
    re.IGNORECASE,
)


class Style(NamedTuple):
    """How a line is marked up. An article's paragraphs mostly share one."""

    tag: str
    parent: Box | None
    names: str


def trim(lines: list[Line], teasers: set[Line], layout: Layout, url: str) -> list[Line]:
    """An article's own lines."""
    usual = _usual_style(lines)
    adverts = {line for line in lines if line.linked and _advertises(line, usual)}
    adverts &= _linking_inward(layout, url) if adverts else adverts
    adverts -= _section_headings(lines, adverts, usual) if adverts else adverts
    lines = [b for b in _before_afterword(lines, usual) if b not in adverts and not _is_label(b)]
    belongs = (at for at, b in enumerate(lines) if b not in teasers and _is_text(b, usual))
    start = next(belongs, None)
    if start is None:
        return lines
    end = len(lines)
    while not (_is_text(last := lines[end - 1], usual) and last not in teasers):
        if _is_listed_name(last) and _is_own_section(last.box, layout, usual):
            break
        end -= 1
    # The first section keeps its heading, but a subtitle in a box of its own goes.
    around = set(lines[start].box.lineage())
    while start and (box := lines[start - 1].box).tag in HEADINGS and box.parent in around:
        start -= 1
    # A page of short lines, such as a poem or a data sheet, has no ends to speak of.
    kept, own = lines[start:end], (line for line in lines if line not in teasers)
    return kept if _unlinked(kept) >= MIN_KEPT * _unlinked(own) else lines


def _unlinked(lines: Iterable[Line]) -> int:
    return sum(len(line.text) - line.linked for line in lines)


def _style(line: Line) -> Style:
    return Style(line.box.tag, line.box.parent, line.box.names)


def _usual_style(lines: list[Line]) -> Style:
    """How most of the prose is marked up."""
    weights: dict[tuple[str, Box | None, str], float] = defaultdict(float)
    for line in lines:
        weights[line.box.tag, line.box.parent, line.box.names] += line.prose
    return Style(*max(weights, key=weights.__getitem__, default=("p", None, "")))


def _before_afterword(lines: list[Line], usual: Style) -> list[Line]:
    """Cut at a heading such as "Related stories", unless the article goes on after it."""
    end, after = len(lines), 0.0
    most = (1 - MIN_BEFORE_AFTERWORD) * sum(line.prose for line in lines)
    for at, line in reversed(list(enumerate(lines))):
        after += line.prose
        if after > most or (line.prose >= FULL_LINE and _style(line) == usual):
            break
        if len(line.text) <= MAX_LABEL and _AFTERWORD.fullmatch(line.text):
            end = at
    return lines[:end]


def _linking_inward(layout: Layout, url: str) -> set[Line]:
    """A line that links to the same site advertises it; one that links out is a reference."""
    site = host_of(url).removeprefix("www.")
    found: set[Line] = set()
    for anchor in layout.anchors:
        href = anchor.href
        is_permalink = "#" in href and anchor.box.tag in HEADINGS
        if (site in href or "//" not in href) and not is_permalink:
            found.update(layout.lines[anchor.line : anchor.line + 1])
    return found


def _advertises(line: Line, usual: Style) -> bool:
    if not _is_link_line(line) or _is_listed_name(line):
        return False
    # A table that holds the article is its layout. Any other holds data.
    cell = next((box for box in line.box.lineage() if box.tag in CELLS), None)
    return cell is None or (usual.parent is not None and cell in usual.parent.lineage())


def _section_headings(lines: list[Line], linked: set[Line], usual: Style) -> set[Line]:
    """A digest or a list of products heads each of its parts with a link."""

    def is_own_prose(line: Line) -> bool:
        return line.prose >= FULL_LINE and (_style(line) == usual or line.box is usual.parent)

    starts = [at for at, line in enumerate(lines) if line.box.tag in HEADINGS]
    found = {
        lines[start]
        for start, end in pairwise([*starts, len(lines)])
        if lines[start] in linked
        and lines[start].box.parent is usual.parent
        and any(map(is_own_prose, lines[start + 1 : end]))
    }
    return found if len(found) >= MIN_SECTIONS else set()


def _is_link_line(line: Line) -> bool:
    size = len(line.text)
    mostly = line.linked >= LINK_LINE * size and size - line.linked <= MAX_LABEL
    return mostly and line.box.tag not in CELLS and line.box.tag != "dt"


def _is_listed_name(line: Line) -> bool:
    """A list of short links names things, as in a wiki. One of long links is of headlines."""
    items = line.box.parent
    if line.box.tag != "li" or items is None:
        return False
    return items.size < MIN_HEADLINE * (items.end - items.start)


def _is_own_section(item: Box, layout: Layout, usual: Style) -> bool:
    """Whether an item's list has a heading, and stands among the article's paragraphs."""
    outermost = [box for box in item.lineage() if box.tag in ("ol", "ul")][-1:]
    return any(
        items.parent is usual.parent and layout.lines[items.start - 1].box.tag in HEADINGS
        for items in outermost
    )


def _is_label(line: Line) -> bool:
    is_short = len(line.text) <= MAX_LABEL and line.box.tag in ("div", "p")
    return is_short and bool(_LABEL.fullmatch(line.text))


def _is_text(line: Line, usual: Style) -> bool:
    """Whether an article may begin or end with this line."""
    tag = line.box.tag
    if tag in HEADINGS or _is_link_line(line):
        return False
    if tag != "pre" and len(line.text) <= MAX_PLEA and _PLEA.search(line.text):
        return False
    is_prose = line.prose >= FULL_LINE or line.text.endswith(SENTENCE_ENDS)
    if is_prose or tag in DATA_TAGS or _style(line) in (usual, Style("p", usual.parent, "")):
        return True
    return any(inline.mark == "formula" for inline in line.inlines)
