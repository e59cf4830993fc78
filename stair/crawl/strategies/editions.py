"""Which edition of a page to fetch: the topic's language, the current version."""

from collections.abc import Callable, Sequence

from stair.model import Page
from stair.net.urls import origin_of
from stair.relevance.editions import Edition, edition_of, names

OTHER_EDITION = "other language or version"

# The user's language is given up for another once so many of its pages lack the topic's words.
TRIAL_PAGES = 3
MAX_LOOKS = 100  # at pages, for a topic whose words no page has


class Editions:
    """The topic's language is that of the pages that have its words, if not the user's own."""

    def __init__(self, topic: str, language: str) -> None:
        self._topic, self._usual = topic, language
        self._found = ""  # the topic's language, once a page has shown it
        self._tried: set[str] = set()  # pages in the usual language, until then
        self._looks = MAX_LOOKS
        self._asked = {word.lstrip("v") for word in topic.split()}  # versions among them
        self._marked: dict[str, list[str]] = {}  # the addresses with a language or version, by key
        self._translated: dict[str, str] = {}  # to the topic's language, by hreflang

    def note_seed(self, url: str) -> None:
        """A version that the user starts from is the one that they want."""
        if version := edition_of(url).version:
            self._asked.add(version.lstrip("v"))

    def note_link(self, url: str) -> None:
        if (key := edition_of(url).key) != url:
            self._marked.setdefault(key, []).append(url)

    def note_page(self, page: Page) -> None:
        if page.language and self._found not in (self._usual, page.language) and self._looks:
            self._looks -= 1
            if page.language == self._usual and len(self._tried) < TRIAL_PAGES:
                self._tried.add(page.url)
            if (not self._found or page.language == self._usual) and names(page, self._topic):
                self._found = page.language

    def note_translations(self, page: Page, translations: Sequence[tuple[str, str]]) -> str:
        """The address of a translation that should be fetched as well or instead, or ""."""
        self.note_page(page)
        by_language = dict(translations) | {page.language: page.url}
        wanted = by_language.get(self._found if self._is_settled else self._usual, "")
        if wanted and self._is_settled:
            self._translated |= {url: wanted for _, url in translations if url != wanted}
        return "" if wanted == page.url else wanted

    def better(self, url: str, is_alive: Callable[[str], bool]) -> str:
        """The best edition that is known and has not failed, or "" if that is this one."""
        if is_alive(translation := self._translated.get(url, "")):
            return translation
        own = edition_of(url)
        if not (marked := self._marked.get(own.key)):
            return ""
        rivals = {other: edition_of(other) for other in filter(is_alive, [own.key, *marked])}
        # A site's folder may be called "it" and be in English, so its front page is looked at.
        if not self._is_settled or own.key == f"{origin_of(own.key)}/":
            rivals = {other: one for other, one in rivals.items() if one.language == own.language}
        if not any(one.is_sure for one in (own, *rivals.values())):
            rivals = {other: one for other, one in rivals.items() if one.version == own.version}
        best = max(({url: own} | rivals).items(), key=lambda rival: self._preference(rival[1]))[0]
        return "" if best == url else best

    def is_foreign(self, page: Page) -> bool:
        return self._is_settled and page.language not in (self._found, "")

    @property
    def _is_settled(self) -> bool:
        tried = len(self._tried) >= TRIAL_PAGES
        return self._found == self._usual or (bool(self._found) and tried)

    def _preference(self, edition: Edition) -> tuple[object, ...]:
        is_asked = bool(edition.version) and edition.version.lstrip("v") in self._asked
        return edition.language == self._found, not edition.language, is_asked, edition.recency
