"""The pages that are read for a book."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from stair.group.variety import choose, distinct
from stair.model import Ranked
from stair.report.select.scope import Scope
from stair.text.headline import split_url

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
        pages = choose(ranked, n, query=scope.asked, pinned=pinned)
    else:
        pages = distinct(_with_each_site(ranked, n + SPARE), n + SPARE, pinned)
    if len(listed) <= n:
        have = {url for item in pages for url in (item.page.url, *item.also_at)}
        pages += [item for item in ranked if item.page.url in listed and item.page.url not in have]
    return sorted(pages, key=lambda item: item.page.url != scope.main)


def site_of(url: str) -> str:
    return split_url(url)[0]


def _with_each_site(ranked: Sequence[Ranked], n: int) -> list[Ranked]:
    """The ranking, with the best few pages of each site moved up to the first `n` places."""
    sites = [site_of(item.page.url) for item in ranked]
    each = max(1, n // 2 // len({*sites} or {""}))
    seen: Counter[str] = Counter()
    favoured = []
    for at, site in enumerate(sites):
        seen[site] += 1
        if seen[site] <= each:
            favoured.append(at)
    first = set(list(dict.fromkeys([*favoured[: n // 2], *range(len(ranked))]))[:n])
    return [ranked[at] for at in sorted(range(len(ranked)), key=lambda at: at not in first)]
