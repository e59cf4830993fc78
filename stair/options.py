"""What a user can ask of a search, a crawl and a report. Every interface shares these."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from stair.errors import UsageError

Scoring = Literal["bm25", "tfidf"]
StrategyName = Literal["focused", "stair", "breadth"]
Method = Literal["topics", "nested"]
Paper = Literal["a4", "letter", "a5", "phone"]

MAX_PAGES = 1_000_000
MAX_HITS = 100_000
MAX_ARTICLES = 1_000
MAX_WORDS = 10_000_000
MAX_SECONDS = 30 * 24 * 3600


class _Ceiling(int):
    """A number of pages that nobody asked for, and that a crawl need not reach."""


DEFAULT_PAGES: int = _Ceiling(200)


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise UsageError(f"{name} must be between {low:,} and {high:,}, not {value}.")


def check_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise UsageError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}.")


@dataclass(frozen=True)
class Ranking:
    """Score = k · text + (1 − k) · tag cosine."""

    k: float = 0.7
    scoring: Scoring = "bm25"
    synonyms: bool = True
    personal: bool = False  # tilt towards the stored interests

    def __post_init__(self) -> None:
        check_range("k", self.k, 0, 1)
        check_choice("scoring", self.scoring, Scoring)
        if self.personal and self.scoring == "tfidf":
            raise UsageError("TF-IDF is STAIR's formula as published, and cannot be personal.")


@dataclass(frozen=True)
class SearchOptions:
    """How many hits, and what comes with them."""

    n: int = 10
    offset: int = 0
    facets: bool = False
    group: bool = False
    method: Method = "topics"
    unfinished: bool = False  # the last word may still be being typed
    ranking: Ranking = field(default_factory=Ranking)

    def __post_init__(self) -> None:
        check_range("n", self.n, 1, MAX_HITS)
        check_range("offset", self.offset, 0, MAX_HITS)
        check_choice("method", self.method, Method)


@dataclass(frozen=True)
class CrawlOptions:
    """Where a crawl starts, and how far it may go."""

    seeds: Sequence[str] = ()  # addresses, or files of them
    sources: Sequence[str] = ()  # NAME, NAME=URL or +NAME
    pages: int = DEFAULT_PAGES  # a number that is given is spent
    depth: int | None = None  # seeds are at depth 0
    seconds: float = 600
    sites: Sequence[str] = ()
    skip_sites: Sequence[str] = ()
    strategy: StrategyName = "focused"
    ranking: Ranking = field(default_factory=Ranking)
    browser: bool = False  # render the pages that come as an empty script shell

    def __post_init__(self) -> None:
        check_range("pages", self.pages, 1, MAX_PAGES)
        check_range("depth", self.depth or 0, 0, MAX_PAGES)
        check_range("time in seconds", self.seconds, 0.1, MAX_SECONDS)
        check_choice("strategy", self.strategy, StrategyName)
        for name in ("seeds", "sources", "sites", "skip_sites"):
            if isinstance(getattr(self, name), str):
                raise UsageError(f"{name} must be a list of strings, not one string.")

    @property
    def stops_early(self) -> bool:
        """Whether `pages` was left at its default, so the crawl ends once it finds no more."""
        return isinstance(self.pages, _Ceiling)

    def reach(self) -> dict[str, Any]:
        """Where the crawl starts and may go, as JSON values, so that a digest can repeat it."""
        reach = {name: list(getattr(self, name)) for name in ("sources", "sites", "skip_sites")}
        # A digest runs from another folder.
        reach["seeds"] = [os.path.abspath(s) if os.path.isfile(s) else str(s) for s in self.seeds]  # noqa: PTH100, PTH113
        # Credentials in an address are not stored.
        reach["seeds"] = [re.sub(r"(?<=://)[^/]*@", "", seed) for seed in reach["seeds"]]
        reach["sources"] = [re.sub(r"(?<=://)[^/]*@|\?.*", "", name) for name in reach["sources"]]
        depth = {} if self.depth is None else {"depth": self.depth}
        return {name: value for name, value in reach.items() if value} | depth


@dataclass(frozen=True)
class ReportOptions:
    """What goes into a book, and how it looks."""

    n: int = 20  # the most articles
    full: bool = False
    method: Method = "topics"
    paper: Paper = "a4"
    css: Path | None = None
    template: Path | None = None
    ranking: Ranking = field(default_factory=Ranking)
    words: int | None = None  # the book's length; None lets the relevant text decide
    opinions: bool = False
    overwrite: bool = False  # replace a file that stair did not write

    def __post_init__(self) -> None:
        check_range("n", self.n, 1, MAX_ARTICLES)
        if self.words is not None:
            check_range("words", self.words, 1, MAX_WORDS)
        check_choice("method", self.method, Method)
        check_choice("paper", self.paper, Paper)
