"""When the links that are left are not worth their requests."""

from stair.options import CrawlOptions
from stair.relevance.topic_model import RELEVANT

LEAST_PAGES = 40
PATIENCE = 15  # pages, after the last that added to the book
GOOD = 0.3  # a page so relevant is likely to be printed
ENOUGH_SOURCES = 10  # until so many pages name the topic, each that does adds to the book

# When a number of pages was asked for, only so many without one relevant page end the crawl.
HOPELESS, HOPELESS_SHARE = 50, 1 / 3


class StopRule:
    """A broad subject goes on for as long as its average page is relevant.

    A narrow one has few pages of its own, and ends soon after the last of them.
    """

    def __init__(self, options: CrawlOptions) -> None:
        self._options = options
        self._pages = self._sources = 0
        self._relevance = self._best = 0.0
        self._since_gain = 0

    @property
    def is_met(self) -> bool:
        if not self._options.stops_early:
            patience = max(HOPELESS, HOPELESS_SHARE * self._options.pages)
            return self._best < RELEVANT and self._since_gain >= patience
        is_narrow = self._relevance < RELEVANT * self._pages
        return self._pages >= LEAST_PAGES and is_narrow and self._since_gain >= PATIENCE

    def note(self, relevance: float, names_topic: bool, earlier: bool) -> None:
        """The pages of an `earlier` run say nothing of the links that have come since."""
        self._best = max(self._best, relevance)
        if earlier:
            return
        self._pages += 1
        self._sources += names_topic
        self._relevance += relevance
        # The pages that were already under way when the rule was met must do more to reverse it.
        is_source = names_topic and self._sources <= ENOUGH_SOURCES and not self.is_met
        gain = relevance >= GOOD or is_source
        self._since_gain = 0 if gain else self._since_gain + 1

    def note_new_links(self) -> None:
        """Those from a seed, a source or a sitemap have not had their chance."""
        self._since_gain = 0
