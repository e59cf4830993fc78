"""Spending a book's words: on the best passages first, each with what it needs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest

from stair.model.sentences import count_words
from stair.report.select.coverage import Coverage, best_first
from stair.report.select.rated import RELEVANT, Rated
from stair.report.select.references import Exhibits, Place

SHARPNESS = 2
OFFERS, WORDS_PER_OFFER = 50, 10  # passages that may fill a length: so many, and more for more


class Budget:
    """`half_life` is the number of words from a page that halve the worth of its next passage."""

    def __init__(
        self, words: int, most_pages: int, half_life: Mapping[str, float], exhibits: Exhibits
    ) -> None:
        self.left = words
        self.pages: set[str] = set()
        self.taken: dict[Rated, None] = {}
        self.needed: defaultdict[str, set[int]] = defaultdict(set)  # blocks that come with those
        self._most_pages, self._half_life, self._exhibits = most_pages, half_life, exhibits
        self._from_page: Counter[str] = Counter()
        self._passed: set[Rated] = set()

    def has_place_for(self, url: str) -> bool:
        return url in self.pages or len(self.pages) < self._most_pages

    def take(self, rated: Rated, force: bool = False) -> bool:
        """With its headings and what it refers to, if its page has a place and all that fits."""
        if rated in self._passed or not self.has_place_for(rated.url):
            return False
        if rated.words > self.left and not force:
            return False
        needs = self._needs(rated)
        is_had = set(rated.passage.places) <= self.needed[rated.url]
        cost = sum(needs.values()) + (0 if is_had else rated.words)
        if cost > self.left and not force:
            return False
        self.left -= cost
        self.taken[rated] = None
        self.pass_over(rated)
        for url, at in needs:
            self.needed[url].add(at)
        return True

    def pass_over(self, rated: Rated) -> None:
        """It is in the book already."""
        self._passed.add(rated)
        self.pages.add(rated.url)
        self._from_page[rated.url] += rated.words

    def fill_by_relevance(self, offers: Iterable[Rated], least: float) -> None:
        def worth(rated: Rated) -> float:
            return rated.relevance / (1 + self._from_page[rated.url] / self._half_life[rated.url])

        for rated in best_first((one for one in offers if one.relevance >= RELEVANT), worth, least):
            self.take(rated)

    def fill_by_coverage(self, passages: Sequence[Rated]) -> None:
        """Put the subject together from pieces: those that say most of what the others say."""
        bearing = (one for one in passages if one.bearing)
        offers = nlargest(OFFERS + self.left // WORDS_PER_OFFER, bearing, lambda one: one.bearing)
        coverage = Coverage({one: one.bearing**SHARPNESS for one in offers}, passages)
        for rated in self._passed:
            coverage.cover(rated)
        for rated in best_first(offers, coverage.gain):
            if self.take(rated):
                coverage.cover(rated)

    def _needs(self, rated: Rated) -> dict[Place, int]:
        """The blocks that it would bring, with their words."""
        page, places = rated.passage.page, rated.passage.places
        labels = ((page.url, at) for at in page.document.outline[places.start])
        return {
            (url, at): count_words(self._exhibits.block(url, at).text)
            for url, at in (*labels, *self._exhibits.wanted_by(page, places))
            if at not in self.needed[url]
            and not (url == page.url and at in places)
            and (url == page.url or url in self.pages)
        }
