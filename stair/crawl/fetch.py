"""One page, from its address to its text. This blocks, so each page has a thread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from stair.crawl.scope import UNSUPPORTED, Scope
from stair.errors import DroppedError
from stair.extract.result import Extracted
from stair.extract.workers import read_page, value_of
from stair.model import Body
from stair.net.client import MAX_BODY, Response, follow, read_body
from stair.net.polite import Hooks, PoliteClient
from stair.net.robots import header_rules
from stair.net.urls import normalise
from stair.processes import Pool

FEED = "feed"
SCRIPT_SHELL = "script-only shell"

MAX_PDF = 25_000_000

ACCEPT = "text/html, application/xhtml+xml, application/pdf;q=0.8, text/*;q=0.8, */*;q=0.1"
NEVER_PAGES = ("image/", "audio/", "video/", "font/", "application/zip", "application/vnd.")


@dataclass(frozen=True)
class Fetched:
    """With neither `extracted` nor `location`, the stored copy is still current."""

    body: Body | None = None
    extracted: Extracted | None = None
    location: str | None = None
    sets_cookie: bool = False


class PageHooks(Hooks):
    def extracting(self) -> None:
        """Called when the host has answered, and the body goes to a worker."""


@dataclass(frozen=True)
class Fetcher:
    polite: PoliteClient
    scope: Scope
    pool: Pool
    render: Callable[[str, Body], Body] | None = None  # a browser's, for script-only pages

    def fetch(self, url: str, hooks: PageHooks, stored: Body | None = None) -> Fetched:
        """Follow redirects, in headers or in markup, to a page, or raise DroppedError.

        `stored` is the copy to revalidate.
        """
        return follow(url, lambda hop: self._fetch_one(hop, hooks, stored if hop == url else None))

    def _fetch_one(self, url: str, hooks: PageHooks, stored: Body | None) -> Fetched:
        self.scope.check(url)
        response = self.polite.request(url, _read, _headers(stored), hooks=hooks)
        if response.location:
            return Fetched(location=response.location, sets_cookie=response.sets_cookie)
        if stored and response.status == 304:
            return Fetched()
        if not _is_page(response):
            raise DroppedError(f"HTTP {response.status}")
        names = ("Content-Type", "ETag", "Last-Modified")
        body = Body(response.body, *(response.headers.get(name, "") for name in names))
        if body == stored:
            return Fetched()
        hooks.extracting()
        url = normalise(url) or url
        extracted = value_of(read_page(self.pool, url.partition("#")[0], body))
        if self.render and extracted.junk == SCRIPT_SHELL:
            # The drawn page has no ETag, so it is drawn again each time: its shell never changes.
            body = self.render(url, body)
            extracted = value_of(read_page(self.pool, url, body))
            extracted = replace(extracted, links=(*extracted.links, *extracted.routes))
        return Fetched(body, _obeying(response, extracted), extracted.redirect or None)


def _headers(stored: Body | None) -> dict[str, str]:
    headers = {"Accept": ACCEPT}
    if stored:
        headers |= {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
    return {name: value for name, value in headers.items() if value}


def _is_page(response: Response) -> bool:
    return response.status in (200, 203)


def _read(response: Response, chunks: Iterator[bytes]) -> bytes:
    if not _is_page(response):
        return b""
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if media_type.startswith(NEVER_PAGES):
        raise DroppedError(UNSUPPORTED, media_type)
    return read_body(response, chunks, MAX_PDF if media_type.endswith("pdf") else MAX_BODY)


def _obeying(response: Response, extracted: Extracted) -> Extracted:
    rules = header_rules(response)
    if rules & {"noindex", "none"}:
        extracted = replace(extracted, noindex=True)
    if rules & {"nofollow", "none"}:
        extracted = replace(extracted, nofollow=True, links=())
    return extracted
