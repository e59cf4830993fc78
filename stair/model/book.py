"""The book: the passages that were chosen, in their order. Each output format sets the same one."""

from dataclasses import dataclass
from typing import NamedTuple

from stair.model.document import Document
from stair.model.page import Page
from stair.model.ranking import Ranked


class Quote(NamedTuple):
    """A passage of the summary, or an opinion."""

    page: Page
    document: Document
    anchor: str = ""  # of its place in that page's article, if it is printed there too
    aspect: str = ""  # what an opinion is about


class Opinions(NamedTuple):
    """The best first."""

    favourable: tuple[Quote, ...]
    critical: tuple[Quote, ...]


class Article(NamedTuple):
    """What is printed of one page. That is nothing if the book only quotes it."""

    page: Page
    document: Document
    also_at: tuple[str, ...] = ()

    @property
    def words(self) -> int:
        return self.document.words


class Chapter(NamedTuple):
    label: str  # empty for the pages that are in no group, and in a book without chapters
    articles: tuple[Article, ...]


@dataclass(frozen=True)
class Book:
    topic: str
    language: str
    summary: tuple[Quote, ...]
    chapters: tuple[Chapter, ...]
    opinions: Opinions | None = None
    further: tuple[Ranked, ...] = ()  # the next best pages, which are listed but not printed
    considered: int = 0  # how many pages it was chosen from

    @property
    def articles(self) -> list[Article]:
        return [article for chapter in self.chapters for article in chapter.articles]
