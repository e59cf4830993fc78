"""A page parsed and laid out once, with its headline and its main content found."""

from dataclasses import dataclass

from stair.extract.content.from_data import insert_body
from stair.extract.content.selection import Content, all_content, find_content
from stair.extract.fields import printable_bytes
from stair.extract.html.addresses import Resolver
from stair.extract.html.dom import Element, Tree
from stair.extract.html.layout import Box, Layout
from stair.extract.html.walk import lay_out
from stair.extract.metadata.declared import Metadata
from stair.extract.metadata.title import find_headline, is_repeat, title_of
from stair.extract.repairs import parse_as_shown
from stair.extract.repairs.formulas import mark_delimited_tex


@dataclass(frozen=True, slots=True)
class ParsedPage:
    url: str
    resolve: Resolver
    tree: Tree
    about: Metadata
    layout: Layout
    headline: Box | None  # the heading with which the article begins
    heading: str  # the headline's text
    title: str
    content: Content


def parse_page(url: str, html: str, has_menus: bool) -> ParsedPage:
    tree = parse_as_shown(source := printable_bytes(html))
    about, body = Metadata(tree), None if has_menus else tree.root
    page = _laid_out(url, about, body)
    # Only its text shows that a page needs these two, and few do.
    if (inserted := insert_body(about, page.title, page.content.text)) is not None:
        page = _laid_out(url, about, body := inserted)
    if mark_delimited_tex(tree, source, page.content.text):
        page = _laid_out(url, about, body)
    return page


def _laid_out(url: str, about: Metadata, body: Element | None) -> ParsedPage:
    """`body` holds the content and nothing else, where such an element is known."""
    layout = lay_out(about.tree.root)
    headline = find_headline(layout, about)
    heading = layout.text_in(headline) if headline else ""
    title = title_of(url, about, heading)
    repeat = headline if is_repeat(heading, title) else None
    if body is None:
        content = find_content(layout, about, headline, repeat, url)
    else:
        content = all_content(layout, body, repeat)
    base = next((base.get("href") for base in about.tree.all("base") if base.get("href")), None)
    resolve = Resolver(url, base)
    return ParsedPage(url, resolve, about.tree, about, layout, headline, heading, title, content)
