"""Pages in order, and in groups."""

from dataclasses import dataclass

from stair.model.page import Page


@dataclass(frozen=True, slots=True)
class Score:
    """A page's score with its parts, each within 0..1."""

    value: float
    text: float
    tags: float | None  # None when the page's tags are unknown
    k: float
    parts: tuple[tuple[str, float], ...] = ()  # what went into `text`, by name


@dataclass(frozen=True, slots=True)
class Ranked:
    """A page in a ranking, with the addresses of the copies folded into it."""

    page: Page
    score: Score
    also_at: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Group:
    """Pages that belong together. `urls` includes those of the subgroups."""

    label: str
    urls: tuple[str, ...]
    groups: tuple["Group", ...] = ()

    @property
    def own_urls(self) -> tuple[str, ...]:
        """Those that are in no subgroup."""
        below = {url for group in self.groups for url in group.urls}
        return tuple(url for url in self.urls if url not in below)


@dataclass(frozen=True, slots=True)
class Grouping:
    """Each URL is in one top-level group, or in `other`."""

    groups: tuple[Group, ...] = ()
    other: tuple[str, ...] = ()
