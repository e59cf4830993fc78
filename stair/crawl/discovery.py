"""Finding addresses that no fetched page links to: in sitemaps, and by asking the sources again."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

from stair.crawl import threads
from stair.crawl.fetch import Fetcher
from stair.crawl.sitemaps import sitemap_links
from stair.crawl.state import CrawlState
from stair.model import Page, SourceStatus
from stair.net.urls import origin_of
from stair.options import CrawlOptions
from stair.sources.seeding import Seeder

PATIENCE = 1.0  # the frontier waits this long for an answer that may add to it
MAX_SITEMAP_HOSTS = 10
LOOK_EVERY = 10  # requests, for a named site whose sitemap is its last chance

ASK_AGAIN_AT = 0.25  # of the budget, and also when the links run out or stop paying
MAX_ASKED_AGAIN = 2
MIN_PAGES_TO_LEARN = 10  # since the sources were last asked


class _Task(NamedTuple):
    future: Future[Any]
    use: Callable[[Any], None]
    started: float


class Discovery:
    """Its requests run beside the crawl. The loop's thread takes in their answers, by `collect`."""

    def __init__(
        self, topic: str, options: CrawlOptions, seeder: Seeder, state: CrawlState, fetcher: Fetcher
    ) -> None:
        self._topic, self._options, self._seeder = topic, options, seeder
        self._state, self._fetcher = state, fetcher
        self._tasks: list[_Task] = []
        self._mapped: set[str] = set()  # the origins whose sitemaps have been asked for
        self._began = False
        self._looked_at = 0
        self._asked_again = 0
        self._pages_when_asked = 0

    @property
    def sources(self) -> tuple[SourceStatus, ...]:
        return self._seeder.statuses

    def is_busy(self, within: float = float("inf")) -> bool:
        """Whether an answer is awaited that was asked for less than `within` seconds ago."""
        return any(time.monotonic() - task.started < within for task in self._tasks)

    def collect(self) -> None:
        for task in [task for task in self._tasks if task.future.done()]:
            self._tasks.remove(task)
            task.use(task.future.result())

    def start_due(self) -> None:
        if not self._began:
            self._began = True
            if self._options.sites:
                self._read_sitemaps(list(map(origin_of, self._state.seeds)))
            else:
                self._read_sitemaps(self._state.strategy.sites_to_search(), only_announced=True)
        if self._state.saved.spent >= self._looked_at + LOOK_EVERY:
            self._looked_at = self._state.saved.spent
            self._read_sitemaps(self._state.strategy.exhausted_sites())
        if len(self._state.pages) >= ASK_AGAIN_AT * self._options.pages and not self._asked_again:
            self._ask_again()

    def start_remaining(self) -> None:
        """The last resorts: the sitemap of a site that has given nothing, and another search."""
        self._read_sitemaps(self._state.strategy.exhausted_sites())
        self._ask_again()

    def _ask_again(self) -> None:
        """Search once more with the words that the crawl has learnt, if it has learnt enough."""
        pages = len(self._state.pages)
        if (
            self._asked_again < MAX_ASKED_AGAIN
            and pages >= self._pages_when_asked + MIN_PAGES_TO_LEARN
            and any(source.status == "ok" for source in self.sources)
        ):
            self._asked_again += 1
            self._pages_when_asked = pages
            if words := self._state.strategy.topic_words():
                deadline = self._fetcher.polite.deadline
                ask = partial(self._seeder.ask_again, self._topic, words, deadline)
                self._start(ask, self._state.add_seeds)

    def _read_sitemaps(self, origins: list[str], only_announced: bool = False) -> None:
        for origin in origins if self._options.depth != 0 else ():
            if origin in self._mapped or len(self._mapped) == MAX_SITEMAP_HOSTS:
                continue
            if only_announced and not self._fetcher.polite.known_sitemaps(origin):
                continue
            self._mapped.add(origin)
            use = partial(self._state.add_links, Page(f"{origin}/sitemap.xml"), depth=0)
            self._start(partial(sitemap_links, self._fetcher, origin), use)

    def _start(self, ask: Callable[[], Any], use: Callable[[Any], None]) -> None:
        self._tasks.append(_Task(threads.start(ask), use, time.monotonic()))
