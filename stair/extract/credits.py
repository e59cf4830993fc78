"""Who wrote a page and when, under what licence, and the tags that it gives itself."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from stair.extract.dom import Element, text_of
from stair.extract.hints import Hint
from stair.extract.layout import Anchor
from stair.extract.metadata import tidy
from stair.extract.parsed import ParsedPage
from stair.model import Tag
from stair.text.tags import clean_tags

MAX_BYLINE = 120
BYLINE_BLOCKS = 8
MAX_KEYWORDS = 40  # a page that declares more is stuffing them
FOOTER_BLOCKS = 20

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

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/.]?)(\d\d)\2(\d\d)")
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


def author_of(document: ParsedPage) -> str:
    for names in (*map(document.about.all, AUTHOR_KEYS), list(islice(_named_authors(document), 1))):
        people = [re.sub(r"^[Bb]y:? ", "", tidy(name)) for name in names]
        if people := [name for name in people if name and "/" not in name and name[0] != "@"]:
            return tidy(", ".join(dict.fromkeys(people)))
    return ""


def published_of(document: ParsedPage) -> str:
    return next(filter(None, map(iso_date, _dates(document))), "")


def licence_of(document: ParsedPage) -> str:
    """A Creative Commons licence by its short name, and another as the page names it."""
    root, layout = document.root, document.layout
    links = [link.get("href", "") for link in root.iter("link") if "license" in link.get("rel", "")]
    links += (anchor.element.get("href", "") for anchor in _related(document, "license"))
    declared = document.about.all("ld:license", "dcterms.license", "dc.rights")
    for value in links + declared:
        if match := _CREATIVE_COMMONS.search(value):
            kind = "CC0" if match[1] == "zero" else f"CC {match[1].upper()}"
            return f"{kind} {match[2]}"
    for block in layout.blocks[-FOOTER_BLOCKS:]:
        # In the text itself, such words are about some other work.
        is_notice = "icen" in block.text and block not in document.content.blocks[-FOOTER_BLOCKS:]
        if is_notice and (match := _LICENCE_NOTICE.search(block.text)):
            return match[1]
    return tidy(next(filter(None, [*(a.text for a in _related(document, "license")), *links]), ""))


def tags_of(document: ParsedPage) -> tuple[Tag, ...]:
    names = [anchor.text for anchor in _related(document, "tag") if not _in_sidebar(anchor)]
    # MediaWiki's categories, without the hidden ones that are for its editors.
    for box in document.layout.boxes:
        if box.hint is Hint.CLUTTER and box.element.get("id") == "mw-normal-catlinks":
            names += map(text_of, box.element.iter("li"))
    return keyword_tags(document.about.all(*TAG_KEYS), names)


def keyword_tags(lists: list[str], names: list[str]) -> tuple[Tag, ...]:
    """Tags from whole `names`, and from `lists` of keywords."""
    keywords = (word for value in lists for word in re.split(r"[,;，、|]", value[:5_000]))
    found = [*names, *list(dict.fromkeys(word.strip() for word in keywords))[:MAX_KEYWORDS]]
    return clean_tags(Tag(tidy(name), "page") for name in found)


def iso_date(text: str) -> str:
    match = _DATE.search(text)
    try:
        return date(int(match[1]), int(match[3]), int(match[4])).isoformat() if match else ""
    except ValueError:
        return ""


def _dates(document: ParsedPage) -> Iterator[str]:
    yield from document.about.all(*DATE_KEYS)
    yield from _DATE_IN_PATH.findall(document.url)
    for time in document.root.iter("time"):
        names = f"{time.get('itemprop')} {time.get('class')} {time.keys()}".lower()
        if "publish" in names or "pubdate" in names or _is_beside_headline(document, time):
            yield time.get("datetime", "")
    for line in _bylines(document):
        if match := _DATE_IN_WORDS.search(line):
            month, day = (
                MONTHS.index(match["month"]) + 1,
                int(match["before"] or match["after"] or 0),
            )
            yield f"{match['year']}-{month:02}-{day:02}"


def _is_beside_headline(document: ParsedPage, element: Element) -> bool:
    header = document.headline and document.headline.parent
    return bool(header and header.tag != "body" and header.element in element.iterancestors())


def _named_authors(document: ParsedPage) -> Iterator[str]:
    yield from (a.text for a in _related(document, "author") if _NAME.fullmatch(a.text))
    yield from (match[1] for line in _bylines(document) if (match := _BY.search(line)))


def _bylines(document: ParsedPage) -> Iterator[str]:
    """The short lines around the headline that the text leaves out, captions apart."""
    if headline := document.headline:
        text = document.content.blocks[:BYLINE_BLOCKS]
        blocks = document.layout.blocks
        above = blocks[max(0, headline.start - 2) : headline.start]
        for block in above + blocks[headline.end : headline.end + BYLINE_BLOCKS]:
            is_caption = any(box.hint is Hint.CAPTION for box in block.box.lineage())
            if len(block.text) <= MAX_BYLINE and block not in text and not is_caption:
                yield block.text


def _related(document: ParsedPage, relation: str) -> list[Anchor]:
    return [anchor for anchor in document.layout.anchors if relation in anchor.relations]


def _in_sidebar(anchor: Anchor) -> bool:
    return any(box.tag in ("aside", "nav") for box in anchor.box.lineage())
