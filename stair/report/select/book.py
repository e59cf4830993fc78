"""From ranked pages to a book: its summary, its articles and their chapters."""

from collections.abc import Callable
from itertools import accumulate

from stair.model import Grouping, Page
from stair.model.book import Article, Book
from stair.options import ReportOptions
from stair.report.select.articles import articles_of, quotes_of, whole_articles
from stair.report.select.candidates import Sources
from stair.report.select.chapters import as_chapters, chapters_of
from stair.report.select.scope import Scope
from stair.report.select.selection import select_passages

FURTHER_READING = 15
SCRAP = 20  # fewer words are not worth a heading and an address


def select(
    topic: str,
    scope: Scope,
    sources: Sources,
    options: ReportOptions,
    group: Callable[[list[Page]], Grouping],
) -> Book | None:
    """None if no page has anything to say of the topic."""
    pages, summary, passages, needed = select_passages(scope, sources, options)
    if options.full:
        articles = _within(whole_articles(pages, summary), options.words, needed)
    else:
        articles = articles_of(pages, passages, summary)
        articles = [one for one in articles if one.words >= SCRAP or one.page.url in needed]
    if not articles:
        return None
    if options.method == "nested":
        chapters = as_chapters(articles, group([article.page for article in articles]))
    else:
        chapters = chapters_of(articles, scope.main, group)
    printed = {url for one in articles for url in (one.page.url, *one.also_at)}
    further = [item for item in sources.ranked if item.page.url not in printed]
    languages = [article.page.language for article in articles]
    return Book(
        topic,
        max(languages, key=languages.count) or "en",
        tuple(quotes_of(summary, articles)),
        chapters,
        further=tuple(further[:FURTHER_READING]),
        considered=sources.considered,
    )


def _within(articles: list[Article], words: int | None, needed: set[str]) -> list[Article]:
    """Whole articles cannot be cut to a length, so there are only as many as it takes."""
    before = accumulate((article.words for article in articles), initial=0)
    return [
        article
        for article, spent in zip(articles, before, strict=False)
        if words is None or spent < words or article.page.url in needed
    ]
