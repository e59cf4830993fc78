"""Fetching just the addresses that the user gives, with no topic and no frontier."""

from collections.abc import Iterator, Sequence

from stair.crawl import threads
from stair.crawl.fetch import Fetcher, PageHooks
from stair.crawl.images import ImageFetcher
from stair.crawl.keep import keep
from stair.crawl.scope import Scope
from stair.errors import DroppedError
from stair.extract.result import Extracted
from stair.extract.workers import warm_up
from stair.model import Body, Listener, Progress, ignore
from stair.net.client import Client
from stair.net.polite import PoliteClient
from stair.net.urls import from_user
from stair.processes import Pool
from stair.settings import Settings
from stair.store.store import Store

IMAGE_BATCH = 50  # pages whose images are fetched together
IMAGE_SECONDS = 120.0  # for each such batch


class _Trail(PageHooks):
    def __init__(self) -> None:
        self.addresses: list[str] = []

    def sending(self, url: str) -> None:
        self.addresses.append(url)


def fetch_pages(
    store: Store, urls: Sequence[str], settings: Settings, listener: Listener = ignore
) -> Iterator[tuple[str, int | DroppedError]]:
    """Store each page as it arrives, and yield its id or why it was dropped. Images come last."""
    record, urls = store.record, list(dict.fromkeys(urls))
    with Client(settings) as client, Pool() as pool:
        warm_up(pool)
        for url in urls:
            client.allow(url)
        client.rule.local_only = all(map(client.is_local, filter(None, map(from_user, urls))))
        fetcher = Fetcher(PoliteClient(client), Scope(client.rule), pool)

        def fetch(given: str) -> tuple[Extracted, Body | None, list[str]]:
            if not (url := from_user(given)):
                raise DroppedError("bad address")
            trail = _Trail()
            fetched = fetcher.fetch(url, trail)
            assert fetched.extracted, "only a revalidation comes back without a page"
            if fetched.extracted.junk:
                raise DroppedError(fetched.extracted.junk)
            return fetched.extracted, fetched.body, trail.addresses

        stored = []
        for done, (url, answer) in enumerate(threads.each(fetch, urls, lambda: False), 1):
            listener(Progress("Fetching", done, len(urls)))
            if isinstance(answer, DroppedError):
                yield url, answer
                continue
            stored.append(keep(record.pages, fetcher.scope, *answer))
            yield url, stored[-1]
            record.commit()
        images = ImageFetcher(record, fetcher.polite, fetcher.scope, pool)
        for at in range(0, len(stored), IMAGE_BATCH):
            images.fetch(stored[at : at + IMAGE_BATCH], listener, threads.after(IMAGE_SECONDS))
