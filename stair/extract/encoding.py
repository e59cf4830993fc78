"""The text of a body, whatever its encoding."""

import re

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from stair.errors import DroppedError
from stair.files import encoding_of
from stair.model import Body

MAX_STRAY_NULS = 2

_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # in what was saved from a terminal


def decode(url: str, body: Body, *, is_html: bool = False) -> str:
    """As a browser would read it, with a better guess where no encoding is declared."""
    encoding = http_content_type_encoding(body.content_type)
    encoding = encoding or (html_body_declared_encoding(body.data) if is_html else None)
    text = _as_browser(url, body, encoding) if encoding else _undeclared(url, body)
    if text.count("\0", 0, 1_000) > MAX_STRAY_NULS:
        raise DroppedError("unsupported type", "binary data")
    return _COLOUR.sub("", text) if "\x1b" in text else text


def _undeclared(url: str, body: Body) -> str:
    try:
        return body.data.decode(encoding_of(body.data), errors="replace")
    except UnicodeError as doubt:
        # Only a file's owner can put an end to the doubt.
        if url.startswith("file:") and b"\0" not in body.data:
            raise DroppedError("unknown encoding", f"{doubt}. Save it as UTF-8") from None
        return _as_browser(url, body, None)


def _as_browser(url: str, body: Body, encoding: str | None) -> str:
    return html_to_unicode(encoding and f"text/html; charset={encoding}", body.data, url=url)[1]
