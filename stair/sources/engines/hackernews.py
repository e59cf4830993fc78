"""The links of Hacker News stories, through Algolia's search of them."""

from collections.abc import Iterator
from itertools import count

from stair.model import Seed
from stair.sources.base import key_words, records, result
from stair.sources.service import Service

HITS_A_PAGE = 30
# Otherwise "bgp" finds stories on GPUs, and "queens" those on Queensland.
EXACT = {"typoTolerance": "false", "queryType": "prefixNone"}


class HackerNews(Service):
    name = "hackernews"
    url = "https://hn.algolia.com/api/v1/search"

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        words = " ".join(key_words(query, self.language))  # a story must have every one
        params = {"query": words, "tags": "story", "hitsPerPage": HITS_A_PAGE} | EXACT
        for page in count():
            reply = self.get_json(params | {"page": page}, deadline)
            # A hit's "_tags" name its kind and its author, not its subject.
            yield [result(self.name, h.get("url"), h.get("title")) for h in records(reply["hits"])]
            if page + 1 >= reply.get("nbPages", 0):
                return
