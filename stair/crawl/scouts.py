"""What is asked beside the crawl, while it goes on: sitemaps, more seeds and tags."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from stair.crawl import threads
from stair.crawl.journal import Journal
from stair.crawl.sitemaps import sitemap_links
from stair.model import Link, Page, SourceStatus, Tag
from stair.net.polite import PoliteClient
from stair.net.urls import origin_of
from stair.options import CrawlOptions
from stair.sources.seeding import Seeder

PATIENCE = 1.0  # the frontier waits this long for an answer that may add to it
MAX_SITEMAP_HOSTS = 10

ASK_AGAIN_AT = 0.25  # of the budget, and also when the links run out
MAX_ASKED_AGAIN = 2
MIN_PAGES_TO_LEARN = 10  # since the sources were last asked

TAG_BATCH = 25


@dataclass
class _Errand:
    future: Future[Any]
    use: Callable[[Any], None]
    adds_links: bool = True
    started: float = field(default_factory=time.monotonic)


class Scouts:
    def __init__(
        self,
        topic: str,
        options: CrawlOptions,
        seeder: Seeder,
        journal: Journal,
        polite: PoliteClient,
    ) -> None:
        self._topic, self._seeder, self._journal, self._polite = topic, seeder, journal, polite
        self._errands: list[_Errand] = []
        self._wants_sitemaps = bool(options.sites) and options.depth != 0
        self._ask_again_at = ASK_AGAIN_AT * options.pages
        self._asked_again = 0
        self._pages_when_asked = 0
        self._tagged: set[str] = set()
        self._untagged: list[str] = []

    @property
    def sources(self) -> tuple[SourceStatus, ...]:
        return self._seeder.statuses

    def may_add_links(self, within: float = float("inf")) -> bool:
        """Whether an errand that could add to the frontier began less than `within` seconds ago."""
        now = time.monotonic()
        return any(e.adds_links and now - e.started < within for e in self._errands)

    def collect(self) -> None:
        for errand in [errand for errand in self._errands if errand.future.done()]:
            self._errands.remove(errand)
            errand.use(errand.future.result())

    def send_out(self) -> None:
        """Start the errands whose time has come."""
        if self._wants_sitemaps:
            self._wants_sitemaps = False
            self._read_sitemaps()
        if not self._asked_again and len(self._journal.pages) >= self._ask_again_at:
            self.ask_again()

    def _read_sitemaps(self) -> None:
        origins = list(dict.fromkeys(map(origin_of, self._journal.seeds)))
        for origin in origins[:MAX_SITEMAP_HOSTS]:
            future = threads.start(sitemap_links, self._polite, self._journal.scope, f"{origin}/")
            self._errands.append(_Errand(future, partial(self._add_sitemap, origin)))

    def ask_again(self) -> None:
        """Search once more with the words that the crawl has learnt, if it has learnt enough."""
        pages = len(self._journal.pages)
        if (
            self._asked_again < MAX_ASKED_AGAIN
            and pages >= self._pages_when_asked + MIN_PAGES_TO_LEARN
            and any(source.status == "ok" for source in self.sources)
        ):
            self._asked_again += 1
            self._pages_when_asked = pages
            if words := self._journal.strategy.topic_words():
                ask = partial(self._seeder.ask_again, self._topic, words, self._polite.deadline)
                self._errands.append(_Errand(threads.start(ask), self._journal.add_seeds))

    def want_tags(self, urls: Iterable[str]) -> None:
        """Asked as pages are taken, so that on a paced host their tags arrive before they do."""
        new = [url for url in urls if self.sources and url not in self._tagged]
        self._tagged.update(new)
        self._untagged += new
        if len(self._untagged) >= TAG_BATCH and all(e.adds_links for e in self._errands):
            self._ask_tags(self._polite.deadline)

    def recall_tags(self) -> None:
        """The last pages before an interruption may not have had their turn."""
        if self._journal.state.resumed:
            self.want_tags([page.url for page in self._journal.pages.values()][-2 * TAG_BATCH :])

    def finish_tags(self, deadline: float, give_up: Callable[[], bool]) -> None:
        self._errands = [errand for errand in self._errands if not errand.adds_links]
        self._wait(give_up)
        if self._untagged and not give_up():
            self._ask_tags(deadline)
            self._wait(give_up)

    def _wait(self, give_up: Callable[[], bool]) -> None:
        self._journal.record.commit()
        for errand in self._errands:
            threads.finished(errand.future, give_up)
        self.collect()

    def _ask_tags(self, deadline: float) -> None:
        urls, self._untagged = self._untagged, []
        future = threads.start(self._tags_for, urls, deadline)
        self._errands.append(_Errand(future, self._journal.add_tags, adds_links=False))

    def _tags_for(self, urls: list[str], deadline: float) -> dict[str, tuple[Tag, ...]]:
        # Once a name is looked up, the sources know to keep it at home if it is private.
        for origin in dict.fromkeys(map(origin_of, urls)):
            self._polite.client.is_local(f"{origin}/", deadline)
        return self._seeder.tags_for(urls, deadline)

    def _add_sitemap(self, origin: str, links: list[Link]) -> None:
        self._journal.add_links(Page(f"{origin}/sitemap.xml"), links, depth=0)
