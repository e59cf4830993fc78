"""The file formats that are read as pages.

A format is one module here, with `read(url, body) -> Extracted`, and one line in `FORMATS`.
"""

import re
from typing import NamedTuple

from stair.errors import DroppedError
from stair.model import Body


class Format(NamedTuple):
    module: str  # named and not imported, since only workers load the parsers
    media_types: tuple[str, ...]
    suffixes: tuple[str, ...] = ()  # of the files that are taken from a folder


FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
FORMATS = (
    Format("html", ("text/html", "application/xhtml+xml"), (".html", ".htm", ".xhtml")),
    Format("markdown", ("text/markdown", "text/x-markdown"), (".md", ".markdown")),
    Format("plain", ("text/plain",), (".txt", ".text", ".rst")),
    Format("pdf", ("application/pdf", "application/x-pdf"), (".pdf",)),
    Format("jats", ("application/jats+xml",), (".nxml",)),
    Format("feed", (*FEED_TYPES, "application/feed+json", "application/xml", "text/xml")),
)
# Servers say these when they do not know.
UNTYPED = frozenset({"", "application/octet-stream", "binary/octet-stream"})

_BY_MEDIA_TYPE = {name: one for one in FORMATS for name in one.media_types}
_FEED = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]")
_JATS = re.compile(rb"\s*(?:<[?!][^>]*>\s*)*<article[\s>]")


def media_type_of(name: str) -> str:
    """That of a file with this name or suffix, or "" if no format reads it."""
    return next((one.media_types[0] for one in FORMATS if name.lower().endswith(one.suffixes)), "")


def format_of(url: str, body: Body) -> Format:
    """By its first bytes, since servers often mistake the type, and else by what they say."""
    media_type = body.content_type.partition(";")[0].strip().lower()
    start = body.data[:1_000]
    if start.startswith(b"%PDF-"):
        media_type = "application/pdf"
    elif media_type.endswith("/xml") and _JATS.match(start):
        media_type = "application/jats+xml"
    elif _FEED.match(start) or (media_type.endswith("json") and b"jsonfeed.org" in start):
        media_type = FEED_TYPES[0]
    elif media_type in UNTYPED | {"text/plain"} and media_type_of(url) == "text/markdown":
        media_type = "text/markdown"
    elif media_type in UNTYPED:
        is_markup = start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        media_type = "text/html" if is_markup else media_type_of(url) or media_type
    if media_type not in _BY_MEDIA_TYPE:
        raise DroppedError("unsupported type", media_type)
    return _BY_MEDIA_TYPE[media_type]
