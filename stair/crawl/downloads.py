"""The pages that were taken from the frontier and are not yet stored, each with its thread.

They are stored in the order that they were started, so the same web gives the same crawl. One that
is late loses its place, so a slow host holds up no other.
"""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from stair.crawl import threads
from stair.crawl.fetch import Fetched, Fetcher, PageHooks
from stair.errors import DroppedError
from stair.model import Body
from stair.net.pacing import OUT_OF_TIME, Pace

PAGE_LIMIT = "page limit"

MAX_HOLD_UP = 3.0  # seconds for which any page may keep later ones from being stored
MAX_QUEUED = 4  # at a host that has a late page


@dataclass(eq=False)
class Download:
    url: str
    depth: int
    pace: Pace
    is_seed: bool = False
    from_user: bool = False
    revalidates: bool = False
    addresses: list[str] = field(default_factory=list)  # all that lead to this page
    stored: int | None = None  # the page that was found in the record instead
    requests: int = 0
    spent: int = 0  # of the budget
    extracting: bool = False
    started: float = field(default_factory=time.monotonic)
    future: Future[Fetched] = field(default_factory=Future)

    @property
    def waits_for_host(self) -> bool:
        return not (self.extracting or self.future.done())

    def is_late(self, now: float) -> bool:
        return self.pace.is_late(self.started, now) and self.waits_for_host


@dataclass
class PendingRequest:
    """A request that its thread holds back until the loop has counted it on disk."""

    download: Download
    url: str
    refusal: str = ""
    decided: threading.Event = field(default_factory=threading.Event)


class Downloads:
    def __init__(self, fetcher: Fetcher) -> None:
        self.budget_gone = False
        self.ended = False
        self.events: SimpleQueue[PendingRequest | None] = SimpleQueue()  # None only wakes the loop
        self._fetcher = fetcher
        self._threads = threads.ThreadPool()
        self._active: list[Download] = []

    def __iter__(self) -> Iterator[Download]:
        return iter(self._active)

    def __len__(self) -> int:
        return len(self._active)

    def start(self, download: Download, stored: Body | None = None) -> None:
        download.addresses.append(download.url)
        self._active.append(download)
        if download.stored:
            download.future.set_result(Fetched())
            return
        hooks = _Hooks(self, download)
        download.future = self._threads.start(self._fetcher.fetch, download.url, hooks, stored)
        download.future.add_done_callback(lambda _: self.events.put(None))

    def end(self) -> None:
        self.ended = True
        self._threads.close()

    def leading_to(self, url: str) -> Download | None:
        return next((download for download in self._active if url in download.addresses), None)

    def on_time(self) -> list[Download]:
        now = time.monotonic()
        return [download for download in self._active if not download.is_late(now)]

    def crowded_hosts(self) -> set[Pace]:
        now = time.monotonic()
        late = {download.pace for download in self._active if download.is_late(now)}
        queued = Counter(d.pace for d in self._active if d.pace in late and d.waits_for_host)
        return {pace for pace in late if queued[pace] >= MAX_QUEUED}

    def pending_requests(self, seconds: float) -> list[PendingRequest]:
        """Those made since the last call. Waits up to `seconds` for anything to happen."""
        events = []
        with suppress(Empty):
            events.append(self.events.get(timeout=seconds))
            while True:
                events.append(self.events.get_nowait())
        return [event for event in events if event]

    def pop_finished(self, in_order: bool = True) -> Download | None:
        now = time.monotonic()
        for download in self._active:
            if download.future.done():
                self._active.remove(download)
                return download
            if in_order and not download.is_late(now) and now < download.started + MAX_HOLD_UP:
                break
        return None


class _Hooks(PageHooks):
    """Run in a download's own thread, and ask the loop before each request."""

    def __init__(self, downloads: Downloads, download: Download) -> None:
        self._downloads, self._download = downloads, download
        self.essential = download.is_seed

    def waiting(self) -> None:
        if self._downloads.ended:
            raise DroppedError(OUT_OF_TIME)
        if self._downloads.budget_gone and not self._download.revalidates:
            raise DroppedError(PAGE_LIMIT)

    def sending(self, url: str) -> None:
        self._download.extracting = False
        request = PendingRequest(self._download, url)
        self._downloads.events.put(request)
        while not request.decided.wait(threads.TICK):
            if self._downloads.ended:
                raise DroppedError(OUT_OF_TIME)
        if request.refusal:
            raise DroppedError(request.refusal)

    def extracting(self) -> None:
        self._download.extracting = True
