"""The other addresses that stand for a page, continue it, or are shown inside it."""

import re
from collections.abc import Iterator

from stair.extract.html.dom import Element
from stair.extract.html.layout import Anchor
from stair.extract.html.parsed import ParsedPage
from stair.net.urls import same_site

MAX_FRAMES = 10
MAX_TRANSLATIONS = 100
# A page that waits longer, or has more to say, is meant to be read.
MAX_REFRESH_DELAY = 10
MAX_REDIRECT_TEXT = 500
MAX_REDIRECT_SCRIPT = 1_000

_FRONT_PAGE = re.compile(r"https?://[^/]+/((index|default|home)(\.\w+)?)?")
_REFRESH = re.compile(r"(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_SETS_LOCATION = re.compile(
    r"(?<![\w$])location(?:\.href|\.pathname)?\s*(?:=|\.(?:replace|assign)\s*\()\s*"
    r"""(['"`])(?P<url>[^'"`$]+)\1(?!\s*\+(?!\s*(?:window\.)?location\.(?:hash|search)))"""
)
# A script with these may well leave most readers where they are.
_CONDITIONAL = re.compile(r"\b(if|switch)\b|function\s+\w|(?i:click|submit)|&&")
_PAGE_NUMBER = re.compile(
    r"[?&](?:page[a-z_]*|pg|p|cp|seite)=(\d{1,3})(?=&|$)"
    r"|(?:[/_,-](?:page|seite|p)[/_-]?(\d{1,3})|[/_,-](?P<bare>\d{1,2}))(?=(?:\.\w+|/)?(?:\?|$))",
    re.IGNORECASE,
)
_NEXT = re.compile(r"\W*((next|continue|weiter|nächste|suiv|siguiente|下一|次)|$)", re.IGNORECASE)
_PAGE_OF = re.compile(r"\b(page|seite|página) \d+ (of|von|sur|de|/) \d+", re.IGNORECASE)


def canonical_of(page: ParsedPage) -> str:
    """The other address that the page prefers, if it may be believed."""
    url = next((url for url, _ in _declared(page, "canonical")), "")
    if not _is_elsewhere_on_site(url, page):
        return ""
    # Badly made sites name their front page on every page.
    return "" if _FRONT_PAGE.fullmatch(url) and not _FRONT_PAGE.fullmatch(page.url) else url


def translations_of(page: ParsedPage) -> tuple[tuple[str, str], ...]:
    found = {
        (code[0], url): None
        for url, link in _declared(page, "alternate")
        if (code := re.match(r"[a-z]{2}\b", link.get("hreflang", "").lower())) and url != page.url
    }
    return tuple(found)[:MAX_TRANSLATIONS]


def frames_of(page: ParsedPage) -> tuple[str, ...]:
    frames = filter(_is_shown, page.tree.all("frame", "iframe"))
    urls = (page.resolve.web(one.get("data-src") or one.get("src", "")) for one in frames)
    return tuple(dict.fromkeys(url for url in urls if _is_elsewhere_on_site(url, page)))[
        :MAX_FRAMES
    ]


def redirect_of(page: ParsedPage) -> str:
    """Where the page leads, if it is there only to do so, by <meta> or by a line of script."""
    if (size := len(page.content.text)) > MAX_REDIRECT_TEXT:
        return ""
    match = _REFRESH.match(next(iter(page.about.all("refresh")), ""))
    if match and int(match[1]) <= MAX_REFRESH_DELAY:
        url = page.resolve.web(match[2])
        return "" if url == page.url else url
    scripts = [script.text or "" for script in page.tree.all("script")]
    scripts += (body.get("onload", "") for body in page.tree.all("body"))
    for script in scripts:
        if len(script) > MAX_REDIRECT_SCRIPT or (size and _CONDITIONAL.search(script)):
            continue
        # Of several, the last is mostly the one for all other readers.
        for match in reversed(list(_SETS_LOCATION.finditer(script))):
            if _is_elsewhere_on_site(url := page.resolve.web(match["url"]), page):
                return url
    return ""


def next_page_of(page: ParsedPage) -> str:
    """Where the same article goes on. A site's next story and a list's next page are not that."""
    if page.content.is_hub or not page.content.lines:
        return ""
    stem, number, is_sure = _numbered(page.url)
    if _FRONT_PAGE.fullmatch(f"{stem}/"):
        return ""
    marked = [url for url, _ in _declared(page, "next")]
    marked += (page.resolve.web(one.href) for one in page.layout.anchors if "next" in one.relations)
    numbers = ("2", str(number + 1))
    named = [
        page.resolve.web(anchor.href)
        for anchor in page.layout.anchors
        if anchor.text in numbers or _leads_on(anchor)
    ]
    for url in filter(None, marked + named):
        next_stem, next_number, _ = _numbered(url)
        if (next_stem, next_number) == (_stem(page.url), 2):
            return url
        is_next = (next_stem, next_number) == (stem, number + 1)
        if is_next and (is_sure or _leads_to_first(page, stem) or _counts_pages(page)):
            return url
    url = next((url for url in marked if _is_elsewhere_on_site(url, page)), "")
    return url if url and _counts_pages(page) else ""


def _numbered(url: str) -> tuple[str, int, bool]:
    """An address without its page number, that number, and whether it is surely a page's."""
    match = _PAGE_NUMBER.search(url, url.find("/", len("https://")))
    if not match:
        return _stem(url), 1, True
    number = int(next(filter(None, match.groups())))
    is_sure = not match["bare"] and not match[0][1:].startswith("p=")  # as WordPress counts posts
    return _stem(url[: match.start()] + url[match.end() :]), number, is_sure


def _stem(url: str) -> str:
    return re.sub(r"/?[?&]", "?", url).rstrip("/")


def _leads_to_first(page: ParsedPage, stem: str) -> bool:
    """A bare number may count stories. Pages point back to a first one that has no number."""
    urls = [url for name in ("canonical", "prev") for url, _ in _declared(page, name)]
    urls += (page.resolve.web(anchor.href) for anchor in page.layout.anchors if anchor.text == "1")
    return stem in map(_stem, urls)


def _counts_pages(page: ParsedPage) -> bool:
    """Whether words such as "Page 1 of 3" stand by a link that leads on."""
    places = {anchor.line for anchor in page.layout.anchors if _leads_on(anchor)}
    near = (line for at in places for line in page.layout.lines[max(at - 2, 0) : at + 3])
    return any(_PAGE_OF.search(line.text[:200]) for line in near)


def _leads_on(anchor: Anchor) -> bool:
    is_short = 0 < len(anchor.text) < 20
    return "next" in anchor.relations or (is_short and bool(_NEXT.match(anchor.text)))


def _declared(page: ParsedPage, relation: str) -> Iterator[tuple[str, Element]]:
    for link in page.tree.all("link"):
        is_related = relation in link.get("rel", "").lower().split() and link.get("href")
        if is_related and (url := page.resolve.web(link.get("href", ""))):
            yield url, link


def _is_elsewhere_on_site(url: str, page: ParsedPage) -> bool:
    return bool(url) and url != page.url and same_site(url, page.url)


def _is_shown(frame: Element) -> bool:
    is_speck = bool({frame.get("width"), frame.get("height")} & {"0", "1"})
    is_hidden = "hidden" in frame.attrib or re.search(r"display: *none", frame.get("style", ""))
    around = frame.iterancestors("aside", "footer", "nav", "noscript", "template")
    return not (is_speck or is_hidden) and next(around, None) is None
