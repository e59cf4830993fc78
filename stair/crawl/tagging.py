"""Tags from seeds and from the sources, which may arrive before or after their pages."""

from collections.abc import Callable, Container, Iterable, Mapping
from concurrent.futures import Future

from stair.crawl import threads
from stair.model import Tag
from stair.net.polite import PoliteClient
from stair.net.urls import origin_of
from stair.sources.seeding import Seeder
from stair.store.pages import Pages

BATCH = 25  # addresses that the sources are asked about at once

Tags = Mapping[str, tuple[Tag, ...]]


class Tagger:
    """`members` holds the ids of the pages that have joined the crawl's topic."""

    def __init__(
        self, pages: Pages, members: Container[int], seeder: Seeder, polite: PoliteClient
    ) -> None:
        self._pages, self._members, self._seeder, self._polite = pages, members, seeder, polite
        self._early: dict[str, tuple[Tag, ...]] = {}  # for pages still to come
        self._wanted: set[str] = set()
        self._unasked: list[str] = []
        self._asking: Future[Tags] | None = None

    def add(self, tags: Tags) -> None:
        for url, given in tags.items():
            if (page_id := self._pages.find(url)) and page_id in self._members:
                self._pages.add_tags(page_id, given)
            else:
                self._early[url] = (*self._early.get(url, ()), *given)

    def hand_over(self, page_id: int, addresses: Iterable[str]) -> None:
        """Give a page the tags that came before it."""
        if tags := [tag for url in addresses for tag in self._early.pop(url, ())]:
            self._pages.add_tags(page_id, tags)

    def want(self, urls: Iterable[str]) -> None:
        """Asked as pages are taken, so that on a paced host their tags arrive before they do."""
        if new := [url for url in urls if url not in self._wanted and self._seeder.statuses]:
            self._wanted.update(new)
            self._unasked += new
        if len(self._unasked) >= BATCH and not self._asking:
            self._ask(self._polite.deadline)

    def collect(self) -> None:
        if self._asking and self._asking.done():
            self.add(self._asking.result())
            self._asking = None

    def finish(self, deadline: float, give_up: Callable[[], bool]) -> None:
        """Call this with the record committed, since it waits."""
        answers = []
        while (self._asking or self._unasked) and not give_up():
            asking = self._asking or self._ask(deadline)
            answers += [asking.result()] if threads.finished(asking, give_up) else []
            self._asking = None
        for tags in answers:
            self.add(tags)

    def _ask(self, deadline: float) -> Future[Tags]:
        urls, self._unasked = self._unasked, []
        self._asking = threads.start(self._tags_for, urls, deadline)
        return self._asking

    def _tags_for(self, urls: list[str], deadline: float) -> Tags:
        # Once a name is looked up, the sources know to keep it at home if it is private.
        for origin in dict.fromkeys(map(origin_of, urls)):
            self._polite.client.is_local(f"{origin}/", deadline)
        return self._seeder.tags_for(urls, deadline)
