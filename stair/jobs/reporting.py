"""From a book to its file."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from stair.jobs import books
from stair.jobs.searching import Searches
from stair.jobs.topics import find_topic, topic_for_file
from stair.model import Listener, Ranked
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
from stair.settings import Settings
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
    groups = {one: chapter.label for chapter in edition.chapters for one in chapter.articles}
    unlabelled = edition.say("other_pages") if edition.has_chapters else edition.topic
    return tuple(
        ReportedArticle(source.page.url, one.title, groups.get(one, unlabelled), one.words)
        for source, one in zip(sources_of(book), edition.articles, strict=True)
    )


def _opinions(side: Sequence[Quote]) -> tuple[ReportedOpinion, ...]:
    return tuple(ReportedOpinion(_text(one), one.page.url, one.aspect) for one in side)


def _text(quote: Quote) -> str:
    return public_text(quote.document.text)


@dataclass(frozen=True)
class Printer:
    path: Path
    options: ReportOptions
    record: Record
    settings: Settings
    listener: Listener
    pool: Pool | None = None

    def topic(self, name: str | None) -> Report:
        record = self.record
        topic = (
            topic_for_file(record, self.path, self.listener)
            if name is None
            else find_topic(record, name)
        )
        return self._write(books.topic_book(record, topic, self.options, self.settings))

    def search(self, searches: Searches, query: str, topic: str | None) -> Report:
        rest = self.options, self.settings, self.listener
        return self._write(books.search_book(self.record, searches, query, topic, *rest))

    def ranking(
        self, subject: str, ranked: Sequence[Ranked], considered: int, pinned: Collection[str] = ()
    ) -> Report:
        rest = self.options, self.record, self.settings
        return self._write(
            books.book_of(subject, ranked, *rest, considered=considered, pinned=pinned)
        )

    def _write(self, book: Book) -> Report:
        return write_book(self.path, book, self.options, self.record, self.listener, self.pool)
