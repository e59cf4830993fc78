"""The book on a topic or a search: which pages it may draw on, and which it must."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial

from stair.errors import NotFoundError
from stair.group.chapters import chapters
from stair.group.grouping import group_pages
from stair.jobs.searching import Searches
from stair.jobs.topics import LISTED, find_topic, ranking_of
from stair.model import Grouping, Listener, Page, Ranked, Score
from stair.model.book import Book
from stair.options import ReportOptions
from stair.relevance.asking import is_question
from stair.relevance.subject import Subject
from stair.report.select.book import select
from stair.report.select.candidates import Sources
from stair.report.select.scope import scope_of
from stair.search.answers import search_text
from stair.search.results import ANSWER_WORDS
from stair.search.semantic import vectors_of
from stair.search.syntax import parse
from stair.settings import Settings
from stair.store.record import Record
from stair.store.topics import Topic
from stair.text import wordnet
from stair.text.chatter import subject_of

# How many of a search's hits are looked at for each article, and for even the fewest.
HITS_PER_ARTICLE = 3
FEWEST_HITS = 40
JUDGED = 50  # the best pages, which show how broad the topic is


def topic_book(record: Record, topic: Topic, options: ReportOptions, settings: Settings) -> Book:
    members = record.topics.members(topic.id)
    return book_of(
        topic.name,
        ranking_of(record, topic, options.ranking, settings),
        options,
        record,
        settings,
        considered=len(members),
        pinned={member.url for member in members if member.choice == "pin"},
        listed=set(map(record.pages.url, record.topics.given_by(topic.id, LISTED))),
        other_names=record.topics.other_names(topic.id),
    )


def search_book(
    record: Record,
    searches: Searches,
    query: str,
    topic: str | None,
    options: ReportOptions,
    settings: Settings,
    listener: Listener,
) -> Book:
    if not query.strip():
        return topic_book(record, find_topic(record, topic), options, settings)
    asked, wanted = subject_of(query), max(HITS_PER_ARTICLE * options.n, FEWEST_HITS)
    text, subject = (
        (search_text(asked), asked) if is_question(asked) else (asked, parse(asked).sought)
    )
    if is_question(asked) and not searches.ask(asked, topic, ANSWER_WORDS, listener).passages:
        raise _nothing_on(query)
    found = searches.find(text, topic or "", wanted, options.ranking, listener)
    choose = partial(
        book_of, subject, found.ranked, options, record, settings, considered=found.total
    )
    try:
        return replace(choose(), topic=query)
    except NotFoundError:
        # Pages that a tag, a site or a synonym found need have no passage with the words.
        if not found.ranked:
            raise _nothing_on(query) from None
        hits = {item.page.url for item in found.ranked[: options.n]}
        return replace(choose(listed=hits), topic=query)


def pages_book(
    record: Record, title: str, ids: Sequence[int], options: ReportOptions, settings: Settings
) -> Book:
    """Of exactly these pages, the best first."""
    score = Score(1, 1, None, options.ranking.k)
    ranked = [Ranked(page, score) for page in record.pages.each(ids).values()]
    urls = {item.page.url for item in ranked}
    return book_of(title, ranked, options, record, settings, considered=len(urls), pinned=urls)


def book_of(
    subject: str,
    ranked: Sequence[Ranked],
    options: ReportOptions,
    record: Record,
    settings: Settings,
    *,
    considered: int,
    pinned: Collection[str] = (),
    listed: Collection[str] = (),
    other_names: Sequence[str] = (),
) -> Book:
    """`pinned` pages are always printed, and `listed` ones as far as `options.n` allows."""
    words = wordnet.load(settings) if options.ranking.synonyms else None
    names = [subject, *other_names]
    pages = [item.page for item in ranked[:JUDGED]]
    scope = scope_of(subject_of(subject), pages, cache(lambda code: Subject(names, code, words)))
    book = select(
        subject,
        scope,
        Sources(ranked, considered, pinned, listed),
        options,
        lambda pages: _chapters(pages, scope.asked, options, record, settings),
    )
    if book is None:
        raise _nothing_on(subject)
    if options.opinions:
        from stair.report.select.opinions import opinions

        return replace(book, opinions=opinions(scope.asked, [item.page for item in ranked]))
    return book


def _nothing_on(subject: str) -> NotFoundError:
    return NotFoundError(
        f'No stored page is about "{subject}", so there is nothing to print.'
        " Try other words, or crawl from other seeds."
    )


def _chapters(
    pages: list[Page], subject: str, options: ReportOptions, record: Record, settings: Settings
) -> Grouping:
    if options.method == "nested":
        return group_pages(pages, method="nested")
    vectors = vectors_of([p.url for p in pages], record, settings) if settings.semantic else None
    return chapters(pages, subject, wordnet.load(settings), vectors)
