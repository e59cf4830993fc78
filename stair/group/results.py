"""Another engine's results, read from JSON Lines."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO

from stair.extract.formats.rows import BadRow, read_rows
from stair.group.grouping import check_count
from stair.model import Page
from stair.text.headline import unmarked

BAD_ROWS_NAMED = 20


@dataclass
class EngineResults:
    pages: list[Page] = field(default_factory=list)
    scores: list[float] | None = field(default_factory=list)  # None unless every row has one
    bad_rows: int = 0
    first_bad_rows: list[BadRow] = field(default_factory=list)

    @property
    def titles(self) -> dict[str, str]:
        """By URL."""
        return {page.url: unmarked(page.title) for page in reversed(self.pages) if page.title}


def read_results(file: IO[bytes], name: str) -> EngineResults:
    """Stops with an error at the first row past the limit on pages."""
    results = EngineResults()
    for row in read_rows(file, name):
        if isinstance(row, BadRow):
            results.bad_rows += 1
            if results.bad_rows <= BAD_ROWS_NAMED:
                results.first_bad_rows.append(row)
            continue
        results.pages.append(row.page)
        check_count(len(results.pages))
        if (score := _score(row.fields)) is None:
            results.scores = None
        elif results.scores is not None:
            results.scores.append(score)
    return results


def _score(fields: Mapping[str, object]) -> float | None:
    for key, sign in (("score", 1), ("rank", -1), ("position", -1)):
        try:
            if math.isfinite(number := float(str(fields[key]))):
                return sign * number
        except (KeyError, ValueError):
            continue
    return None
