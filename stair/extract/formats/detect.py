"""What kind of document a body is, and Markdown's way into HTML."""

import re
from html import escape
from typing import Literal

from stair.errors import DroppedError
from stair.extract.dom import decode
from stair.model import Body

Format = Literal["html", "markdown", "text", "pdf"]

FORMATS: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/plain": "text",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
}
# Servers say these when they do not know.
UNTYPED = frozenset({"", "application/octet-stream", "binary/octet-stream"})

# The one-line fields of Markdown's front matter, and the <meta> that each stands for.
META_NAMES = {"title": "og:title", "tags": "keywords", "author": "author", "date": "date"}
_FRONT_MATTER = re.compile(r"---\n((?:\w+:.*\n)(?:[\w #-].*\n)*?)---\n")
_FIELD = re.compile(rf"^({'|'.join(META_NAMES)}):(.{{1,500}})$", re.MULTILINE)


def format_of(url: str, body: Body) -> Format:
    media_type = body.content_type.partition(";")[0].strip().lower()
    if body.data.startswith(b"%PDF-"):
        return "pdf"
    if media_type in UNTYPED and body.data[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return "html"
    if media_type in UNTYPED | {"text/plain"} and url.lower().endswith((".md", ".markdown")):
        return "markdown"
    if media_type not in FORMATS:
        raise DroppedError("unsupported type", media_type)
    return FORMATS[media_type]


def html_of(body: Body, kind: Format) -> str:
    text = decode(body)
    if "\0" in text[:1000]:
        raise DroppedError("unsupported type", "binary data")
    if kind == "html":
        return text
    if kind == "text":
        from stair.extract.formats.plain import plain_to_html

        return plain_to_html(text)
    return _markdown_to_html(text)


def _markdown_to_html(text: str) -> str:
    from markdown_it import MarkdownIt

    head = ""
    if front := _FRONT_MATTER.match(text := text.replace("\r\n", "\n")):
        text = text[front.end() :]
        for key, value in _FIELD.findall(front[1]):
            items = value.strip("[] ").split(",") if key == "tags" else [value]
            content = escape(",".join(item.strip("\"' ") for item in items))
            head += f'<meta name="{META_NAMES[key]}" content="{content}">'
    return head + str(MarkdownIt().enable(["table", "strikethrough"]).render(text))
