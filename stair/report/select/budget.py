"""Spending a book's words: on the best passages first, each with what it needs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest

from stair.model.sentences import count_words
from stair.report.select.body import sentence_runs
from stair.report.select.coverage import Coverage, best_first
from stair.report.select.rated import RELEVANT, Rated, says_something
from stair.report.select.references import Exhibits, Place
from stair.text.analyser import analyser

SHARPNESS, TYPICAL = 1.2, 300
ROOMY = 300  # words left, with which the text beside it is still to come
PIECE = 15  # words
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
        self._sections: set[tuple[str, tuple[str, ...]]] = set()
        self._passed: dict[Rated, None] = {}

    def has_place_for(self, url: str) -> bool:
        return url in self.pages or len(self.pages) < self._most_pages

    def take(self, rated: Rated, force: bool = False) -> bool:
        """With its term and what it refers to, if its page has a place and all that fits."""
        if rated in self._passed or not self.has_place_for(rated.url):
            return False
        if rated.words > self.left and not force:
            return False
        if (cost := self.cost(rated)) > self.left and not force:
            return False
        for url, at in self._needs(rated):
            self.needed[url].add(at)
        self.left -= cost
        self.taken[rated] = None
        self._sections.add((rated.url, rated.passage.headings))
        self.pass_over(rated)
        return True

    def cost(self, rated: Rated) -> int:
        """The words that it would add, with what it needs."""
        is_had = set(rated.passage.places) <= self.needed[rated.url]
        return sum(self._needs(rated).values()) + (0 if is_had else rated.words)

    def pass_over(self, rated: Rated) -> None:
        """It is in the book already."""
        self._passed[rated] = None
        self.pages.add(rated.url)
        self._from_page[rated.url] += rated.words

    def fill_by_relevance(self, offers: Iterable[Rated], least: float) -> None:
        def worth(rated: Rated) -> float:
            return rated.relevance / (1 + self._from_page[rated.url] / self._half_life[rated.url])

        for rated in best_first((one for one in offers if one.relevance >= RELEVANT), worth, least):
            # A label or a picture fits any gap, but is worth having only beside its text.
            if says_something(rated.passage) or self._is_beside_text(rated):
                self.take(rated)

    def fill_by_coverage(self, passages: Sequence[Rated]) -> None:
        """Put the subject together from pieces: those that say most of what the others say."""
        bearing = (one for one in passages if one.bearing and says_something(one.passage))
        best = nlargest(OFFERS + self.left // WORDS_PER_OFFER, bearing, lambda one: one.bearing)
        offers = [part for one in best if one not in self._passed for part in _pieces(one)]
        weights = {one: one.bearing**SHARPNESS for one in (*offers, *self._passed)}
        coverage = Coverage(weights, passages, TYPICAL)
        for rated in self._passed:
            coverage.cover(rated)
        for rated in best_first(offers, coverage.gain):
            if self.take(rated):
                coverage.cover(rated)

    def _is_beside_text(self, rated: Rated) -> bool:
        return (rated.url, rated.passage.headings) in self._sections or self.left > ROOMY

    def _needs(self, rated: Rated) -> dict[Place, int]:
        """The blocks that it would bring, with their words."""
        page, places = rated.passage.page, rated.passage.places
        document = page.document
        above = document.outline[places.start]
        terms = ((page.url, at) for at in above if document.blocks[at].kind == "term")
        return {
            (url, at): count_words(self._exhibits.block(url, at).text)
            for url, at in (*terms, *self._exhibits.wanted_by(page, places))
            if at not in self.needed[url]
            and not (url == page.url and at in places)
            and (url == page.url or url in self.pages)
        }


def _pieces(rated: Rated) -> list[Rated]:
    terms = analyser(rated.passage.page.language).terms
    parts = sentence_runs(rated.passage, PIECE)
    return [
        replace(rated, passage=part, terms=terms(part.text), words=part.words) for part in parts
    ]
