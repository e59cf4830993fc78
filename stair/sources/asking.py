"""Asks sources at the same time, under one deadline, so that none can break or stall a crawl."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from stair.model import Listener, Notice, Seed, SourceStatus, ignore
from stair.net.urls import normalise
from stair.sources.base import SeedSource, SourceError, result
from stair.sources.fusion import page_key

MAX_SECONDS = 15  # for one source, not counting a wait that it was told to keep
LONG_WAIT = 5  # the user is told of one
WIND_UP = 0.1  # for a source whose request timed out to hand over what it has
MAX_PAGES = 4
MAX_RESULTS = 200  # from one search, whatever the service sends

_Item = TypeVar("_Item")
_Source = TypeVar("_Source", bound=SeedSource)


@dataclass(frozen=True)
class Answer(Generic[_Item]):
    """What a source gave, and what stopped it if it did not finish."""

    items: list[_Item]
    error: SourceError | None


@dataclass
class Tally:
    """How a source has done so far."""

    name: str
    seeds: int = 0  # of its results, those that were kept
    results: int = 0
    error: SourceError | None = None

    def note(self, answer: Answer[Seed]) -> None:
        self.results += len(answer.items)
        self.error = answer.error

    @property
    def status(self) -> SourceStatus:
        if self.seeds:
            stopped = self.error and self.error.status != "empty"
            detail = f"It stopped early. {self.error}" if stopped else ""
            return SourceStatus(self.name, "ok", self.seeds, detail)
        if self.error:
            return SourceStatus(self.name, self.error.status, 0, str(self.error))
        cause = "None of its results is on the topic" if self.results else "It has no results"
        return SourceStatus(self.name, "empty", 0, f"{cause}. Try fewer or commoner words.")


def ask_all(
    sources: Sequence[_Source],
    question: Callable[[_Source, float], Iterator[_Item]],
    deadline: float,
    listener: Listener = ignore,
) -> dict[_Source, Answer[_Item]]:
    """What each source has given by the deadline."""
    calls = {source: _Call(source, question(source, deadline - WIND_UP)) for source in sources}
    return {source: call.answer(deadline, listener) for source, call in calls.items()}


def briefly(deadline: float = math.inf) -> float:
    """A deadline for a question whose answer is not worth sitting out a service's limit."""
    return min(deadline, time.monotonic() + MAX_SECONDS)


def results(source: SeedSource, query: str, wanted: int, deadline: float) -> Iterator[Seed]:
    """A search's usable results, turning pages until there are enough or none is new."""
    seen: set[str] = set()
    for number, page in enumerate(source.search(query, deadline), 1):
        fresh = 0
        for seed in page:
            url = normalise(seed.url)
            if url and page_key(url) not in seen and len(seen) < MAX_RESULTS:
                seen.add(page_key(url))
                fresh += 1
                # Made again, since a plug-in may not have cleaned it.
                tags = (tag.name for tag in seed.tags)
                yield result(source.name, url, seed.title, seed.snippet, tags)
        if len(seen) >= wanted or number == MAX_PAGES or (number > 1 and not fresh):
            return


class _Call(Generic[_Item]):
    """Runs in a daemon thread, which unlike a pool's does not hold up the exit if it hangs."""

    def __init__(self, source: SeedSource, items: Iterator[_Item]) -> None:
        self._source = source
        self._started = time.monotonic()
        self._items: list[_Item] = []
        self._error: SourceError | None = SourceError("It did not answer in time. Try again later.")
        self._thread = threading.Thread(target=self._collect, args=(items,), daemon=True)
        self._thread.start()

    def answer(self, deadline: float, listener: Listener) -> Answer[_Item]:
        told = 0.0
        while self._thread.is_alive():
            held = getattr(self._source, "held_until", 0.0)
            if (wait := held - time.monotonic()) > LONG_WAIT and held != told:
                listener(Notice(f"Waiting {wait:.0f} s, as {self._source.name} limits requests."))
                told = held
            end = max(self._started, held) + MAX_SECONDS
            if (left := min(end, deadline) - time.monotonic()) <= 0:
                break
            self._thread.join(min(left, 1))
        return Answer(self._items[:], self._error)

    def _collect(self, items: Iterator[_Item]) -> None:
        try:
            for item in items:
                self._items.append(item)
            self._error = None
        except SourceError as error:
            self._error = error
        except Exception as error:  # a reply of the wrong shape can raise nearly anything
            self._error = SourceError(
                "Its reply is malformed: it has no list of results that stair can read "
                f"({type(error).__name__}). "
                "Check its address, or try again later."
            )
