"""Mwmbl, a non-profit search engine with an open index."""

from collections.abc import Iterator

from stair.model import Seed
from stair.sources.base import records, result, search_words
from stair.sources.service import Service


class Mwmbl(Service):
    name = "mwmbl"
    url = "https://api.mwmbl.org/api/v2/search/"
    searches = 2  # a month's allowance is 1,000
    pause = 1.0
    key_setting = "mwmbl_key"
    when_throttled = "Try again later, or set STAIR_MWMBL_KEY to a free key from mwmbl.org."

    def headers(self) -> dict[str, str]:
        return super().headers() | ({"X-API-Key": self.key} if self.key else {})

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        words = search_words(query, self.language)
        hits = records(self.get_json({"q": words}, deadline)["results"])
        yield [result(self.name, h.get("url"), h.get("title"), h.get("content")) for h in hits]
