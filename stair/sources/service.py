"""What the sources behind an HTTP API share: an address, a pace, and plain words for failure."""

import json
import threading
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from stair.errors import DroppedError
from stair.net import addresses
from stair.net.client import LEFT_ORIGIN, Client, Response, retry_after
from stair.net.urls import host_of, is_local
from stair.settings import Settings
from stair.sources.base import OFFLINE, SourceError, language_code
from stair.sources.quota import Quota

MAX_WAIT = 65  # seconds of Retry-After that are sat out: a limit by the minute, but not by the day
MAX_REQUEST_SECONDS = 15
MAX_TRIES = 3


class RefusedError(SourceError):
    """The service answered, with an HTTP error."""

    def __init__(self, detail: str, code: int) -> None:
        super().__init__(detail)
        self.code = code


class Service:
    """A subclass gives its `name`, its `url` and a `search`."""

    name: str
    url = ""
    searches = 3
    pause = 0.0  # seconds between requests
    quota: Quota | None = None
    key_setting = ""
    key_refusals: tuple[int, ...] = (401, 403)
    advice = ""  # said once, as a crawl starts
    when_throttled = "Try again later."
    when_misdirected = "Check its address."

    def __init__(self, settings: Settings, client: Client, url: str = "") -> None:
        self.settings = settings
        self.language = language_code(settings.language)
        self.key = settings.of_source(self.key_setting) if self.key_setting else ""
        self.url = self.locate(url)
        self.is_local = bool(self.url) and is_local(self.url)
        self.held_until = 0.0  # the end of the last wait for its limit, by `time.monotonic`
        self._resumes = 0.0  # when the next request may go
        self._client = client
        self._one_at_a_time = threading.Lock()

    def locate(self, given: str) -> str:
        """The address to ask. One that stops short of the usual path is completed with it."""
        if not given:
            return self.url
        parts, usual = urlsplit(given), urlsplit(self.url).path
        return parts._replace(path=usual).geturl() if usual.startswith(parts.path) else given

    def headers(self) -> dict[str, str]:
        """Never empty: the client then refuses a redirect to another origin, and keys stay put."""
        return {"Accept": "application/json"}

    def get_json(self, params: Mapping[str, object], deadline: float, url: str = "") -> Any:
        try:
            return json.loads(self.get(params, deadline, url))
        except ValueError:
            raise SourceError(
                f"Its reply is malformed: not JSON. {self.when_misdirected}"
            ) from None

    def get(self, params: Mapping[str, object], deadline: float, url: str = "") -> bytes:
        """The body of a good reply. A short Retry-After is sat out, and a long one reported."""
        if not (self.key.isascii() and self.key.isprintable()):
            raise SourceError(f"Its key holds a stray character. Check {self._key_variable}.")
        with self._one_at_a_time:
            for _ in range(MAX_TRIES):
                response = self._request(url or self.url, params, deadline)
                wait = retry_after(response)
                if response.status == 200:
                    return response.body
                if response.status != 429 and wait is None:
                    raise RefusedError(self.explain(response), response.status)
                self._hold_off(MAX_WAIT if wait is None else wait)
                if wait is None:
                    break  # its allowance may be a month's
        raise self.throttled()

    def explain(self, response: Response) -> str:
        """The cause and the cure. The body is not quoted, since it may repeat the key."""
        if response.status in self.key_refusals and self.key_setting:
            cure = f"{'Check' if self.key else 'Set'} {self._key_variable}."
        elif response.status == 401:
            cure = "It wants a log-in, and stair sends none. Give an address that needs none."
        elif response.status >= 500:
            cure = "Try again later."
        else:
            cure = self.when_misdirected
        return f"{host_of(self.url)} answered HTTP {response.status}. {cure}"

    def throttled(self) -> SourceError:
        wait = self._resumes - time.monotonic()
        long = f", for the next {_duration(wait)}" if wait > MAX_WAIT else ""
        return SourceError(f"It limits requests{long}. {self.when_throttled}", "throttled")

    @property
    def _key_variable(self) -> str:
        return f"STAIR_{self.key_setting.upper()}"

    def _hold_off(self, seconds: float) -> None:
        self._resumes = max(self._resumes, time.monotonic() + seconds)
        if self.quota:
            self.quota.spend_all(seconds)

    def _wait_turn(self, deadline: float) -> None:
        latest = min(deadline, time.monotonic() + MAX_WAIT)
        while self._resumes <= latest:
            if (wait := self._resumes - time.monotonic()) > self.pause:
                self.held_until = self._resumes
            time.sleep(max(0, wait))
            if not (self.quota and (wait := self.quota.take())):
                return
            self._resumes = time.monotonic() + wait
        raise self.throttled()

    def _request(self, url: str, params: Mapping[str, object], deadline: float) -> Response:
        if self._client.rule.refusal(url) == addresses.OFFLINE:
            raise SourceError(OFFLINE)
        self._wait_turn(deadline)
        deadline = min(deadline, time.monotonic() + MAX_REQUEST_SECONDS)
        try:
            return self._client.get(url, params=params, headers=self.headers(), deadline=deadline)
        except DroppedError as error:
            if error.reason == LEFT_ORIGIN:
                cure = "If you trust that, give it as the source's address."
                raise SourceError(f"It redirects to {error.detail}. {cure}") from None
            cause = f"No answer from {host_of(url)} ({error.reason})"
            raise SourceError(f"{cause}. Check the address and the network.") from None
        finally:
            self._resumes = time.monotonic() + self.pause


def _duration(seconds: float) -> str:
    for unit, length in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} s"
