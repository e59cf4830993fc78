"""The crawl's loop: send out the best links, grant their requests, and store what comes back.

This thread alone touches the record and the strategy. Each page in flight has a thread that waits
for its host, and worker processes read the bodies.
"""

import time
from collections.abc import Callable, Sequence

from stair.crawl import threads
from stair.crawl.budget import Budget
from stair.crawl.dispatch import Dispatcher
from stair.crawl.fetch import Fetcher
from stair.crawl.flights import Flights, Permit
from stair.crawl.journal import Journal
from stair.crawl.result import Stopped
from stair.crawl.scouts import Scouts
from stair.model import Listener, Notice, Progress
from stair.net.pacing import OUT_OF_TIME
from stair.net.urls import host_of
from stair.store.store import Store

COMMIT_SECONDS = 0.1
INDEX_SECONDS = 2.0
LONG_WAIT = 10.0  # the user is told of it
LAST_CALL_SECONDS = 0.3  # for pages that are being read when the crawl ends


class Loop:
    def __init__(
        self,
        store: Store,
        journal: Journal,
        scouts: Scouts,
        fetcher: Fetcher,
        pages: int,
        listener: Listener,
    ) -> None:
        self._store, self._journal, self._scouts = store, journal, scouts
        self._polite, self._listener = fetcher.polite, listener
        self._flights = Flights(fetcher)
        self._budget = Budget(pages, journal, self._flights)
        self._committed = self._indexed = time.monotonic()
        self._waited_for: set[str] = set()

    def run(self, stop: Callable[[], bool]) -> Stopped:
        try:
            stopped = self._fly(stop)
        finally:
            self._flights.ended = True
        self._store.record.commit()
        self._report()
        return stopped

    def _fly(self, stop: Callable[[], bool]) -> Stopped:
        def must_end() -> bool:
            return stop() or time.monotonic() >= self._polite.deadline

        journal, scouts, flights = self._journal, self._scouts, self._flights
        due = journal.replay(must_end)
        scouts.recall_tags()
        dispatcher = Dispatcher(journal, scouts, flights, self._budget, self._polite, due)
        while not must_end():
            scouts.collect()
            dispatcher.launch()
            if not flights and (stopped := self._idle(dispatcher)):
                return stopped
            landed = self._land()
            decided = self._budget.decide(flights.permits(0 if landed else threads.TICK))
            if decided or time.monotonic() > self._committed + COMMIT_SECONDS:
                self._commit(decided)
        self._wind_down()
        if stop():
            return "stopped"
        journal.dropped[OUT_OF_TIME] += len(flights)
        return "time limit"

    def _idle(self, dispatcher: Dispatcher) -> Stopped | None:
        """Why the crawl ends, now that nothing is in flight, or None if it need not."""
        if self._budget.left <= 0:
            return "page limit"
        self._scouts.ask_again()
        if self._scouts.may_add_links():
            return None
        dispatcher.take(1)
        if self._flights:
            return None
        state = self._journal.strategy.state
        # Links that are open and cannot be taken are on hosts that will not be free in time.
        if state == "open" or self._journal.dropped[OUT_OF_TIME]:
            return "time limit"
        return "frontier cold" if state == "cold" else "no links left"

    def _land(self, in_order: bool = True) -> bool:
        if flight := self._flights.land(in_order):
            self._journal.land(flight)
            if not flight.revalidates:
                self._scouts.want_tags(flight.addresses[-1:])
        return flight is not None

    def _commit(self, decided: Sequence[Permit]) -> None:
        self._store.record.commit()
        for permit in decided:
            permit.answered.set()
        self._committed = time.monotonic()
        if self._committed > self._indexed + INDEX_SECONDS:
            self._store.sync()
            self._indexed = time.monotonic()
            self._flights.excuse(self._indexed - self._committed)
        self._report()

    def _report(self) -> None:
        spent, best = self._journal.state.spent, self._journal.best_titles()
        self._listener(Progress("Crawling", spent, self._budget.pages, best, self._scouts.sources))
        for flight in self._flights:
            wait = flight.pace.free_at - time.monotonic()
            if wait > LONG_WAIT and (host := host_of(flight.url)) not in self._waited_for:
                self._waited_for.add(host)
                self._listener(Notice(f"{host} asks crawlers to wait for {wait:,.0f} seconds."))

    def _wind_down(self) -> None:
        """Keep what has already been fetched."""
        too_long = threads.after(LAST_CALL_SECONDS)
        for flight in [flight for flight in self._flights if flight.reading]:
            threads.finished(flight.future, too_long)
        while self._land(in_order=False):
            pass
