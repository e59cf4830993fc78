"""From ranked pages to a book: chapters, each article's markup, the overview."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache

from lxml.html import HtmlElement

from stair.errors import DroppedError, StairError
from stair.model import Group, Image, Listener, Progress
from stair.options import ReportOptions
from stair.processes import Pool
from stair.report import formulas, images
from stair.report import trees as markup
from stair.report.abridge import abridge
from stair.report.book import Article, Book, Chapter
from stair.report.links import connect
from stair.report.mending import mend
from stair.report.model import Contents
from stair.report.overview import choose_quotes
from stair.report.papers import ROOM, Room
from stair.report.pictures import draw_pictures
from stair.report.reading import read_article
from stair.report.roles import cast
from stair.report.tables import fit_tables
from stair.report.worth import Vocabulary

LAST_CHAPTER = "Other pages"

Stored = Callable[[str], Image | None]


def assemble(contents: Contents, options: ReportOptions, pool: Pool, listener: Listener) -> Book:
    if not contents.ranked:
        raise StairError(f"No page is relevant to “{contents.topic}”, so there is no report.")
    languages = [ranked.page.language for ranked in contents.ranked]
    book = Book(
        topic=contents.topic,
        date=date.today().isoformat(),
        language=max(languages, key=languages.count) or "en",
        chapters=list(_chapters(contents)),
        further=list(contents.further),
        considered=contents.considered,
        options=options,
    )
    articles, room = book.articles, ROOM[options.paper]
    jobs = [pool.submit(read_article, one.page, contents.body(one.page.url)) for one in articles]

    vocabulary = Vocabulary(article.page for article in articles)
    picture_height = draw_pictures(book, room)

    stored = lru_cache(256)(contents.image)
    shown: dict[Article, Stored] = dict.fromkeys(articles, stored)
    trees: dict[Article, HtmlElement] = {}
    for article, job in zip(articles, jobs, strict=True):
        listener(Progress("Reading articles", len(trees), len(articles)))
        try:
            html, embedded = job.result()
            shown[article] = _either(embedded, stored)
            trees[article] = _tree(html, shown[article])
        except Exception:  # whatever a page does to the reader, the book comes out
            listener(article.fall_back())
            trees[article] = markup.plain(article.page.text)
    choose_quotes(book, trees, vocabulary, Room(room.width, room.height - picture_height))
    if not options.full:
        abridge([(one.page, tree) for one, tree in trees.items()], book.topic, vocabulary)
    for tree in trees.values():
        cast(tree)
        fit_tables(tree, room.width)
    connect(trees, contents.address)
    _finish(trees, shown, options, pool)
    return book


def _chapters(contents: Contents) -> Iterator[Chapter]:
    """Every ranked page is printed once, whether or not the grouping names it."""
    left = {ranked.page.url: ranked for ranked in contents.ranked}
    groups = contents.grouping.groups
    rest = Group(LAST_CHAPTER if groups else contents.topic, (*contents.grouping.other, *left))
    chapters = articles = 0
    for group in (*groups, rest):
        if members := [left.pop(url) for url in group.urls if url in left]:
            numbered = enumerate(members, articles + 1)
            chapters, articles = chapters + 1, articles + len(members)
            yield Chapter(
                chapters,
                group.label or contents.topic,
                [Article(number, ranked.page, ranked.also_at) for number, ranked in numbered],
            )


def _either(embedded: dict[str, Image], stored: Stored) -> Stored:
    return lambda url: embedded.get(url) or stored(url)


def _tree(html: str, stored: Stored) -> HtmlElement:
    tree = markup.parse(html)
    formulas.set_aside(tree)
    images.drop_missing(tree, stored)
    mend(tree)
    return tree


def _finish(
    trees: dict[Article, HtmlElement],
    shown: dict[Article, Stored],
    options: ReportOptions,
    pool: Pool,
) -> None:
    drawings = [formulas.start_drawing(tree, pool) for tree in trees.values()]
    height = images.MAX_HEIGHT if options.full else images.MAX_HEIGHT_CUT
    for (article, tree), drawing in zip(trees.items(), drawings, strict=True):
        drawn = {}
        with suppress(DroppedError):
            drawn = drawing.result() if drawing else {}
        article.images = images.place(tree, shown[article], height) | formulas.put_back(tree, drawn)
        article.markup = markup.serialise(tree)
    images.lighten(list(trees))
