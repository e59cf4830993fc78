"""A whole crawl: seeds, the loop, then tags and images, all within the time allowed."""

import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from stair.crawl import advice, threads
from stair.crawl.discovery import Discovery
from stair.crawl.fetch import Fetcher
from stair.crawl.images import Pictures, fetch_images
from stair.crawl.indexing import BackgroundIndexer
from stair.crawl.loop import Loop
from stair.crawl.result import CrawledPage, CrawlResult, Stopped
from stair.crawl.scope import Scope
from stair.crawl.state import CrawlState
from stair.crawl.strategies.choose import make_strategy
from stair.model import Listener, Notice, Progress, Seed, ignore
from stair.net import urls
from stair.net.client import Client
from stair.net.polite import PoliteClient
from stair.options import CrawlOptions
from stair.processes import Pool
from stair.settings import Settings
from stair.sources.seeding import Seeder
from stair.store.crawl_state import SavedCrawl
from stair.store.store import Store
from stair.text import wordnet
from stair.text.wording import counted

SEEDING_SHARE = 0.4  # of the time, at most
CLOSING_SHARE = 0.15  # kept back for the last tags, the images and the index
MAX_KEPT_BACK = 30.0
MAX_CLOSING_SECONDS = 60.0
STOPPED_SECONDS = 3.0  # for the images of a crawl that the caller has stopped


def crawl(
    store: Store,
    topic: str,
    options: CrawlOptions,
    settings: Settings,
    *,
    listener: Listener = ignore,
    stop: threading.Event | None = None,
    interests: Sequence[str] = (),
    pictures: Callable[[], Pictures] = list,
    pool: Pool | None = None,
) -> CrawlResult:
    """Crawl a topic into `store`, or go on with its last crawl.

    `pictures` is asked at the end which images to fetch. `stop` and Ctrl-C keep what has been
    fetched, and leave the crawl to be resumed.
    """
    with ExitStack() as stack:
        interrupted = stack.enter_context(_deferring_interrupt())
        client = stack.enter_context(Client(settings))
        kept_back = min(CLOSING_SHARE * options.seconds, MAX_KEPT_BACK)
        deadline = time.monotonic() + options.seconds
        polite = PoliteClient(client, deadline - kept_back)
        scope = Scope(client.rule, options.sites, options.skip_sites)
        seeder = Seeder(options, settings, client, listener)
        render = None
        if options.browser:
            from stair.net.browser import Browser

            render = stack.enter_context(closing(Browser(polite, options.skip_sites))).render
        fetcher = Fetcher(polite, scope, pool or stack.enter_context(Pool()), render)
        signals = _Signals(interrupted, stop or threading.Event(), deadline)
        job = _Crawl(store, topic, options, settings, seeder, fetcher, listener, signals)
        return job.run(interests, pictures)


@dataclass(frozen=True)
class _Signals:
    """What may end a crawl early."""

    interrupted: threading.Event
    asked: threading.Event
    deadline: float

    def stopping(self) -> bool:
        return self.interrupted.is_set() or self.asked.is_set()


@dataclass(frozen=True)
class _Crawl:
    store: Store
    topic: str
    options: CrawlOptions
    settings: Settings
    seeder: Seeder
    fetcher: Fetcher
    listener: Listener
    signals: _Signals

    def run(self, interests: Sequence[str], pictures: Callable[[], Pictures]) -> CrawlResult:
        self._note_paths_of_sites()
        self.listener(Progress("Asking sources"))
        seeding = threads.start(self._find_seeds)
        words = wordnet.load(self.settings)
        if not threads.finished(seeding, self.signals.stopping):
            return CrawlResult(self.topic, "stopped")
        with self._topic_id() as topic_id:
            record, fetcher = self.store.record, self.fetcher
            saved = SavedCrawl(record.db, topic_id, self.options)
            if saved.resumed:
                left = counted(self.options.pages - saved.spent, "page")
                self.listener(Notice(f"Resuming the last crawl, with {left} to go."))
            strategy = make_strategy(
                self.topic,
                self.options,
                self.settings,
                wordnet=words,
                other_names=self._other_names(topic_id),
                interests=interests,
            )
            state = CrawlState(record, saved, strategy, fetcher.scope, self.seeder, fetcher.polite)
            stopped = self._fetch(state, seeding.result())
            missing = self._close(state, pictures) if state.reached else Counter()
            if not self.signals.stopping():
                saved.finish()
            self.store.sync()
            if not state.reached and stopped != "stopped":
                if not (seeding.result() or state.dropped):
                    raise advice.no_seeds(self.seeder.statuses)
                raise advice.no_pages(state.failed_seeds, state.dropped)
            return self._result(state, stopped, missing)

    def _note_paths_of_sites(self) -> None:
        for site in (*self.options.sites, *self.options.skip_sites):
            if (url := urls.from_user(site)) and url != f"{urls.origin_of(url)}/":
                self.listener(Notice(f"A site is a whole host: {url} means all of its host."))

    def _find_seeds(self) -> list[Seed]:
        deadline = time.monotonic() + SEEDING_SHARE * self.options.seconds
        seeds = self.seeder.ask(self.topic, deadline)
        if not self.options.seeds:
            seeds += self._front_pages(seeds)
        usable = [seed.url for seed in seeds if not self.fetcher.scope.refusal(seed.url)]
        client = self.fetcher.polite.client
        local = (client.is_local(url, deadline) for url in usable)
        client.rule.local_only = bool(usable) and all(local)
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

    def _fetch(self, state: CrawlState, seeds: list[Seed]) -> Stopped:
        def must_end() -> bool:
            return self.signals.stopping() or time.monotonic() >= self.fetcher.polite.deadline

        self.store.record.commit()
        due = state.begin(seeds, must_end)
        discovery = Discovery(self.topic, self.options, self.seeder, state, self.fetcher)
        with closing(BackgroundIndexer(self.settings)) as indexer:
            loop = Loop(state, discovery, self.fetcher, indexer, due, self.listener)
            return loop.run(self.signals.stopping)

    def _close(self, state: CrawlState, pictures: Callable[[], Pictures]) -> Counter[str]:
        """Fetch the last tags and the images, and count the images that could not be had."""
        signals, record, polite = self.signals, self.store.record, self.fetcher.polite
        seconds = min(MAX_CLOSING_SECONDS, 0.8 * (signals.deadline - time.monotonic()))
        polite.deadline = time.monotonic() + seconds
        late = threads.after(seconds)
        state.tagger.finish(time.monotonic() + seconds / 2, lambda: late() or signals.stopping())
        self.store.sync()
        if signals.interrupted.is_set():
            return Counter()
        wanted = pictures()
        record.commit()

        def give_up() -> bool:
            if signals.asked.is_set():
                polite.deadline = min(polite.deadline, time.monotonic() + STOPPED_SECONDS)
            return time.monotonic() >= polite.deadline or signals.interrupted.is_set()

        # Images often live on another host, so only --skip-site holds for them.
        scope = Scope(polite.client.rule, skip_sites=self.options.skip_sites)
        fetcher = Fetcher(polite, scope, self.fetcher.pool)
        return fetch_images(record, fetcher, wanted, self.listener, give_up)

    def _result(self, state: CrawlState, stopped: Stopped, missing: Counter[str]) -> CrawlResult:
        members = self.store.record.topics.members(state.saved.topic_id)
        for text in advice.notices(state, stopped, self.options.browser) if members else ():
            self.listener(Notice(text))
        pages = tuple(CrawledPage(m.url, m.title, m.score, m.depth) for m in members)
        skipped = sorted((state.skipped + missing).items(), key=lambda item: (-item[1], item[0]))
        return CrawlResult(self.topic, stopped, self.seeder.statuses, pages, dict(skipped))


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
