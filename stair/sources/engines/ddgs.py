"""The big engines, through the optional `ddgs` package.

It makes its own requests and poses as a browser: the one exception to stair's door to the network.
So it is asked only by name, and never because some other program installed the package.
"""

import math
import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import count

from stair.model import Seed
from stair.net.client import Client
from stair.settings import Settings
from stair.sources.base import OFFLINE, SourceError, language_code, records, refuse_address, result

MAX_REQUEST_SECONDS = 5
# Its other back ends are encyclopedias, which it would ask first.
NOT_ENGINES = {"wikipedia", "grokipedia"}
# A region is a country and a language, as in "de-de". These are the countries that differ.
COUNTRIES = {
    "ar": "xa", "ca": "ct", "cs": "cz", "da": "dk", "el": "gr", "en": "us", "et": "ee", "fa": "ir",
    "he": "il", "hi": "in", "ja": "jp", "ko": "kr", "ms": "my", "pt": "br", "sv": "se", "uk": "ua",
    "vi": "vn", "zh": "cn",
}  # fmt: skip


class Ddgs:
    name = "ddgs"
    searches = 2
    is_local = False

    def __init__(self, settings: Settings, client: Client, url: str) -> None:
        refuse_address(self.name, url)
        self._settings = settings
        language = language_code(settings.language)
        self._region = f"{COUNTRIES.get(language, language)}-{language}"

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        if self._settings.offline:
            raise SourceError(OFFLINE)
        if not find_spec("ddgs"):
            raise SourceError("It is not installed. Run: pip install 'ddgs>=9.16'")
        for page in count(1):
            yield self._page(query, page, min(MAX_REQUEST_SECONDS, deadline - time.monotonic()))

    def _page(self, query: str, page: int, seconds: float) -> list[Seed]:
        from ddgs import DDGS
        from ddgs.engines import ENGINES
        from ddgs.exceptions import DDGSException, TimeoutException

        engines = ",".join(sorted(ENGINES["text"].keys() - NOT_ENGINES))
        try:
            searcher = DDGS(timeout=max(1, math.floor(seconds)))
            hits = searcher.text(
                query, region=self._region, backend=engines, page=page, max_results=None
            )
        except TimeoutException:
            raise SourceError("The engines did not answer in time. Try again later.") from None
        except DDGSException as error:
            if "No results" in str(error):
                detail = "It has no results, which is also how a block looks. Try again later."
                raise SourceError(detail, "empty") from None
            raise SourceError("The engines failed. Check the network, or update ddgs.") from None
        return [
            result(self.name, h.get("href"), h.get("title"), h.get("body")) for h in records(hits)
        ]
