"""One page in several languages or versions, as its addresses show: /fr/, /v1/, /latest/."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from stair.model import Page, Ranked
from stair.text.analyser import analyser

_CODES = (
    "ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru"
    "|sk|sl|sr|sv|th|tr|uk|vi|zh"
)
_LANGUAGE = re.compile(rf"({_CODES})(?:[-_](?:[a-z]{{2}}|han[st]))?")
_LANGUAGE_ELSEWHERE = re.compile(rf"(?:[?&](?:hl|lang)=|\.(?=..\.html?$))({_CODES})\b(?:-\w\w)?")
_VERSION = re.compile(r"v\d{1,2}(?:\.\w+)*|\d{1,2}(?:\.(?:\d+|x))+")
# A bare number is more often a chapter or a month, so it is a version only in a manual.
_MANUAL = re.compile(r"(?:\w+-)?(?:docs?|documentation|manual|reference)\b")

CURRENT = (math.inf,)
_NAMED = {"stable": (math.inf, 1), "current": (math.inf, 1), "latest": CURRENT}
_NAMED |= dict.fromkeys(("dev", "devel", "nightly", "next"), (-1,))

MAX_READ = 8_000  # characters of a page, to see whether it names a subject
MIN_SHARED = 0.3  # of the word pairs of two versions


class Edition(NamedTuple):
    key: str  # the address without its language and version, which all editions share
    language: str = ""
    version: str = ""
    is_sure: bool = False  # of its version: /1.2/ may be a lesson, unless it is in a manual

    @property
    def recency(self) -> tuple[float, ...]:
        """Greater for a later release. An address with no version is the current one."""
        numbers = tuple(map(int, re.findall(r"\d+", self.version)))
        return _NAMED.get(self.version) or numbers or CURRENT


def edition_of(url: str) -> Edition:
    language = version = ""
    is_sure = False
    if found := _LANGUAGE_ELSEWHERE.search(url):
        language, url = found[1], url.replace(found[0], "", 1)
    scheme, _, host, *parts = f"{url}//".split("/") if url.count("/") < 3 else url.split("/")
    label, _, domain = host.partition(".")
    if "." in domain and (found := _LANGUAGE.fullmatch(label.lower())):
        language, host = found[1], domain
    kept = [scheme, "", host]
    for folder in parts[:-1]:
        if not language and (found := _LANGUAGE.fullmatch(folder.lower())):
            language = found[1]
        elif not version and _is_version(folder, kept[-1]):
            version = folder
            is_sure = not folder[0].isdigit() or bool(language) or any(map(_MANUAL.match, kept))
        else:
            kept.append(folder)
    return Edition("/".join(kept + parts[-1:]), language, version, is_sure and scheme != "file:")


def _is_version(folder: str, above: str) -> bool:
    if folder.isdecimal():
        return len(folder) < 3 and bool(_MANUAL.match(above))
    return folder in _NAMED or bool(_VERSION.fullmatch(folder))


def names(page: Page, subject: str) -> bool:
    """Whether the page has all of the subject's words, which shows that they share a language."""
    terms = analyser(page.language).terms
    return set(terms(subject)) <= set(terms(f"{page.title} {page.text[:MAX_READ]}"))


def one_edition_each(ranked: Sequence[Ranked], asked: str, language: str) -> list[Ranked]:
    """A page takes the place of its best-ranked edition, as the one that a reader would want.

    That has the words `asked` for, is in `language`, and is of the version asked for or else the
    current one. The others' addresses go into `also_at`.
    """

    def preference(item: Ranked) -> tuple[object, ...]:
        page, edition = item.page, edition_of(item.page.url)
        return (
            bool(edition.version) and edition.version.lstrip("v") in asked.split(),
            names(page, asked),
            page.language == language,
            edition.language in (page.language, ""),  # not an untranslated copy
            edition.recency,
        )

    folded = []
    for group in _groups(ranked):
        best = max(group, key=preference) if group[1:] else group[0]
        others = tuple(item.page.url for item in group if item is not best)
        folded.append(best._replace(score=group[0].score, also_at=best.also_at + others))
    return folded


def _groups(ranked: Sequence[Ranked]) -> list[list[Ranked]]:
    editions = [edition_of(item.page.url) for item in ranked]
    sure = {edition.key for edition in editions if edition.is_sure}
    groups: dict[str, list[Ranked]] = {}
    for item, edition in zip(ranked, editions, strict=True):
        group = groups.setdefault(edition.key, [])
        if group and edition.key not in sure and not _are_editions(group[0].page, item.page):
            group = groups.setdefault(f"only {item.page.url}", [])
        group.append(item)
    return list(groups.values())


def _are_editions(one: Page, other: Page) -> bool:
    """Where the addresses leave a doubt, the texts are in two languages or have much in common."""
    pairs = [set(pairwise(page.text[:MAX_READ].split())) for page in (one, other)]
    shared = len(pairs[0] & pairs[1]) / (min(map(len, pairs)) or 1)
    return one.language != other.language or shared >= MIN_SHARED


def in_one_language(ranked: Sequence[Ranked], subject: str, language: str) -> list[Ranked]:
    """Of a site that has pages in several languages, only those in the subject's own.

    That is `language`, unless only pages in another have the subject's words.
    """
    if len({item.page.language for item in ranked} - {""}) < 2:
        return list(ranked)
    naming = [item.page.language for item in ranked if names(item.page, subject)]
    if naming and language not in naming:
        language = max(naming, key=naming.count)
    sites = {_site(item.page) for item in ranked if item.page.language == language}
    return [
        item
        for item in ranked
        if item.page.language in (language, "") or _site(item.page) not in sites
    ]


def _site(page: Page) -> str:
    """Files have no host, and each is a site of its own."""
    return edition_of(page.url).key.split("/")[2] or page.url
