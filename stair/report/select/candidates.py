"""The pages that are read for a book."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from stair.group.variety import choose, distinct
from stair.model import Ranked
from stair.report.select.scope import Scope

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
        pages = distinct(ranked, n + SPARE, pinned)
    if len(listed) <= n:
        have = {url for item in pages for url in (item.page.url, *item.also_at)}
        pages += [item for item in ranked if item.page.url in listed and item.page.url not in have]
    return sorted(pages, key=lambda item: item.page.url != scope.main)
