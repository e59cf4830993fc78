"""Where a crawl starts: the user's own links, then what the sources know of the topic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stair.model import Listener, Notice, Seed, SourceStatus, Tag, ignore
from stair.net.client import Client
from stair.net.urls import on_site
from stair.options import CrawlOptions
from stair.settings import Settings
from stair.sources.asking import Tally, ask_all, briefly, results
from stair.sources.base import SeedSource, TagSource, plain
from stair.sources.bookmarks.given import own_seeds
from stair.sources.catalogue import make_sources
from stair.sources.fit import Fit
from stair.sources.fusion import fuse, merge, page_key
from stair.text import wordnet
from stair.text.chatter import subject_of
from stair.text.tags import clean_tags

# Seeds are fetched before any link, so they get a share of the budget, with a floor.
FIRST_SHARE, FIRST_FLOOR = 0.5, 50
AGAIN_SHARE, AGAIN_FLOOR = 0.1, 10
MIN_WANTED = 20  # of each source
PROBES = 5


class Seeder:
    """One crawl's dealings with its sources."""

    def __init__(
        self, options: CrawlOptions, settings: Settings, client: Client, listener: Listener = ignore
    ) -> None:
        sources = make_sources(options.sources, settings, client, seeded=bool(options.seeds))
        self._tallies = {source: Tally(source.name) for source in sources}
        self._taggers = [source for source in sources if isinstance(source, TagSource)]
        self._own = own_seeds(options.seeds, listener)
        for seed in self._own:
            client.allow(seed.url)
        self._given = {page_key(seed.url): seed.url for seed in self._own}
        self._queries: list[str] = []
        self._options = options
        self._settings = settings
        self._is_local = client.rule.is_local
        self._listener = listener
        for advice in filter(None, {getattr(source, "advice", "") for source in sources}):
            listener(Notice(advice))

    @property
    def statuses(self) -> tuple[SourceStatus, ...]:
        return tuple(tally.status for tally in self._tallies.values())

    @property
    def other_names(self) -> tuple[str, ...]:
        """Of the topic, from the sources that know any."""
        lists = (getattr(source, "other_names", ()) for source in self._tallies)
        return tuple(dict.fromkeys(name for names in lists for name in names))

    def ask(self, topic: str, deadline: float) -> list[Seed]:
        """The user's own seeds, then the sources', best first."""
        topic = subject_of(topic)  # most engines want every word of a query
        most = max(FIRST_FLOOR, int(FIRST_SHARE * self._options.pages))
        wanted = max(MIN_WANTED, most // max(1, len(self._tallies)))
        lists = self._search(list(self._tallies), topic, wanted, deadline)
        found = fuse(self._fit(topic).sift(lists)) if any(lists) else []
        if not found and not self._own:
            found = self._probes(topic, fuse(lists))
        return self._own_in_order(topic, found) + self._give(found, most)

    def ask_again(self, topic: str, words: Sequence[str], deadline: float) -> list[Seed]:
        """New seeds from the words that a crawl has learnt, which come best first."""
        topic = subject_of(topic)
        # Words learnt from private pages are private too.
        private = any(map(self._is_local, self._given.values()))
        sources = [source for source in self._tallies if source.is_local or not private]
        seeds: list[Seed] = []
        # The first query digs deeper, and the second finds pages that never name the topic.
        for query in (" ".join([topic, *words[:2]]), " ".join(words[:3])):
            if words and query not in self._queries:
                lists = self._search(sources, query, 1, briefly(deadline))
                found = fuse(self._fit(topic, " ".join(words[:3])).sift(lists))
                seeds += self._give(found, max(AGAIN_FLOOR, int(AGAIN_SHARE * self._options.pages)))
        return seeds

    def tags_for(self, urls: Sequence[str], deadline: float) -> dict[str, tuple[Tag, ...]]:
        """Tags for those of `urls` that a source knows. Put the most wanted first."""

        def question(source: TagSource, deadline: float) -> Iterator[tuple[str, list[Tag]]]:
            asked = [url for url in urls if source.is_local or not self._is_local(url)]
            for url, names in source.tags(asked, deadline):
                yield url, [Tag(plain(name), source.name) for name in names]

        found: dict[str, list[Tag]] = {}
        for source, answer in ask_all(self._taggers, question, briefly(deadline)).items():
            for url, tags in answer.items:
                found.setdefault(url, []).extend(tags)
            if answer.error:
                self._tallies[source].error = self._tallies[source].error or answer.error
                if answer.error.status == "failed":
                    self._taggers.remove(source)
        return {url: clean for url, tags in found.items() if (clean := clean_tags(tags))}

    def _search(
        self, sources: Sequence[SeedSource], query: str, wanted: int, deadline: float
    ) -> list[list[Seed]]:
        """A list from each source that has not failed, and whose limits allow another search."""
        self._queries.append(query)
        able = [
            source
            for source in sources
            if len(self._queries) <= source.searches and not self._tallies[source].error
        ]
        answers = ask_all(
            able, lambda source, end: results(source, query, wanted, end), deadline, self._listener
        )
        for source, answer in answers.items():
            self._tallies[source].note(answer)
        return [answer.items for answer in answers.values()]

    def _fit(self, topic: str, *more_names: str) -> Fit:
        language = self._settings.language
        has_synonyms = language == "en" and self._options.ranking.synonyms
        words = wordnet.load(self._settings) if has_synonyms else None
        names = [topic, *self.other_names, *more_names]
        return Fit(names, language, words.synonyms if words else lambda term: ())

    def _probes(self, topic: str, unlikely: list[Seed]) -> list[Seed]:
        """With nothing better to spend the budget on, the pages themselves may decide."""
        if not unlikely:
            return []
        near = list(filter(self._fit(topic).share, unlikely))
        return [replace(seed, score=seed.score / 100) for seed in near or unlikely[:PROBES]]

    def _own_in_order(self, topic: str, found: list[Seed]) -> list[Seed]:
        """With what the sources know of them, and the likeliest first if not all can be fetched."""
        known = {page_key(seed.url): [seed] for seed in found}
        own = [merge([seed, *known.get(page_key(seed.url), ())]) for seed in self._own]
        self._credit([seed for seed in own if len(seed.sources) > 1])
        if len(own) > self._options.pages:
            own.sort(key=self._fit(topic).share, reverse=True)
        return own

    def _give(self, found: list[Seed], most: int) -> list[Seed]:
        new = [seed for seed in found if page_key(seed.url) not in self._given]
        # Those that --site rules out must not crowd out the others.
        new = sorted(new, key=lambda seed: not on_site(seed.url, self._options.sites))[:most]
        self._given = self._given | {page_key(seed.url): seed.url for seed in new}
        self._credit(new)
        return new

    def _credit(self, seeds: list[Seed]) -> None:
        for tally in self._tallies.values():
            tally.seeds += sum(tally.name in seed.sources for seed in seeds)
