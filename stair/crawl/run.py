"""A whole crawl: seeds, the loop, then tags and images, all within the time allowed."""

import hashlib
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from stair.crawl import causes, threads
from stair.crawl.fetch import Fetcher
from stair.crawl.images import ImageFetcher, any_illustrated
from stair.crawl.journal import Journal
from stair.crawl.loop import Loop
from stair.crawl.result import CrawledPage, CrawlResult, Stopped
from stair.crawl.scope import Scope
from stair.crawl.scouts import Scouts
from stair.crawl.strategies.choose import make_strategy
from stair.extract.workers import warm_up
from stair.model import Listener, Notice, Progress, Seed, ignore, now
from stair.net import urls
from stair.net.client import Client
from stair.net.polite import PoliteClient
from stair.options import CrawlOptions
from stair.processes import Pool
from stair.settings import Settings
from stair.sources.seeding import Seeder
from stair.store.crawl_state import CrawlState
from stair.store.store import Store
from stair.text import wordnet
from stair.text.wording import counted

SEEDING_SHARE = 0.4  # of the time, at most
CLOSING_SHARE = 0.15  # kept back for the last tags, the images and the index
MAX_KEPT_BACK = 30.0
MAX_CLOSING_SECONDS = 60.0
MAX_SEED_NOTICES = 5


def crawl(
    store: Store,
    topic: str,
    options: CrawlOptions,
    settings: Settings,
    *,
    listener: Listener = ignore,
    stop: threading.Event | None = None,
    interests: Sequence[str] = (),
    choose: Callable[[], list[int]] = list,
    pool: Pool | None = None,
) -> CrawlResult:
    """Crawl a topic into `store`, or go on with its last crawl.

    `choose` gives the ids of the pages whose images are wanted. `stop` and Ctrl-C keep what has
    been fetched, and leave the crawl to be resumed.
    """
    asked = stop or threading.Event()
    with ExitStack() as stack:
        interrupted = stack.enter_context(_deferring_interrupt())
        client = stack.enter_context(Client(settings))
        pool = pool or stack.enter_context(Pool())

        def stopping() -> bool:
            return interrupted.is_set() or asked.is_set()

        job = _Crawl(store, topic, options, settings, client, pool, listener, stopping)
        return job.run(interests, choose)


@dataclass
class _Crawl:
    store: Store
    topic: str
    options: CrawlOptions
    settings: Settings
    client: Client
    pool: Pool
    listener: Listener
    stopping: Callable[[], bool]

    def __post_init__(self) -> None:
        self.deadline = time.monotonic() + self.options.seconds
        self.scope = Scope(self.client.rule, self.options.sites, self.options.skip_sites)
        self.seeder = Seeder(self.options, self.settings, self.client, self.listener)
        kept_back = min(CLOSING_SHARE * self.options.seconds, MAX_KEPT_BACK)
        self.polite = PoliteClient(self.client, self.deadline - kept_back)

    def run(self, interests: Sequence[str], choose: Callable[[], list[int]]) -> CrawlResult:
        warm_up(self.pool)
        self._note_paths_of_sites()
        self.listener(Progress("Asking sources"))
        seeding = threads.start(self._find_seeds)
        words = wordnet.load(self.settings)
        if not threads.finished(seeding, self.stopping):
            return CrawlResult(self.topic, "stopped")
        with self._topic_id() as topic_id:
            state = CrawlState(self.store.record.db, topic_id, _digest(self.options))
            if state.resumed:
                left = counted(self.options.pages - state.spent, "page")
                self.listener(Notice(f"Resuming the last crawl, with {left} to go."))
            strategy = make_strategy(
                self.topic,
                self.options,
                self.settings,
                wordnet=words,
                other_names=self._other_names(topic_id),
                interests=interests,
            )
            journal = Journal(self.store.record, topic_id, state, strategy, self.scope)
            journal.add_seeds(seeding.result())
            stopped = self._fetch(journal, choose)
            if not journal.reached and stopped != "stopped":
                if not (seeding.result() or journal.dropped):
                    raise causes.no_seeds(self.seeder.statuses)
                raise causes.no_pages(journal.failed_seeds, journal.dropped)
            return self._result(journal, stopped)

    def _note_paths_of_sites(self) -> None:
        for site in (*self.options.sites, *self.options.skip_sites):
            if (url := urls.from_user(site)) and url != f"{urls.origin_of(url)}/":
                self.listener(Notice(f"A site is a whole host: {url} means all of its host."))

    def _find_seeds(self) -> list[Seed]:
        deadline = time.monotonic() + SEEDING_SHARE * self.options.seconds
        seeds = self.seeder.ask(self.topic, deadline)
        if not self.options.seeds:
            seeds += self._front_pages(seeds)
        usable = [seed.url for seed in seeds if not self.scope.refusal(seed.url)]
        local = (self.client.is_local(url, deadline) for url in usable)
        self.client.rule.local_only = bool(usable) and all(local)
        return seeds

    def _front_pages(self, seeds: list[Seed]) -> list[Seed]:
        """A named site of which no source knows a page is entered by its front page."""
        sites = [s for s in self.options.sites if not any(urls.on_site(x.url, [s]) for x in seeds)]
        return [Seed(url, sources=("site",)) for url in map(urls.from_user, sites) if url]

    @contextmanager
    def _topic_id(self) -> Iterator[int]:
        """The topic, which is not left behind empty, however the crawl ends."""
        record = self.store.record
        topic_id = record.topics.ensure(self.topic).id
        try:
            yield topic_id
        except BaseException:
            record.db.rollback()  # a page may be half written
            raise
        finally:
            if not record.topics.size(topic_id):
                record.topics.remove(topic_id)
            record.commit()

    def _other_names(self, topic_id: int) -> tuple[str, ...]:
        """They are kept with the topic, for its ranking and for a day when the wiki is down."""
        topics = self.store.record.topics
        if self.seeder.other_names:
            topics.set_other_names(topic_id, self.seeder.other_names)
        return topics.other_names(topic_id)

    def _fetch(self, journal: Journal, choose: Callable[[], list[int]]) -> Stopped:
        record, topic_id = self.store.record, journal.topic_id
        record.topics.mark_crawled(topic_id, now())
        record.commit()
        scouts = Scouts(self.topic, self.options, self.seeder, journal, self.polite)
        fetcher = Fetcher(self.polite, self.scope, self.pool)
        loop = Loop(self.store, journal, scouts, fetcher, self.options.pages, self.listener)
        stopped = loop.run(self.stopping)
        if journal.reached and not self.stopping():
            self._close(journal, scouts, choose)
        if not self.stopping():
            journal.state.finish()
        self.store.sync()
        return stopped

    def _close(self, journal: Journal, scouts: Scouts, choose: Callable[[], list[int]]) -> None:
        seconds = min(MAX_CLOSING_SECONDS, 0.8 * (self.deadline - time.monotonic()))
        self.polite.deadline = time.monotonic() + seconds
        late = threads.after(seconds)

        def give_up() -> bool:
            return late() or self.stopping()

        scouts.finish_tags(time.monotonic() + seconds / 2, give_up)
        self.store.sync()
        # Choosing means ranking the whole topic, which a site without pictures is spared.
        if not give_up() and any_illustrated(self.store.record, journal.pages):
            # Images often live on another host, so only --skip-site holds for them.
            scope = Scope(self.client.rule, skip_sites=self.options.skip_sites)
            images = ImageFetcher(self.store.record, self.polite, scope, self.pool)
            journal.dropped += images.fetch(choose(), self.listener, give_up)

    def _result(self, journal: Journal, stopped: Stopped) -> CrawlResult:
        members = self.store.record.topics.members(journal.topic_id)
        skipped: Counter[str] = journal.dropped + self.scope.skipped + journal.strategy.skipped
        failed = [url for url in journal.failed_seeds if url in journal.user_seeds]
        for url in failed[:MAX_SEED_NOTICES]:
            self.listener(Notice(f"Skipped {causes.describe(url, journal.failed_seeds[url])}."))
        if stopped == "page limit" and (left := len(journal.seeds_to_take)):
            self.listener(Notice(f"{left} of your seeds were not reached. Allow more --pages."))
        if stopped == "stopped" and members:
            kept = counted(len(members), "page")
            self.listener(Notice(f"Stopped with {kept} kept. Run the same crawl to resume it."))
        pages = tuple(CrawledPage(m.url, m.title, m.score, m.depth) for m in members)
        reasons = dict(sorted(skipped.items(), key=lambda item: (-item[1], item[0])))
        return CrawlResult(self.topic, stopped, self.seeder.statuses, pages, reasons)


def _digest(options: CrawlOptions) -> str:
    """What makes two crawls the same command. It is hashed, as a source's URL may hold a key."""
    lists = (options.seeds, options.sources, options.sites, options.skip_sites)
    facts = (options.pages, options.depth, options.strategy, *map(sorted, lists))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


@contextmanager
def _deferring_interrupt() -> Iterator[threading.Event]:
    """Hold back the first Ctrl-C until the block has tidied up. A second is not held back."""
    pressed = threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pressed
        return

    def note(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        pressed.set()

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed.is_set():
        raise KeyboardInterrupt
