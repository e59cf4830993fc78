"""How far a job has got."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from stair.model.events import Listener

_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class SourceStatus:
    """How one source answered."""

    name: str
    status: Literal["ok", "empty", "throttled", "failed"]
    seeds: int = 0
    detail: str = ""  # the cause and the cure


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a job has got."""

    stage: str
    done: int = 0
    total: int | None = None
    best: tuple[str, ...] = ()  # a crawl's best titles so far
    sources: tuple[SourceStatus, ...] = ()


def tracked(items: Sequence[_Item], stage: str, listener: Listener) -> Iterator[_Item]:
    """Each item in turn, with word of progress every few hundred."""
    for done, item in enumerate(items, 1):
        yield item
        if done % 200 == 0:
            listener(Progress(stage, done, len(items)))
