"""The crawl's loop: start the best downloads, grant their requests, and store what comes back.

This thread alone touches the crawl's state. Each download has a thread that waits for its host,
and worker processes read the bodies.
"""

import time
from collections.abc import Callable, Sequence

from stair.crawl import threads
from stair.crawl.budget import Budget
from stair.crawl.discovery import Discovery
from stair.crawl.downloads import Downloads, PendingRequest
from stair.crawl.fetch import Fetcher
from stair.crawl.indexing import BackgroundIndexer
from stair.crawl.result import CrawledPage, Stopped
from stair.crawl.scheduler import Scheduler
from stair.crawl.state import CrawlState
from stair.model import Listener, Notice, Progress
from stair.net.pacing import OUT_OF_TIME
from stair.net.urls import host_of

COMMIT_SECONDS = 0.1
LONG_WAIT = 10.0  # the user is told of it
LAST_CALL_SECONDS = 0.3  # for pages that are being read when the crawl ends


class Loop:
    """`due` are the stored pages to revalidate."""

    def __init__(
        self,
        state: CrawlState,
        discovery: Discovery,
        fetcher: Fetcher,
        indexer: BackgroundIndexer,
        due: Sequence[CrawledPage],
        listener: Listener,
    ) -> None:
        self._state, self._discovery, self._indexer = state, discovery, indexer
        self._polite, self._listener = fetcher.polite, listener
        self._downloads = Downloads(fetcher)
        self._budget = Budget(state, self._downloads)
        self._scheduler = Scheduler(
            state, discovery, self._downloads, self._budget, self._polite, due
        )
        self._committed = time.monotonic()
        self._waited_for: set[str] = set()

    def run(self, stop: Callable[[], bool]) -> Stopped:
        try:
            stopped = self._crawl(stop) or self._wind_down(stop)
        finally:
            self._downloads.end()
        self._state.record.commit()
        self._report()
        return stopped

    def _crawl(self, stop: Callable[[], bool]) -> Stopped | None:
        """None if it was cut short."""
        while not stop() and time.monotonic() < self._polite.deadline:
            self._discovery.collect()
            self._state.tagger.collect()
            self._scheduler.fill_window()
            if not self._downloads and (stopped := self._idle()):
                return stopped
            stored = self._store_next()
            requests = self._downloads.pending_requests(0 if stored else threads.TICK)
            decided = self._budget.decide(requests)
            if decided or time.monotonic() > self._committed + COMMIT_SECONDS:
                self._commit(decided)
        return None

    def _idle(self) -> Stopped | None:
        """Why the crawl ends, now that nothing is being downloaded, or None if it need not."""
        if self._budget.left <= 0:
            return "page limit"
        if not self._discovery.is_busy():
            self._scheduler.take(1)
        if not self._downloads:
            self._discovery.start_remaining()
        if self._downloads or self._discovery.is_busy():
            return None
        state = self._state.strategy.state
        # Links that are open and cannot be taken are on hosts that will not be free in time.
        if state == "open" or self._state.dropped[OUT_OF_TIME]:
            return "time limit"
        return "frontier cold" if state == "cold" else "no links left"

    def _store_next(self, in_order: bool = True) -> bool:
        if download := self._downloads.pop_finished(in_order):
            self._state.finish(download)
        return download is not None

    def _commit(self, decided: Sequence[PendingRequest]) -> None:
        self._state.record.commit()
        for request in decided:
            request.decided.set()
        self._committed = time.monotonic()
        self._indexer.note_commit()
        self._report()

    def _report(self) -> None:
        best = tuple(page.title for page in self._state.best)
        spent, sources = self._state.saved.spent, self._discovery.sources
        self._listener(Progress("Crawling", spent, self._budget.pages, best, sources))
        for download in self._downloads:
            wait = download.pace.free_at - time.monotonic()
            if wait > LONG_WAIT and (host := host_of(download.url)) not in self._waited_for:
                self._waited_for.add(host)
                self._listener(Notice(f"{host} asks crawlers to wait for {wait:,.0f} seconds."))

    def _wind_down(self, stop: Callable[[], bool]) -> Stopped:
        """Keep what has already been fetched."""
        too_long = threads.after(LAST_CALL_SECONDS)
        for download in [download for download in self._downloads if download.extracting]:
            threads.finished(download.future, too_long)
        while self._store_next(in_order=False):
            pass
        if stop():
            return "stopped"
        for download in self._downloads:
            self._state.skip(download.url, OUT_OF_TIME)
        return "time limit"
