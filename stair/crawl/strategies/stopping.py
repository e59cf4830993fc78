"""When the links that are left are not worth their requests."""

from heapq import nlargest

from stair.options import CrawlOptions
from stair.relevance.breadth import BROAD
from stair.relevance.evidence import Evidence
from stair.relevance.topic_model import RELEVANT

LEAST_PAGES = 40
OWN_PAGES = 5  # the most that a narrow subject has, which would lift the average of the rest
PATIENCE = 12  # pages, after the last that added to the book
PATIENCE_WITHOUT_OWN_PAGE = 30  # since the book must then be put together from pieces
GOOD = 0.3  # a page so relevant is likely to be printed
ENOUGH_SOURCES = 10  # until so many pages name the topic, each that does adds to the book

# When a number of pages was asked for, only so many without one relevant page end the crawl.
HOPELESS, HOPELESS_SHARE = 50, 1 / 3


class StopRule:
    """A broad subject goes on: many pages are parts of it, or its average page is relevant.

    A narrow one has few pages of its own, and ends soon after the last that adds to its book.
    """

    def __init__(self, options: CrawlOptions) -> None:
        self._options = options
        self._pages = self._sources = self._parts = self._since_gain = 0
        self._relevance = 0.0
        self._best: list[float] = []
        self._any_relevant = self._has_own_page = False

    @property
    def is_met(self) -> bool:
        if not self._options.stops_early:
            patience = max(HOPELESS, HOPELESS_SHARE * self._options.pages)
            return not self._any_relevant and self._since_gain >= patience
        patience = (
            PATIENCE if self._has_own_page or not self._sources else PATIENCE_WITHOUT_OWN_PAGE
        )
        return self._pages >= LEAST_PAGES and self._since_gain >= patience and not self._is_broad

    def note(self, relevance: float, evidence: Evidence, earlier: bool) -> None:
        """The pages of an `earlier` run say nothing of the links that have come since."""
        self._any_relevant |= relevance >= RELEVANT
        self._has_own_page |= evidence.is_named
        if earlier:
            return
        # The pages that were already under way when the rule was met must do more to reverse it.
        wants_sources = self._sources < ENOUGH_SOURCES or not self._has_own_page
        is_source = evidence.phrase > 0 and wants_sources and not self.is_met
        self._since_gain = 0 if is_source or relevance >= GOOD else self._since_gain + 1
        self._pages += 1
        self._sources += is_source
        self._parts += evidence.belongs
        self._relevance += relevance
        self._best = nlargest(OWN_PAGES, [*self._best, relevance])

    def note_new_links(self) -> None:
        """Those from a seed, a source or a sitemap have not had their chance."""
        self._since_gain = 0

    @property
    def _is_broad(self) -> bool:
        average = (self._relevance - sum(self._best)) / (self._pages - OWN_PAGES)
        return self._parts >= BROAD or average >= RELEVANT
