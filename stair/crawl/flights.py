"""The pages in flight: taken from the frontier, and not yet stored.

They land in the order that they took off, so the same web gives the same crawl. One that is late
loses its place, so a slow host holds up no other.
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

MAX_HOLD_UP = 3.0  # seconds for which any page may keep later ones from landing
MAX_QUEUED = 4  # at a host that has a late page


@dataclass(eq=False)
class Flight:
    url: str
    depth: int
    pace: Pace
    from_user: bool = False
    revalidates: bool = False
    addresses: list[str] = field(default_factory=list)  # all that lead to this page
    stored: int | None = None  # the page that was found in the record instead
    requests: int = 0
    spent: int = 0  # of the budget
    reading: bool = False
    started: float = field(default_factory=time.monotonic)
    future: Future[Fetched] = field(default_factory=Future)

    @property
    def waits_for_host(self) -> bool:
        return not (self.reading or self.future.done())

    def is_late(self, now: float) -> bool:
        return self.waits_for_host and self.pace.is_late(self.started, now)


@dataclass
class Permit:
    """A thread's wish to send a request. The budget is on disk before any is granted."""

    flight: Flight
    url: str
    refusal: str = ""
    answered: threading.Event = field(default_factory=threading.Event)


class Flights:
    def __init__(self, fetcher: Fetcher) -> None:
        self.budget_gone = False
        self.ended = False
        self._fetcher = fetcher
        self._flights: list[Flight] = []
        self.events: SimpleQueue[Permit | None] = SimpleQueue()  # None only wakes the loop

    def __iter__(self) -> Iterator[Flight]:
        return iter(self._flights)

    def __len__(self) -> int:
        return len(self._flights)

    def launch(self, flight: Flight, stored: Body | None = None) -> None:
        flight.addresses.append(flight.url)
        self._flights.append(flight)
        if flight.stored:
            flight.future.set_result(Fetched())
            return
        flight.future = threads.start(self._fetcher.fetch, flight.url, _Pilot(self, flight), stored)
        flight.future.add_done_callback(lambda _: self.events.put(None))

    def bound_for(self, url: str) -> Flight | None:
        return next((flight for flight in self._flights if url in flight.addresses), None)

    def on_time(self) -> list[Flight]:
        now = time.monotonic()
        return [flight for flight in self._flights if not flight.is_late(now)]

    def excuse(self, seconds: float) -> None:
        """The loop was busy for so long, which makes no host late."""
        for flight in self._flights:
            flight.started += seconds

    def crowded_hosts(self) -> set[Pace]:
        now = time.monotonic()
        queued = Counter(flight.pace for flight in self._flights if flight.waits_for_host)
        return {f.pace for f in self._flights if f.is_late(now) and queued[f.pace] >= MAX_QUEUED}

    def permits(self, seconds: float) -> list[Permit]:
        """Those asked for since the last call. Waits up to `seconds` for anything to happen."""
        events = []
        with suppress(Empty):
            events.append(self.events.get(timeout=seconds))
            while True:
                events.append(self.events.get_nowait())
        return [event for event in events if event]

    def land(self, in_order: bool = True) -> Flight | None:
        """Take out the next page that has arrived."""
        now = time.monotonic()
        for flight in self._flights:
            if flight.future.done():
                self._flights.remove(flight)
                return flight
            if in_order and not flight.is_late(now) and now < flight.started + MAX_HOLD_UP:
                break
        return None


@dataclass
class _Pilot(PageHooks):
    """A flight's own thread, as the loop hears from it."""

    flights: Flights
    flight: Flight

    def waiting(self) -> None:
        if self.flights.ended:
            raise DroppedError(OUT_OF_TIME)
        if self.flights.budget_gone and not self.flight.revalidates:
            raise DroppedError(PAGE_LIMIT)

    def sending(self, url: str) -> None:
        self.flight.reading = False
        permit = Permit(self.flight, url)
        self.flights.events.put(permit)
        while not permit.answered.wait(threads.TICK):
            if self.flights.ended:
                raise DroppedError(OUT_OF_TIME)
        if permit.refusal:
            raise DroppedError(permit.refusal)

    def reading(self) -> None:
        self.flight.reading = True
