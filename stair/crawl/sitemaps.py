"""The pages that a site lists in its sitemaps, which may be linked from nowhere else."""

import html
import re
import zlib
from collections import deque
from contextlib import suppress
from functools import partial
from itertools import islice

from stair.crawl.fetch import Fetcher
from stair.errors import DroppedError
from stair.extract.workers import value_of
from stair.model import Link
from stair.net.client import Response, follow, read_body
from stair.net.urls import normalise

MAX_SITEMAPS = 10  # files read for one site
MAX_ADDRESSES = 50_000  # taken from them
MAX_BYTES = 20_000_000  # of one file, unpacked

# A pattern expands no entities, and reads the many sitemaps that are not quite XML.
_LOCATION = re.compile(
    r"<(?:(?!image:)\w+:)?loc>\s*(?:<!\[CDATA\[\s*)?([^<\s\]]+)|^(https?://\S+)\s*?$", re.M
)
_INDEX = re.compile(r"<(?:\w+:)?sitemapindex")


def sitemap_links(fetcher: Fetcher, origin: str) -> list[Link]:
    named = (normalise(url, origin) for url in fetcher.polite.robots(f"{origin}/").sitemaps)
    waiting = deque(filter(None, named)) or deque([f"{origin}/sitemap.xml"])
    read: set[str] = set()
    found: dict[str, None] = {}

    def ask(url: str) -> Response:
        fetcher.scope.check(url)
        return fetcher.polite.request(url, partial(read_body, max_bytes=MAX_BYTES))

    while waiting and len(read) < MAX_SITEMAPS and len(found) < MAX_ADDRESSES:
        if (url := waiting.popleft()) in read:
            continue
        read.add(url)
        with suppress(DroppedError):
            if (response := follow(url, ask)).status != 200:
                continue
            room = MAX_ADDRESSES - len(found)
            is_index, listed = value_of(fetcher.pool.submit(_parse, response.body, url, room))
            if is_index:
                waiting.extend(listed)
            else:
                found |= dict.fromkeys(listed)
    return [Link(url) for url in found]


def _parse(data: bytes, base: str, most: int) -> tuple[bool, list[str]]:
    """In a worker: whether the file lists other sitemaps, and its first addresses."""
    if data.startswith(b"\x1f\x8b"):
        data = zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES)
    text = data.decode("utf-8-sig", errors="replace")
    matches = islice(_LOCATION.finditer(text), most)
    # Only whole entities are read: a bare "&copy=1" is a parameter.
    spelt = (re.sub(r"&#?\w+;", lambda e: html.unescape(e[0]), m[1] or m[2]) for m in matches)
    return bool(_INDEX.search(text)), list(filter(None, (normalise(url, base) for url in spelt)))
