"""A fair try for each site that the user named.

A front page seldom links to the page that matters, so the best links of one site would starve the
others. Each is owed some requests, and its contents and index pages come first among them.
"""

import re
from collections import Counter
from collections.abc import Container, Mapping, Set
from dataclasses import dataclass, field

from stair.crawl.strategies.values import Visit
from stair.model import Page
from stair.net.urls import on_site, origin_of
from stair.options import CrawlOptions
from stair.relevance.subject import Subject

FAIR_PAGES = 14  # for each site, within half of the budget
MAX_CONTENTS = 5
ON_TOPIC = 0.25  # the relevance of a page that makes a site's try worthwhile
OFTEN = 3

_FRONT_PAGE = re.compile(r"/(?:index\.\w+)?$")
_CONTENTS = r"contents|toc|site[ _-]?map|docs|documentation|archives?|inhalt|sommaire|[ií]ndice"
_INDEX_FILE = r"(?:gen|book|keyword_?|site|the)index(?:-all)?"
_CONTENTS_PATH = re.compile(rf"/(?:{_CONTENTS}|{_INDEX_FILE})(?:\.\w+|/|/index\.\w+)?$")
_CONTENTS_ANCHOR = re.compile(rf"(?i)(?:\w+ )?(?:table of )?(?:{_CONTENTS})|(?:general )?index")


@dataclass
class _Site:
    reached: bool = False
    seed_is_on_topic: bool = False
    front_is_on_topic: bool = False
    has_given: bool = False  # a page beyond that
    spent_before: int = 0  # its try began
    contents: list[str] = field(default_factory=list)


class NamedSites:
    def __init__(self, options: CrawlOptions) -> None:
        self.contents: set[str] = set()  # the contents and index pages that were chosen
        self._options = options
        self._sites: dict[str, _Site] = {}  # by origin

    def add(self, seed: str) -> None:
        self._sites.setdefault(origin_of(seed), _Site())

    def add_if_named(self, seed: str) -> None:
        if on_site(seed, self._options.sites):
            self.add(seed)

    def note(self, visit: Visit, relevance: float, subject: Subject) -> None:
        url, is_seed = visit.page.url, visit.depth == 0
        if is_seed and origin_of(url) not in self._sites:
            for alias in visit.aliases:  # the seed was redirected, as to https or www
                if moved := self._sites.pop(origin_of(alias), None):
                    self._sites[origin_of(url)] = moved
        if not (site := self._sites.get(origin_of(url))):
            return
        site.reached = True
        if self.is_contents(visit):
            return
        if is_seed and _FRONT_PAGE.search(url):
            site.front_is_on_topic |= relevance >= ON_TOPIC
        elif relevance >= ON_TOPIC:
            site.has_given = True
            site.seed_is_on_topic |= is_seed
        elif not site.has_given:
            site.has_given = _dwells_on(visit.page, subject)

    def is_contents(self, visit: Visit) -> bool:
        return not self.contents.isdisjoint([visit.page.url, *visit.aliases])

    def renew(self, url: str, spent: Mapping[str, int]) -> None:
        """A sitemap has come, whose links are owed a try of their own."""
        if site := self._sites.get(origin_of(url)):
            site.spent_before = spent[origin_of(url)]

    def owed(self, origin: str, spent: int) -> int:
        site = self._sites.get(origin)
        if not site or site.seed_is_on_topic:
            return 0
        return max(0, self._fair_pages - spent + site.spent_before)

    def contents_among(self, visit: Visit, wanted: Container[str]) -> list[str]:
        """Choose the contents pages that a site's seed, or another such page, links to."""
        origin = origin_of(visit.page.url)
        site = self._sites.get(origin)
        is_entrance = visit.depth == 0 or self.is_contents(visit)
        if not site or site.seed_is_on_topic or not is_entrance:
            return []
        found = [
            link.url
            for link in visit.links
            if link.url in wanted
            and link.url not in self.contents
            and origin_of(link.url) == origin
            and (_CONTENTS_PATH.search(link.url) or _CONTENTS_ANCHOR.fullmatch(link.anchor))
        ][: max(0, min(MAX_CONTENTS, self._fair_pages // 2) - len(site.contents))]
        site.contents += found
        self.contents.update(found)
        return found

    def awaits_contents(self, url: str, in_flight: Set[str]) -> bool:
        """Whether a site's other links should wait for what its contents pages will show."""
        site = self._sites.get(origin_of(url))
        return bool(site and url not in self.contents and not in_flight.isdisjoint(site.contents))

    def to_search(self) -> list[str]:
        return [name for name, site in self._sites.items() if not site.seed_is_on_topic]

    def without_finds(self) -> list[str]:
        return [name for name, site in self._sites.items() if site.reached and not site.has_given]

    def fruitless(self) -> list[str]:
        return [name for name in self.without_finds() if not self._sites[name].front_is_on_topic]

    @property
    def _fair_pages(self) -> int:
        return min(FAIR_PAGES, self._options.pages // (2 * len(self._sites)))


def _dwells_on(page: Page, subject: Subject) -> bool:
    """A long page on a wider subject may have a section on this one, far from its opening."""
    counts = Counter(subject.analyse(page.text))
    return subject.within([term for term in subject.terms if counts[term] >= OFTEN]) > 0.5
