"""Who wrote a page and when, under what licence, and the tags that it gives itself."""

import re
from collections.abc import Iterator
from itertools import islice

from stair.extract.fields import iso_date, keyword_tags, tidy
from stair.extract.html.dom import Element, text_of
from stair.extract.html.hints import Hint
from stair.extract.html.layout import Anchor
from stair.extract.html.parsed import ParsedPage
from stair.model import Tag

MAX_BYLINE = 120
BYLINE_LINES = 8
FOOTER_LINES = 20

AUTHOR_KEYS = (
    "citation_author", "ld:author", "author", "dc.creator", "dcterms.creator", "parsely-author",
    "article:author", "byl",
)  # fmt: skip
DATE_KEYS = (
    "article:published_time", "ld:datePublished", "datepublished", "citation_publication_date",
    "citation_date", "dc.date.issued", "dcterms.issued", "dc.date", "date", "pubdate",
    "publishdate", "publish-date", "parsely-pub-date", "sailthru.date",
)  # fmt: skip
TAG_KEYS = (
    "article:tag", "keywords", "news_keywords", "ld:keywords", "citation_keywords", "dc.subject",
)  # fmt: skip

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DATE_IN_WORDS = re.compile(
    rf"(?:(?P<before>\d\d?)\w{{,2}} )?(?P<month>{'|'.join(MONTHS)})\w*\.? "
    r"(?:(?P<after>\d\d?)[a-z]{,2},? )?(?P<year>\d{4})"
)
_NAME = re.compile(r"(?:(?!(?:On|Published|Updated|Posted)\b)[A-ZÀ-Þ][\w.'’-]*\b\.? ?){2,4}")
_BY = re.compile(rf"^(?:(?:Posted|Written) by|By):? ({_NAME.pattern})")
_DATE_IN_PATH = re.compile(r"/(?:19|20)\d\d/\d\d/\d\d/")
_CREATIVE_COMMONS = re.compile(r"creativecommons\.org/(?:licenses|publicdomain)/([a-z-]+)/(\d\.\d)")
_LICENCE_NOTICE = re.compile(
    r"(?:available|licen[cs]ed|released|distributed) under (?:the terms of )?(?:the |an? )?"
    r"((?:[A-Z\d][\w.-]* ){1,8}[Ll]icen[cs]e(?: Version \d(?:\.\d)?)?)"
)


def author_of(page: ParsedPage) -> str:
    for names in (*map(page.about.all, AUTHOR_KEYS), list(islice(_named_authors(page), 1))):
        people = [re.sub(r"^[Bb]y:? ", "", tidy(name)) for name in names]
        if people := [name for name in people if name and "/" not in name and name[0] != "@"]:
            return tidy(", ".join(dict.fromkeys(people)))
    return ""


def published_of(page: ParsedPage) -> str:
    return next(filter(None, map(iso_date, _dates(page))), "")


def licence_of(page: ParsedPage) -> str:
    """A Creative Commons licence by its short name, and another as the page names it."""
    tree, layout = page.tree, page.layout
    links = [link.get("href", "") for link in tree.all("link") if "license" in link.get("rel", "")]
    links += (anchor.href for anchor in _related(page, "license"))
    declared = page.about.all("ld:license", "dcterms.license", "dc.rights")
    for value in links + declared:
        if match := _CREATIVE_COMMONS.search(value):
            kind = "CC0" if match[1] == "zero" else f"CC {match[1].upper()}"
            return f"{kind} {match[2]}"
    for line in layout.lines[-FOOTER_LINES:]:
        # In the text itself, such words are about some other work.
        is_notice = "icen" in line.text and line not in page.content.lines[-FOOTER_LINES:]
        if is_notice and (match := _LICENCE_NOTICE.search(line.text)):
            return match[1]
    return tidy(next(filter(None, [*(a.text for a in _related(page, "license")), *links]), ""))


def tags_of(page: ParsedPage) -> tuple[Tag, ...]:
    names = [anchor.text for anchor in _related(page, "tag") if not _in_sidebar(anchor)]
    # MediaWiki's categories, without the hidden ones that are for its editors.
    for box in page.layout.hinted(Hint.CLUTTER):
        if box.element.get("id") == "mw-normal-catlinks":
            names += map(text_of, box.element.iter("li"))
    return keyword_tags(page.about.all(*TAG_KEYS), names)


def _dates(page: ParsedPage) -> Iterator[str]:
    yield from page.about.all(*DATE_KEYS)
    yield from _DATE_IN_PATH.findall(page.url)
    for time in page.tree.all("time"):
        names = f"{time.get('itemprop')} {time.get('class')} {time.keys()}".lower()
        if "publish" in names or "pubdate" in names or _is_beside_headline(page, time):
            yield time.get("datetime", "")
    for text in _bylines(page):
        if match := _DATE_IN_WORDS.search(text):
            month, day = (
                MONTHS.index(match["month"]) + 1,
                int(match["before"] or match["after"] or 0),
            )
            yield f"{match['year']}-{month:02}-{day:02}"


def _is_beside_headline(page: ParsedPage, element: Element) -> bool:
    header = page.headline and page.headline.parent
    return bool(header and header.tag != "body" and header.element in element.iterancestors())


def _named_authors(page: ParsedPage) -> Iterator[str]:
    yield from (a.text for a in _related(page, "author") if _NAME.fullmatch(a.text))
    yield from (match[1] for text in _bylines(page) if (match := _BY.search(text)))


def _bylines(page: ParsedPage) -> Iterator[str]:
    """The short lines around the headline that the text leaves out, captions apart."""
    if headline := page.headline:
        text = page.content.lines[:BYLINE_LINES]
        lines = page.layout.lines
        above = lines[max(0, headline.start - 2) : headline.start]
        for line in above + lines[headline.end : headline.end + BYLINE_LINES]:
            hints = (box.hint for box in line.box.lineage())
            if len(line.text) <= MAX_BYLINE and line not in text and Hint.CAPTION not in hints:
                yield line.text


def _related(page: ParsedPage, relation: str) -> list[Anchor]:
    return [anchor for anchor in page.layout.anchors if relation in anchor.relations]


def _in_sidebar(anchor: Anchor) -> bool:
    return any(box.tag in ("aside", "nav") for box in anchor.box.lineage())
