"""A crawler's requests: by robots.txt, at each host's pace, and backing off when told to."""

import math
import threading
import time
from collections.abc import Mapping

from stair.errors import DroppedError
from stair.net.client import (
    CONNECTION_FAILED,
    CONNECTION_LOST,
    CONNECTION_REFUSED,
    Client,
    Reader,
    Response,
    follow,
    retry_after,
)
from stair.net.cookies import Cookies
from stair.net.pacing import FIRST_BACKOFF, OUT_OF_TIME, PAUSE, Pace
from stair.net.robots import UNAVAILABLE, Robots
from stair.net.urls import is_loopback, origin_of

TRIES = 3
ESSENTIAL_TRIES = 4
MAX_WAIT = 60.0  # for a host to be free, when there is no deadline

BUSY = frozenset({429, 503})
PASSING_FAULTS = frozenset({CONNECTION_FAILED, CONNECTION_LOST, CONNECTION_REFUSED})


class Hooks:
    """Is told how a request is getting on, and may end it by raising DroppedError."""

    essential = False  # a seed or a robots.txt, which is tried again after any passing fault

    def waiting(self) -> None:
        """Called now and then while the host is not free."""

    def sending(self, url: str) -> None:
        """Called ahead of each try."""


class _Essential(Hooks):
    essential = True


class PoliteClient:
    """Each call blocks until its host is free, so callers bring a thread for each address."""

    def __init__(self, client: Client, deadline: float = math.inf) -> None:
        self.client = client
        self.deadline = deadline
        self._cookies = Cookies()
        self._paces: dict[str, Pace] = {}
        self._robots: dict[str, Robots] = {}
        self._asking: dict[str, threading.Lock] = {}

    def pace(self, url: str) -> Pace:
        host = url.split("/", 3)[2]  # with its port; http and https are the same server
        return self._paces.get(host) or self._paces.setdefault(host, Pace(is_loopback(url)))

    def robots(self, url: str) -> Robots:
        origin = origin_of(url)
        with self._asking.setdefault(origin, threading.Lock()):
            robots = self._robots.get(origin)
            if robots is None or robots.expires < time.monotonic():
                robots = self._robots[origin] = Robots(origin, self._get_unchecked)
                if robots.crawl_delay:
                    self.pace(url).obey(robots.crawl_delay)
            return robots

    def known_sitemaps(self, origin: str) -> list[str]:
        """Those that a robots.txt which was already read names. This never waits."""
        return self._robots[origin].sitemaps if origin in self._robots else []

    def request(
        self,
        url: str,
        read: Reader,
        headers: Mapping[str, str] | None = None,
        *,
        hooks: Hooks | None = None,
        pause: float = PAUSE,
    ) -> Response:
        """Ask for one address, and follow no redirect."""
        if refusal := self.client.rule.refusal(url):
            raise DroppedError(refusal, origin_of(url))
        self.robots(url).check(url)
        return self._with_retries(url, read, headers, hooks or Hooks(), pause)

    def _get_unchecked(self, url: str, read: Reader) -> Response:
        def ask(hop: str) -> Response:
            if hop != url and (refusal := self.client.rule.refusal(hop)):
                raise DroppedError(UNAVAILABLE, f"it redirects to {origin_of(hop)} ({refusal})")
            return self._with_retries(hop, read, None, _Essential(), pause=0)

        return follow(url, ask)

    def _with_retries(
        self, url: str, read: Reader, headers: Mapping[str, str] | None, hooks: Hooks, pause: float
    ) -> Response:
        pace = self.pace(url)

        def still_wanted() -> None:
            self._check_open()
            hooks.waiting()

        for tries in range(1, 1 + (ESSENTIAL_TRIES if hooks.essential else TRIES)):
            until = self.deadline if self.deadline < math.inf else time.monotonic() + MAX_WAIT
            with pace.turn(until, pause, still_wanted):
                hooks.sending(url)
                pace.wait(until, self._check_open)  # another may have been turned away meanwhile
                answer = self._try(url, read, headers)
                if not _should_retry(answer, tries, hooks.essential, pace, until):
                    break
        if isinstance(answer, DroppedError):
            raise answer
        return answer

    def _try(
        self, url: str, read: Reader, headers: Mapping[str, str] | None
    ) -> Response | DroppedError:
        try:
            return self.client.request(url, read, headers, self.deadline, cookies=self._cookies)
        except DroppedError as error:
            return DroppedError(OUT_OF_TIME) if time.monotonic() >= self.deadline else error

    def _check_open(self) -> None:
        if self.client.closed.is_set():
            raise DroppedError(OUT_OF_TIME)


def _should_retry(
    answer: Response | DroppedError, tries: int, essential: bool, pace: Pace, until: float
) -> bool:
    """It also tells the host's pace how long to wait first."""
    if isinstance(answer, DroppedError):
        # A server may close a kept connection just as it is used again.
        if answer.reason == CONNECTION_LOST and tries == 1:
            return True
        may_pass = answer.reason in PASSING_FAULTS
    elif answer.status in BUSY:
        pace.back_off(retry_after(answer), first_try=tries == 1)
        return True
    else:
        pace.recover()
        may_pass = answer.status >= 500
    delay = FIRST_BACKOFF * 2 ** (tries - 1)
    in_time = time.monotonic() + 2 * delay < until
    if retry := may_pass and essential and tries < ESSENTIAL_TRIES and in_time:
        pace.rest(delay)
    return retry
