"""From a book to its file."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from stair.model import Listener
from stair.model.book import Book, Quote
from stair.options import ReportOptions
from stair.processes import Pool
from stair.report.layout.compose import compose, sources_of
from stair.report.layout.edition import Edition
from stair.report.model import (
    Report,
    ReportedArticle,
    ReportedOpinion,
    ReportedOpinions,
    ReportedPassage,
)
from stair.report.write.formats import format_of, ready_to_write
from stair.store.record import Record
from stair.text.addresses import public_text


def write_book(
    path: Path,
    book: Book,
    options: ReportOptions,
    record: Record,
    listener: Listener,
    pool: Pool | None = None,
) -> Report:
    """An existing file is replaced only by a complete one. `pool` is from `ready_to_write`."""

    def aliases(url: str) -> list[str]:
        page_id = record.pages.find(url)
        return record.pages.aliases(page_id) if page_id else []

    with nullcontext(pool) if pool else ready_to_write(path, options) as workers:
        job = compose(book, options, record.images.get, aliases, workers, listener)
        pages = format_of(path).write(path, job)
    summary = tuple(ReportedPassage(_text(one), one.page.url) for one in book.summary)
    opinions = ReportedOpinions(*map(_opinions, book.opinions)) if book.opinions else None
    return Report(path, book.topic, _articles(book, job.book), pages, summary, opinions)


def _articles(book: Book, edition: Edition) -> tuple[ReportedArticle, ...]:
    """Under their stored addresses, by which the other commands know them."""
    chosen = {one.page.url for one in book.articles}  # and not those that only give an opinion
    groups = {one: chapter.label for chapter in edition.chapters for one in chapter.articles}
    unlabelled = edition.say("other_pages") if edition.has_chapters else edition.topic
    return tuple(
        ReportedArticle(source.page.url, one.title, groups.get(one, unlabelled), one.words)
        for source, one in zip(sources_of(book), edition.articles, strict=True)
        if source.page.url in chosen
    )


def _opinions(side: Sequence[Quote]) -> tuple[ReportedOpinion, ...]:
    return tuple(ReportedOpinion(_text(one), one.page.url, one.aspect) for one in side)


def _text(quote: Quote) -> str:
    return public_text(quote.document.text)
