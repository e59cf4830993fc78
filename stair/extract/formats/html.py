"""HTML, and the formats that are read by way of it."""

from stair.extract.blocks.builder import document_of
from stair.extract.encoding import decode
from stair.extract.fields import opening_words
from stair.extract.html.parsed import ParsedPage, parse_page
from stair.extract.metadata import pointers
from stair.extract.metadata.credits import author_of, licence_of, published_of, tags_of
from stair.extract.metadata.junk import junk_reason
from stair.extract.metadata.links import read_links, routes_of
from stair.extract.result import Extracted
from stair.model import Body, Document, Page
from stair.text.language import language_of


def read(url: str, body: Body) -> Extracted:
    return read_markup(url, decode(url, body, is_html=True), has_menus=True)


def read_markup(url: str, html: str, *, has_menus: bool = False) -> Extracted:
    """Without `has_menus`, all of the markup is content."""
    parsed = parse_page(url, html, has_menus)
    robots = " ".join(parsed.about.all("robots", "stair")).lower().replace(",", " ").split()
    nofollow = "nofollow" in robots or "none" in robots
    frames = pointers.frames_of(parsed)
    links = read_links(parsed, frames)
    redirect = pointers.redirect_of(parsed)
    return Extracted(
        _page(parsed),
        links=() if nofollow else links,
        canonical=pointers.canonical_of(parsed),
        noindex="noindex" in robots or "none" in robots,
        nofollow=nofollow,
        junk="redirect" if redirect else junk_reason(parsed, len(links)),
        redirect=redirect,
        next_page=pointers.next_page_of(parsed),
        frames=frames,
        translations=pointers.translations_of(parsed),
        routes=() if nofollow else routes_of(parsed),
    )


def _page(parsed: ParsedPage) -> Page:
    document = document_of(parsed)
    if not document.blocks:
        document = Document.of_lines(parsed.heading)
    text = document.text
    return Page(
        parsed.url,
        title=parsed.title or opening_words(text),
        tags=tags_of(parsed),
        language=parsed.about.language() or language_of(text),
        author=author_of(parsed),
        published=published_of(parsed),
        site_name=parsed.about.site_name(),
        licence=licence_of(parsed),
    ).with_document(document)
