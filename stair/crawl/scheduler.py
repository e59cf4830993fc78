"""What is downloaded next: the user's seeds, then stored pages to revalidate, then the frontier."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice

from stair.crawl.budget import Budget
from stair.crawl.discovery import PATIENCE, Discovery
from stair.crawl.downloads import Download, Downloads
from stair.crawl.result import CrawledPage
from stair.crawl.state import CrawlState
from stair.net.polite import PoliteClient

# The strategy learns from each page, so it is asked for no more than will keep the cores busy.
WINDOW = 16
BATCH = 4  # taken at once, so that one commit serves several requests
MAX_DOWNLOADS = 64  # with those whose hosts are late


class Scheduler:
    def __init__(
        self,
        state: CrawlState,
        discovery: Discovery,
        downloads: Downloads,
        budget: Budget,
        polite: PoliteClient,
        due: Iterable[CrawledPage],
    ) -> None:
        self._state, self._discovery, self._downloads = state, discovery, downloads
        self._budget, self._polite, self._due = budget, polite, deque(due)
        self._half_time = (time.monotonic() + polite.deadline) / 2

    def fill_window(self) -> None:
        on_time = self._downloads.on_time()
        room = min(WINDOW - len(on_time), MAX_DOWNLOADS - len(self._downloads))
        if room < BATCH:
            return
        if seeds := len(self._state.seeds_to_take):
            self.take(min(room, seeds, self._budget.affordable(on_time)))
        elif self._frontier_is_next(room, on_time):
            self.take(min(room, self._budget.affordable(on_time)))
        if not self._downloads:
            self._revalidate(room)

    def take(self, count: int) -> None:
        crowded = self._downloads.crowded_hosts()

        def ready(url: str) -> bool:
            pace = self._polite.pace(url)
            return pace not in crowded and pace.free_at < self._polite.deadline

        for url, depth in self._state.take(count, ready):
            # A download that was redirected here will tell the strategy when it ends.
            if not self._downloads.leading_to(url):
                self._start(self._download(url, depth))

    def _frontier_is_next(self, room: int, on_time: Sequence[Download]) -> bool:
        # Stored pages come first, as they may have new links, but must not take all the time.
        if self._due and time.monotonic() < self._half_time:
            self._revalidate(room)
            on_time = self._downloads.on_time()
        if any(download.from_user or download.revalidates for download in on_time):
            return False
        self._discovery.start_due()
        return not self._discovery.is_busy(within=PATIENCE)

    def _start(self, download: Download) -> None:
        download.stored = self._state.reusable(download.url)
        # A reused page is counted too, so a topic's crawl is the same in any index.
        if download.stored and download.stored not in self._state.pages:
            self._budget.spend(download)
        self._downloads.start(download)

    def _revalidate(self, room: int) -> None:
        crowded, pages = self._downloads.crowded_hosts(), self._state.record.pages
        free = (page for page in self._due if self._polite.pace(page.url) not in crowded)
        for page in list(islice(free, room)):
            self._due.remove(page)
            if page_id := pages.find(page.url):
                download = self._download(page.url, page.depth)
                download.revalidates = True
                self._downloads.start(download, pages.body(page_id))

    def _download(self, url: str, depth: int) -> Download:
        state = self._state
        return Download(
            url, depth, self._polite.pace(url), url in state.seeds, url in state.user_seeds
        )
