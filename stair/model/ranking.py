"""Pages in order."""

from typing import NamedTuple

from stair.model.page import Page


class Score(NamedTuple):
    """A page's score with its parts, each within 0..1."""

    value: float
    text: float
    tags: float | None  # None when the page's tags are unknown
    k: float
    parts: tuple[tuple[str, float], ...] = ()  # what went into `text`, by name


class Ranked(NamedTuple):
    """A page in a ranking, with the addresses of the copies folded into it."""

    page: Page
    score: Score
    also_at: tuple[str, ...] = ()
