"""Reads a file of the user's links, whichever kind it is."""

import re
from collections.abc import Iterator
from itertools import islice
from json import JSONDecodeError
from pathlib import Path

from stair.errors import StairError
from stair.files import read_text
from stair.model import Listener, Notice, Seed, ignore
from stair.net.urls import from_user
from stair.sources.base import quoted, result
from stair.sources.bookmarks.exports import Bookmark, from_html, from_json
from stair.sources.bookmarks.lists import from_lines

MAX_CHARACTERS = 50_000_000
MAX_LINKS = 100_000
MAX_NAMED = 10  # unreadable rows of one file; the rest are counted

HTML = re.compile(
    r"\s*<(!|\?xml|(html|head|meta|title|body|h\d|dl|dt|ul|ol|li|div|p|a)[\s>])", re.I
)
JSON = re.compile(r'\s*(\{|\[\s*(\[\s*)?[\[{"])')
# Joined files have a byte-order mark in the middle, and copied text brings zero-width spaces.
INVISIBLE = re.compile("[\ufeff\u200b]")


def read_seeds(path: Path, listener: Listener = ignore) -> list[Seed]:
    """The links of a list or a bookmark export, in order, with their tags and folders as tags."""
    seeds, unreadable = [], []
    for bookmark in _read(path):
        # from_user would take any one word for the name of a local host.
        url = from_user(bookmark.address) if re.search("[.:]", bookmark.address) else None
        if url:
            title = "" if bookmark.title == bookmark.address else bookmark.title
            seeds.append(result("user", url, title, bookmark.note, bookmark.tags))
        else:
            unreadable.append(bookmark)
    if not seeds:
        raise StairError(
            f"{path} has no web address. Give one a line, or a bookmark export (HTML, JSON or CSV)."
        )
    for bookmark in unreadable[:MAX_NAMED]:
        seen = quoted(bookmark.address or bookmark.title)
        listener(Notice(f"{path}, {bookmark.place}: left out {seen!r}, which has no web address."))
    if len(unreadable) > MAX_NAMED:
        listener(Notice(f"{path}: left out {len(unreadable) - MAX_NAMED:,} more like these."))
    return seeds


def _read(path: Path) -> list[Bookmark]:
    text = INVISIBLE.sub("", read_text(path))
    if len(text) > MAX_CHARACTERS:
        raise StairError(f"{path} is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
    # Otherwise the addresses inside a browser's history file, say, would be picked out and fetched.
    if "\0" in text or text.startswith("{\\rtf"):
        raise StairError(f"{path} is not a text file. Save its links as plain text, HTML or CSV.")
    try:
        bookmarks = list(islice(_parse(text, path), MAX_LINKS + 1))
    except JSONDecodeError as error:
        cause = f"it is not JSON on line {error.lineno} ({error.msg})"
        raise StairError(f"Cannot read {path}: {cause}. Export it again.") from None
    except (ValueError, RecursionError) as error:
        raise StairError(f"Cannot read {path}: {quoted(str(error))}. Export it again.") from None
    if len(bookmarks) > MAX_LINKS:
        raise StairError(f"{path} is over the limit of {MAX_LINKS:,} links. Split it.")
    return bookmarks


def _parse(text: str, path: Path) -> Iterator[Bookmark]:
    if HTML.match(text) and path.suffix.lower() != ".md":
        return from_html(text)
    if JSON.match(text) or path.suffix.lower() == ".json":
        return from_json(text)
    return from_lines(text, commas_divide=path.suffix.lower() == ".csv")
