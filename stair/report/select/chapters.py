"""The order of a book's articles, and its chapters."""

from collections.abc import Callable, Sequence

from stair.model import Grouping, Ranked
from stair.model.book import Article, Chapter
from stair.options import ReportOptions
from stair.report.select.scope import Scope


def chapters_of(
    articles: list[Article],
    ranked: Sequence[Ranked],
    scope: Scope,
    options: ReportOptions,
    group: Callable[[list[Ranked]], Grouping],
) -> tuple[Chapter, ...]:
    left = {article.page.url: article for article in articles}
    if not scope.is_broad and options.method != "nested":
        return (Chapter("", tuple(articles)),)
    grouping = group([item for item in ranked if item.page.url in left])
    groups = [*((one.label, one.urls) for one in grouping.groups), ("", grouping.other)]
    return tuple(Chapter(label, tuple(left[url] for url in urls)) for label, urls in groups if urls)
