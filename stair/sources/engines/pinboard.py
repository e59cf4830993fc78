"""Pinboard, the nearest thing to Delicious today: links with the tags that people gave them."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from stair.model import Seed
from stair.net.client import Client
from stair.settings import Settings
from stair.sources.base import key_words, plain, records, result
from stair.sources.service import Service

LINKS_A_FEED = 100
TAGS_A_FEED = 3
MAX_LOOK_UPS = 4  # in a crawl: each is a request, and three seconds from the last

# For an address that it does not know, it suggests one fixed list, which has this in it.
STOCK_SUGGESTION = "@codepo8"


class Pinboard(Service):
    """Its public feeds, which need no account."""

    name = "pinboard"
    url = "https://feeds.pinboard.in/json"
    searches = 1  # it finds only whole tags, so more words would find nothing
    pause = 1.0

    def __init__(self, settings: Settings, client: Client, url: str = "") -> None:
        base = url.partition("?")[0].rstrip("/").removesuffix("/json")
        super().__init__(settings, client, base and f"{base}/json")
        self._api = _Suggestions(settings, client, base and f"{base}/v1/posts/suggest")
        self._looked_up: set[str] = set()

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        words = [quote(word) for word in key_words(query, self.language)]
        # A tag holds no space, so people write a phrase in one of these ways.
        spellings = ("".join(words), "-".join(words), "/t:".join(words[:TAGS_A_FEED]))
        for tag in dict.fromkeys(spellings):
            feed = self.get_json({"count": LINKS_A_FEED}, deadline, f"{self.url}/t:{tag}/")
            if links := records(feed):
                yield [
                    result(self.name, it.get("u"), it.get("d"), it.get("n"), _subjects(it.get("t")))
                    for it in links
                ]

    def tags(self, urls: Sequence[str], deadline: float) -> Iterator[tuple[str, list[str]]]:
        for url in urls if self._api.key else ():
            if url not in self._looked_up and len(self._looked_up) < MAX_LOOK_UPS:
                self._looked_up.add(url)
                yield url, self._api.popular_tags(url, deadline)


class _Suggestions(Service):
    """Its API, on another host, and the only one that is sent the token."""

    url = "https://api.pinboard.in/v1/posts/suggest"
    pause = 3.0
    key_setting = "pinboard_token"

    def popular_tags(self, url: str, deadline: float) -> list[str]:
        reply = self.get_json({"url": url, "format": "json", "auth_token": self.key}, deadline)
        lists = {kind: tags for part in records(reply) for kind, tags in part.items()}
        if STOCK_SUGGESTION in lists.get("recommended", ()):
            return []
        # "recommended" only echoes the caller's own tags.
        return _subjects(lists.get("popular"))


def _subjects(tags: object) -> list[str]:
    """Without private tags, and those that a program added."""
    names = map(plain, tags if isinstance(tags, list) else ())
    return [name for name in names if not name.lower().startswith((".", "system:", "ifttt"))]
