"""Setting a book in pieces, side by side, since WeasyPrint is slow and uses one core.

A unit is a run of pages that begins on a page of its own. The units are dealt out to pieces of
equal weight, each set by one worker, and their pages are then bound in the book's order.
"""

import math
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

from markupsafe import Markup

from stair.errors import StairError
from stair.files import read_text
from stair.model import Document, Notice, Progress
from stair.report.layout.articles import in_stretches
from stair.report.layout.compose import Job
from stair.report.layout.edition import Article, Edition, Part
from stair.report.layout.templating import render, render_book, style
from stair.report.markup import HtmlWriter
from stair.report.pdf.binding import Page, bind
from stair.report.pdf.checks import require_pango
from stair.report.pdf.lifting import Piece, first_pages
from stair.report.pdf.typeset import Bound, load, set_piece, set_whole

# Weights are in characters of text. Each piece embeds its own fonts, and is held whole in memory.
MIN_PIECE = 15_000
MAX_PIECE = 500_000
TAG_WEIGHT = 100
# An article is parted only if it is this heavy and over half the book, as that leaves a short page.
LONG_ARTICLE = 60_000
HALF = 0.6
NO_HEADING = 9  # as a level
WORTH_OF_LEVEL = 0.25  # in stretches: how far from the even place a higher heading may be
SECONDS = 60
WEIGHT_PER_SECOND = 2_000  # a thirtieth of the usual pace
# A style that has its own ideas about pages can only be honoured by setting them all together.
ABOUT_PAGES = re.compile(
    r"@page|counters?\(|target-|string\(|\bpage\s*:|break-|column|#contents", re.IGNORECASE
)
HEADING = re.compile(r"(?:<span[^>]*></span>)*<h(\d)")
TAG = re.compile("<[^>]*>")
IMAGE = re.compile(r'<img src="([^"]+)')

_Set = TypeVar("_Set")


class Unit(NamedTuple):
    number: int
    html: str
    weight: int


def set_book(job: Job) -> Bound:
    options = job.book.options
    is_whole = options.template or (options.css and ABOUT_PAGES.search(read_text(options.css)))
    attempt = _whole if is_whole else _in_pieces
    try:
        return attempt(job)
    except StairError:
        require_pango(job.pool.submit(load))
        if not _simplify_faulty_articles(job):
            raise
    return attempt(job)


def _whole(job: Job) -> Bound:
    job.listener(Progress("Setting pages"))
    return _result(_start(job, set_whole, render_book(job.book, "pdf")))


def _in_pieces(job: Job) -> Bound:
    units = [Unit(at, html, _weight(html)) for at, html in enumerate(_units(job.book))]
    hands = _deal(units, job.pool.size)
    started = [_start_piece(job, hand) for hand in hands]
    pages: dict[int, list[Page]] = {}
    unprinted: set[str] = set()
    for hand, future in zip(hands, started, strict=True):
        job.listener(Progress("Setting pages", len(pages), len(units)))
        piece = _result(future)
        unprinted |= piece.unprinted
        places = first_pages(piece.leaves)
        starts = [*(places[f"unit-{unit.number}"] for unit in hand), len(piece.leaves) - 1]
        for unit, (start, end) in zip(hand, pairwise(starts), strict=True):
            pages[unit.number] = [Page(piece, at) for at in range(start, end)]
    ordered = [page for unit in units for page in pages[unit.number]]
    return Bound(bind(ordered, job.book), len(ordered), unprinted)


def _units(book: Edition) -> list[str]:
    """They do not depend on the number of workers, so every machine breaks the pages alike."""
    whole = sum(_weight("".join(article.chunks)) for article in book.articles)
    parts = [stretch for part in book.parts for stretch in _stretches(part, whole)]
    units = [
        render("front.html", book=book, medium="pdf", stamped=True),
        *(render("part.html", book=book, part=part) for part in parts),
        render("sources.html", book=book),
    ]
    return ["".join(units)] if book.is_brief else units


def _stretches(part: Part, whole: int) -> Iterator[Part]:
    """Only a part's last article can be long."""
    *before, article = part.articles
    weight = _weight("".join(article.chunks))
    is_dominant = weight > max(LONG_ARTICLE, HALF * whole)
    cuts = _cuts(article.chunks, max(1 + is_dominant, math.ceil(weight / MAX_PIECE)))
    first, *later = (article.chunks[start:end] for start, end in pairwise([0, *cuts, None]))
    yield part._replace(articles=[*before, replace(article, chunks=first)])
    for chunks in later:
        yield Part(part.chapter, [replace(article, chunks=chunks, resumed=True)], False)


def _cuts(chunks: list[str], count: int) -> list[int]:
    """Where to part them into so many stretches: about evenly, and at the highest headings."""
    if count == 1 or len(chunks) == 1:
        return []
    ends = list(accumulate(map(_weight, chunks)))
    levels = [int(found[1]) if (found := HEADING.match(one)) else NO_HEADING for one in chunks]

    def fault(at: int, number: int) -> float:
        unevenness = abs(ends[at - 1] / ends[-1] * count - number)
        strands_heading = levels[at - 1] != NO_HEADING
        return unevenness + (levels[at] + strands_heading * NO_HEADING) * WORTH_OF_LEVEL

    places = range(1, len(chunks))
    return sorted({min(places, key=partial(fault, number=number)) for number in range(1, count)})


def _weight(html: str) -> int:
    return len(TAG.sub("", html)) + TAG_WEIGHT * (html.count("<") - html.count("</"))


def _deal(units: list[Unit], workers: int) -> list[list[Unit]]:
    """The heaviest first, each to the lightest hand, so that the workers finish together."""
    total = sum(unit.weight for unit in units)
    rounds = math.ceil(total / workers / MAX_PIECE)
    count = min(workers * rounds, math.ceil(total / MIN_PIECE))
    hands: list[list[Unit]] = [[] for _ in range(count)]
    for unit in sorted(units, key=lambda unit: -unit.weight):
        min(hands, key=lambda hand: sum(one.weight for one in hand)).append(unit)
    return [sorted(hand) for hand in hands if hand]


def _simplify_faulty_articles(job: Job) -> bool:
    """Try each article alone, and make plain text of those that fail. Whether any did."""
    trials = {
        article: _start_piece(job, [Unit(0, article.markup, 0)]) for article in job.book.articles
    }
    faulty = [article for article, trial in trials.items() if trial.exception()]
    for article in faulty:
        article.chunks = _plain(article)
        name = f"“{article.title}” ({article.page.url})"
        job.listener(Notice(f"{name} could not be set, so it is plain text."))
    return bool(faulty)


def _plain(article: Article) -> list[str]:
    return HtmlWriter().chunks(in_stretches(Document.of_lines(article.document.text)))


def _start_piece(job: Job, units: list[Unit]) -> Future[Piece]:
    book = job.book
    bodies = {unit.number: Markup(unit.html) for unit in units}
    html = render("piece.html", book=book, style=style(book.options, "pdf"), units=bodies)
    return _start(job, set_piece, html)


def _start(job: Job, function: Callable[..., _Set], html: str) -> Future[_Set]:
    images = {name: job.book.images[name] for name in job.book.images.keys() & IMAGE.findall(html)}
    return job.pool.submit(function, html, images, seconds=SECONDS + len(html) / WEIGHT_PER_SECOND)


def _result(future: Future[_Set]) -> _Set:
    if error := future.exception():
        raise StairError(
            f"The PDF could not be set: {str(error) or type(error).__name__}. "
            "Try fewer articles, no style of your own, or a name that ends in .html."
        )
    return future.result()
