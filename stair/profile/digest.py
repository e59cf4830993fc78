"""A digest: for one interest, a book of only what is new or has changed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from stair.errors import NotFoundError
from stair.jobs.books import book_of
from stair.jobs.reporting import write_book
from stair.jobs.topics import find_topic, ranking_of
from stair.model import Document, Listener, Page, Ranked, passages
from stair.model.book import Book
from stair.options import ReportOptions
from stair.profile.changes import TITLE, changed_places, text_of
from stair.report.model import Report
from stair.report.select.excerpt import excerpt
from stair.report.write.formats import check_writable
from stair.settings import Settings
from stair.store import record as records
from stair.store.topics import Topic

PRINTED_WHOLE = 1_000  # words of changes to one page; of more, the book chooses as from any page


def prepare(
    folder: Path, suffix: str, options: ReportOptions, settings: Settings
) -> dict[str, dict[str, Any]]:
    """Check that reports can be written, and give each interest with where to crawl it."""
    if not (interests := _interests(settings.index)):
        raise NotFoundError(
            f"There are no interests in {settings.index.absolute()}."
            " Add one with `stair profile add TOPIC`, or name another --index."
        )
    with suppress(OSError):  # the check below says it better
        folder.mkdir(parents=True, exist_ok=True)
    check_writable(_unused_path(folder, "digest", suffix), options)
    return interests


def print_news(
    interest: str,
    folder: Path,
    suffix: str,
    options: ReportOptions,
    settings: Settings,
    listener: Listener,
) -> Report | None:
    """None when nothing is new. A page counts as seen only once a written report holds it."""
    with records.reading(settings.index) as record:
        topic = find_topic(record, interest)
        ranked = ranking_of(record, topic, options.ranking, settings)
        if not (book := _book(record, topic, ranked, options, settings)):
            return None
        report = write_book(_unused_path(folder, interest, suffix), book, options, record, listener)
        printed = {
            url for one in book.articles if one.words for url in (one.page.url, *one.also_at)
        }
        printed = printed or {quote.page.url for quote in book.summary}
        judged = {url for item in ranked for url in (item.page.url, *item.also_at)}
        seen = [
            record.pages.get(member.page_id)
            for member in record.topics.members(topic.id)
            if member.url in printed
            # Left unseen, a page that is not on the topic would be news when the ranking shifts.
            or (member.url not in judged and record.profile.seen(topic.id, member.url) is None)
        ]
    with records.editing(settings.index) as record:
        for page in seen:
            record.profile.mark_seen(topic.id, page.url, text_of(page))
    return report


def news_book(interest: str, options: ReportOptions, settings: Settings) -> Book | None:
    """What `print_news` would print, for a crawl to fetch its pictures."""
    with records.reading(settings.index) as record:
        topic = find_topic(record, interest)
        ranked = ranking_of(record, topic, options.ranking, settings)
        return _book(record, topic, ranked, options, settings)


def _book(
    record: records.Record,
    topic: Topic,
    ranked: list[Ranked],
    options: ReportOptions,
    settings: Settings,
) -> Book | None:
    pages, short = [], {}
    for item, changes in _news(record, topic, ranked):
        if changes and not options.full:
            item = item._replace(page=item.page.with_document(changes))
            if changes.words <= PRINTED_WHOLE and not options.words:
                short[item.page.url] = changes
        pages.append(item)
    if not pages:
        return None
    pinned = {member.url for member in record.topics.members(topic.id) if member.choice == "pin"}
    # Every page is listed, so that each digest prints some, and the last says "nothing new".
    listed = {item.page.url for item in pages}
    book = book_of(
        topic.name,
        pages,
        options,
        record,
        settings,
        considered=len(pages),
        pinned=pinned & listed,
        listed=listed,
    )
    return _with_articles(book, short)


def _news(
    record: records.Record, topic: Topic, ranked: list[Ranked]
) -> Iterator[tuple[Ranked, Document | None]]:
    """Each page that is news, with its changes if it has been seen before."""
    for item in ranked:
        seen = record.profile.seen(topic.id, item.page.url)
        if seen is None:
            yield item, None
        elif places := changed_places(item.page, seen):
            yield item, _changes(item.page, places - {TITLE})


def _changes(page: Page, places: set[int]) -> Document | None:
    """The changed blocks, under their headings and after their lead-ins."""
    leads = (one.places.start for one in passages(page) if not places.isdisjoint(one.places))
    return excerpt(page.document, dict.fromkeys({*places, *leads})) if places else None


def _with_articles(book: Book, documents: Mapping[str, Document]) -> Book:
    """A change is printed though it may not name the topic, by which a book chooses passages."""
    chapters = tuple(
        chapter._replace(
            articles=tuple(
                one._replace(document=documents.get(one.page.url, one.document))
                for one in chapter.articles
            )
        )
        for chapter in book.chapters
    )
    summary = tuple(quote for quote in book.summary if quote.page.url not in documents)
    return replace(book, chapters=chapters, summary=summary)


def _interests(index: Path) -> dict[str, dict[str, Any]]:
    if not records.exists(index):
        return {}
    with records.reading(index) as record:
        interests = record.profile.interests()
        for name, reach in interests.items():
            if not reach and (topic := record.topics.find(name)):
                interests[name] = record.topics.options(topic.id)
    return interests


def _unused_path(folder: Path, interest: str, suffix: str) -> Path:
    """A second digest on one day must not replace the first."""
    words = "-".join(re.findall(r"\w+", interest.lower()))
    stem = f"{words[:60]}-{date.today()}"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())
