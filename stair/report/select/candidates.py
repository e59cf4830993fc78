"""The pages that are read for a book."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from stair.group.variety import choose, distinct
from stair.model import Ranked
from stair.report.select.scope import Scope
from stair.text.headline import section_number, split_url

SPARE = 25  # pages beyond the number of articles, in which a narrow topic's passages are looked for


class Sources(NamedTuple):
    """The pages that a book may draw on."""

    ranked: Sequence[Ranked]
    considered: int
    pinned: Collection[str] = ()  # always printed
    listed: Collection[str] = ()  # by the user, and so printed unless they are too many


def candidates(sources: Sources, scope: Scope, n: int) -> list[Ranked]:
    """The best first, with their copies folded into them."""
    ranked, _, pinned, listed = sources
    if scope.kind == "broad":
        first = [*best_of_each_site(ranked[: 2 * n], n // 4), *_sections_of(scope.main, ranked)]
        pages = choose(ranked, n, query=scope.asked, pinned=pinned, first=first)
    else:
        pages = distinct(_with_each_site(ranked, n + SPARE), n + SPARE, pinned)
    if len(listed) <= n:
        have = {url for item in pages for url in (item.page.url, *item.also_at)}
        pages += [item for item in ranked if item.page.url in listed and item.page.url not in have]
    return sorted(pages, key=lambda item: item.page.url != scope.main)


def site_of(url: str) -> str:
    return split_url(url)[0]


def best_of_each_site(ranked: Sequence[Ranked], places: int) -> list[str]:
    """The addresses that get the `places`, if the sites share them equally."""
    sites = [site_of(item.page.url) for item in ranked]
    each = max(1, places // len({*sites} or {""}))
    seen: Counter[str] = Counter()
    best = []
    for item, site in zip(ranked, sites, strict=True):
        seen[site] += 1
        if seen[site] <= each:
            best.append(item.page.url)
    return best[:places]


def _sections_of(main: str, ranked: Sequence[Ranked]) -> list[str]:
    """Where the topic's page opens a chapter of a manual, the pages numbered within it."""
    here = (item.page for item in ranked if site_of(item.page.url) == site_of(main))
    numbers = {page.url: section_number(page.title) for page in here}
    if not (chapter := numbers.get(main)):
        return []
    return [url for url, number in numbers.items() if number[: len(chapter)] == chapter]


def _with_each_site(ranked: Sequence[Ranked], n: int) -> list[Ranked]:
    """The ranking, with the best few pages of each site moved up to the first `n` places."""
    urls = [*best_of_each_site(ranked, n // 2), *(item.page.url for item in ranked)]
    first = set(list(dict.fromkeys(urls))[:n])
    return sorted(ranked, key=lambda item: item.page.url not in first)
