"""The calls to WeasyPrint. They run in workers, where a hang or a crash costs one job."""

import gc
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from stair.model import Image
from stair.report.pdf.lifting import Leaf, Piece, lift

CREATOR = "stair"
# Relative addresses need a base. Nothing is ever asked of it.
BASE = "https://book.invalid/"
# Layout makes a great many objects that all live to its end, so looking for garbage is time lost.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
# Where text fits its line but for a last space, WeasyPrint breaks after the line's first word.
# So a space is dropped at the end of a block, and elsewhere followed by one of no width.
LAST_SPACE = re.compile(r"(?<=[^\s>])\s+(?=</(?:p|li|d[dt]|t[dh]|h\d|figcaption)>|<br)")
SPACE_BEFORE_ELEMENT = re.compile(r"(?<=[^\s>])\s+(?=<(?:a|b|i|em|strong|code|span|img)\b)")


# For each line in a known language it looks for a dictionary, which only hyphenation needs.
ENGLISH = re.compile(r'(<(?:html|article|div)\b[^<>]*) lang="en"')


class Bound(NamedTuple):
    pdf: bytes
    pages: int
    unprinted: set[str]  # the characters that no font has


def load() -> None:
    """Raises OSError without Pango."""
    _fonts()


def warm_up() -> None:
    """The first page that is set takes a tenth of a second longer than the others."""
    _lay_out('<p style="font-family: Charis SIL">a<p style="font-family: Inter">a', {}).write_pdf()


def set_piece(html: str, images: Mapping[str, Image]) -> Piece:
    """Some of a book's pages. Their links are handed over, since most lead out of the piece."""
    from weasyprint import VERSION

    document = _lay_out(html, images)
    leaves, lifted = [], []
    for page in document.pages:
        links = [link[:3] for link in page.links]
        leaves.append(Leaf(page.width, page.height, page.anchors, page.bookmarks, links))
        page.anchors, page.bookmarks, page.links = {}, [], []
    with _unprinted() as unprinted:
        document.write_pdf(finisher=lambda _, pdf: lifted.append(lift(pdf)))
    return Piece(leaves, lifted[0], unprinted, f"WeasyPrint {VERSION}")


def set_whole(html: str, images: Mapping[str, Image]) -> Bound:
    document = _lay_out(html, images)
    document.metadata.generator = CREATOR  # which a user's template need not say
    with _unprinted() as unprinted:
        return Bound(document.write_pdf(), len(document.pages), unprinted)


def _lay_out(html: str, images: Mapping[str, Image]) -> Any:
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class StoredOnly(URLFetcher):  # type: ignore[misc]
        """WeasyPrint's own fetcher would read any file and reach any host that a page names."""

        def fetch(self, url: str, headers: object = None) -> Any:
            if image := images.get(url.removeprefix(BASE)):
                return URLFetcherResponse(url, image.data, {"Content-Type": image.media_type})
            return super().fetch(url, headers)

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    html = SPACE_BEFORE_ELEMENT.sub("\\g<0>\u200b", LAST_SPACE.sub("", html))
    html = ENGLISH.sub(r"\1", html) if "hyphens" not in html else html
    source = HTML(string=html, base_url=BASE, url_fetcher=StoredOnly(allowed_protocols={"data"}))
    return source.render(font_config=_fonts(), presentational_hints=True)


@cache
def _fonts() -> Any:
    from weasyprint.text.fonts import FontConfiguration

    return FontConfiguration()


@contextmanager
def _unprinted() -> Iterator[set[str]]:
    """Gathers the characters that WeasyPrint warns of as it draws."""
    unprinted: set[str] = set()

    def note(record: logging.LogRecord) -> bool:
        if str(record.msg).startswith(".notdef") and isinstance(record.args, tuple):
            unprinted.add(str(record.args[0]))
        return False

    logger = logging.getLogger("weasyprint")
    logger.addFilter(note)
    try:
        yield unprinted
    finally:
        logger.removeFilter(note)
