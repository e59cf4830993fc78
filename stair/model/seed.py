"""What the sources give a crawl."""

from dataclasses import dataclass
from typing import Literal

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


@dataclass(frozen=True, slots=True)
class SourceStatus:
    """How one source answered."""

    name: str
    status: Literal["ok", "empty", "throttled", "failed"]
    seeds: int = 0
    detail: str = ""  # the cause and the cure
