"""Marginalia, a search engine for the small, independent web."""

from collections.abc import Iterator
from itertools import count

from stair.model import Seed
from stair.sources.base import records, result, search_words
from stair.sources.service import Service

HITS_A_PAGE = 50
HITS_A_SITE = 3
SHARED_KEY = "public"


class Marginalia(Service):
    name = "marginalia"
    url = "https://api2.marginalia-search.com/search"
    searches = 2
    pause = 1.0
    key_setting = "marginalia_key"
    when_throttled = (
        "Try again later, or set STAIR_MARGINALIA_KEY to a free key from marginalia-search.com."
    )

    def headers(self) -> dict[str, str]:
        return super().headers() | {"API-Key": self.key or SHARED_KEY}

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        params = {
            "query": search_words(query, self.language),
            "count": HITS_A_PAGE,
            "dc": HITS_A_SITE,
        }
        for page in count(1):
            reply = self.get_json(params | {"page": page}, deadline)
            yield [
                result(self.name, hit.get("url"), hit.get("title"), hit.get("description"))
                for hit in records(reply["results"])
            ]
            if page >= reply.get("pages", 0):
                return
