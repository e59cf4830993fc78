"""The book as the templates see it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from stair.model import Image, Notice, Page, Ranked
from stair.options import ReportOptions
from stair.report.trees import plain, serialise

COLOURS = ("#17697a", "#b5532a", "#4f7a38", "#7a4a8c", "#a67508", "#2f5fa8", "#a83d5c", "#5c6670")
# A part is set in one go, so this bounds the memory that a long chapter takes.
MAX_RUN = 25


@dataclass(eq=False)
class Article:
    number: int
    page: Page
    also_at: tuple[str, ...]
    markup: Markup = field(default_factory=Markup)
    images: dict[str, Image] = field(default_factory=dict)  # by the `src` in the markup

    @property
    def id(self) -> str:
        return f"article-{self.number}"

    @property
    def title(self) -> str:
        return self.page.title or self.page.url

    def fall_back(self) -> Notice:
        """Give up the markup that could not be set, and say so."""
        self.markup, self.images = serialise(plain(self.page.text)), {}
        return Notice(f"“{self.title}” ({self.page.url}) could not be set, so it is plain text.")


class Quote(NamedTuple):
    sentence: str
    article: Article


@dataclass(eq=False)
class Chapter:
    number: int
    label: str
    articles: list[Article]
    quotes: list[Quote] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"chapter-{self.number}"

    @property
    def shade(self) -> int:
        return (self.number - 1) % len(COLOURS)

    @property
    def colour(self) -> str:
        return COLOURS[self.shade]


class Part(NamedTuple):
    """A run of articles that begins on a new page, and so can be set apart from the rest."""

    chapter: Chapter
    articles: list[Article]

    @property
    def opens_chapter(self) -> bool:
        return self.articles[0] is self.chapter.articles[0]


@dataclass
class Book:
    topic: str
    date: str  # YYYY-MM-DD
    language: str
    chapters: list[Chapter]
    further: list[Ranked]
    considered: int
    options: ReportOptions
    pictures: dict[str, Image] = field(default_factory=dict)  # of the cover and the overview
    crowded: bool = False  # the overview has little room for each chapter

    @property
    def articles(self) -> list[Article]:
        return [article for chapter in self.chapters for article in chapter.articles]

    @property
    def images(self) -> dict[str, Image]:
        return self.pictures | {
            name: image for article in self.articles for name, image in article.images.items()
        }

    @property
    def parts(self) -> Iterator[Part]:
        """Whole articles each begin a page, and cut ones run on."""
        run = 1 if self.options.full else MAX_RUN
        for chapter in self.chapters:
            for start in range(0, len(chapter.articles), run):
                yield Part(chapter, chapter.articles[start : start + run])
