"""One crawl under the write lock, ending with the pictures of the book that it makes."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from threading import Event

from stair.crawl.result import CrawlResult
from stair.errors import NotFoundError
from stair.extract.workers import warm_up
from stair.jobs.topics import LISTED
from stair.model import Listener
from stair.model.book import Book
from stair.model.document import packs_images
from stair.options import CrawlOptions
from stair.processes import Pool
from stair.settings import Settings
from stair.store.record import Record
from stair.store.store import Store

LIKELY_PRINTED = 200  # a topic's best pages, by the crawl's own scores


def crawl_and_illustrate(
    name: str,
    options: CrawlOptions,
    choose_book: Callable[[], Book | None],
    settings: Settings,
    listener: Listener,
    stop: Event | None = None,
    pool: Pool | None = None,
) -> tuple[CrawlResult, Book | None]:
    """The book is chosen, and given back, only if it may have pictures to fetch."""
    book = None
    with (
        Store.writing(settings.index, settings, f'a crawl of "{name}"', listener) as store,
        nullcontext(pool) if pool else Pool() as pool,
    ):
        warm_up(pool)
        pool.give_way()
        from stair.crawl.run import crawl  # which loads while the workers start

        record = store.record

        def pictures() -> list[tuple[str, list[str]]]:
            nonlocal book
            topic_id = record.topics.ensure(name).id
            for page_id in record.topics.given_by(topic_id, "user") if options.depth == 0 else ():
                record.topics.credit(topic_id, page_id, LISTED)
            record.commit()
            if _lacks_pictures(record, topic_id):
                with suppress(NotFoundError):
                    book = choose_book()
            return [(one.page.url, one.document.images) for one in book.articles] if book else []

        interests = list(record.profile.interests()) if options.ranking.personal else []
        result = crawl(
            store,
            name,
            options,
            settings,
            listener=listener,
            stop=stop,
            interests=interests,
            pictures=pictures,
            pool=pool,
        )
    return result, book


def _lacks_pictures(record: Record, topic_id: int) -> bool:
    """Choosing a book means ranking the whole topic, which a site without pictures is spared."""
    members = sorted(record.topics.members(topic_id), key=lambda member: member.choice != "pin")
    pages = (record.pages.get(member.page_id) for member in members[:LIKELY_PRINTED])
    documents = (page.document for page in pages if packs_images(page.structure))
    return any(url.startswith("http") for document in documents for url in document.images)
