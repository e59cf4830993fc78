"""The URLs that wait to be fetched, best first and host by host. Each strategy is a subclass.

A strategy does no I/O, is driven from one thread, and keeps nothing on disk: a crawl resumes by
replaying its seeds, pages and dropped addresses through a new one. Depth, traps, editions and each
host's share are its business. Robots, sites, addresses and the budget are the loop's.
"""

import heapq
import logging
import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from stair.crawl.strategies.editions import OTHER_EDITION, Editions
from stair.crawl.strategies.traps import Traps
from stair.crawl.strategies.values import MAX_PARTS, Ready, State, Target, Visit
from stair.model import Link, Page, Seed
from stair.net.urls import Logged, origin_of
from stair.options import CrawlOptions

log = logging.getLogger(__name__)

# Seeds go before any link, and the user's own before those of a source.
SOURCE_SEED, USER_SEED = 1e6, 1e12


class _Queue:
    """Names by priority, ties by name. An entry that was replaced is skipped when it surfaces."""

    def __init__(self) -> None:
        self.priorities: dict[str, float] = {}
        self._heap: list[tuple[float, str]] = []

    def put(self, name: str, priority: float) -> None:
        if self.priorities.get(name) == priority:
            return
        self.priorities[name] = priority
        heapq.heappush(self._heap, (-priority, name))
        if len(self._heap) > 3 * len(self.priorities):
            self._heap = sorted((-value, name) for name, value in self.priorities.items())

    def best(self) -> str | None:
        while self._heap:
            negated, name = self._heap[0]
            if self.priorities.get(name) == -negated:
                return name
            heapq.heappop(self._heap)
        return None


class Frontier(ABC):
    """Each URL that is taken must be answered, by `visit`, `drop` or `settle`."""

    def __init__(self, topic: str, options: CrawlOptions, language: str) -> None:
        self.topic, self.options, self.language = topic, options, language
        self.max_depth = math.inf if options.depth is None else options.depth
        self.depths: dict[str, int] = {}  # of every URL that was let in
        self.closed: set[str] = set()  # taken, visited or dropped
        self.first: dict[str, int] = {}  # seeds and articles' parts, with the part's number
        self.refused: dict[str, str] = {}
        self.in_flight: set[str] = set()
        self.spent: Counter[str] = Counter()  # by origin
        self.traps = Traps()
        self.editions = Editions(topic, language)
        self._failed: set[str] = set()
        # The editions that were passed over for one that may yet fail, with their priorities.
        self._fallbacks: dict[str, dict[str, float]] = defaultdict(dict)
        self._urls: dict[str, _Queue] = defaultdict(_Queue)
        self._hosts = _Queue()
        self._changed: set[str] = set()  # hosts whose place in `_hosts` is out of date

    @abstractmethod
    def visit(self, visit: Visit) -> float:
        """Learn from a page, whether it was taken or is replayed, and give its score in 0..1."""

    @property
    def skipped(self) -> Counter[str]:
        return Counter(why for url, why in self.refused.items() if url not in self.closed)

    @property
    def state(self) -> State:
        if self.best_host() is not None:
            return "open"
        return "waiting" if self.in_flight else "empty"

    def add_seeds(self, seeds: Iterable[Seed]) -> None:
        """At any time. Those with "user" among their sources are taken first, in order."""
        for seed in seeds:
            if from_user := "user" in seed.sources:
                self.editions.note_seed(seed.url)
            self._put_first(seed.url, 0, USER_SEED if from_user else SOURCE_SEED)

    def add_parts(self, page: str, urls: Iterable[str], depth: int) -> None:
        """An article's next page and its frames are no deeper than it is, and come next."""
        if (part := self.first.get(page, 0) + 1) < MAX_PARTS:
            for url in urls:
                self._put_first(url, depth, SOURCE_SEED, part)

    def add_translations(self, page: Page, others: Sequence[tuple[str, str]], depth: int) -> bool:
        """Whether the page is not worth keeping, since it can be had in the topic's language."""
        wanted = others and self.editions.note_translations(page, others)
        if not wanted or wanted in self._failed or depth >= self.max_depth:
            return False
        self._put_first(wanted, depth, SOURCE_SEED)
        return self.editions.is_foreign(page)

    def take(self, count: int, ready: Ready) -> list[Target]:
        """Up to `count` of the best URLs whose hosts are ready. None is given twice."""
        taken: list[Target] = []
        busy = []
        while len(taken) < count and (host := self.best_host()) is not None:
            url = self._urls[host].best() or ""
            better = "" if url in self.first else self.editions.better(url, self._is_alive)
            if better in self.closed:
                self._refuse(url, OTHER_EDITION)
                if better in self.in_flight:
                    self._fallbacks[better][url] = self._urls[host].priorities[url]
                self._unqueue(url)
            elif ready(better or url):
                self.close(better or url)
                self.in_flight.add(better or url)
                taken.append(Target(better or url, self.depths[url]))
            else:
                del self._hosts.priorities[host]
                busy.append(host)
        self._changed.update(busy)
        return taken

    def drop(self, url: str) -> None:
        """`url` gave no page, now or in an earlier run, and must not be offered again."""
        self._failed.add(url)
        for other, priority in self._fallbacks.get(url, {}).items():
            self.queue(other, priority)
        self.settle(url)

    def settle(self, url: str) -> None:
        """`url` needs no more answer, as when it turns out to lead to a page that is known."""
        self.close(url)
        self.in_flight.discard(url)
        self._fallbacks.pop(url, None)

    def topic_words(self) -> list[str]:
        """Words beyond the topic's own that the best pages share, for asking the sources again."""
        return []

    def sites_to_search(self) -> list[str]:
        """The origins that the user named without giving a page on the topic."""
        return []

    def exhausted_sites(self) -> list[str]:
        """Those of them whose links have had their try, and have led to none."""
        return []

    def fruitless_sites(self) -> list[str]:
        """Those that have been reached and have given none, not even their front page."""
        return []

    def has_links(self, host: str) -> bool:
        return bool(self._urls[host].priorities)

    def finish(self, visit: Visit) -> list[Link]:
        """Close a page under all its addresses, and give those of its links that may be queued."""
        for url in (visit.page.url, *visit.aliases):
            self.settle(url)
        self.traps.note(visit.page)
        self.editions.note_page(visit.page)
        return [link for link in visit.links if self._admit(link, visit)]

    def admit(self, url: str, depth: int) -> None:
        if url not in self.depths:
            self.editions.note_link(url)
        self.refused.pop(url, None)
        self.depths[url] = min(self.depths.get(url, depth), depth)

    def queue(self, url: str, priority: float) -> None:
        if url not in self.closed and url not in self.first:
            host = origin_of(url)
            self._urls[host].put(url, priority)
            self._changed.add(host)

    def close(self, url: str) -> None:
        if url not in self.closed:
            self.closed.add(url)
            self.spent[origin_of(url)] += 1
            self._unqueue(url)

    def claim(self, host: str, priority: float) -> float:
        """How strong a host's claim to the next request is, given its best link."""
        return priority

    def _put_first(self, url: str, depth: int, priority: float, part: int = 0) -> None:
        self.queue(url, priority - len(self.first))
        self.first.setdefault(url, part)
        self.admit(url, depth)

    def _is_alive(self, url: str) -> bool:
        return url not in self._failed and (url in self.depths or url in self.closed)

    def _unqueue(self, url: str) -> None:
        host = origin_of(url)
        self._urls[host].priorities.pop(url, None)
        self._changed.add(host)

    def _admit(self, link: Link, parent: Visit) -> bool:
        url, depth = link.url, parent.depth + 1
        if url in self.closed:
            return False
        if (known := self.depths.get(url)) is not None:
            if depth < known:
                self.depths[url] = depth
        elif depth > self.max_depth:
            self._refuse(url, "too deep")
        elif trap := self.traps.refusal(link, parent.page.url):
            self._refuse(url, trap)
        else:
            self.admit(url, depth)
        return url in self.depths

    def _refuse(self, url: str, reason: str) -> None:
        if url not in self.refused:
            log.debug("Skipped %s: %s", Logged(url), reason)
        self.refused[url] = reason

    def best_host(self) -> str | None:
        for host in self._changed:
            urls = self._urls[host]
            if (url := urls.best()) is None:
                self._hosts.priorities.pop(host, None)
            else:
                priority = urls.priorities[url]
                self._hosts.put(host, priority if url in self.first else self.claim(host, priority))
        self._changed.clear()
        return self._hosts.best()
