"""STAIR's crawl as Krishnakumar and Ramanathan published it (HP Labs, HPL-2009-51)."""

import math
from collections import defaultdict

from stair.crawl.strategies.frontier import Frontier
from stair.crawl.strategies.values import Ready, State, Target, Visit
from stair.options import CrawlOptions
from stair.relevance.tfidf import Collection, page_counts

INHERITED = 0.5  # the paper omits this constant, and no value of it changes the order
FETCHED_SHARE = 0.25


class Stair(Frontier):
    """Level by level. A link inherits from its best parent, and the best quarter is fetched."""

    def __init__(self, topic: str, options: CrawlOptions, language: str) -> None:
        super().__init__(topic, options, language)
        self._collection = Collection()
        self._levels: dict[int, dict[str, float]] = defaultdict(dict)
        self._fetched_at: dict[str, int] = {}

    @property
    def state(self) -> State:
        self._advance()
        return super().state

    def take(self, count: int, ready: Ready) -> list[Target]:
        self._advance()
        return super().take(count, ready)

    def visit(self, visit: Visit) -> float:
        counts = page_counts(visit.page)
        self._collection.add(counts)
        score = self._collection.score(self.topic, visit.page, counts, self.options.ranking.k).value
        self._fetched_at[visit.page.url] = visit.depth
        for link in self.finish(visit):
            if visit.depth < self.max_depth:
                level = self._levels[visit.depth + 1]
                level[link.url] = max(level.get(link.url, 0), INHERITED * score)
        return score

    def _advance(self) -> None:
        """Open the next level once every page of this one has been scored."""
        while self._levels and super().state == "empty":
            depth = min(self._levels)
            level = self._levels.pop(depth)
            # Pages that an earlier run fetched at this level still count towards its quarter.
            urls = [url for url in level if self._fetched_at.get(url, depth) >= depth]
            urls.sort(key=lambda url: (-level[url], url))
            cut = math.ceil(len(urls) * FETCHED_SHARE)
            for url in urls[:cut]:
                self.depths[url] = depth
                self.queue(url, level[url])
            self.refused.update(dict.fromkeys(urls[cut:], "not in the best quarter"))
