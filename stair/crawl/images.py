"""Fetching the pictures of the pages that are likely to be printed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from stair.crawl import threads
from stair.crawl.scope import Scope
from stair.errors import DroppedError
from stair.extract.result import may_show_images
from stair.extract.workers import find_images, outcome, read_image, value_of
from stair.model import Image, Listener, Progress
from stair.net.client import Response, follow, read_body
from stair.net.polite import PoliteClient
from stair.net.urls import is_local, normalise, origin_of, same_site
from stair.processes import Pool
from stair.store.record import Record

MAX_IMAGES = 40  # of one page
PAUSE = 0.1  # a browser would ask for them all at once
ACCEPT = "image/jpeg, image/png, image/svg+xml, image/*;q=0.8, */*;q=0.1"


def any_illustrated(record: Record, page_ids: Iterable[int]) -> bool:
    return any(map(may_show_images, filter(None, map(record.pages.body, page_ids))))


class ImageFetcher:
    def __init__(self, record: Record, polite: PoliteClient, scope: Scope, pool: Pool) -> None:
        self._record, self._polite, self._scope, self._pool = record, polite, scope, pool

    def fetch(
        self, page_ids: Sequence[int], listener: Listener, give_up: Callable[[], bool]
    ) -> Counter[str]:
        """Store the pages' images, the first page's first, and count those that were dropped."""
        shown_by: dict[str, list[int]] = {}
        for page_id, url in self._missing(page_ids, give_up):
            shown_by.setdefault(url, []).append(page_id)
        self._record.commit()
        wanted = [(url, self._record.pages.url(pages[0])) for url, pages in shown_by.items()]
        dropped: Counter[str] = Counter()
        for done, ((url, _), image) in enumerate(threads.each(self._get, wanted, give_up), 1):
            if isinstance(image, DroppedError):
                dropped[f"image: {image.reason}"] += 1
            else:
                for page_id in shown_by[url]:
                    self._record.images.put(image, page_id)
                self._record.commit()
            listener(Progress("Fetching images", done, len(wanted)))
        return dropped

    def _missing(
        self, page_ids: Sequence[int], give_up: Callable[[], bool]
    ) -> Iterator[tuple[int, str]]:
        pages = self._record.pages
        searches = {
            page_id: find_images(self._pool, pages.get(page_id), body)
            for page_id in page_ids
            if not give_up() and (body := pages.body(page_id)) and may_show_images(body)
        }
        for page_id, search in searches.items():
            urls = outcome(search) if threads.finished(search, give_up) else []
            search.cancel()
            for url in [] if isinstance(urls, DroppedError) else urls[:MAX_IMAGES]:
                if image := self._record.images.get(url):
                    self._record.images.put(image, page_id)
                elif normalise(url):
                    yield page_id, url

    def _get(self, wanted: tuple[str, str]) -> Image:
        url, page = wanted

        def ask(hop: str) -> Response:
            self._scope.check(hop)
            headers = {"Accept": ACCEPT} | _referer(page, hop)
            return self._polite.request(hop, read_body, headers, pause=PAUSE)

        response = follow(normalise(url) or url, ask)
        if response.status != 200:
            raise DroppedError(f"HTTP {response.status}")
        return value_of(read_image(self._pool, url, response.body))


def _referer(page: str, image: str) -> dict[str, str]:
    """Some hosts show an image only to their own pages. Like a browser, tell others little."""
    if same_site(page, image):
        return {"Referer": page}
    return {} if is_local(page) and not is_local(image) else {"Referer": f"{origin_of(page)}/"}
