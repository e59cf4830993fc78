"""A topic's page: its book as it would be printed, and then every other page that it holds."""

from functools import partial

from stair.errors import NotFoundError
from stair.library import Library
from stair.model.book import Book
from stair.web.reader import quote_markup
from stair.web.render import fill
from stair.web.schemas import TopicPageParams

LISTED = 100  # at a time, of the pages that are not in the book


def topic_html(library: Library, params: TopicPageParams) -> str:
    members = library.members(params.name)
    book = _book(library, params)
    printed = {article.page.url for article in book.articles} if book else set()
    next_best = {item.page.url: at for at, item in enumerate(book.further if book else ())}
    others = [it for it in members if it.url not in printed and it.choice != "drop"]
    others.sort(key=lambda member: next_best.get(member.url, len(next_best)))
    return fill(
        "topic.html",
        params=params,
        topic=book.topic if book else params.name,
        book=book,
        quoted=partial(quote_markup, library=library),
        choices={member.url: member.choice for member in members},
        others=others[params.offset : params.offset + LISTED],
        unlisted=max(0, len(others) - params.offset - LISTED),
        dropped=[member for member in members if member.choice == "drop"],
        step=LISTED,
    )


def _book(library: Library, params: TopicPageParams) -> Book | None:
    try:
        return library.book(params.book(), topic=params.name)
    except NotFoundError:  # none of its pages is about it
        return None
