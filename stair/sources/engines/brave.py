"""Brave's Search API, which needs a key."""

from collections.abc import Iterator

from stair.model import Seed
from stair.sources.base import SourceError, records, result, without_markup
from stair.sources.service import Service

HITS_A_PAGE = 20
LAST_OFFSET = 9  # an offset counts pages, not results
MAX_QUERY_WORDS, MAX_QUERY_LENGTH = 50, 400

# It refuses a language that is not on its list, and has its own codes for a few.
LANGUAGES = {
    code: code
    for code in (
        "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl "
        "pa pl ro ru sk sl sr sv ta te th tr uk vi"
    ).split()
} | {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans"}


class Brave(Service):
    name = "brave"
    url = "https://api.search.brave.com/res/v1/web/search"
    searches = 2  # each request is paid for
    pause = 1.0  # the pace of its slowest plan
    key_setting = "brave_key"
    key_refusals = (401, 403, 422)
    when_throttled = "Try again later, or check your plan's quota."

    def headers(self) -> dict[str, str]:
        return super().headers() | ({"X-Subscription-Token": self.key} if self.key else {})

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        # A gateway at another address may add the key by itself.
        if not self.key and self.url == Brave.url:
            raise SourceError(
                "It needs a key: set STAIR_BRAVE_KEY to one from brave.com/search/api."
            )
        query = " ".join(query.split()[:MAX_QUERY_WORDS])[:MAX_QUERY_LENGTH]
        params = {"q": query, "count": HITS_A_PAGE, "result_filter": "web", "country": "ALL"}
        if self.language in LANGUAGES:
            params["search_lang"] = LANGUAGES[self.language]
        for offset in range(LAST_OFFSET + 1):
            reply = self.get_json(params | {"offset": offset}, deadline)
            if "web" not in reply and reply["type"] == "search":
                return  # no hits
            yield [
                result(
                    self.name,
                    hit.get("url"),
                    without_markup(hit.get("title")),
                    without_markup(hit.get("description")),
                )
                for hit in records(reply["web"]["results"])
            ]
            if not reply.get("query", {}).get("more_results_available"):
                return
