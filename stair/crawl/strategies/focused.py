"""The default: learn the topic as the crawl goes, and follow the links likeliest to be on it."""

from collections.abc import Iterable
from heapq import nlargest
from itertools import compress

import numpy as np

from stair.crawl.strategies.frontier import Frontier
from stair.crawl.strategies.link_scores import NO_PARENT, LinkScores
from stair.crawl.strategies.named_sites import NamedSites
from stair.crawl.strategies.stopping import StopRule
from stair.crawl.strategies.values import Ready, State, Target, Visit
from stair.model import Link, Seed
from stair.net.urls import origin_of
from stair.options import CrawlOptions
from stair.relevance.rows import Floats
from stair.relevance.topic_model import TopicModel, with_tags

# Characters of each page. Once the topic has been learnt from enough of them, an opening will do.
MAX_READ, LATER_READ, LEARNING_PAGES = 8_000, 2_000, 200
DESCRIBED_LINKS = 150  # of each page; the rest go by their own words, without WordNet

# All links are judged afresh each time the crawl has grown by so much: the cost a page is flat.
GROWTH = 0.1
MOVED = 0.1  # a score that changed by less keeps its place in the queue

# Log odds of a link: for each level down to DEEP, for a page stuffed with keywords, and for the
# best and the worst of a source's seeds.
DEEPER, DEEP = -0.1, 10
STUFFED = -8.0
BEST_SEED, WORST_SEED = 3.5, -1.5
LOOK_ALIKES = 5  # a link with so many look-alikes before it has half the score

# Seeds with a lower score wait until there are pages enough to judge them by.
DOUBTFUL, ENOUGH_PAGES = 0.25, 16

# A host's claim shrinks as it is given pages: half of the way to its least after this many.
HOST_SHARE = 15
LEAST_CLAIM = 0.2
CONTENTS = 2.0  # the priority of a named site's contents page, above that of any other link

TOPIC_WORDS = 8
BEST_PAGES, OPENING = 20, 2_000  # they are taken from so many characters of so many pages


class Focused(Frontier):
    def __init__(self, topic: str, options: CrawlOptions, language: str, model: TopicModel) -> None:
        super().__init__(topic, options, language)
        self._model, self._links = model, LinkScores(model)
        self._sites, self._stop = NamedSites(options), StopRule(options)
        self._k = options.ranking.k
        self._learnt_from = 0
        self._has_news = False  # a contents page or a sitemap has come
        self._doubtful: list[Seed] = []
        self._queued: Floats = np.zeros(0)  # each target's score, as the queue last had it
        self._best: list[tuple[float, str]] = []

    @property
    def state(self) -> State:
        self._catch_up()
        if self._is_cold and super().state == "open":
            return "waiting" if self.in_flight else "cold"
        return super().state

    def add_seeds(self, seeds: Iterable[Seed]) -> None:
        for seed in seeds:
            if "user" in seed.sources:
                super().add_seeds([seed])
                self._sites.add(seed.url)
            elif seed.score < DOUBTFUL:
                self._doubtful.append(seed)
            else:
                self._offer(seed)
                self._stop.note_new_links()
                self._sites.add_if_named(seed.url)

    def take(self, count: int, ready: Ready) -> list[Target]:
        self._catch_up()
        if self._is_cold:
            return []

        def is_ready(url: str) -> bool:
            waits = url not in self.first and self._sites.awaits_contents(url, self.in_flight)
            return not waits and ready(url)

        return super().take(count, is_ready)

    def visit(self, visit: Visit) -> float:
        page = visit.page
        if not (page.title or page.text):
            self._follow(visit, NO_PARENT, odds=0)
            if visit.links:
                self._stop.note_new_links()
                self._sites.renew(visit.page.url, self.spent)
            return 0.0
        number = len(self._model)
        self._model.add(page, visit.choice, MAX_READ if number < LEARNING_PAGES else LATER_READ)
        self._links.add_page(page)
        reading = self._model.readings[number]
        score = self._page_scores(number)[0]
        relevance = self._relevance([score])[0]
        self._sites.note(visit, relevance, self._model.subject(page.language))
        self._stop.note(relevance, reading.evidence, visit.earlier)
        if not self.first.keys().isdisjoint([page.url, *visit.aliases]):
            self._stop.note_new_links()
        stuffing = 1 - reading.honesty
        self._follow(visit, number, DEEPER * min(visit.depth, DEEP) + STUFFED * stuffing)
        self._best = nlargest(BEST_PAGES, [*self._best, (score, page.text[:OPENING])])
        return score

    def topic_words(self) -> list[str]:
        self._catch_up()
        text = " ".join(opening for _, opening in self._best)
        return self._model.telling_words(text, self.language)[:TOPIC_WORDS]

    def sites_to_search(self) -> list[str]:
        return self._sites.to_search()

    def exhausted_sites(self) -> list[str]:
        busy = set(map(origin_of, self.in_flight))
        return [
            host
            for host in self._sites.without_finds()
            if host not in busy and not (self.has_links(host) and self._owed(host))
        ]

    def fruitless_sites(self) -> list[str]:
        return self._sites.fruitless() if self.max_depth else []  # a list of pages is no search

    def claim(self, host: str, priority: float) -> float:
        if owed := self._owed(host):
            return CONTENTS + owed + priority / CONTENTS
        return priority * (LEAST_CLAIM + (1 - LEAST_CLAIM) / (1 + self.spent[host] / HOST_SHARE))

    @property
    def _is_cold(self) -> bool:
        if not self._stop.is_met or not self.first.keys() <= self.closed:
            return False
        return not self._owed(self.best_host() or "")

    def _owed(self, host: str) -> int:
        return self._sites.owed(host, self.spent[host])

    def _follow(self, visit: Visit, parent: int, odds: float) -> None:
        wanted, language = {link.url for link in self.finish(visit)}, visit.page.language
        for place, link in enumerate(visit.links):
            if link.url in wanted and link.url not in self._links.numbers:
                self._links.add_target(link, language, link.in_body and place < DESCRIBED_LINKS)
                self._queue(link.url, self._links.add_link(link, language, parent, odds))
            elif not link.in_body:
                continue  # a menu says nothing new by being on another page
            elif link.url in wanted:
                self._links.add_link(link, language, parent, odds)
            else:
                self._links.add_neighbour(link.url, parent)
        if self._sites.is_contents(visit):
            for link in visit.links:
                if link.url in wanted:
                    self._links.add_entries(link, language)
        self._has_news |= parent == NO_PARENT or self._sites.is_contents(visit)
        for url in self._sites.contents_among(visit, wanted):
            self.queue(url, CONTENTS)

    def _offer(self, seed: Seed) -> None:
        """A source's seed competes with the links, by its title, tags, snippet and rank."""
        link = Link(
            seed.url, " ".join([seed.title, *(tag.name for tag in seed.tags)]), seed.snippet
        )
        odds = WORST_SEED + (BEST_SEED - WORST_SEED) * seed.score
        self.admit(seed.url, 0)
        self._links.add_target(link, self.language)
        self._queue(seed.url, self._links.add_link(link, self.language, NO_PARENT, odds))

    def _catch_up(self) -> None:
        pages = len(self._model)
        if pages >= ENOUGH_PAGES or super().state == "empty":
            while self._doubtful:
                self._offer(self._doubtful.pop())
        if pages > self._learnt_from * (1 + GROWTH) or (pages and self._has_news):
            self._learnt_from, self._has_news = pages, False
            self._model.learn()
            self._requeue(self._links.judge(self._relevance(self._page_scores())))

    def _requeue(self, scores: Floats) -> None:
        queued = np.pad(self._queued, (0, len(scores) - len(self._queued)))
        moved = np.abs(scores - queued) > MOVED * queued
        self._queued = np.where(moved, scores, queued)
        urls = compress(self._links.numbers, moved.tolist())
        for url, score in zip(urls, scores[moved].tolist(), strict=True):
            self._queue(url, score)

    def _queue(self, url: str, score: float) -> None:
        if url not in self._sites.contents:
            self.queue(url, score / (1 + self.traps.look_alikes.get(url, 0) / LOOK_ALIKES))

    def _page_scores(self, first: int = 0) -> list[float]:
        """The blended score of each page from `first` on."""
        texts, readings = self._model.relevance(first).tolist(), self._model.readings[first:]
        pairs = zip(texts, readings, strict=True)
        return [with_tags(text, reading.tags, self._k).value for text, reading in pairs]

    def _relevance(self, scores: list[float]) -> Floats:
        """Scores as likelihoods: 1 is the most that a page without tags can get, whatever k is."""
        return np.minimum(1, np.divide(scores, with_tags(1, None, self._k).value))
