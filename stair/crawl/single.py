"""Fetching just the addresses that the user gives, with no topic and no frontier."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial

from stair.crawl import threads
from stair.crawl.fetch import Fetcher, PageHooks
from stair.crawl.images import fetch_images
from stair.crawl.keep import keep, other_parts
from stair.crawl.scope import Scope
from stair.crawl.strategies.values import MAX_PARTS
from stair.errors import DroppedError
from stair.extract.result import Extracted
from stair.extract.workers import warm_up
from stair.model import Body, Listener, Progress, ignore
from stair.net.client import Client
from stair.net.polite import PoliteClient
from stair.net.urls import Logged, from_user
from stair.processes import Pool
from stair.settings import Settings
from stair.store.pages import Pages
from stair.store.store import Store

log = logging.getLogger(__name__)

MAX_IMAGES = 40  # of one page
IMAGE_BATCH = 50  # pages whose images are fetched together
IMAGE_SECONDS = 120.0  # for each such batch


class _Trail(PageHooks):
    essential = True

    def __init__(self) -> None:
        self.addresses: list[str] = []

    def sending(self, url: str) -> None:
        self.addresses.append(url)


def fetch_pages(
    store: Store, urls: Sequence[str], settings: Settings, listener: Listener = ignore
) -> Iterator[tuple[str, int | DroppedError]]:
    """Store each page as it arrives, and yield its id or why it was dropped.

    The pages' frames and later parts follow, and their images come last.
    """
    record, urls = store.record, list(dict.fromkeys(urls))
    with Client(settings) as client, Pool() as pool:
        warm_up(pool)
        for url in urls:
            client.allow(url)
        client.rule.local_only = all(map(client.is_local, filter(None, map(from_user, urls))))
        fetcher = Fetcher(PoliteClient(client), Scope(client.rule), pool)
        stored: dict[int, None] = {}
        for url, outcome in _with_parts(record.pages, fetcher, urls, listener):
            if not isinstance(outcome, DroppedError):
                stored[outcome] = None
            yield url, outcome
            record.commit()
        ids = list(stored)
        for at in range(0, len(ids), IMAGE_BATCH):
            pages = record.pages.each(ids[at : at + IMAGE_BATCH]).values()
            pictures = [(page.url, page.document.images[:MAX_IMAGES]) for page in pages]
            fetch_images(record, fetcher, pictures, listener, threads.after(IMAGE_SECONDS))


def _with_parts(
    pages: Pages, fetcher: Fetcher, urls: list[str], listener: Listener
) -> Iterator[tuple[str, int | DroppedError]]:
    known, done = {from_user(url) or url for url in urls}, 0
    for _ in range(MAX_PARTS):
        parts = []
        for url, answer in threads.each(partial(_fetch, fetcher), urls, lambda: False):
            done += 1
            listener(Progress("Fetching", done, len(known)))
            if isinstance(answer, DroppedError):
                yield url, answer
                continue
            extracted, body, addresses = answer
            parts += [part for part in other_parts(extracted) if part not in known]
            known.update(parts)
            if not extracted.junk:
                yield url, _kept(pages, fetcher.scope, extracted, body, addresses)
            elif not extracted.frames:
                yield url, DroppedError(extracted.junk)
        urls = parts


def _fetch(fetcher: Fetcher, given: str) -> tuple[Extracted, Body | None, list[str]]:
    if not (url := from_user(given)):
        raise DroppedError("bad address")
    fetched = fetcher.fetch(url, trail := _Trail())
    assert fetched.extracted, "only a revalidation comes back without a page"
    return fetched.extracted, fetched.body, trail.addresses


def _kept(
    pages: Pages, scope: Scope, extracted: Extracted, body: Body | None, addresses: list[str]
) -> int | DroppedError:
    try:
        page_id = keep(pages, scope, extracted, body, addresses)
    except DroppedError as error:  # the stored copy is the better one
        return error
    log.debug("Kept %s: it was asked for", Logged(extracted.page.url))
    return page_id
