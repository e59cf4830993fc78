"""Fetching the pictures that will be printed, in their order."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from stair.crawl import threads
from stair.crawl.fetch import Fetcher
from stair.crawl.refusals import REFUSING_HOST, Refusals
from stair.errors import DroppedError
from stair.extract.workers import read_image, value_of
from stair.model import Image, Listener, Progress
from stair.net.client import Response, follow, read_body
from stair.net.pacing import OUT_OF_TIME
from stair.net.polite import Hooks
from stair.net.urls import Logged, is_local, normalise, origin_of, same_site
from stair.store.record import Record

log = logging.getLogger(__name__)

PAUSE = 0.1  # a browser would ask for them all at once
ACCEPT = "image/jpeg, image/png, image/svg+xml, image/*;q=0.8, */*;q=0.1"

# Stored pages' addresses, each with those of some of its images, in reading order.
Pictures = Sequence[tuple[str, Sequence[str]]]


@dataclass(eq=False)
class _Wanted(Hooks):
    url: str
    page: str  # the first that shows it
    refusals: Refusals
    after: threading.Event | None  # the `sent` of the image before it on its host
    sent: threading.Event = field(default_factory=threading.Event)
    page_ids: list[int] = field(default_factory=list)

    def sending(self, url: str) -> None:
        self.sent.set()
        if self.refusals.gave_up_on(url, patient=True):
            raise DroppedError(REFUSING_HOST)


def fetch_images(
    record: Record,
    fetcher: Fetcher,
    pictures: Pictures,
    listener: Listener,
    give_up: Callable[[], bool],
) -> Counter[str]:
    """Store the images, and count by its reason each one that is still missing."""
    wanted = _missing(record, pictures)
    record.commit()
    reasons = dict.fromkeys(wanted, OUT_OF_TIME)
    answers = threads.each(partial(_download, fetcher), wanted, give_up)
    for done, (one, image) in enumerate(answers, 1):
        if isinstance(image, DroppedError):
            reasons[one] = image.reason
            one.refusals.note([one.url], image.reason)
        else:
            del reasons[one]
            one.refusals.note([one.url])
            for page_id in one.page_ids:
                record.images.put(image, page_id)
            record.commit()
        listener(Progress("Fetching images", done, len(wanted)))
    for one, reason in reasons.items():
        log.debug("Skipped the image %s: %s", Logged(one.url), reason)
    return Counter(f"image: {reason}" for reason in reasons.values())


def _missing(record: Record, pictures: Pictures) -> list[_Wanted]:
    """An image that is stored for another page is only linked to this one."""
    wanted: dict[str, _Wanted] = {}
    last: dict[str, threading.Event] = {}
    refusals = Refusals()
    for page, urls in pictures:
        page_id = record.pages.find(page)
        assert page_id, "the caller holds the write lock"
        for url in filter(normalise, urls):
            if image := record.images.get(url):
                record.images.put(image, page_id)
                continue
            if url not in wanted:
                wanted[url] = _Wanted(url, page, refusals, last.get(origin_of(url)))
                last[origin_of(url)] = wanted[url].sent
            wanted[url].page_ids.append(page_id)
    return list(wanted.values())


def _download(fetcher: Fetcher, wanted: _Wanted) -> Image:
    def ask(hop: str) -> Response:
        fetcher.scope.check(hop)
        headers = {"Accept": ACCEPT} | _referer(wanted.page, hop)
        return fetcher.polite.request(hop, read_body, headers, hooks=wanted, pause=PAUSE)

    if wanted.after:
        wanted.after.wait()
    try:
        response = follow(normalise(wanted.url) or wanted.url, ask)
    finally:
        wanted.sent.set()
    if response.status != 200:
        raise DroppedError(f"HTTP {response.status}")
    return value_of(read_image(fetcher.pool, wanted.url, response.body))


def _referer(page: str, image: str) -> dict[str, str]:
    """Some hosts show an image only to their own pages. Like a browser, tell others little."""
    if same_site(page, image):
        return {"Referer": page.partition("#")[0]}
    return {} if is_local(page) and not is_local(image) else {"Referer": f"{origin_of(page)}/"}
