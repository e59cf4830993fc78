"""Breadth-first: every link of one level, as they were found, before any of the next."""

from stair.crawl.strategies.frontier import Frontier
from stair.crawl.strategies.values import Visit
from stair.options import CrawlOptions
from stair.relevance.tfidf import Collection, page_counts


class BreadthFirst(Frontier):
    """The baseline. Scores are reported, but steer nothing."""

    def __init__(self, topic: str, options: CrawlOptions, language: str) -> None:
        super().__init__(topic, options, language)
        self._collection = Collection()
        self._found: dict[str, int] = {}

    def visit(self, visit: Visit) -> float:
        for link in self.finish(visit):
            place = self._found.setdefault(link.url, len(self._found) + 1)
            self.queue(link.url, 1 / place - self.depths[link.url])
        counts = page_counts(visit.page)
        self._collection.add(counts)
        return self._collection.score(self.topic, visit.page, counts, self.options.ranking.k).value
