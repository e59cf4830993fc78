"""One crawl's cookies. They are kept in memory, for the sites that show nothing without them."""

from collections.abc import Iterable
from email.message import Message
from http.cookiejar import CookieJar
from io import BytesIO
from typing import Any
from urllib.request import Request
from urllib.response import addinfourl

from stair.net.urls import host_of

# What a browser must accept, by RFC 6265.
MAX_COOKIES = 50  # of one site
MAX_LENGTH = 4_096


class Cookies:
    """A jar for each site, since a jar reads through all of its cookies at every request."""

    def __init__(self) -> None:
        self._jars: dict[str, CookieJar] = {}

    def header(self, url: str) -> dict[str, str]:
        if not (jar := self._jars.get(_site(url))):
            return {}
        jar.add_cookie_header(request := Request(url))
        return request.unredirected_hdrs

    def keep(self, url: str, set_cookies: Iterable[str]) -> None:
        jar = self._jars.setdefault(_site(url), CookieJar())
        if len(jar) > MAX_COOKIES:
            jar.clear()
        headers = Message()
        for line in set_cookies:
            if len(line) <= MAX_LENGTH:
                headers["Set-Cookie"] = line
        response: Any = addinfourl(BytesIO(), headers, url)
        jar.extract_cookies(response, Request(url))


def _site(url: str) -> str:
    return ".".join(host_of(url).split(".")[-2:])
