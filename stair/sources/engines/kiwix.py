"""A kiwix-serve: offline copies of Wikipedia, Stack Exchange, manuals and other sites."""

import time
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple
from urllib.parse import unquote, urljoin
from xml.etree import ElementTree

from stair.model import Seed
from stair.sources.base import SourceError, key_words, result
from stair.sources.service import RefusedError, Service

MAX_BOOKS = 1_000
HITS_A_BOOK = 100
SEARCHING_SECONDS = 10  # after which the books that have not been asked are left

# Books are marked by ISO 639-3. In a language that is not here, every book is asked.
LANGUAGES = {
    "ar": "ara", "cs": "ces", "da": "dan", "de": "deu", "el": "ell", "en": "eng", "es": "spa",
    "fa": "fas", "fi": "fin", "fr": "fra", "he": "heb", "hi": "hin", "hu": "hun", "id": "ind",
    "it": "ita", "ja": "jpn", "ko": "kor", "nl": "nld", "pl": "pol", "pt": "por", "ro": "ron",
    "ru": "rus", "sv": "swe", "th": "tha", "tr": "tur", "uk": "ukr", "vi": "vie", "zh": "zho",
}  # fmt: skip


class Book(NamedTuple):
    name: str
    languages: list[str]


class Kiwix(Service):
    name = "kiwix"
    when_misdirected = "Give the address of kiwix-serve's front page."

    def locate(self, given: str) -> str:
        return given and given.partition("?")[0].rstrip("/") + "/"

    def headers(self) -> dict[str, str]:
        return {"Accept": "application/atom+xml, application/rss+xml, */*"}

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        if not self.url:
            raise SourceError("It needs an address: set STAIR_KIWIX_URL, or write kiwix=URL.")
        words = " ".join(key_words(query, self.language))  # a page must have every one
        late = time.monotonic() + SEARCHING_SECONDS
        lists, refusal = [], None
        # One search over books in several languages is refused, so each is asked alone.
        for book in self._books(deadline):
            try:
                lists.append(self._hits(book, words, deadline))
            except RefusedError as error:
                refusal = error
            if time.monotonic() > late:
                break
        if not lists:
            cause = f" (HTTP {refusal.code})" if refusal else ""
            raise SourceError(
                f"It has no book that can be searched{cause}. Serve one with an index."
            )
        yield [seed for seed in chain(*zip_longest(*lists)) if seed]

    def _books(self, deadline: float) -> list[Book]:
        """Those in the topic's language, or all if there is none."""
        catalogue = self._xml("catalog/v2/entries", {"count": MAX_BOOKS}, deadline)
        books = [
            # A search goes by the last step of a book's link, which is not its <name>.
            Book(
                unquote(link.get("href", "").rstrip("/").rpartition("/")[2]),
                entry.findtext("{*}language", "").split(","),
            )
            for entry in catalogue.iterfind("{*}entry")
            for link in entry.iterfind("{*}link[@type='text/html']")
        ]
        return [book for book in books if LANGUAGES.get(self.language) in book.languages] or books

    def _hits(self, book: Book, words: str, deadline: float) -> list[Seed]:
        params = {"content": book.name, "pattern": words, "format": "xml"}
        found = self._xml("search", params | {"pageLength": HITS_A_BOOK}, deadline)
        return [
            result(
                self.name,
                urljoin(self.url, item.findtext("link", "")),
                item.findtext("title"),
                "".join(text for part in item.iterfind("description") for text in part.itertext()),
            )
            for item in found.iter("item")
        ]

    def _xml(self, path: str, params: dict[str, object], deadline: float) -> ElementTree.Element:
        return ElementTree.fromstring(self.get(params, deadline, self.url + path))
