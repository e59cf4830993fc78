"""What a request may ask for. Forms and the API share these, and none has a place for a path."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from stair.library import Library
from stair.net import urls
from stair.options import (
    DEFAULT_PAGES,
    MAX_WORDS,
    CrawlOptions,
    Method,
    Paper,
    Ranking,
    ReportOptions,
    Scoring,
    SearchOptions,
    StrategyName,
)
from stair.search.results import ANSWER_WORDS, Results
from stair.store.topics import Choice, topic_name

MAX_QUERY = 1_000  # characters
MAX_HITS = 200
MAX_OFFSET = 1_000
MAX_ADDRESSES = 100  # in each list
MAX_PAGES = 10_000
MAX_SECONDS = 6 * 3600
MAX_ARTICLES = 200
MAX_ANSWER_WORDS = 10_000

Format = Literal["pdf", "html", "epub", "md"]

# An address may hold a comma of its own, as in /wiki/Paris,_Texas or ?near=51.5,0.1.
_NEXT_ADDRESS = r"https?://|(?:[a-z\d-]+\.)+[a-z]{2,}[:/]|www\.|localhost\b|\d+(?:\.\d+){3}"
_SEPARATOR = re.compile(rf"[,;](?=$|{_NEXT_ADDRESS})", re.IGNORECASE)
_HOST_THEN_MORE = re.compile(r"((?:https?://)?[^/?#,;]*/?)[,;](.*)", re.IGNORECASE)


def split_addresses(text: str) -> list[str]:
    """People put spaces, line ends, commas or semicolons between them."""
    addresses = []
    for rest in (part for word in text.split() for part in _SEPARATOR.split(word)):
        while match := _HOST_THEN_MORE.fullmatch(rest):
            first, rest = match.groups()
            addresses.append(first)
        addresses.append(rest)
    return list(filter(None, addresses))


def _checked(lines: list[str], understand: Callable[[str], object]) -> list[str]:
    """A form sends a whole list as one text."""
    words = split_addresses(" ".join(lines))
    if len(words) > MAX_ADDRESSES:
        raise ValueError(f"Give at most {MAX_ADDRESSES} addresses.")
    for word in words:
        if not understand(word):
            raise ValueError(f"{word[:100]!r} is not a web address.")
    return words


def _seeds(lines: list[str]) -> list[str]:
    """With its scheme written out, a seed cannot be taken for the name of a file."""
    return list(filter(None, map(urls.from_user, _checked(lines, urls.from_user))))


def _sites(lines: list[str]) -> list[str]:
    return _checked(lines, urls.parse_site)


Seeds = Annotated[list[str], AfterValidator(_seeds)]
Sites = Annotated[list[str], AfterValidator(_sites)]
TopicName = Annotated[str, Field(min_length=1), AfterValidator(topic_name)]
OrBlank = BeforeValidator(lambda value: None if value == "" else value)  # as a form sends none


class RankingParams(BaseModel):
    k: float = Field(Ranking.k, ge=0, le=1, description="The weight of text against tags.")
    scoring: Scoring = Field(Ranking.scoring, description="How text is scored.")
    synonyms: bool = Field(Ranking.synonyms, description="Match synonyms too.")
    personal: bool = Field(Ranking.personal, description="Tilt towards the profile's interests.")
    method: Method = Field(SearchOptions.method, description="How pages are grouped.")

    def ranking(self) -> Ranking:
        return Ranking(self.k, self.scoring, self.synonyms, self.personal)


class SearchParams(RankingParams):
    q: str = Field("", max_length=MAX_QUERY, description="The query, as `stair query` takes it.")
    topic: str = Field("", max_length=MAX_QUERY, description="Search only this topic.")
    n: int = Field(SearchOptions.n, ge=1, le=MAX_HITS, description="How many hits.")
    offset: int = Field(0, ge=0, le=MAX_OFFSET, description="How many hits to pass over.")
    typing: bool = Field(False, description="The last word may be unfinished.")
    group: bool = Field(False, description="Group the hits.")
    facets: bool = Field(False, description="Count the tags, sites and years of all matches.")
    explain: bool = Field(False, description="Give the parts of each score.")

    def search(self, library: Library, urls: Sequence[str] = ()) -> Results:
        options = SearchOptions(
            n=self.n,
            offset=self.offset,
            facets=self.facets,
            group=self.group,
            method=self.method,
            unfinished=self.typing,
            ranking=self.ranking(),
        )
        return library.query(self.q, options, topic=self.topic or None, urls=urls)


class SearchPageParams(SearchParams):
    only: str = ""  # with `group`, the label of the one group to show


class AskParams(BaseModel):
    q: str = Field(min_length=1, max_length=MAX_QUERY, description="The question.")
    topic: str = Field("", max_length=MAX_QUERY, description="Answer only from this topic.")
    words: int = Field(ANSWER_WORDS, ge=1, le=MAX_ANSWER_WORDS, description="How long an answer.")


class BookParams(RankingParams):
    model_config = ConfigDict(extra="forbid")

    n: int = Field(ReportOptions.n, ge=1, le=MAX_ARTICLES, description="The most articles.")
    words: Annotated[Annotated[int, Field(ge=1, le=MAX_WORDS)] | None, OrBlank] = Field(
        None, description="The book's length, or null to let the relevant text decide."
    )
    opinions: bool = Field(False, description="Open with what reviews say for and against.")
    full: bool = Field(False, description="Print articles whole, not their best passages.")
    paper: Paper = Field(ReportOptions.paper, description="The page size of a PDF.")

    def book(self) -> ReportOptions:
        options = ReportOptions(self.n, self.full, self.method, self.paper)
        return replace(options, ranking=self.ranking(), words=self.words, opinions=self.opinions)


class TopicPageParams(BookParams):
    model_config = ConfigDict(extra="ignore")

    name: str
    format: Format = "pdf"
    offset: int = Field(0, ge=0)  # among the pages that are not in the book


class ReportParams(BookParams):
    topic: TopicName | None = Field(None, description="The stored topic to print.")
    query: str | None = Field(None, max_length=MAX_QUERY, description="Or a search to print.")
    urls: list[str] = Field([], max_length=MAX_HITS, description="Print exactly these pages.")
    format: Format = Field("pdf", description="The kind of file.")


class CrawlParams(BookParams):
    topic: TopicName = Field(description="What to find, in a few words.")
    pages: int | None = Field(
        None, ge=1, le=MAX_PAGES, description="How many to request, or null for as many as help."
    )
    depth: int | None = Field(None, ge=0, le=MAX_PAGES, description="The most links from a seed.")
    seconds: float = Field(CrawlOptions.seconds, ge=1, le=MAX_SECONDS, description="Time allowed.")
    seeds: Seeds = Field([], description="Addresses to start from, in place of the sources.")
    sites: Sites = Field([], description="Stay on these sites.")
    skip_sites: Sites = Field([], description="Keep off these sites.")
    strategy: StrategyName = Field(CrawlOptions.strategy, description="How links are chosen.")
    format: Format | None = Field("pdf", description="The report to end with, or null for none.")

    def options(self, sources: tuple[str, ...]) -> CrawlOptions:
        """Sources are the operator's to name, since their keys are sent to their addresses."""
        return CrawlOptions(
            seeds=self.seeds,
            sources=() if self.seeds else sources,
            pages=self.pages or DEFAULT_PAGES,
            depth=self.depth,
            seconds=self.seconds,
            sites=self.sites,
            skip_sites=self.skip_sites,
            strategy=self.strategy,
            ranking=self.ranking(),
        )


class ChoiceParams(BaseModel):
    model_config = ConfigDict(extra="forbid")

    topic: TopicName = Field(description="The topic that the choice holds for.")
    url: str = Field(min_length=1, description="A stored page.")
    choice: Choice = Field("", description="An empty choice undoes either.")
