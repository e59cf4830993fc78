"""The pages that a site lists in its sitemaps, which may be linked from nowhere else."""

import html
import re
import zlib
from collections import deque
from contextlib import suppress

from stair.crawl.scope import Scope
from stair.errors import DroppedError
from stair.model import Link
from stair.net.client import Response, follow, read_body
from stair.net.polite import PoliteClient
from stair.net.urls import normalise, origin_of

MAX_SITEMAPS = 10  # files read for one site
MAX_ADDRESSES = 50_000  # taken from them
MAX_BYTES = 20_000_000  # of one file, unpacked

# A pattern expands no entities, and reads the many sitemaps that are not quite XML.
_LOCATION = re.compile(
    r"<(?:(?!image:)\w+:)?loc>\s*(?:<!\[CDATA\[\s*)?([^<\s\]]+)|^(https?://\S+)\s*?$", re.M
)
_INDEX = re.compile(r"<(?:\w+:)?sitemapindex")


def sitemap_links(polite: PoliteClient, scope: Scope, origin: str) -> list[Link]:
    named = (normalise(url, origin) for url in polite.robots(origin).sitemaps)
    waiting = deque(filter(None, named)) or deque([f"{origin_of(origin)}/sitemap.xml"])
    read: set[str] = set()
    found: dict[str, None] = {}

    def ask(url: str) -> Response:
        scope.check(url)
        return polite.request(url, lambda head, chunks: read_body(head, chunks, MAX_BYTES))

    while waiting and len(read) < MAX_SITEMAPS and len(found) < MAX_ADDRESSES:
        if (url := waiting.popleft()) in read:
            continue
        read.add(url)
        with suppress(DroppedError, zlib.error):
            text = _text_of(follow(url, ask))
            listed = _addresses(text, url, MAX_ADDRESSES - len(found))
            if _INDEX.search(text):
                waiting.extend(listed)
            else:
                found |= dict.fromkeys(listed)
    return [Link(url) for url in found]


def _text_of(response: Response) -> str:
    data = response.body if response.status == 200 else b""
    if data.startswith(b"\x1f\x8b"):
        data = zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES)
    return data.decode("utf-8-sig", errors="replace")


def _addresses(text: str, base: str, most: int) -> list[str]:
    matches = zip(range(most), _LOCATION.finditer(text), strict=False)
    # Only whole entities are read: a bare "&copy=1" is a parameter.
    spelt = (re.sub(r"&#?\w+;", lambda e: html.unescape(e[0]), m[1] or m[2]) for _, m in matches)
    return list(filter(None, (normalise(address, base) for address in spelt)))
