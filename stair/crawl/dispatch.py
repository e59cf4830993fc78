"""What takes off next: the user's seeds, then stored pages to revalidate, then the frontier."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice

from stair.crawl.budget import Budget
from stair.crawl.flights import Flight, Flights
from stair.crawl.journal import Journal
from stair.crawl.result import CrawledPage
from stair.crawl.scouts import PATIENCE, Scouts
from stair.net.polite import PoliteClient

# The strategy learns from each page, so it is asked for no more than will keep the cores busy.
WINDOW = 16
BATCH = 4  # taken at once, so that one commit serves several requests
MAX_FLIGHTS = 64  # with those whose hosts are late


class Dispatcher:
    def __init__(
        self,
        journal: Journal,
        scouts: Scouts,
        flights: Flights,
        budget: Budget,
        polite: PoliteClient,
        due: Iterable[CrawledPage],
    ) -> None:
        self._journal, self._scouts, self._flights = journal, scouts, flights
        self._budget, self._polite, self._due = budget, polite, deque(due)
        self._half_time = (time.monotonic() + polite.deadline) / 2

    def launch(self) -> None:
        on_time = self._flights.on_time()
        room = min(WINDOW - len(on_time), MAX_FLIGHTS - len(self._flights))
        if room < BATCH:
            return
        if seeds := len(self._journal.seeds_to_take):
            self.take(min(room, seeds, self._budget.affordable(on_time)))
        elif self._frontier_is_next(room, on_time):
            self.take(min(room, self._budget.affordable(on_time)))
        if not self._flights:
            self._revalidate(room)

    def take(self, count: int) -> None:
        crowded = self._flights.crowded_hosts()

        def ready(url: str) -> bool:
            pace = self._polite.pace(url)
            return pace not in crowded and pace.free_at < self._polite.deadline

        for url, depth in self._journal.strategy.take(count, ready):
            self._journal.seeds_to_take.discard(url)
            # A flight that was redirected here will tell the strategy when it lands.
            if not self._flights.bound_for(url):
                self._take_off(self._flight(url, depth))

    def _frontier_is_next(self, room: int, on_time: Sequence[Flight]) -> bool:
        # Stored pages come first, as they may have new links, but must not take all the time.
        if time.monotonic() < self._half_time:
            self._revalidate(room)
            if any(flight.revalidates for flight in self._flights.on_time()):
                return False
        if any(flight.from_user for flight in on_time):
            return False
        self._scouts.send_out()
        return not self._scouts.may_add_links(within=PATIENCE)

    def _take_off(self, flight: Flight) -> None:
        flight.stored = self._journal.reusable(flight.url)
        # A reused page is counted too, so a topic's crawl is the same in any index.
        if flight.stored and flight.stored not in self._journal.pages:
            self._budget.spend(flight)
        self._flights.launch(flight)
        self._scouts.want_tags([flight.url])

    def _revalidate(self, room: int) -> None:
        crowded, pages = self._flights.crowded_hosts(), self._journal.record.pages
        free = (page for page in self._due if self._polite.pace(page.url) not in crowded)
        for page in list(islice(free, room)):
            self._due.remove(page)
            if page_id := pages.find(page.url):
                flight = self._flight(page.url, page.depth)
                flight.revalidates = True
                self._flights.launch(flight, pages.body(page_id))

    def _flight(self, url: str, depth: int) -> Flight:
        return Flight(url, depth, self._polite.pace(url), url in self._journal.user_seeds)
