"""From ranked pages to a book, in which room goes by relevance."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stair.group.variety import choose, distinct
from stair.model import Grouping, Page, Passage, Ranked
from stair.model.book import Article, Book
from stair.options import ReportOptions
from stair.report.select.articles import anchored, articles_of, quotes_of
from stair.report.select.budget import Budget
from stair.report.select.chapters import as_chapters, chapters_of
from stair.report.select.rated import MUCH_LIKE, RELEVANT, Rated
from stair.report.select.rating import lift, rate
from stair.report.select.scope import Scope
from stair.report.select.summary import summary_of

FURTHER_READING = 15
PAGES_READ = 20  # beyond the number of articles
# Unless the length is given: the most words for each article, and for even the fewest.
WORDS_PER_ARTICLE, LEAST_WORDS = 600, 12_000
FEWEST_WORDS = 100  # for each article, in a book of a given length
SCRAP = 20  # fewer words are not worth a heading and an address
# The words from one page that halve the worth of its next passage.
HALF_LIFE, BROAD_HALF_LIFE = 900, 300
MAIN_PAGE = 3  # times as many, for a broad subject's own page. A narrow one's has no limit.
# A narrow subject is seen from so many pages, if they have a passage that is at least marginal.
SOURCES, MARGINAL = 8, 0.18
# In a shorter book the summary's passages stand only there.
REPEAT_SUMMARY = 3_000


class Sources(NamedTuple):
    """The pages that a book may draw on."""

    ranked: Sequence[Ranked]
    considered: int
    pinned: Collection[str] = ()  # always printed
    listed: Collection[str] = ()  # by the user, and so printed unless they are too many


def select(
    topic: str,
    scope: Scope,
    sources: Sources,
    options: ReportOptions,
    group: Callable[[list[Page]], Grouping],
) -> Book | None:
    """None if no page has anything to say of the topic."""
    quoted, articles = _Selection(scope, sources, options).run()
    if not articles:
        return None
    if options.method == "nested":
        chapters = as_chapters(articles, group([article.page for article in articles]))
    else:
        chapters = chapters_of(articles, scope.main, group)
    printed = {url for one in articles for url in (one.page.url, *one.also_at)}
    languages = [article.page.language for article in articles]
    return Book(
        topic,
        max(languages, key=languages.count) or "en",
        tuple(quotes_of(quoted, articles)),
        chapters,
        further=tuple(i for i in sources.ranked if i.page.url not in printed)[:FURTHER_READING],
        considered=sources.considered,
    )


@dataclass
class _Selection:
    scope: Scope
    sources: Sources
    options: ReportOptions

    def __post_init__(self) -> None:
        ranked, _, pinned, listed = self.sources
        scope, n = self.scope, self.options.n
        self._asked_for = {*pinned, *(listed if len(listed) <= n else ())}
        # A page that the user asked for never gives way to a copy, nor takes the place of another.
        if scope.kind == "broad":
            self.pages = choose(ranked, n, query=scope.asked, pinned=self._asked_for)
        else:
            self.pages = distinct(ranked, n + PAGES_READ, self._asked_for)
        urls = {item.page.url for item in self.pages}
        self._asked_for &= urls
        self._ratings = rate(
            self.pages, scope, urls if scope.kind == "broad" else {scope.main, *pinned}
        )
        self._rows = self._ratings.rows
        if listed and (self.options.full or not any(map(_has_relevant, self._rows.values()))):
            self._asked_for |= set([i.page.url for i in self.pages if i.page.url in listed][:n])
        for url in self._asked_for:
            if not _has_relevant(self._rows[url]):
                lift(self._rows[url], 1)

    def run(self) -> tuple[list[Passage], list[Article]]:
        words = self.options.words or max(LEAST_WORDS, WORDS_PER_ARTICLE * self.options.n)
        most = min(self.options.n, words // FEWEST_WORDS + 1)
        budget = Budget(words, max(most, len(self._asked_for)), self._half_lives())
        for url in sorted(self._asked_for):
            for opening in self._opening(url):
                budget.take(opening)
        repeats = words >= REPEAT_SUMMARY
        quoted = self._summary(budget, words, repeats)
        self._fill(budget)
        taken = [one.passage for one in budget.taken if repeats or not _is_in(one, quoted)]
        cited = {passage.page.url for passage in quoted}
        pages = self._in_order(budget.taken, cited)
        if self.options.full:
            return quoted, [_whole(item, quoted) for item in pages]
        wanted = cited | self._asked_for
        articles = articles_of(pages, taken, quoted)
        return quoted, [one for one in articles if one.words >= SCRAP or one.page.url in wanted]

    def _summary(self, budget: Budget, words: int, repeats: bool) -> list[Passage]:
        quoted = []
        for passage in summary_of(self.pages, self._ratings, self.scope, words):
            if budget.has_place_for(passage.page.url):
                quoted.append(passage)
                budget.left -= passage.words
                for one in self._rows[passage.page.url]:
                    if _is_in(one, [passage]):
                        budget.take(one, None if repeats else 0)
        return quoted

    def _fill(self, budget: Budget) -> None:
        scope, passages = self.scope, self._ratings.passages
        is_narrow = scope.kind == "narrow"
        if not self.options.words:
            budget.fill_by_relevance(passages, 0 if scope.kind == "broad" else RELEVANT)
            if is_narrow:
                marginal = (
                    one
                    for one in passages
                    if one.relevance >= MARGINAL and one.likeness >= MUCH_LIKE
                )
                budget.add_sources(marginal, SOURCES)
            return
        if scope.main or not is_narrow:
            budget.fill_by_relevance(passages, least=0)
        budget.fill_by_coverage(passages)

    def _opening(self, url: str) -> list[Rated]:
        return sorted(self._rows[url], key=lambda one: -one.relevance)[:1]

    def _half_lives(self) -> dict[str, float]:
        lives: dict[str, float] = dict.fromkeys(
            self._rows, BROAD_HALF_LIFE if self.scope.kind == "broad" else HALF_LIFE
        )
        for item in self.pages[:1] if self.scope.kind == "question" else ():
            del lives[item.page.url]
        lives.pop(self.scope.main, None)
        if self.scope.kind == "broad":
            lives[self.scope.main] = MAIN_PAGE * BROAD_HALF_LIFE
        return lives

    def _in_order(self, taken: Iterable[Rated], cited: set[str]) -> list[Ranked]:
        urls = {one.url for one in taken} | cited | self._asked_for
        pages = [item for item in self.pages if item.page.url in urls]
        return sorted(pages, key=lambda item: item.page.url != self.scope.main)


def _has_relevant(row: list[Rated]) -> bool:
    return any(one.relevance >= RELEVANT for one in row)


def _is_in(rated: Rated, quoted: Sequence[Passage]) -> bool:
    return any(
        one.page.url == rated.url and one.places.start in rated.passage.places for one in quoted
    )


def _whole(item: Ranked, quoted: Sequence[Passage]) -> Article:
    cited = {one.places.start for one in quoted if one.page.url == item.page.url}
    return Article(item.page, anchored(item.page.document, cited), item.also_at)
