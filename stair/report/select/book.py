"""From ranked pages to a book."""

from collections.abc import Callable, Collection, Sequence

from stair.group.variety import choose
from stair.model import Document, Grouping, Ranked, passages
from stair.model.book import Article, Book, Chapter, Quote
from stair.options import ReportOptions
from stair.report.select.excerpt import excerpt

FURTHER_READING = 15


def select(
    topic: str,
    ranked: Sequence[Ranked],
    options: ReportOptions,
    group: Callable[[list[Ranked]], Grouping],
    *,
    considered: int,
    pinned: Collection[str] = (),
    listed: Collection[str] = (),
) -> Book:
    chosen = choose(ranked, options.n, query=topic, pinned=pinned)
    articles = {}
    for item in chosen:
        document = item.page.document
        if not options.full and item is not chosen[0]:
            best = list(passages(item.page))[:8]
            document = excerpt(document, {at: None for one in best for at in one.places})
        articles[item.page.url] = Article(item.page, document, item.also_at)
    grouping = group(chosen)
    groups = [*((one.label, one.urls) for one in grouping.groups), ("", grouping.other)]
    leads = (
        Quote(item.page, Document((block,)))
        for item in chosen[:3]
        for block in [one for one in item.page.document.blocks if one.is_prose][:1]
    )
    languages = [item.page.language for item in chosen]
    return Book(
        topic,
        max(languages, key=languages.count) or "en",
        tuple(leads),
        tuple(
            Chapter(label, tuple(map(articles.__getitem__, urls))) for label, urls in groups if urls
        ),
        further=tuple(item for item in ranked if item.page.url not in articles)[:FURTHER_READING],
        considered=considered,
    )
