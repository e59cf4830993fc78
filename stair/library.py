"""The public Python API: one object over an index folder.

Each method imports its own job, so that a search does not wait for a crawler or a renderer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stair.errors import NotFoundError, StairError, UsageError
from stair.files import user_path
from stair.jobs import topics
from stair.jobs.searching import Searches
from stair.model import Image, Listener, ignore
from stair.options import (
    MAX_HITS,
    CrawlOptions,
    Ranking,
    ReportOptions,
    SearchOptions,
    check_choice,
)
from stair.search.results import ANSWER_WORDS, Answer, Results
from stair.settings import Settings
from stair.store import record as records
from stair.store.topics import Choice, Member, topic_name

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from threading import Event

    from stair.crawl.result import CrawlResult
    from stair.jobs.outcomes import Added, Check, Digested, Shown, Status
    from stair.model.book import Book
    from stair.processes import Pool
    from stair.profile.interests import Suggestion
    from stair.report.model import Report
    from stair.store.store import Store


class Library:
    """An index folder. It needs no closing, and threads may share it.

    `listener` is told of progress and notices. Only the methods that store create the folder.
    """

    def __init__(
        self,
        index: str | Path | None = None,
        *,
        settings: Settings | None = None,
        listener: Listener = ignore,
    ) -> None:
        settings = settings or Settings.load()
        self.settings = settings if index is None else replace(settings, index=user_path(index))
        self._listener = listener
        self._searches = Searches(self.settings)
        records.upgrade_if_old(self.settings.index, listener)

    def crawl(
        self,
        topic: str,
        options: CrawlOptions = CrawlOptions(),
        *,
        stop: Event | None = None,
    ) -> CrawlResult:
        """Find the topic's pages and store them. Setting `stop` ends the crawl, which keeps all."""
        book = ReportOptions(ranking=options.ranking)
        return self._crawl(topic, options, lambda: self.book(book, topic=topic), stop)[0]

    def crawl_and_report(
        self,
        topic: str,
        path: str | Path,
        options: CrawlOptions = CrawlOptions(),
        report: ReportOptions = ReportOptions(),
        *,
        query: str | None = None,
        stop: Event | None = None,
    ) -> tuple[CrawlResult, Report]:
        """As `crawl` and then `report`, but the report is checked before anything is fetched."""
        from stair.report.write.formats import ready_to_write

        load_crawler = partial(import_module, "stair.crawl.run")
        with ready_to_write(Path(path), report, load_crawler) as pool:
            choose = partial(self.book, report, topic=topic, query=query)
            result, book = self._crawl(topic, options, choose, stop, pool)
            if not result.pages:
                raise NotFoundError("The crawl was stopped before it had a page to print.")
            return result, self._write(Path(path), book or choose(), report, pool)

    def query(
        self,
        text: str = "",
        options: SearchOptions = SearchOptions(),
        *,
        topic: str | None = None,
        urls: Sequence[str] = (),
    ) -> Results:
        """Search the index, a topic or some `urls`. A topic with no text gives its own ranking."""
        return self._searches.query(text, topic, options, self._listener, _listed(urls))

    def ask(self, question: str, *, topic: str | None = None, words: int = ANSWER_WORDS) -> Answer:
        """The passages that answer, the best first. There are none if nothing bears on it."""
        return self._searches.ask(question, topic, words, self._listener)

    def report(
        self,
        path: str | Path,
        options: ReportOptions = ReportOptions(),
        *,
        topic: str | None = None,
        query: str | None = None,
        urls: Sequence[str] = (),
    ) -> Report:
        """Write the `book` as .pdf, .html, .epub or .md.

        With no topic or query, it takes the topic that the file's name points to, else the one
        crawled last.
        """
        from stair.report.write.formats import ready_to_write

        records.require(self.settings.index)
        with ready_to_write(Path(path), options) as pool:
            if topic is None and query is None:
                with self._reading() as record:
                    topic = topics.topic_for_file(record, Path(path), self._listener).name
            book = self.book(options, topic=topic, query=query, urls=urls)
            return self._write(Path(path), book, options, pool)

    def book(
        self,
        options: ReportOptions = ReportOptions(),
        *,
        topic: str | None = None,
        query: str | None = None,
        urls: Sequence[str] = (),
    ) -> Book:
        """The passages on a topic or a search. With `urls`, of exactly those pages."""
        from stair.jobs import books

        with self._reading() as record:
            if urls:
                ids = [topics.find_page(record, url) for url in _listed(urls)]
                title = query or topics.find_topic(record, topic).name
                return books.pages_book(record, title, ids, options, self.settings)
            if query is None:
                chosen = topics.find_topic(record, topic)
                return books.topic_book(record, chosen, options, self.settings)
            return books.search_book(
                record, self._searches, query, topic, options, self.settings, self._listener
            )

    def add(
        self, *targets: str | Path, topic: str | None = None, tags: Sequence[str] = ()
    ) -> Added:
        """Store addresses, files, folders, WARCs and JSON Lines ("-" for standard input)."""
        from stair.jobs.adding import Adder, check_targets

        name = None if topic is None else topic_name(topic)
        check_targets(list(map(str, targets)))
        with self._writing("an add") as store:
            adder = Adder(store, self.settings, name, _listed(tags), self._listener)
            added = adder.add(list(map(str, targets)))
        self._embed()
        return added

    def show(self, url: str | Path) -> Shown:
        """A stored page, by any address that it was given or reached under."""
        from stair.jobs.outcomes import Shown
        from stair.report.markup import HtmlWriter

        with self._reading() as record:
            page_id = topics.find_page(record, str(url))
            page = record.pages.get(page_id)
            names = tuple(place["name"] for place in record.topics.memberships(page_id))
        return Shown(page, HtmlWriter().write(page.document), names)

    def image(self, url: str) -> Image | None:
        with self._reading() as record:
            return record.images.get(url)

    def stored(self, urls: Iterable[str]) -> set[str]:
        """Those of the addresses that lead to a stored page."""
        with self._reading() as record:
            return {url for url in urls if record.pages.find(url)}

    def status(self) -> Status:
        from stair.jobs.upkeep import status

        with self._reading() as record:
            return status(record, self.settings.index)

    def last_crawl(self, topic: str) -> CrawlOptions:
        """The seeds, sources, sites and depth that a topic was last crawled with."""
        with self._reading() as record:
            return CrawlOptions(**record.topics.options(topics.find_topic(record, topic).id))

    def remove(
        self, *urls: str | Path, sites: Sequence[str] = (), topics: Sequence[str] = ()
    ) -> int:
        """Remove pages, sites and topics, and give the number of pages that went.

        A topic takes with it the pages that are in no other topic, and were not added outside it.
        """
        from stair.jobs.upkeep import remove

        if not (urls or sites or topics):
            raise UsageError("Name what to remove: a page's address, a --site or a --topic.")
        records.require(self.settings.index)
        with self._writing("a removal") as store:
            return remove(
                store.record, list(map(str, urls)), _listed(sites), _listed(topics), self._listener
            )

    def untag(self, tag: str, *urls: str | Path) -> int:
        """Take a tag off these pages or folders, or else off all. Gives the number that had it."""
        from stair.jobs.upkeep import untag

        records.require(self.settings.index)
        with self._writing("a change of tags") as store:
            return untag(store.record, tag, list(map(str, urls)))

    def export(
        self,
        *,
        topic: str | None = None,
        query: str | None = None,
        n: int | None = None,
        brief: bool = False,
    ) -> Iterator[dict[str, Any]]:
        """A row for each page, which `add` reads back whole. `brief` leaves out the bodies.

        With a `query` or `n`, the pages are those of a search or a topic's ranking, best first.
        """
        from stair.jobs.exchange import export_rows

        with self._reading() as record:
            chosen = None if topic is None else topics.find_topic(record, topic)
            urls = None
            if query is not None or n is not None:
                name, most = chosen.name if chosen else "", n or MAX_HITS
                found = self._searches.find(query or "", name, most, Ranking(), self._listener)
                if not (urls := [item.page.url for item in found.ranked[:most]]):
                    raise NotFoundError("No page matches, so there is nothing to export.")
            yield from export_rows(record, chosen, brief, self._listener, urls)

    def reindex(self) -> int:
        """Make the search index anew from the record, and give the number of pages."""
        records.require(self.settings.index)
        with self._writing("a reindex") as store:
            store.rebuild()
            pages = store.record.pages.count()
        self._embed()
        return pages

    def choose(self, *urls: str, choice: Choice, topic: str | None = None) -> str:
        """Pin pages in a topic, drop them, or with "" undo either. Gives the topic's name."""
        check_choice("choice", choice, Choice)
        with records.editing(self.settings.index) as record:
            chosen = topics.find_topic(record, topic)
            topics.set_choice(record, chosen, urls, choice)
        return chosen.name

    def choices(self, topic: str | None = None) -> list[Member]:
        """The pinned and dropped pages of a topic."""
        return [member for member in self.members(topic) if member.choice]

    def members(self, topic: str | None = None) -> list[Member]:
        """All of a topic's pages, best first as its crawl judged them."""
        with self._reading() as record:
            return record.topics.members(topics.find_topic(record, topic).id)

    def interests(self) -> list[str]:
        if not records.exists(self.settings.index):
            return []
        with self._reading() as record:
            return list(record.profile.interests())

    def add_interest(self, name: str, options: CrawlOptions = CrawlOptions()) -> None:
        """A digest crawls it with the seeds, sources, sites and depth of `options`."""
        from stair.net.client import Client
        from stair.sources.seeding import Seeder

        name = topic_name(name)
        with Client(self.settings) as client:
            Seeder(options, self.settings, client)  # a wrong seed or source shows now, not in cron
        if not records.exists(self.settings.index):
            with self._writing("a new index"):
                pass
        with records.editing(self.settings.index) as record:
            record.profile.add(name, options.reach())

    def remove_interest(self, name: str) -> None:
        with records.editing(self.settings.index) as record:
            if not record.profile.remove(name):
                raise NotFoundError(f'"{name}" is not an interest. `stair profile` lists them.')

    def suggest_interests(self, *files: str | Path, n: int = 10) -> list[Suggestion]:
        """Subjects that recur in bookmark exports or browser histories. Nothing is stored."""
        from stair.profile.interests import suggest_interests

        paths, language = map(Path, files), self.settings.language
        return suggest_interests(
            paths, self.interests(), n, language=language, listener=self._listener
        )

    def digest(
        self,
        folder: str | Path = ".",
        options: CrawlOptions = CrawlOptions(),
        report: ReportOptions = ReportOptions(),
        *,
        suffix: str = ".pdf",
    ) -> list[Digested]:
        """Refresh each interest, and write a report of what is new since its last digest."""
        from stair.jobs.outcomes import Digested
        from stair.profile.digest import news_book, prepare, print_news

        done = []
        for name, reach in prepare(Path(folder), suffix, report, self.settings).items():
            try:
                choose = partial(news_book, name, report, self.settings)
                self._crawl(name, replace(options, **reach | options.reach()), choose)
                news = print_news(name, Path(folder), suffix, report, self.settings, self._listener)
                done.append(Digested(name, news))
            except (StairError, OSError) as error:
                done.append(Digested(name, error=str(error)))
        return done

    def doctor(self, *, online: bool = False, sources: Sequence[str] = ()) -> list[Check]:
        """Check the machine and the index; `online`, every source too, or those in `sources`."""
        from stair.jobs.doctor import check_machine, check_online

        checks = list(check_machine(self.settings, self._listener))
        return [*checks, *check_online(self.settings, sources)] if online or sources else checks

    def _crawl(
        self,
        topic: str,
        options: CrawlOptions,
        choose_book: Callable[[], Book | None],
        stop: Event | None = None,
        pool: Pool | None = None,
    ) -> tuple[CrawlResult, Book | None]:
        from stair.jobs.crawling import crawl_and_illustrate

        name, settings = topic_name(topic), self.settings
        done = crawl_and_illustrate(
            name, options, choose_book, settings, self._listener, stop, pool
        )
        self._embed()
        return done

    def _write(self, path: Path, book: Book, options: ReportOptions, pool: Pool) -> Report:
        from stair.jobs.reporting import write_book

        with self._reading() as record:
            return write_book(path, book, options, record, self._listener, pool)

    def _embed(self) -> None:
        if self.settings.semantic:
            from stair.search.semantic import embed_missing

            embed_missing(self.settings, self._listener)

    def _reading(self) -> AbstractContextManager[records.Record]:
        return records.reading(self.settings.index)

    def _writing(self, job: str) -> AbstractContextManager[Store]:
        from stair.store.store import Store

        return Store.writing(self.settings.index, self.settings, job, self._listener)


def _listed(names: Sequence[str]) -> list[str]:
    """One string is one name, not a sequence of letters."""
    return [names] if isinstance(names, str) else list(names)
