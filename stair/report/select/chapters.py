"""The order of a book's articles, and its chapters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from stair.model import Grouping, Page
from stair.model.book import Article, Chapter
from stair.text.headline import section_number, split_url

FEWEST = 8  # articles, to need chapters
DOMINANT = 1 / 3  # of the words. Beside an article with more, the others are only additions.
UNLABELLED = 0.6  # with more of the articles in no chapter, chapters are no help


def chapters_of(
    articles: Sequence[Article], main: str, group: Callable[[list[Page]], Grouping]
) -> tuple[Chapter, ...]:
    """The subject's own page comes first, in no chapter, unless it has its place in a manual."""
    articles = _in_manual_order(articles)
    lengths = [article.words for article in articles]
    numbered = sum(bool(section_number(article.page.title)) for article in articles)
    is_even = sum(map(bool, lengths)) >= FEWEST and max(lengths) <= DOMINANT * sum(lengths)
    if is_even and 2 * numbered < len(articles):
        first = tuple(article for article in articles if article.page.url == main)
        rest = [article for article in articles if article.page.url != main]
        grouping = group([article.page for article in rest])
        if len(grouping.groups) > 1 and len(grouping.other) <= UNLABELLED * len(rest):
            return _best_first(first, rest, grouping)
    return (Chapter("", tuple(articles)),)


def _best_first(
    first: tuple[Article, ...], rest: list[Article], grouping: Grouping
) -> tuple[Chapter, ...]:
    """The best articles lead even if they fit no chapter, and a chapter ranks as its best does."""
    first += tuple(takewhile(lambda article: article.page.url in grouping.other, rest))
    ranks = {article.page.url: at for at, article in enumerate(rest)}
    groups = sorted(grouping.groups, key=lambda group: min(map(ranks.__getitem__, group.urls)))
    leading = {article.page.url for article in first}
    other = tuple(url for url in grouping.other if url not in leading)
    chapters = as_chapters(rest, replace(grouping, groups=tuple(groups), other=other))
    return (Chapter("", first), *chapters) if first else chapters


def as_chapters(articles: Sequence[Article], grouping: Grouping) -> tuple[Chapter, ...]:
    by_url = {article.page.url: article for article in articles}
    groups = [*((group.label, group.urls) for group in grouping.groups), ("", grouping.other)]
    return tuple(
        Chapter(label, tuple(_in_manual_order([by_url[url] for url in urls])))
        for label, urls in groups
        if urls
    )


def _in_manual_order(articles: Sequence[Article]) -> list[Article]:
    """The sections of one chapter of a manual stand together, where the best of them stood."""
    places: dict[tuple[str, ...], int] = {}
    keys = {}
    for at, article in enumerate(articles):
        number = section_number(article.page.title)
        chapter = (split_url(article.page.url)[0], *number[:1]) if number else (article.page.url,)
        keys[article.page.url] = (
            places.setdefault(chapter, at),
            [part.zfill(9) for part in number[1:]],
        )
    return sorted(articles, key=lambda article: keys[article.page.url])
