"""Bytes to a page: its main text, what it says of itself, and its links."""

from stair.extract.convert import document_of
from stair.extract.credits import author_of, licence_of, published_of, tags_of
from stair.extract.dom import printable
from stair.extract.formats.detect import format_of
from stair.extract.junk import junk_reason
from stair.extract.links import canonical_of, read_links, refresh_target
from stair.extract.metadata import language_of
from stair.extract.parsed import ParsedPage, parse_page
from stair.extract.result import Extracted
from stair.extract.title import opening_words
from stair.model import Body, Page


def extract(url: str, body: Body, *, lenient: bool = False) -> Extracted:
    """Read HTML, plain text, Markdown or PDF, or raise DroppedError.

    `lenient` is for what the user gave us, which is never called junk.
    """
    kind = format_of(url, body)
    if kind == "pdf":
        from stair.extract.formats.pdf import read_pdf

        page = read_pdf(url, body.data)
        return Extracted(page, junk="" if page.text or lenient else "no text")

    document = parse_page(url, body, kind)
    robots = " ".join(document.about.all("robots", "stair")).lower().replace(",", " ").split()
    nofollow = "nofollow" in robots or "none" in robots
    links = read_links(document)
    junk = redirect = ""
    if not lenient:
        redirect = refresh_target(document)
        junk = "redirect" if redirect else junk_reason(document, len(links))
    canonical, page = canonical_of(document), _page(document)
    if (content := document_of(document, body.data)).text:
        page = page.with_document(content)
    return Extracted(
        page,
        links=() if nofollow else links,
        canonical=canonical,
        noindex="noindex" in robots or "none" in robots,
        nofollow=nofollow,
        junk=junk,
        redirect=redirect,
    )


def _page(document: ParsedPage) -> Page:
    about = document.about
    text = printable(document.content.text or document.heading)
    return Page(
        document.url,
        title=document.title or opening_words(text),
        text=text,
        tags=tags_of(document),
        language=about.language() or language_of(text),
        author=author_of(document),
        published=published_of(document),
        site_name=about.site_name(),
        licence=licence_of(document),
    )
