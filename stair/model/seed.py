"""What the sources give a crawl."""

from dataclasses import dataclass

from stair.model.page import Tag


@dataclass(frozen=True, slots=True)
class Seed:
    """A place to start a crawl."""

    url: str
    title: str = ""
    snippet: str = ""
    tags: tuple[Tag, ...] = ()
    sources: tuple[str, ...] = ()  # "user" for the user's own
    score: float = 1.0  # 0..1, from its ranks in those sources
