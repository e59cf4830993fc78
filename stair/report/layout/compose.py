"""From a book to its edition: numbers, places to link to, and pictures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from stair.model import CUT_MARK, Block, Document, Image, Listener, Notice, Span
from stair.model import book as chosen
from stair.net.urls import host_of
from stair.options import ReportOptions
from stair.processes import Pool
from stair.report.layout import pictures
from stair.report.layout.edition import Article, Chapter, Edition, Quote, Section
from stair.report.layout.limits import within_limits
from stair.report.layout.links import Links
from stair.report.layout.phrases import Phrases
from stair.report.layout.privacy import public_document, public_page
from stair.text.addresses import public_address, public_text

# The contents list the sections of an article that is this much of the book, if they are few.
MAIN_SHARE = 0.3
MAX_SECTIONS = 30


@dataclass(frozen=True)
class Job:
    """What a writer works from."""

    book: Edition
    links: Links
    pictures: dict[str, Image]  # by the addresses that the documents use
    pool: Pool
    listener: Listener


def compose(
    book: chosen.Book,
    options: ReportOptions,
    image: Callable[[str], Image | None],
    aliases: Callable[[str], Iterable[str]],
    pool: Pool,
    listener: Listener,
) -> Job:
    """`image` gives a stored picture, and `aliases` the other addresses of a stored page."""
    sources = sources_of(book)
    articles = {one.page.url: _article(number, one) for number, one in enumerate(sources, 1)}
    others = {
        url: articles[one.page.url]
        for one in sources
        for url in (*one.also_at, *aliases(one.page.url))
    }
    links = Links(others | articles)
    edition = _edition(book, options, articles)

    def quoted(quote: chosen.Quote) -> Quote:
        return _quote(quote, articles[quote.page.url], links)

    edition.summary = list(map(quoted, book.summary))
    if book.opinions:
        edition.favourable, edition.critical = (list(map(quoted, side)) for side in book.opinions)
    if options.opinions and not edition.aspects:
        listener(Notice("No opinions were found. They are taken from reviews in English."))
    _name_places(edition, links)
    documents = edition.documents
    urls = (url for document in documents for url in document.images)
    found = pictures.gather(urls, image, len(articles), pool)
    if notice := _missing(documents, found):
        listener(notice)
    return Job(edition, links, found, pool, listener)


def sources_of(book: chosen.Book) -> list[chosen.Article]:
    """The printed articles, and then an empty one for each page that is only quoted."""
    sources = {one.page.url: one for one in book.articles}
    for quote in (*book.summary, *(one for side in book.opinions or () for one in side)):
        sources.setdefault(quote.page.url, chosen.Article(quote.page, Document()))
    return sorted(sources.values(), key=lambda one: not one.document.blocks)


def _article(number: int, source: chosen.Article) -> Article:
    """Each heading gets an anchor, so that the contents can lead to it."""
    document = public_document(within_limits(source.document))
    blocks = tuple(
        one._replace(anchors=one.anchors or (f" {at}",)) if one.kind == "heading" else one
        for at, one in enumerate(_cuts_run_in(document.blocks))
    )
    also_at = tuple(map(public_address, source.also_at))
    return Article(number, public_page(source.page), Document(blocks), document.words, also_at)


def _cuts_run_in(blocks: Sequence[Block]) -> list[Block]:
    """A cut's mark ends the paragraph before it, or begins the one after, and so takes no line."""
    shown: list[Block] = []
    for block in blocks:
        kinds = (shown[-1].kind if shown else "", block.kind)
        if kinds == ("paragraph", "cut"):
            text, spans = shown[-1].text, shown[-1].spans
            mark = Span(len(text) + 1, len(text) + 1 + len(CUT_MARK), "cut")
            shown[-1] = shown[-1]._replace(text=f"{text}\xa0{CUT_MARK}", spans=(*spans, mark))
        elif kinds == ("cut", "paragraph"):
            by = len(CUT_MARK) + 1
            moved = (one._replace(start=one.start + by, end=one.end + by) for one in block.spans)
            spans = (Span(0, len(CUT_MARK), "cut"), *moved)
            shown[-1] = block._replace(text=f"{CUT_MARK} {block.text}", spans=spans)
        else:
            shown.append(block)
    return shown


def _quote(quote: chosen.Quote, article: Article, links: Links) -> Quote:
    """Its headings become terms, since they are no part of the book's outline."""
    blocks = public_document(within_limits(quote.document)).blocks
    shown = tuple(one._replace(kind="term") if one.kind == "heading" else one for one in blocks)
    place = links.place(article, quote.anchor) or article.id
    return Quote(
        article, Document(shown), place, links.section(article, quote.anchor), quote.aspect
    )


def _edition(book: chosen.Book, options: ReportOptions, articles: dict[str, Article]) -> Edition:
    say, topic = Phrases(book.language), public_text(book.topic)
    groups = [
        (public_text(chapter.label), printed)
        for chapter in book.chapters
        if (printed := [articles[one.page.url] for one in chapter.articles if one.document.blocks])
    ]
    has_chapters = any(label for label, _ in groups)
    # A first chapter with no label holds the subject's own page, or the best ones.
    first, later = (say("introduction"), say("other_pages")) if has_chapters else (topic, topic)
    return Edition(
        topic=topic,
        date=date.today().isoformat(),
        language=book.language or "en",
        options=options,
        say=say,
        articles=list(articles.values()),
        chapters=[
            Chapter(number, label or (first if number == 1 else later), printed)
            for number, (label, printed) in enumerate(groups, 1)
        ],
        has_chapters=has_chapters,
        further=[
            one._replace(
                page=public_page(one.page), also_at=tuple(map(public_address, one.also_at))
            )
            for one in book.further
            if one.page.url not in articles
        ],
        chosen=len(book.articles),
        considered=book.considered,
        sites=len({host_of(url).removeprefix("www.") for url in articles} - {""}),
    )


def _name_places(book: Edition, links: Links) -> None:
    """Before any markup is written, since a link may lead back to an earlier article."""
    words = sum(article.words for article in book.articles)
    for article in book.articles:
        blocks = article.document.blocks
        for span in (span for block in blocks for span in block.spans):
            if span.mark in ("link", "note"):
                links.jump(span.target if span.mark == "link" else f"#{span.target}", article)
        headings = [block for block in blocks if block.kind == "heading"]
        level = min((block.number for block in headings), default=0)
        tops = [block for block in headings if block.number == level]
        if article.words >= MAIN_SHARE * words and 1 < len(tops) <= MAX_SECTIONS:
            article.sections = [
                Section(links.place(article, one.anchors[0]), one.text) for one in tops
            ]


def _missing(documents: list[Document], found: dict[str, Image]) -> Notice | None:
    """Only figures count, since a picture within a line is most often an icon."""
    figures = {one.source for each in documents for one in each.blocks if one.kind == "figure"}
    if not (lost := len(figures - found.keys())):
        return None
    verb = "is" if lost == 1 else "are"
    return Notice(
        f"{lost:,} of the book's {len(figures):,} pictures {verb} not stored, and left out."
        " A crawl with --report and the same options fetches the pictures of that book."
    )
