"""A page's runs as lines in reading order: down each column, whatever order they were drawn in."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

from stair.extract.formats.pdf_runs import Run

# In ems.
SAME_ROW = 0.5
NEW_BAND = 1.7
MIN_COLUMN = 8

MIN_LINES = 3  # of a column
MAX_GUTTERS = 6  # that are tried, in each of at most so many nested parts of a page
FULL = 0.6  # of a column's width, which most lines of prose fill
RUN_ON = 0.3  # of the lines of prose begin with no capital or figure

BULLETS = "•◦▪▫■●○‣\uf0a7\uf0b7"
_MARKER = re.compile(rf"[{BULLETS}]|\w{{1,3}}[.)]")

Row = list[Run]


class Line(NamedTuple):
    runs: Row
    page: int
    margin: float  # the right edge of its column


def lines_of(runs: list[Run], page: int) -> Iterator[Line]:
    for column in _columns(runs, MAX_GUTTERS):
        rows = [row for band in _bands(rows_of(column)) for row in _in_order(band)]
        edges = sorted(max(run.right for run in row) for row in rows)
        yield from (Line(row, page, edges[len(edges) * 9 // 10]) for row in rows)


def rows_of(runs: list[Run]) -> list[Row]:
    """The runs on each baseline, from the top and from the left."""
    rows: list[Row] = []
    for run in sorted(runs, key=lambda run: run.y):
        if rows and _is_level(rows[-1][0], run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def _is_level(one: Run, other: Run) -> bool:
    return abs(one.y - other.y) <= SAME_ROW * max(one.size, other.size)


def _columns(runs: list[Run], depth: int) -> list[list[Run]]:
    """Split at a gutter, into what is above it, either side and below, and then those again."""
    rows = rows_of(runs)
    for gutter in _gutters(runs) if depth else ():
        start = 0
        crossed = [any(run.left < gutter < run.right for run in row) for row in rows]
        for is_crossed, same in groupby(crossed):
            end = start + len(list(same))
            if not is_crossed and (sides := _sides(rows[start:end], gutter)):
                parts = (_joined(rows[:start]), *sides, _joined(rows[end:]))
                return [column for part in parts for column in _columns(part, depth - 1)]
            start = end
    return [runs] if runs else []


def _gutters(runs: list[Run]) -> list[float]:
    """Just before the places where several runs begin, from the left."""
    if not runs:
        return []
    least = min(run.left for run in runs) + MIN_COLUMN * median(run.size for run in runs)
    starts = Counter(round(run.left) for run in runs if run.left > least)
    return sorted(x - 2 for x, count in starts.most_common(MAX_GUTTERS) if count > 1)


def _sides(rows: list[Row], gutter: float) -> tuple[list[Run], list[Run]] | None:
    """The two columns in reading order, unless these rows are a table's."""
    left = [run for run in _joined(rows) if run.left < gutter]
    right = [run for run in _joined(rows) if run.left >= gutter]
    if (
        len(left) < MIN_LINES
        or len(right) < 2
        or right[0].y > left[-1].y
        or left[0].y > right[-1].y
    ):
        return None
    is_drawn_so = max(run.order for run in left) < min(run.order for run in right)
    is_long = min(len(left), len(right)) > 3 * MIN_LINES
    return (
        (left, right) if (is_drawn_so and is_long) or all(map(_is_prose, (left, right))) else None
    )


def _is_prose(runs: list[Run]) -> bool:
    """Whether its first column is of full lines, which go on from each other."""
    start = min(run.left for run in runs)
    rows = rows_of(runs)
    opening = [row[0] for row in rows if row[0].left < start + 3 * row[0].size]
    widths = sorted(run.right - start for run in opening)
    measure = max(widths[len(widths) * 9 // 10], MIN_COLUMN * opening[0].size / FULL)
    run_on = sum(run.text[:1].isalpha() and not run.text[0].isupper() for run in opening)
    full = sum(run.right - start > FULL * measure for run in opening)
    return 2 * full >= len(rows) and run_on >= RUN_ON * len(opening)


def _bands(rows: list[Row]) -> list[list[Row]]:
    bands: list[list[Row]] = []
    for row in rows:
        if not bands or row[0].y - bands[-1][-1][0].y > NEW_BAND * row[0].size:
            bands.append([])
        bands[-1].append(row)
    return bands


def _in_order(band: list[Row]) -> list[Row]:
    """Where cells of several lines stand side by side, the order of drawing keeps each whole."""
    drawn: list[Row] = []
    for run in sorted(_joined(list(map(_marker_first, band))), key=lambda run: run.order):
        if drawn and _is_level(drawn[-1][-1], run):
            drawn[-1].append(run)
        else:
            drawn.append([run])
    if len(band) == 1:
        return band
    return drawn if len(drawn) > len(band) else sorted(drawn, key=lambda row: row[0].y)


def _marker_first(row: Row) -> Row:
    """A list's bullets and numbers may be drawn after all of its text."""
    if row[1:] and _MARKER.fullmatch(row[0].text):
        return [row[0]._replace(order=row[1].order), *row[1:]]
    return row


def _joined(rows: list[Row]) -> list[Run]:
    return [run for row in rows for run in row]
