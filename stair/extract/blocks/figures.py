"""The pictures in the content, each with its caption, in whichever way the page paired them."""

from collections import defaultdict
from itertools import islice, takewhile
from typing import NamedTuple

from stair.extract.html.hints import Hint
from stair.extract.html.layout import Box, Line, Picture
from stair.extract.html.parsed import ParsedPage
from stair.extract.pictures.addresses import address_of

MAX_PICTURES = 60
MAX_EMBEDDED = 20  # of those, held in the page itself
MAX_EMBEDDED_SIZE = 3_000_000  # characters, in all
MAX_DISTANCE = 4  # boxes, from a caption out to the one that holds its picture too


class Figure(NamedTuple):
    picture: Picture
    url: str  # "" for a decoration
    caption: list[Line]


def caption_boxes(page: ParsedPage) -> set[Box]:
    """The captions that the content leaves out, and the boxes inside them."""
    content = page.content.boxes
    captions = page.layout.hinted(Hint.CAPTION)
    found = {box for box in captions if box.parent in content and box not in content}
    for box in page.layout.boxes if found else ():
        if box.parent in found:
            found.add(box)
    return found


def find_figures(page: ParsedPage, kept: set[Line]) -> tuple[list[Figure], list[Line]]:
    """Also the captions of tables, listings and quotations. One of a video or a lost image goes."""
    captions = caption_boxes(page)
    figures = _figures(page, captions, kept)
    if not (captions and (figures or any(box.tag == "figcaption" for box in captions))):
        return figures, []
    with_text: set[Box] = set()
    for line in kept:
        with_text.update(takewhile(lambda box: box not in with_text, line.box.lineage()))
    last_in: dict[Box, Figure] = {}
    before: dict[int, Figure] = {}
    for figure in figures:
        if figure.url:
            around = takewhile(lambda box: box not in with_text, figure.picture.box.lineage())
            last_in.update(dict.fromkeys(around, figure))
            before[figure.picture.line] = figure
            if figure.picture.box.tag == "figure":
                last_in[figure.picture.box] = figure
    others = []
    for caption, lines in _lines_by_caption(page, captions).items():
        holders = (last_in.get(box) for box in islice(caption.lineage(), MAX_DISTANCE))
        if owner := before.get(lines[0].at) or next(filter(None, holders), None):
            owner.caption.extend(lines)
        elif caption.tag == "figcaption" and caption.parent in with_text:
            others += lines
    return figures, others


def _figures(page: ParsedPage, captions: set[Box], kept: set[Line]) -> list[Figure]:
    content, lines = page.content, page.layout.lines
    figures: list[Figure] = []
    urls: set[str] = set()
    embedded: list[int] = []
    for picture in page.layout.pictures:
        if picture.box not in content.boxes and picture.box not in captions:
            continue
        # In a link, a drawing is an icon, and a picture before a trimmed line is its thumbnail.
        if picture.in_link and (
            picture.element.tag == "svg"
            or any(
                line.linked and line.box in content.boxes and line not in kept
                for line in lines[picture.line : picture.line + 1]
            )
        ):
            continue
        url = address_of(picture.element, page.resolve) if len(urls) < MAX_PICTURES else ""
        if url.startswith("data:"):
            embedded.append(len(url))
            url = (
                url if len(embedded) <= MAX_EMBEDDED and sum(embedded) <= MAX_EMBEDDED_SIZE else ""
            )
        figures.append(Figure(picture, "" if url in urls else url, []))
        urls.update([url] if url else [])
    return figures


def _lines_by_caption(page: ParsedPage, captions: set[Box]) -> dict[Box, list[Line]]:
    """By the innermost caption, without a figure's buttons."""
    found: dict[Box, list[Line]] = defaultdict(list)
    for line in page.layout.lines:
        if line.box in captions:
            around = list(takewhile(captions.__contains__, line.box.lineage()))
            inner = next(at for at, box in enumerate(around) if box.hint is Hint.CAPTION)
            controls = (box for box in around[:inner] if box.tag != "figcaption")
            if not any(box.hint in (Hint.CLUTTER, Hint.HIDDEN) for box in controls):
                found[around[inner]].append(line)
    return found
