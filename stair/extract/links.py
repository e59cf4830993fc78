"""A page's links, and what it asks of robots."""

import re

from stair.extract.hints import Hint
from stair.extract.layout import Anchor, Box, Layout
from stair.extract.parsed import ParsedPage
from stair.model import Link
from stair.net.urls import normalise, same_site

MAX_LINKS = 5_000
MAX_ANCHOR = 200
CONTEXT_WORDS = 8  # on each side of the anchor
CONTEXT_REACH = 100  # characters, in which those words are sought

# A page that waits longer, or has more to say, is meant to be read.
MAX_REFRESH_DELAY = 10
MAX_REFRESH_TEXT = 500
_REFRESH = re.compile(r"(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_FRONT_PAGE = re.compile(r"https?://[^/]+/((index|default|home)(\.\w+)?)?")


def read_links(document: ParsedPage) -> tuple[Link, ...]:
    """Each address once. Links in the main content come first, so the limit spares them."""
    layout, body = document.layout, _body(document)
    links: dict[str, Link] = {}
    done = {""}
    for anchor in sorted(layout.anchors, key=lambda anchor: anchor.box not in body):
        href = anchor.element.get("href", "").partition("#")[0]
        if href in done or "nofollow" in anchor.relations or len(links) == MAX_LINKS:
            continue
        url = normalise(href, document.base)
        # A picture's link is often followed by one in words, which says more.
        if url and url != document.url and not (url in links and links[url].anchor):
            links[url] = Link(url, _label(anchor), _context(layout, anchor), anchor.box in body)
        if anchor.text:
            done.add(href)
    for element in document.root.iter("frame", "area"):
        url = normalise(element.get("src") or element.get("href", ""), document.base)
        if url and url != document.url and len(links) < MAX_LINKS:
            links.setdefault(url, Link(url))
    return tuple(links.values())


def canonical_of(document: ParsedPage) -> str:
    """The other address that the page prefers, if it may be believed."""
    links = (
        link for link in document.root.iter("link") if link.get("rel", "").lower() == "canonical"
    )
    url = next((normalise(link.get("href", ""), document.base) for link in links), None)
    if not url or url == document.url or not same_site(url, document.url):
        return ""
    # Badly made sites name their front page on every page.
    return "" if _FRONT_PAGE.fullmatch(url) and not _FRONT_PAGE.fullmatch(document.url) else url


def refresh_target(document: ParsedPage) -> str:
    """Where the page leads, if it is there only to redirect by <meta http-equiv="refresh">."""
    match = _REFRESH.match(next(iter(document.about.all("refresh")), ""))
    if not match or int(match[1]) > MAX_REFRESH_DELAY:
        return ""
    url = normalise(match[2], document.base)
    is_empty = len(document.content.text) <= MAX_REFRESH_TEXT
    return url if url and url != document.url and is_empty else ""


def _body(document: ParsedPage) -> set[Box]:
    """The content's boxes with their captions, whose links are as much to the point."""
    boxes = document.content.boxes
    captions: set[Box] = set()
    for box in document.layout.boxes:
        if box.parent in captions or (box.hint is Hint.CAPTION and box.parent in boxes):
            captions.add(box)
    return boxes | captions


def _label(anchor: Anchor) -> str:
    if anchor.text:
        return anchor.text[:MAX_ANCHOR]
    labels = (image.get("alt", "") for image in anchor.element.iter("img"))
    return " ".join((anchor.element.get("title") or next(labels, "")).split())[:MAX_ANCHOR]


def _context(layout: Layout, anchor: Anchor) -> str:
    if anchor.block == len(layout.blocks):
        return ""
    block, own = layout.blocks[anchor.block].pieces, anchor.pieces
    if own.start not in block:
        return ""
    before = "".join(layout.pieces[max(block.start, own.start - 2 * CONTEXT_WORDS) : own.start])
    after = "".join(layout.pieces[own.stop : min(block.stop, own.stop + 2 * CONTEXT_WORDS)])
    words = before[-CONTEXT_REACH:].split()[-CONTEXT_WORDS:]
    return " ".join(words + after[:CONTEXT_REACH].split()[:CONTEXT_WORDS])
