"""Which addresses a crawl may ask for, as far as their names tell."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence

from stair.errors import DroppedError, UsageError
from stair.model import Link
from stair.net import urls
from stair.net.addresses import AddressRule

log = logging.getLogger(__name__)

OFF_SITE = "outside --site"
SKIPPED_SITE = "in --skip-site"
UNSUPPORTED = "unsupported type"

# Files that are never pages, so that no budget goes on finding that out.
_KINDS = (
    "apng avif bmp gif ico jpeg jpg png svg tif tiff webp",
    "aac avi flac flv m4a m4v mkv mov mp3 mp4 mpeg mpg oga ogg ogv opus wav webm wmv",
    "7z apk bz2 deb dmg exe gz iso jar msi rar rpm tar tgz whl xz zip zst",
    "css doc docx epub odp ods odt ppt pptx ttf woff woff2 xls xlsx",
)
NOT_PAGES = frozenset(" ".join(_KINDS).split())


class Scope:
    def __init__(
        self, rule: AddressRule, sites: Sequence[str] = (), skip_sites: Sequence[str] = ()
    ) -> None:
        self._rule, self._sites, self._skip_sites = rule, sites, skip_sites
        self._origins: dict[str, str] = {}
        self._refused: set[int] = set()  # hashes, since a large crawl refuses millions
        self.skipped: Counter[str] = Counter()
        for site in skip_sites:
            _parse(site)
        for site in sites:
            rule.allow(*_parse(site))

    def refusal(self, url: str) -> str:
        if urls.on_site(url, self._skip_sites):
            return SKIPPED_SITE
        if self._sites and not urls.on_site(url, self._sites):
            return OFF_SITE
        return self._rule.refusal(url)

    def check(self, url: str) -> None:
        if refusal := self.refusal(url):
            raise DroppedError(refusal, urls.origin_of(url))

    def followed(self, links: Iterable[Link]) -> list[Link]:
        """The links that may be fetched. Each of the others is counted once."""
        kept = []
        for link in links:
            if not (refusal := self._link_refusal(link.url)):
                kept.append(link)
            elif hash(link.url) not in self._refused:
                self._refused.add(hash(link.url))
                self.skipped[refusal] += 1
                log.debug("Skipped %s: %s", urls.Logged(link.url), refusal)
        return kept

    def _link_refusal(self, url: str) -> str:
        origin = url[: url.find("/", len("https://"))]
        if origin not in self._origins:
            self._origins[origin] = self.refusal(url)
        is_file = url.rpartition(".")[2].lower() in NOT_PAGES and "?" not in url
        return self._origins[origin] or (UNSUPPORTED if is_file else "")


def _parse(site: str) -> tuple[str, int | None]:
    if (parsed := urls.parse_site(site)) and not set(parsed[0]) & set(",;*"):
        return parsed
    raise UsageError(f"{site!r} is not a site. Give one host at a time, such as example.org.")
