"""The one door to the network. Every request passes the address rule and the limits here."""

import logging
import math
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from pathlib import Path
from string import punctuation
from typing import Any, Protocol, TypeVar
from urllib.parse import quote, urlencode
from urllib.request import getproxies

import requests
import urllib3
from ada_url import join_url

from stair.errors import DroppedError
from stair.files import replacing
from stair.model import Listener, Progress, ignore
from stair.net import urls
from stair.net.addresses import AddressRule
from stair.net.cookies import Cookies
from stair.net.transport import FIRST_SECONDS, Clock, Transport, resolve
from stair.settings import VERSION, Settings

log = logging.getLogger(__name__)

MAX_BODY = 10_000_000  # bytes, after decompression
MAX_DOWNLOAD = 2_000_000_000
MAX_REDIRECTS = 5
MAX_REQUEST_SECONDS = 60.0
CHUNK = 1 << 18

REDIRECTS = frozenset({301, 302, 303, 307, 308})
TOO_LARGE = "too large"
TOO_SLOW = "too slow"
REDIRECT_LOOP = "redirect loop"
TOO_MANY_REDIRECTS = "too many redirects"
CONNECTION_LOST = "connection lost"
CONNECTION_REFUSED = "connection refused"
CONNECTION_FAILED = "connection failed"
LEFT_ORIGIN = "redirect to another site"

# The first kind that is found among an error's causes gives the reason.
FAILURES: tuple[tuple[type[BaseException] | tuple[type[BaseException], ...], str], ...] = (
    ((TimeoutError, urllib3.exceptions.ReadTimeoutError), TOO_SLOW),
    ((urllib3.exceptions.ProxyError, requests.exceptions.InvalidSchema), "proxy failed"),
    (ssl.SSLCertVerificationError, "bad certificate"),
    (ssl.SSLError, "TLS failed"),
    (ConnectionRefusedError, CONNECTION_REFUSED),
    (urllib3.exceptions.DecodeError, "damaged body"),
    ((ConnectionResetError, BrokenPipeError, urllib3.exceptions.IncompleteRead), CONNECTION_LOST),
    ((requests.exceptions.InvalidURL, urllib3.exceptions.LocationValueError), "bad address"),
)


class _Answer(Protocol):
    @property
    def location(self) -> str | None: ...

    @property
    def sets_cookie(self) -> bool: ...


_Final = TypeVar("_Final", bound=_Answer)


@dataclass(frozen=True)
class Response:
    url: str  # the address that answered
    status: int
    headers: Mapping[str, str]  # found whatever their case
    body: bytes = b""

    @property
    def sets_cookie(self) -> bool:
        return "Set-Cookie" in self.headers

    @property
    def location(self) -> str | None:
        """Where a redirect leads, or None if this is not one."""
        if self.status not in REDIRECTS or "Location" not in self.headers:
            return None
        # Headers are read as Latin-1. The server gets its own bytes back, whatever they spell.
        target = quote(self.headers["Location"], safe=punctuation + " ", encoding="latin-1")
        if not (url := urls.normalise(target, self.url)):
            raise DroppedError("bad redirect")
        # A site that only adds a session id to the address will not answer without it.
        return join_url(self.url, target).partition("#")[0] if url == self.url else url


# Takes the head of an answer and its body as it arrives, and gives the bytes to keep.
Reader = Callable[[Response, Iterator[bytes]], bytes]


class Client:
    """Safe to share between threads. It knows nothing of robots.txt."""

    def __init__(self, settings: Settings) -> None:
        self.rule = AddressRule(settings)
        self.closed = threading.Event()
        self._transport = Transport()
        self._proxies = getproxies()
        self._headers = {"User-Agent": user_agent(settings), "Accept-Encoding": "gzip, deflate"}

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Requests that are under way give up at their next read."""
        self.closed.set()
        self._transport.close()

    def allow(self, url: str) -> None:
        """Open a host and port that the user named, though they may be private."""
        if address := urls.from_user(url):
            self.rule.allow(*urls.endpoint_of(address))

    def is_local(self, url: str, deadline: float = math.inf) -> bool:
        """Whether an address is private. A name that the user gave is looked up to see."""
        known = self.rule.is_local(url) or self.rule.refusal(url) or self._proxy_for(url)
        if self.rule.is_named(url) and not known:
            seconds = min(FIRST_SECONDS, deadline - time.monotonic())
            with suppress(DroppedError, TimeoutError):
                self.rule.usable(url, resolve(urls.host_of(url), seconds))
        return self.rule.is_local(url)

    def get(
        self,
        url: str,
        *,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        deadline: float | None = None,
        max_bytes: int = MAX_BODY,
    ) -> Response:
        """Follow redirects to an answer of any status. `headers` stay with their origin."""
        if params:
            url += ("&" if "?" in url else "?") + urlencode(params, doseq=True)
        read = partial(read_body, max_bytes=max_bytes)

        def ask(hop: str) -> Response:
            if headers and urls.origin_of(_normalised(hop)) != urls.origin_of(_normalised(url)):
                raise DroppedError(LEFT_ORIGIN, urls.origin_of(_normalised(hop)))
            return self.request(hop, read, headers, deadline)

        return follow(url, ask)

    def download(self, url: str, path: Path, listener: Listener = ignore) -> None:
        """Stream a big file to `path`, which appears only once it is complete."""

        def save(response: Response, chunks: Iterator[bytes]) -> bytes:
            if response.status != 200:
                raise DroppedError(f"HTTP {response.status}")
            with replacing(path) as draft, draft.open("wb") as file:
                for chunk in _limited(response, chunks, MAX_DOWNLOAD):
                    file.write(chunk)
                    listener(Progress("Downloading", file.tell(), _length(response)))
            return b""

        follow(url, lambda hop: self.request(hop, save, seconds=math.inf))

    def request(
        self,
        url: str,
        read: Reader,
        headers: Mapping[str, str] | None = None,
        deadline: float | None = None,
        seconds: float = MAX_REQUEST_SECONDS,
        cookies: Cookies | None = None,
    ) -> Response:
        """Make exactly one request. The body of a redirect is not read."""
        clock = Clock(min(deadline or math.inf, time.monotonic() + seconds), self.closed)
        headers = {**self._headers, **(cookies.header(url) if cookies else {}), **(headers or {})}
        try:
            with self._send(url, headers, clock) as answer:
                head = Response(url, answer.status_code, _headers_of(answer))
                if cookies and head.sets_cookie:
                    cookies.keep(url, answer.raw.headers.getlist("Set-Cookie"))
                if answer.raw.length_remaining == 0:
                    answer.raw.drain_conn()  # an answer left unread would cost its connection
                body = b"" if head.location else read(head, _chunks(url, answer, clock))
        except DroppedError as error:
            log.debug("GET %s: %s", urls.Logged(url), error.reason)
            raise
        log.debug("GET %s: HTTP %d, %d bytes", urls.Logged(url), head.status, len(body))
        return Response(url, head.status, head.headers, body)

    def _send(self, url: str, headers: Mapping[str, str], clock: Clock) -> requests.Response:
        if len(url) > urls.MAX_GIVEN_LENGTH:
            raise DroppedError("bad address")
        with _failures_named(url):
            request = requests.PreparedRequest()
            request.prepare_method("GET")
            request.prepare_url(url, None)
            request.prepare_headers(headers)
            request.prepare_auth(None, url)  # a user name and password in the address
            # What requests made of the address is what a proxy would be given, so that is judged.
            target = _normalised(request.url or "")
            if refusal := self.rule.refusal(target):
                raise DroppedError(refusal, urls.origin_of(target))
            if proxy := self._proxy_for(target):
                return self._transport.send_by_proxy(request, proxy, clock)
            return self._transport.send_direct(request, target, clock, self.rule)

    def _proxy_for(self, url: str) -> str | None:
        proxy = requests.utils.select_proxy(url, self._proxies) if self._proxies else None
        if not proxy or requests.utils.should_bypass_proxies(url, None):
            return None
        # Another machine's loopback is not ours.
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        return None if urls.is_loopback(url) and not urls.is_loopback(proxy) else proxy


def user_agent(settings: Settings) -> str:
    contact = " ".join(settings.contact.encode("ascii", "backslashreplace").decode().split())
    return f"stair/{VERSION} (a personal search engine{'; ' + contact if contact else ''})"


def follow(url: str, ask: Callable[[str], _Final]) -> _Final:
    """Ask for `url`, and for each address that it redirects to."""
    trail, has_cookie = [url], False
    while target := (response := ask(trail[-1])).location:
        # A cookie wall sends its visitor back to the same address, once.
        has_cookie |= response.sets_cookie
        if trail.count(target) > has_cookie:
            raise DroppedError(REDIRECT_LOOP)
        if len(trail) > MAX_REDIRECTS:
            raise DroppedError(TOO_MANY_REDIRECTS)
        trail.append(target)
    return response


def read_body(response: Response, chunks: Iterator[bytes], max_bytes: int = MAX_BODY) -> bytes:
    return b"".join(_limited(response, chunks, max_bytes))


def retry_after(response: Response) -> float | None:
    """The seconds that a server asked us to wait, whether it gave a number or a date."""
    value = response.headers.get("Retry-After", "").strip()
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(value):
            return max(0.0, mktime_tz(date) - time.time())
    return None


def _normalised(url: str) -> str:
    if address := urls.normalise(url.partition("?")[0]):
        return address
    raise DroppedError("bad address")


def _headers_of(answer: requests.Response) -> Mapping[str, str]:
    """A server and its proxy may each send one of these, which requests would join by a comma."""
    for name in ("Content-Type", "Location", "Retry-After"):
        if values := answer.raw.headers.getlist(name):
            answer.headers[name] = values[-1]
    return answer.headers


def _length(response: Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length[:20]) if length.isdecimal() else None


def _limited(response: Response, chunks: Iterator[bytes], max_bytes: int) -> Iterator[bytes]:
    too_large = DroppedError(TOO_LARGE, f"over {max_bytes / 1e6:g} MB")
    if response.status != 304 and (_length(response) or 0) > max_bytes:
        raise too_large
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > max_bytes:
            raise too_large
        yield chunk


def _chunks(url: str, answer: requests.Response, clock: Clock) -> Iterator[bytes]:
    with _failures_named(url):
        for chunk in answer.iter_content(CHUNK):
            yield chunk
            clock.left()  # a SOCKS proxy's connections do not watch the clock


@contextmanager
def _failures_named(url: str) -> Iterator[None]:
    """requests' messages hold the whole address, and so perhaps a key. Ours name only the host."""
    try:
        yield
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        causes: list[BaseException] = [error]
        while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
            causes.append(cause)
        reasons = (name for kind, name in FAILURES if any(isinstance(c, kind) for c in causes))
        host = urls.host_of(url.partition("?")[0])
        raise DroppedError(next(reasons, CONNECTION_FAILED), host) from None
