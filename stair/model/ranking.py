"""Pages in order."""

from dataclasses import asdict, dataclass, replace

from stair.model.page import Page


@dataclass(frozen=True, slots=True)
class Score:
    """A page's score with its parts, each within 0..1."""

    _replace, _asdict = replace, asdict

    value: float
    text: float
    tags: float | None  # None when the page's tags are unknown
    k: float
    parts: tuple[tuple[str, float], ...] = ()  # what went into `text`, by name


@dataclass(frozen=True, slots=True)
class Ranked:
    """A page in a ranking, with the addresses of the copies folded into it."""

    _replace, _asdict = replace, asdict

    page: Page
    score: Score
    also_at: tuple[str, ...] = ()
