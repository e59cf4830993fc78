"""Whose turn it is at one host, and how long that host is left alone between requests."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stair.errors import DroppedError

PAUSE = 0.5  # after each answer from another machine, which also gets one connection only
LOOPBACK_CONNECTIONS = 4

# A host that turns us away without saying for how long is left for this, doubled each time.
FIRST_BACKOFF = 0.5
MAX_BACKOFF = 8.0
MAX_REFUSALS = 8  # different addresses in a row; then the host is given up

# Waiting one's turn at a host that keeps its pace is not being late, up to a point.
LATE_ON_LOOPBACK = 0.5
LATE_IF_SILENT = 2.0
LATE_ANYWAY = 15.0

CHECK_EVERY = 0.2

OUT_OF_TIME = "out of time"
THROTTLED = "throttled"


class Pace:
    """Requests go in the order that they arrive."""

    def __init__(self, loopback: bool) -> None:
        self.free_at = 0.0
        self._loopback = loopback
        self._crawl_delay = 0.0
        self._backoff = 0.0
        self._refusals = 0
        self._answered_at = 0.0
        self._active = 0
        self._line: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def is_late(self, since: float, now: float) -> bool:
        """Whether the host is to blame for an answer that has been awaited `since` then."""
        if self._loopback:
            return now - since > LATE_ON_LOOPBACK
        return now - since > LATE_ANYWAY or now - max(since, self._answered_at) > LATE_IF_SILENT

    @contextmanager
    def turn(self, deadline: float, pause: float, check: Callable[[], None]) -> Iterator[None]:
        """Wait for the host, or raise DroppedError at once if it will not be free in time."""
        called = threading.Event()
        with self._lock:
            self._line.append(called)
            self._call_next()
        called.wait()
        try:
            self.wait(deadline, check)
            try:
                yield
            finally:
                self.rest(max(0 if self._loopback else pause, self._crawl_delay))
        finally:
            with self._lock:
                self._active -= 1
                self._call_next()

    def wait(self, deadline: float, check: Callable[[], None]) -> None:
        """`check` is called now and then, and ends the wait by raising."""
        while True:
            now = time.monotonic()
            if self._refusals >= MAX_REFUSALS or (self._backoff and self.free_at > deadline):
                raise DroppedError(THROTTLED)
            if max(now, self.free_at) > deadline:
                asked = f"its robots.txt asks for {self._crawl_delay:g} s between requests"
                raise DroppedError(OUT_OF_TIME, asked if self._crawl_delay else "")
            if now >= self.free_at:
                return
            check()
            time.sleep(min(self.free_at - now, CHECK_EVERY))

    def obey(self, crawl_delay: float) -> None:
        self._crawl_delay = crawl_delay
        self.rest(crawl_delay)

    def back_off(self, retry_after: float | None, first_try: bool) -> None:
        # Requests that were under way together are one refusal, not several.
        if time.monotonic() >= self.free_at:
            self._refusals += first_try
            self._backoff = min(2 * self._backoff or FIRST_BACKOFF, MAX_BACKOFF)
        self.rest(retry_after or self._backoff)

    def recover(self) -> None:
        """An answer came. The pace picks up by steps, so as not to be turned away again."""
        self._refusals = 0
        self._answered_at = time.monotonic()
        if self._backoff:
            self._backoff = min(self._backoff / 2, PAUSE) if self._backoff > 0.05 else 0.0
            self.rest(self._backoff)

    def rest(self, seconds: float) -> None:
        with self._lock:
            self.free_at = max(self.free_at, time.monotonic() + seconds)

    def _call_next(self) -> None:
        hurried = self._loopback and not (self._crawl_delay or self._backoff)
        while self._line and self._active < (LOOPBACK_CONNECTIONS if hurried else 1):
            self._active += 1
            self._line.popleft().set()
