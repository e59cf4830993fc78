"""The page budget. Every request for a page is granted here, or refused."""

from collections.abc import Sequence

from stair.crawl.downloads import PAGE_LIMIT, Download, Downloads, PendingRequest
from stair.crawl.refusals import REFUSING_HOST
from stair.crawl.state import DUPLICATE, CrawlState

MAX_UNSTORED = 32  # pages requested and not yet stored: the most that a crash can lose


class Budget:
    def __init__(self, state: CrawlState, downloads: Downloads) -> None:
        self.pages = state.strategy.options.pages
        self._state, self._downloads = state, downloads
        self._undecided: list[PendingRequest] = []

    @property
    def left(self) -> int:
        return self.pages - self._state.saved.spent

    def affordable(self, on_time: Sequence[Download]) -> int:
        """How many more downloads may start.

        Each is allowed for as two requests, or the last ones could not be redirected. Nothing is
        held back for a page whose host is late, but the first try at a user's seed.
        """
        held = sum(max(0, 2 - download.spent) for download in on_time)
        held += sum(d.from_user and not d.requests and d not in on_time for d in self._downloads)
        return max(0, (self.left - held + 1) // 2)

    def spend(self, download: Download) -> None:
        download.spent += 1
        self._state.saved.spend()
        self._downloads.budget_gone = self.left <= 0

    def decide(self, asked: Sequence[PendingRequest]) -> list[PendingRequest]:
        """The requests that can be answered, as soon as the record is committed."""
        requests, self._undecided = [*self._undecided, *asked], []
        decided = []
        for request in requests:
            unstored = sum(download.requests > 0 for download in self._downloads)
            if request.download.requests or unstored < MAX_UNSTORED:
                request.refusal = self._refusal(request.download, request.url)
                decided.append(request)
            else:
                self._undecided.append(request)
        return decided

    def _refusal(self, download: Download, url: str) -> str:
        if self._redirects_to_known(download, url):
            return DUPLICATE
        if self._state.refusals.gave_up_on(url, patient=download.from_user):
            return REFUSING_HOST
        if not (download.revalidates and url == download.url):
            if self.left <= 0:
                return PAGE_LIMIT
            self.spend(download)
        download.requests += 1
        return ""

    def _redirects_to_known(self, download: Download, url: str) -> bool:
        """Note a redirect. The addresses that led to it go to whichever download has that page."""
        if url in download.addresses:
            return False
        if other := self._downloads.leading_to(url):
            other.addresses += download.addresses
            download.addresses = []
            return True
        download.addresses.append(url)
        download.stored = self._state.reusable(url)
        return bool(download.stored) or url in self._state.dead
