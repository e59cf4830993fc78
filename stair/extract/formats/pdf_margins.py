"""Running heads and page numbers, told from the lines that merely open or close a page.

A table's row or "Article 7" may recur at the top of pages with other digits. So the only number
that may change in a running head is one that goes up with the page, and the head stands apart.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from stair.extract.formats.pdf_order import rows_of
from stair.extract.formats.pdf_runs import SPACE, Run

MIN_REPEATS = 3
APART = 1.75  # ems from baseline to baseline
MAX_UNSET = 80  # characters of a head that does not stand apart, and so must be on every page
DEPTH = 2  # rows at each edge that may be running heads

_NUMBER = re.compile(r"(?<![\d.,])\d{1,5}(?![\d,]|\.\d)")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:p|pg|page|seite|pagina|página|стр)\.? ?)?(?:\d+|(?-i:[ivxl]{1,7}))"
    r"(?: ?(?:/|of|von|de|sur|di|из) ?\d+)?\W*",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\S+ \d+\.?")


class _Edge(NamedTuple):
    page: int
    runs: list[Run]
    is_apart: bool
    is_outermost: bool

    @property
    def text(self) -> str:
        gaps = (run.left - before.right > SPACE * run.size for before, run in pairwise(self.runs))
        rest = (" " * gap + run.text for gap, run in zip(gaps, self.runs[1:], strict=True))
        return self.runs[0].text + "".join(rest)

    @property
    def place(self) -> int:
        return round(self.runs[0].y / 4)

    def patterns(self) -> Iterator[tuple[str, int | None, int]]:
        """What may recur: its text, or that with a number's distance from the page's."""
        place = self.place
        yield self.text, None, place
        for number in list(_NUMBER.finditer(self.text))[:9]:
            offset = int(number[0]) - self.page
            yield self.text[: number.start()] + self.text[number.end() :], offset, place
        # Beside a page number that stands alone, the head may name each section.
        for run in (self.runs[0], self.runs[-1]):
            if self.is_apart and len(self.runs) > 1 and _NUMBER.fullmatch(run.text):
                yield "", int(run.text) - self.page, place


def without_margins(pages: list[list[Run]], body_size: float) -> list[list[Run]]:
    edges = [edge for number, runs in enumerate(pages) for edge in _edges(number, runs)]
    counts = Counter(pattern for edge in edges for pattern in set(edge.patterns()))
    least = max(2, min(MIN_REPEATS, len(pages)))
    heads = []
    for edge in edges:
        recurring = [key[1] for key in edge.patterns() if counts[key] >= least]
        is_everywhere = counts[next(edge.patterns())] >= max(MIN_REPEATS, len(pages) - 1)
        is_everywhere &= edge.is_outermost and len(edge.text) <= MAX_UNSET
        if _is_head(edge, recurring, is_everywhere, body_size):
            heads.append(edge)
    # Where most pages have their own text, one that recurs there by chance is no head.
    taken, in_all = (Counter(edge.place for edge in some) for some in (heads, edges))
    gone = {
        (edge.page, run.order)
        for edge in heads
        if 2 * taken[edge.place] >= in_all[edge.place]
        for run in edge.runs
    }
    return [[run for run in runs if (at, run.order) not in gone] for at, runs in enumerate(pages)]


def _edges(page: int, runs: list[Run]) -> Iterator[_Edge]:
    rows = rows_of(runs)
    for inward in (rows, rows[::-1]):
        is_apart = [
            abs(row[0].y - inner[0].y) > APART * min(row[0].size, inner[0].size)
            for row, inner in pairwise(inward[: DEPTH + 1])
        ]
        for at, row in enumerate(inward[: len(is_apart)]):
            yield _Edge(page, row, is_apart[at] or (at == 0 and is_apart[-1]), at == 0)


def _is_head(edge: _Edge, recurring: list[int | None], is_everywhere: bool, body: float) -> bool:
    size = max(run.size for run in edge.runs)
    if _PAGE_NUMBER.fullmatch(edge.text):
        is_counting = any(offset is not None for offset in recurring)
        is_near = not edge.text.isdecimal() or int(edge.text[:9]) <= edge.page + 1
        return is_counting or (
            edge.is_outermost and edge.is_apart and is_near and size <= 1.25 * body
        )
    if None in recurring:
        # A table's header recurs too, close above its rows.
        return (edge.is_apart and size <= 1.25 * body) or (is_everywhere and len(edge.runs) == 1)
    is_label = len(edge.runs) == 1 and _LABEL.fullmatch(edge.text) and size >= body
    return bool(recurring) and edge.is_apart and size <= 1.25 * body and not is_label
