"""A page's links, each with the words in it and around it."""

from collections import defaultdict

from stair.extract.blocks.figures import caption_boxes
from stair.extract.html.layout import Anchor, Layout
from stair.extract.html.parsed import ParsedPage
from stair.model import Link

MAX_LINKS = 5_000
MAX_ANCHOR = 200
MAX_OTHER_ANCHORS = 20_000  # characters; an index names one page under many terms
CONTEXT_WORDS = 8  # on each side of the anchor
CONTEXT_REACH = 100  # characters, in which those words are sought


def read_links(page: ParsedPage, frames: tuple[str, ...]) -> tuple[Link, ...]:
    """Each address once. Links in the main content come first, so the limit spares them."""
    layout, body = page.layout, page.content.boxes | caption_boxes(page)
    links: dict[str, Link] = {}
    done: dict[str, str | None] = {"": None}  # each href's address
    texts: dict[str | None, dict[str, None]] = defaultdict(dict)
    for anchor in sorted(layout.anchors, key=lambda anchor: anchor.box not in body):
        href = anchor.href.partition("#")[0]
        if href in done:
            texts[done[href]][anchor.text[:MAX_ANCHOR]] = None
            continue
        if "nofollow" in anchor.relations or len(links) == MAX_LINKS:
            continue
        url = page.resolve.web(href)
        # A picture's link is often followed by one in words, which says more.
        if url and url != page.url and not (url in links and links[url].anchor):
            links[url] = Link(url, _label(anchor), _context(layout, anchor), anchor.box in body)
        if anchor.text:
            done[href] = url
    for url in links.keys() & texts.keys():
        others = "\n".join(text for text in texts[url] if text != links[url].anchor)
        links[url] = links[url]._replace(other_anchors=others[:MAX_OTHER_ANCHORS])
    areas = (page.resolve.web(area.get("href", "")) for area in page.tree.all("area"))
    for url in (*frames, *areas):
        if url and url != page.url and len(links) < MAX_LINKS:
            links.setdefault(url, Link(url))
    return tuple(links.values())


def routes_of(page: ParsedPage) -> tuple[Link, ...]:
    """The links whose fragment is a path, which the page's script draws."""
    routes: dict[str, Link] = {}
    for anchor in page.layout.anchors:
        is_route = "#/" in anchor.href or "#!/" in anchor.href
        if is_route and len(routes) < MAX_LINKS and (url := page.resolve.link(anchor.href)):
            routes.setdefault(url, Link(url, _label(anchor), _context(page.layout, anchor)))
    return tuple(routes.values())


def _label(anchor: Anchor) -> str:
    if anchor.text:
        return anchor.text[:MAX_ANCHOR]
    labels = (image.get("alt", "") for image in anchor.element.iter("img"))
    return " ".join((anchor.element.get("title") or next(labels, "")).split())[:MAX_ANCHOR]


def _context(layout: Layout, anchor: Anchor) -> str:
    if anchor.line == len(layout.lines):
        return ""
    line, own = layout.lines[anchor.line].pieces, anchor.pieces
    if own.start not in line:
        return ""
    before = "".join(layout.pieces[max(line.start, own.start - 2 * CONTEXT_WORDS) : own.start])
    after = "".join(layout.pieces[own.stop : min(line.stop, own.stop + 2 * CONTEXT_WORDS)])
    words = before[-CONTEXT_REACH:].split()[-CONTEXT_WORDS:]
    return " ".join(words + after[:CONTEXT_REACH].split()[:CONTEXT_WORDS])
