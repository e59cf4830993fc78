"""The scripts and data that a page in the browser asks for, fetched as the crawl fetches pages."""

import threading
from collections.abc import Sequence

from stair.errors import DroppedError
from stair.net import urls
from stair.net.addresses import PRIVATE
from stair.net.client import Response, follow, read_body
from stair.net.polite import Hooks, PoliteClient

MAX_REQUESTS = 100  # of one page
MAX_PAGE_BYTES = 50_000_000
MAX_CACHED_BYTES = 50_000_000


class Resources:
    """What a crawl's pages share. A site's scripts are the same on each, and are fetched once."""

    def __init__(self, polite: PoliteClient, skip_sites: Sequence[str]) -> None:
        self.polite = polite
        # Scripts often live on another host, so --site does not hold for them.
        self.skip_sites = skip_sites
        self._cache: dict[tuple[str, str], Response] = {}
        self._cached_bytes = 0

    def request(self, url: str, accept: str, hooks: Hooks) -> Response:
        if cached := self._cache.get((url, accept)):
            return cached
        response = self.polite.request(url, read_body, {"Accept": accept}, hooks=hooks)
        if response.status == 200 and self._cached_bytes + len(response.body) <= MAX_CACHED_BYTES:
            self._cached_bytes += len(response.body)
            self._cache[url, accept] = response
        return response


class PageRequests(Hooks):
    """Those of one page, which end when it closes or has had its share."""

    def __init__(self, resources: Resources, page_url: str) -> None:
        self.made = self.under_way = 0
        self._resources = resources
        self._is_local = resources.polite.client.is_local
        self._page_url = page_url
        self._bytes = 0
        self._ended = False
        self._lock = threading.Lock()

    def get(self, url: str, accept: str) -> Response | None:
        """The answer after any redirects, or None if it was refused or failed. This blocks."""
        with self._lock:
            if self.made >= MAX_REQUESTS or len(url) > urls.MAX_URL_LENGTH:
                return None
            self.made += 1
            self.under_way += 1
        try:
            return follow(url, lambda hop: self._get_one(hop, accept))
        except DroppedError:
            return None
        finally:
            with self._lock:
                self.under_way -= 1

    def end(self) -> None:
        self._ended = True

    def waiting(self) -> None:
        if self._ended or self._bytes > MAX_PAGE_BYTES:
            raise DroppedError("stopped")

    def sending(self, url: str) -> None:
        self.waiting()

    def _get_one(self, url: str, accept: str) -> Response:
        address = urls.normalise(url)
        if not address or urls.on_site(address, self._resources.skip_sites):
            raise DroppedError("bad address")
        # A script reads what it is given and can send it on, so a private host that the user
        # opened to the crawl stays closed to the pages of every other site.
        if self._is_local(address) and not urls.same_site(address, self._page_url):
            raise DroppedError(PRIVATE)
        # With its query as it was written, since an API may need what a page's address does not.
        query = url.partition("#")[0].partition("?")[2]
        target = address.partition("#")[0].partition("?")[0] + (query and f"?{query}")
        response = self._resources.request(target, accept, self)
        self._bytes += len(response.body)
        return response
