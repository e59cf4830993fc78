"""What the jobs give back. It is light to import."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stair.model import Page

if TYPE_CHECKING:
    from stair.report.model import Report


class Skipped(NamedTuple):
    what: str  # an address, a file, or a file and line
    cause: str


class Added(NamedTuple):
    pages: int  # stored or updated
    skipped: tuple[Skipped, ...]

    @property
    def kept(self) -> int:
        """How many were skipped because the index has a better copy."""
        from stair.store.copies import EMPTY, OLDER, PLACEHOLDER

        return sum(skip.cause.startswith((EMPTY, OLDER, PLACEHOLDER)) for skip in self.skipped)


class Shown(NamedTuple):
    page: Page
    html: str  # the cleaned markup that a report prints
    topics: tuple[str, ...]


class TopicStatus(NamedTuple):
    name: str
    pages: int
    crawled: str  # empty if it was only added to


class Status(NamedTuple):
    folder: Path
    pages: int
    size: int  # in bytes
    last_crawl: str
    topics: tuple[TopicStatus, ...]


class Digested(NamedTuple):
    """One interest's digest: a report, an error, or neither when nothing is new."""

    interest: str
    report: "Report | None" = None
    error: str = ""


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str  # what was found, and the cure if one is needed
    needed: bool = True  # False if stair does its main job without it
