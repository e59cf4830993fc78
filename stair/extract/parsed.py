"""A page parsed once, with all that both the index and print need of it."""

from dataclasses import dataclass

from stair.extract.content import Content, all_content, find_content
from stair.extract.dom import Element, parse
from stair.extract.formats.detect import Format, html_of
from stair.extract.formulas import expose_formulas
from stair.extract.layout import Box, Layout, lay_out
from stair.extract.metadata import Metadata
from stair.extract.title import find_headline, is_repeat, title_of
from stair.model import Body
from stair.net.urls import normalise


@dataclass(frozen=True, slots=True)
class ParsedPage:
    url: str
    base: str  # where its relative links start from
    root: Element
    about: Metadata
    layout: Layout
    headline: Box | None  # the heading with which the article begins
    heading: str  # the headline's text
    title: str
    content: Content


def parse_page(url: str, body: Body, kind: Format) -> ParsedPage:
    root = parse(html_of(body, kind))
    about = Metadata(root)
    expose_formulas(root)
    layout = lay_out(root)
    headline = find_headline(layout, about)
    heading = layout.text_in(headline) if headline else ""
    title = title_of(url, about, heading)
    repeat = headline if is_repeat(heading, title) else None
    # Text and Markdown have no menus around them.
    is_page = kind == "html"
    content = (
        find_content(layout, headline, repeat, url) if is_page else all_content(layout, repeat)
    )
    href = next((base.get("href") for base in root.iter("base") if base.get("href")), None)
    base = (href and normalise(href, url)) or url
    return ParsedPage(url, base, root, about, layout, headline, heading, title, content)
