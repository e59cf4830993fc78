"""The one owner of what a crawl has found. Each finding goes to the record and to the strategy."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from stair.crawl import tagging
from stair.crawl.downloads import PAGE_LIMIT, Download
from stair.crawl.fetch import FEED, Fetched
from stair.crawl.keep import keep, other_parts
from stair.crawl.refusals import Refusals
from stair.crawl.result import CrawledPage
from stair.crawl.scope import UNSUPPORTED, Scope
from stair.crawl.strategies.editions import OTHER_EDITION
from stair.crawl.strategies.frontier import Frontier
from stair.crawl.strategies.values import Ready, Target, Visit
from stair.crawl.threads import result_or_drop
from stair.errors import DroppedError
from stair.extract.result import Extracted
from stair.model import Link, Page, Seed
from stair.net.client import REDIRECT_LOOP, TOO_LARGE, TOO_MANY_REDIRECTS
from stair.net.pacing import THROTTLED
from stair.net.polite import PoliteClient
from stair.net.urls import Logged
from stair.relevance.topic_model import RELEVANT
from stair.sources.seeding import Seeder
from stair.store.copies import WorseCopyError
from stair.store.crawl_state import SavedCrawl, Visited
from stair.store.record import Record

log = logging.getLogger(__name__)

DUPLICATE = "duplicate"
NOINDEX = "noindex"
BEST_SHOWN = 5

# A later run does not spend its budget on these again, nor on what was read and found to be junk.
LASTING = {"HTTP 404", "HTTP 410", TOO_LARGE, UNSUPPORTED, REDIRECT_LOOP, TOO_MANY_REDIRECTS}
LASTING |= {NOINDEX, OTHER_EDITION, "soft 404"}


class CrawlState:
    """Others read its attributes, and change it only through its methods, from one thread."""

    def __init__(
        self,
        record: Record,
        saved: SavedCrawl,
        strategy: Frontier,
        scope: Scope,
        seeder: Seeder,
        polite: PoliteClient,
    ) -> None:
        self.record, self.saved, self.strategy, self._scope = record, saved, strategy, scope
        self.seeds: dict[str, Seed] = {}
        self.user_seeds: set[str] = set()
        self.seeds_to_take: set[str] = set()  # of the user's
        self.failed_seeds: dict[str, DroppedError] = {}
        self.pages: dict[int, CrawledPage] = {}
        self.best: list[CrawledPage] = []
        self.reached = False  # whether this run has fetched, revalidated or reused any page
        self.dead: set[str] = set()  # addresses that gave no page
        self.dropped: Counter[str] = Counter()
        self.refusals = Refusals()
        self.tagger = tagging.Tagger(record.pages, self.pages, seeder, polite)
        self._given: set[str] = set()  # this command's own seeds, until one of them has worked

    @property
    def skipped(self) -> Counter[str]:
        return self.dropped + self._scope.skipped + self.strategy.skipped

    def begin(self, seeds: Sequence[Seed], give_up: Callable[[], bool]) -> list[CrawledPage]:
        """Tell the strategy of earlier runs, and give the pages that are due for revalidation."""
        self.add_seeds(seeds)
        self._given = {seed.url for seed in seeds}
        # What the user named in another command is not owed first place in this one.
        self.add_seeds(
            replace(seed, sources=tuple(name for name in seed.sources if name != "user"))
            for seed in self.saved.seeds()
            if not self._scope.refusal(seed.url)
        )
        members = {m.url: m for m in self.record.topics.members(self.saved.topic_id)}
        due = []
        for visit, in_this_run in self.saved.visits():
            if give_up():
                return []
            if member := members.pop(visit.url, None):
                self._recall(member.page_id, visit.depth, member.choice, earlier=not in_this_run)
                self.reached |= in_this_run
                if not in_this_run and not self._scope.refusal(visit.url):
                    due.append(self.pages[member.page_id])
            elif in_this_run or visit.url not in self.user_seeds:
                self._close(visit.url)
                self.dropped.update([visit.reason] if in_this_run and visit.reason else [])
                if visit.links:
                    self.add_links(Page(visit.url), visit.links, visit.depth)
        for member in members.values():
            if member.choice:  # the user added it, and said what they think of it
                self._recall(member.page_id, member.depth, member.choice, earlier=True)
        if self.saved.resumed:  # the last pages before an interruption may not have had their turn
            self.tagger.want([page.url for page in self.pages.values()][-2 * tagging.BATCH :])
        return sorted(due, key=lambda page: page.url not in self.user_seeds)

    def add_seeds(self, seeds: Iterable[Seed]) -> None:
        usable = []
        for seed in seeds:
            if "user" in seed.sources:
                self.user_seeds.add(seed.url)
            if seed.url in self.seeds or seed.url in self.failed_seeds:
                continue
            if refusal := self._scope.refusal(seed.url):
                self.skip(seed.url, refusal)
                self.failed_seeds[seed.url] = DroppedError(refusal)
            else:
                self.seeds[seed.url] = seed
                usable.append(seed)
        self.seeds_to_take.update(seed.url for seed in usable if "user" in seed.sources)
        # An engine's terms may forbid storing its results, so its words serve this run alone.
        self.saved.add_seeds(replace(seed, title="", snippet="") for seed in usable)
        self.tagger.add({seed.url: seed.tags for seed in usable if seed.tags})
        self.strategy.add_seeds(usable)

    def add_links(self, page: Page, links: Sequence[Link], depth: int) -> None:
        """Follow the links of something that is not kept, such as a sitemap."""
        self.strategy.visit(Visit(page, self._scope.followed(links), depth))

    def take(self, count: int, ready: Ready) -> list[Target]:
        taken = self.strategy.take(count, ready)
        self.seeds_to_take.difference_update(target.url for target in taken)
        self.tagger.want(target.url for target in taken)
        return taken

    def reusable(self, url: str) -> int | None:
        """The stored page at this address, unless it is bare text, which has no links."""
        page_id = self.record.pages.find(url)
        usable = page_id and not self._scope.refusal(self.record.pages.url(page_id))
        return page_id if page_id and usable and self.record.pages.has_body(page_id) else None

    def skip(self, url: str, reason: str) -> None:
        self.dropped[reason] += 1
        log.debug("Skipped %s: %s", Logged(url), reason)

    def finish(self, download: Download) -> None:
        fetched = result_or_drop(download.future)
        if download.stored:
            self._reuse(download, download.stored)
        elif isinstance(fetched, DroppedError):
            self._drop(download, fetched)
        elif fetched.extracted:
            self._judge(download, fetched, fetched.extracted)
        elif page_id := self.record.pages.find(download.url):
            log.debug("Kept %s: unchanged", Logged(download.url))
            self.record.pages.touch(page_id)
            self._add_aliases(page_id, download)
            self._note_success(download)
        if download.revalidates:
            self.saved.add_visit(Visited(download.url, download.depth))

    def _judge(self, download: Download, fetched: Fetched, extracted: Extracted) -> None:
        page, links, depth = extracted.page, extracted.links, download.depth
        if extracted.junk == FEED and download.from_user:
            self._follow_feed(download, links)
        elif extracted.junk == FEED or (extracted.noindex and not extracted.junk):
            self._drop(download, DroppedError(extracted.junk or NOINDEX), links)
            self.add_links(page, links, depth)
        elif extracted.junk:
            self._drop(download, DroppedError(extracted.junk))
            self.reached |= download.revalidates
        elif self._has_better_translation(download, extracted):
            self._drop(download, DroppedError(OTHER_EDITION))
        else:
            self._keep(download, fetched, extracted)
        self._follow_parts(download, extracted)

    def _follow_parts(self, download: Download, extracted: Extracted) -> None:
        """The rest of a page that is off the topic is no more urgent than any link."""
        if parts := self._scope.followed(map(Link, other_parts(extracted))):
            kept = self.pages.get(self.record.pages.find(download.url) or 0)
            if not kept or kept.score >= RELEVANT or download.url in self.strategy.first:
                self.strategy.add_parts(download.url, [one.url for one in parts], download.depth)

    def _follow_feed(self, download: Download, entries: Sequence[Link]) -> None:
        """The entries of a feed that the user gave are seeds, though not all need be fetched."""
        log.debug("Read %s: a feed of %d entries", Logged(download.url), len(entries))
        for url in download.addresses:
            self.strategy.settle(url)
        self._note_success(download, reached=False)
        self.add_seeds(Seed(e.url, e.anchor, e.context, sources=(FEED,)) for e in entries)

    def _has_better_translation(self, download: Download, extracted: Extracted) -> bool:
        usable = [pair for pair in extracted.translations if not self._scope.refusal(pair[1])]
        better = self.strategy.add_translations(extracted.page, usable, download.depth)
        return better and not (download.from_user or download.revalidates)

    def _keep(self, download: Download, fetched: Fetched, extracted: Extracted) -> None:
        pages = self.record.pages
        try:
            page_id = keep(pages, self._scope, extracted, fetched.body, download.addresses)
        except WorseCopyError as error:
            self._drop(download, error)
            self.reached = True
            if error.page_id not in self.pages:
                self._join(download, error.page_id, pages.links(error.page_id))
            return
        if page_id in self.pages and pages.url(page_id) != extracted.page.url:
            self._reuse(download, page_id)
        else:
            self._join(download, page_id, extracted.links)

    def _reuse(self, download: Download, page_id: int) -> None:
        self._add_aliases(page_id, download)
        if page_id in self.pages:
            self.skip(download.url, DUPLICATE)
            self._note_success(download, reached=not download.revalidates)
        else:
            self._join(download, page_id, self.record.pages.links(page_id))

    def _drop(self, download: Download, error: DroppedError, links: Sequence[Link] = ()) -> None:
        if download.requests or error.reason != PAGE_LIMIT:
            self.skip(download.url, error.reason)
        if download.requests or error.reason == THROTTLED:
            self.refusals.note(download.addresses, error.reason)
        if download.url in self.seeds and error.reason != DUPLICATE:
            self.failed_seeds[download.url] = error
            if download.from_user and not download.revalidates:
                self.saved.remove_seed(download.url)
        if error.reason == NOINDEX:
            self._note_success(download, reached=False)
        for url in download.addresses:
            self._close(url)
            # What cost no request is as cheaply judged again. A stored copy always stays.
            if download.requests and not download.revalidates:
                visit = Visited(url, download.depth, lasting=error.reason in LASTING)
                if url == download.url:
                    visit = visit._replace(reason=error.reason, links=tuple(links))
                self.saved.add_visit(visit)

    def _join(self, download: Download, page_id: int, links: Sequence[Link]) -> None:
        addresses = [self.record.pages.url(page_id), *download.addresses]
        seeds = [self.seeds[url] for url in addresses if url in self.seeds]
        self.tagger.hand_over(page_id, addresses)
        page = self.record.pages.get(page_id)
        visit = Visit(page, self._scope.followed(links), download.depth, download.addresses)
        score = self._learn(page_id, visit)
        sources = dict.fromkeys(name for seed in seeds for name in seed.sources)
        self.record.topics.join(self.saved.topic_id, page_id, score, download.depth, sources)
        self.saved.add_visit(Visited(page.url, download.depth))
        self.tagger.want(download.addresses[-1:])
        self._note_success(download)
        log.debug("Kept %s: score %.2f at depth %d", Logged(page.url), score, download.depth)

    def _recall(self, page_id: int, depth: int, choice: str, earlier: bool) -> None:
        pages = self.record.pages
        aliases = pages.aliases(page_id)
        self.tagger.hand_over(page_id, [pages.url(page_id), *aliases])
        page = pages.get(page_id)
        if not self.user_seeds.isdisjoint([page.url, *aliases]):
            depth = 0
            self.record.topics.credit(self.saved.topic_id, page_id, "user")
        links = self._scope.followed(pages.links(page_id))
        self._learn(page_id, Visit(page, links, depth, aliases, choice, earlier))

    def _learn(self, page_id: int, visit: Visit) -> float:
        score = self.strategy.visit(visit)
        page = CrawledPage(visit.page.url, visit.page.title, score, visit.depth)
        self.pages[page_id] = page
        self.seeds_to_take -= {page.url, *visit.aliases}
        others = [other for other in self.best if other.url != page.url]
        self.best = sorted([*others, page], key=lambda best: -best.score)[:BEST_SHOWN]
        return score

    def _note_success(self, download: Download, reached: bool = True) -> None:
        """A command becomes the topic's own only once one of its seeds has worked."""
        if reached and not self.reached:
            self.reached = True
            self.record.topics.mark_crawled(self.saved.topic_id, datetime.now(UTC).isoformat())
        if download.requests:
            self.refusals.note(download.addresses)
        if self._given and not self._given.isdisjoint(self._addresses_of(download)):
            self._given.clear()
            self.saved.confirm()

    def _addresses_of(self, download: Download) -> list[str]:
        page_id = self.record.pages.find(download.url)
        return [*download.addresses, *(self.record.pages.aliases(page_id) if page_id else ())]

    def _add_aliases(self, page_id: int, download: Download) -> None:
        self.record.pages.add_aliases(page_id, download.addresses)
        if page_id in self.pages:
            self.tagger.hand_over(page_id, download.addresses)
            for url in download.addresses:
                self.strategy.settle(url)

    def _close(self, url: str) -> None:
        self.dead.add(url)
        self.seeds_to_take.discard(url)
        self.strategy.drop(url)
