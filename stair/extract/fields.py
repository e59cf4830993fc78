"""Text, titles, dates and keywords in the form in which a page holds them, from any format."""

import re
from datetime import date
from textwrap import shorten

from stair.model import Tag
from stair.text.tags import clean_tags

MAX_FIELD = 300
MAX_OPENING = 100
MAX_KEYWORDS = 40  # a page that declares more is stuffing them

# Control characters have no place in text, and lxml refuses to store them.
_UNPRINTABLE = bytes(code for code in (*range(32), 127) if code not in b"\t\n\r\f")
_FORM_FEED = bytes.maketrans(b"\f", b"\n")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/.]?)(\d\d)\2(\d\d)")


def printable(text: str) -> str:
    return printable_bytes(text).decode().replace("\ufffe", "").replace("\uffff", "")


def printable_bytes(text: str) -> bytes:
    return text.encode(errors="ignore").translate(_FORM_FEED, _UNPRINTABLE)


def tidy(value: str) -> str:
    """On one line, and no longer than a field may be."""
    return " ".join(printable(value[: 4 * MAX_FIELD]).split())[:MAX_FIELD]


def opening_words(text: str) -> str:
    """The title of a text that has none. Rules and reStructuredText's labels are passed over."""
    lines = text[: 4 * MAX_OPENING].split("\n")
    worded = (line for line in lines if re.search(r"[^\W_]", line) and not line.startswith(".."))
    line = next(worded, lines[0])
    return shorten(line, MAX_OPENING, placeholder="…").lstrip("…") or line[:MAX_OPENING]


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
