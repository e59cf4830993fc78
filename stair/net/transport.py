"""Connections for requests that keep to a clock, and go only to addresses that were judged.

requests' own timeout starts afresh at every byte and leaves out the name look-up, so it cannot
stop a server that drips its answer. Here each wait gets only the time that is left.

requests is handed an IP address and never a name. So it cannot reach any other address, whatever
becomes of the hooks in this file, and DNS rebinding gains nothing.
"""

import http.client
import io
import os
import socket
import ssl
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

import certifi
import requests.adapters
import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from stair.errors import DroppedError
from stair.net.addresses import AddressRule
from stair.net.urls import address_of, endpoint_of, host_of, origin_of

# A request has FIRST_SECONDS, and earns one more for each SLOWEST_RATE bytes that arrive.
FIRST_SECONDS = 12.0
SLOWEST_RATE = 20_000
CONNECT_SECONDS = 4.0  # before a host's next address is tried
ADDRESS_SECONDS = 300.0  # for which an address that answered is used without a new look-up

OPEN_HOSTS = 64
CONNECTIONS_KEPT = 4  # for each of them


class Clock:
    """The time that a request has left."""

    def __init__(self, deadline: float, closed: threading.Event) -> None:
        self._deadline = deadline
        self._closed = closed
        self._earned = time.monotonic() + FIRST_SECONDS

    def credit(self, size: int) -> None:
        # Time cannot be saved up, or a fast start would pay for a long stall.
        self._earned = min(self._earned + size / SLOWEST_RATE, time.monotonic() + FIRST_SECONDS)

    def left(self) -> float:
        seconds = min(self._deadline, self._earned) - time.monotonic()
        if seconds <= 0 or self._closed.is_set():
            raise TimeoutError
        return seconds


# requests has no way to hand a value down to its connections.
_clock: ContextVar[Clock] = ContextVar("clock")


def resolve(host: str, seconds: float) -> list[str]:
    """A host's IP addresses. A look-up cannot be cut short, so a slow one is left behind."""
    if address_of(host):
        return [host.strip("[]")]
    if host.endswith(".localhost"):
        host = "localhost"
    answer: Future[list[str]] = Future()

    def look_up() -> None:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            answer.set_result(list(dict.fromkeys(str(entry[4][0]) for entry in found)))
        except (OSError, UnicodeError):
            answer.set_exception(DroppedError("no such host", host))

    threading.Thread(target=look_up, daemon=True).start()
    return answer.result(seconds)


class _TimedReader(io.RawIOBase):
    def __init__(self, sock: socket.socket, source: Any) -> None:
        self._sock, self._source, self._clock = sock, source, _clock.get()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._sock.settimeout(self._clock.left())
        size: int = self._source.readinto(buffer)
        self._clock.credit(size)
        return size

    def close(self) -> None:
        self._source.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp = io.BufferedReader(_TimedReader(sock, self.fp.detach()), 65536)

    def _read_status(self) -> tuple[str, int, str]:
        """http.client reads on past a 100, but would take 103 Early Hints for the answer."""
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if 101 < status < 200 else status, reason


class _Connection(HTTPConnection):
    response_class = _TimedResponse


class _SecureConnection(HTTPSConnection):
    response_class = _TimedResponse


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


POOLS = {"http": _Pool, "https": _SecurePool}


class Transport(requests.adapters.HTTPAdapter):
    def __init__(self) -> None:
        super().__init__(pool_connections=OPEN_HOSTS, pool_maxsize=CONNECTIONS_KEPT)
        self.poolmanager.pool_classes_by_scheme = POOLS
        self._reached: dict[str, tuple[str, float]] = {}  # by origin: an IP address, and until when

    def send_direct(
        self, request: requests.PreparedRequest, url: str, clock: Clock, rule: AddressRule
    ) -> requests.Response:
        """Send to the first of the host's addresses that the rule allows and that answers."""
        origin, (host, port) = origin_of(url), endpoint_of(url)
        scheme, _, request.headers["Host"] = origin.partition("://")
        path = request.path_url

        def send(address: str, connect_seconds: float) -> requests.Response:
            request.url = f"{scheme}://{f'[{address}]' if ':' in address else address}:{port}{path}"
            return self.send(request, True, (connect_seconds, clock.left()))

        _clock.set(clock)
        last, until = self._reached.pop(origin, ("", 0.0))
        if until < time.monotonic():
            found, until = resolve(host, clock.left()), time.monotonic() + ADDRESS_SECONDS
        else:
            found = [last]
        *others, last = rule.usable(url, found)
        for address in others:
            with suppress(requests.ConnectionError):
                answer = send(address, min(clock.left(), CONNECT_SECONDS))
                break
        else:
            address, answer = last, send(last, clock.left())
        self._reached[origin] = address, until
        return answer

    def send_by_proxy(
        self, request: requests.PreparedRequest, proxy: str, clock: Clock
    ) -> requests.Response:
        _clock.set(clock)
        return self.send(request, True, clock.left(), proxies={"all": proxy})

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        if isinstance(manager, urllib3.ProxyManager):
            manager.pool_classes_by_scheme = POOLS
        return manager

    def build_connection_pool_key_attributes(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, *args, **kwargs)
        if host["scheme"] == "https":
            if name := request.headers.get("Host"):  # the certificate is the name's
                pool["server_hostname"] = host_of(f"https://{name}/").strip("[]")
            names = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
            bundle = next(filter(None, map(os.environ.get, names)), certifi.where())
            pool["ssl_context"] = _tls_context(bundle)
        return host, pool

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """The shared context verifies. requests would load the certificates again each time."""


@cache
def _tls_context(bundle: str) -> ssl.SSLContext:
    context = urllib3.util.create_urllib3_context()
    if os.path.isdir(bundle):  # noqa: PTH112
        context.load_verify_locations(capath=bundle)
    else:
        context.load_verify_locations(cafile=bundle)
    return context
