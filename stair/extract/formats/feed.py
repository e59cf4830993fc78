"""RSS, Atom and JSON feeds. A feed is no page: it only leads to its entries."""

import json
import re
from collections.abc import Iterator
from html import unescape

from lxml import etree

from stair.errors import DroppedError
from stair.extract.fields import tidy
from stair.extract.formats import html
from stair.extract.html.dom import Element, raw_text
from stair.extract.metadata.links import MAX_LINKS
from stair.extract.result import Extracted
from stair.model import Body, Link, Page
from stair.net.urls import normalise

Entry = tuple[str, str, str]  # its address, title and summary


def read(url: str, body: Body) -> Extracted:
    data = body.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if data.startswith(b"{"):
        entries = _json_entries(data)
    elif (root := _parse(data, url)).tag in ("html", "{http://www.w3.org/1999/xhtml}html"):
        return html.read(url, body)
    else:
        entries = _xml_entries(root)
    links: dict[str, Link] = {}
    for href, title, summary in entries:
        if (address := normalise(href, url)) and address != url and len(links) < MAX_LINKS:
            links.setdefault(address, Link(address, _words(title), _words(summary)))
    return Extracted(Page(url), tuple(links.values()), junk="feed")


def _parse(data: bytes, url: str) -> Element:
    # Feeds are often ill-formed: a bare "&" in an address would be lost, and all after it.
    data = re.sub(
        rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)",
        _escaped,
        data,
        flags=re.S,
    )
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    root = etree.fromstring(data or b" ", parser, base_url=url) if b"<" in data else None
    if root is None or not re.search(r"\b(rss|feed|RDF|html)$", str(root.tag)):
        raise DroppedError("unsupported type", "XML that is not a feed")
    return root


def _escaped(match: re.Match[bytes]) -> bytes:
    return match[1] or b"&amp;"


def _xml_entries(root: Element) -> Iterator[Entry]:
    for entry in root.iter("{*}item", "{*}entry"):
        links = [
            link.get("href") or link.text or ""
            for link in entry.iterchildren("{*}link")
            if link.get("rel", "alternate") == "alternate"
        ]
        links += (text for text in [_field(entry, "guid", "id")] if text.startswith("http"))
        if href := next(filter(str.strip, links), ""):
            summary = _field(entry, "description", "summary", "content")
            yield normalise(href, entry.base) or href, _field(entry, "title"), summary


def _field(entry: Element, *names: str) -> str:
    children = entry.iterchildren(*(f"{{*}}{name}" for name in names))
    return next(map(raw_text, children), "").strip()


def _json_entries(data: bytes) -> Iterator[Entry]:
    try:
        for item in json.loads(data)["items"]:
            summary = item.get("summary") or item.get("content_text") or item.get("content_html")
            yield str(item.get("url") or ""), str(item.get("title") or ""), str(summary or "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DroppedError("unreadable feed") from None


def _words(markup: str) -> str:
    return tidy(unescape(re.sub(r"<[^<>]*>", " ", markup)))
