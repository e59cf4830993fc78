"""Pages into labelled groups, by either method."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stair.errors import StairError, UsageError
from stair.group.nested import nested_groups
from stair.group.similarity import one_thread
from stair.group.topics import Topics
from stair.model import Grouping, Page
from stair.options import Method, check_choice
from stair.search.syntax import MAX_QUERY

# Every page is compared with every other.
MAX_GROUPED = 2000


@one_thread()
def group_pages(
    pages: Sequence[Page],
    *,
    query: str = "",
    method: Method = "topics",
    scores: Sequence[float] | None = None,
    vectors: NDArray[np.float32] | None = None,
) -> Grouping:
    """`scores` and `vectors` have an entry for each page. A repeated URL counts once.

    The order of `pages` is the nested method's rank, and means nothing to the other.
    """
    check_choice("method", method, Method)
    check_count(len(pages))
    if len(query) > MAX_QUERY:
        raise UsageError(f"The query is over the limit of {MAX_QUERY:,} characters. Shorten it.")
    if scores is not None and len(scores) != len(pages):
        raise UsageError(f"There are {len(pages)} pages but {len(scores)} scores. Give one each.")
    if not pages:
        return Grouping()
    if method == "nested":
        return nested_groups([pages[at] for at in _first_of_each(pages, range(len(pages)))])

    def by_url_then_merit(at: int) -> tuple[object, ...]:
        page = pages[at]
        score = 0 if scores is None else scores[at]
        return page.url, -score, -len(page.text), page.text, page.title, page.tags

    kept = _first_of_each(pages, sorted(range(len(pages)), key=by_url_then_merit))
    return Topics(
        [pages[at] for at in kept],
        query,
        None if scores is None else [scores[at] for at in kept],
        None if vectors is None else vectors[kept],
    ).grouping()


def check_count(pages: int) -> None:
    if pages > MAX_GROUPED:
        raise StairError(f"No more than {MAX_GROUPED:,} pages can be grouped. Give the best ones.")


def _first_of_each(pages: Sequence[Page], order: Sequence[int]) -> list[int]:
    first: dict[str, int] = {}
    for at in order:
        first.setdefault(pages[at].url, at)
    return list(first.values())
