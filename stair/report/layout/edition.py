"""The book as the templates and writers see it: numbered, and with nothing private in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from stair.model import Document, Image, Page, Ranked
from stair.options import ReportOptions
from stair.report.layout.phrases import Phrases
from stair.report.markup import element, writing_direction

COLOURS = ("#17697a", "#b5532a", "#4f7a38", "#7a4a8c", "#a67508", "#2f5fa8", "#a83d5c", "#5c6670")
# In words. A brief runs on from its title to its sources, with no contents.
LONGEST_BRIEF = 1_200
# Short articles share their pages, until there is this much of them.
PART = 2_000
QUOTES_PER_CHAPTER = 3
CITED = 50  # characters of a title


class Section(NamedTuple):
    id: str
    title: str


@dataclass(eq=False)
class Article:
    """With no blocks, it is a page that the book only quotes."""

    number: int
    page: Page
    document: Document
    words: int
    also_at: tuple[str, ...] = ()
    ids: dict[str, str] = field(default_factory=dict)  # of the anchors that are linked to
    sections: list[Section] = field(default_factory=list)  # those that the contents list
    chunks: list[str] = field(default_factory=list)  # its markup, where it could be parted
    resumed: bool = False  # the markup is a later stretch of it

    @property
    def id(self) -> str:
        return f"article-{self.number}"

    @property
    def title(self) -> str:
        return self.page.title or self.page.url

    @property
    def markup(self) -> Markup:
        way = {"class": "text", "dir": writing_direction(self.document)}
        return Markup(element("div", "".join(self.chunks), way))


@dataclass(eq=False)
class Quote:
    article: Article
    document: Document
    place: str  # the id that it links to
    section: str = ""  # the heading that it stands under there
    aspect: str = ""
    markup: Markup = field(default_factory=Markup)

    @property
    def citation(self) -> str:
        names = filter(None, dict.fromkeys((self.article.title, self.section)))
        return " › ".join(name if len(name) <= CITED else f"{name[: CITED - 1]}…" for name in names)

    @property
    def sentence(self) -> str:
        return self.document.text


class Aspect(NamedTuple):
    """A row of the opinions."""

    name: str
    favourable: list[Quote]
    critical: list[Quote]


@dataclass(eq=False)
class Chapter:
    number: int
    label: str
    articles: list[Article]

    @property
    def id(self) -> str:
        return f"chapter-{self.number}"

    @property
    def shade(self) -> int:
        return (self.number - 1) % len(COLOURS)

    @property
    def colour(self) -> str:
        return COLOURS[self.shade]

    @property
    def quotes(self) -> list[Quote]:
        """The opening sentences of its first articles, for a user's template."""
        return [
            Quote(article, Document((block.part(*block.sentences[0]),)), article.id)
            for article in self.articles[:QUOTES_PER_CHAPTER]
            for block in [one for one in article.document.blocks if one.is_prose][:1]
        ]


class Part(NamedTuple):
    """A run of articles that begins on a new page, and so can be set apart from the rest."""

    chapter: Chapter
    articles: list[Article]
    opens_chapter: bool


@dataclass
class Edition:
    """A template's `book`."""

    topic: str
    date: str  # YYYY-MM-DD
    language: str
    options: ReportOptions
    say: Phrases
    articles: list[Article]  # those that are printed, and then those that are only quoted
    chapters: list[Chapter]
    has_chapters: bool  # if not, the one chapter has no heading
    further: list[Ranked]
    chosen: int  # how many articles there are, less the pages that only give an opinion
    considered: int
    sites: int
    summary: list[Quote] = field(default_factory=list)
    favourable: list[Quote] = field(default_factory=list)
    critical: list[Quote] = field(default_factory=list)
    images: dict[str, Image] = field(default_factory=dict)  # by the `src` in the markup

    @property
    def title(self) -> str:
        """The topic, with a capital unless it begins with a name such as iPod."""
        topic = self.topic
        return topic[0].upper() + topic[1:] if topic.partition(" ")[0].islower() else topic

    @property
    def quotes(self) -> list[Quote]:
        return [*self.favourable, *self.critical, *self.summary]

    @property
    def documents(self) -> list[Document]:
        return [one.document for one in self.articles] + [one.document for one in self.quotes]

    @cached_property
    def is_brief(self) -> bool:
        return sum(article.words for article in self.articles) <= LONGEST_BRIEF

    @property
    def aspects(self) -> list[Aspect]:
        """In the order of their best opinions."""
        by_rank = (one for pair in zip_longest(self.favourable, self.critical) for one in pair)
        return [
            Aspect(
                name,
                [quote for quote in self.favourable if quote.aspect == name],
                [quote for quote in self.critical if quote.aspect == name],
            )
            for name in dict.fromkeys(quote.aspect for quote in by_rank if quote)
        ]

    @property
    def parts(self) -> Iterator[Part]:
        for chapter in self.chapters:
            run: list[Article] = []
            for article in chapter.articles:
                run.append(article)
                is_long = self.options.full or sum(one.words for one in run) >= PART
                if is_long or article is chapter.articles[-1]:
                    opens = self.has_chapters and run[0] is chapter.articles[0]
                    yield Part(chapter, run, opens)
                    run = []
