"""Pages as JSON Lines: what `stair add` and `stair group` read."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import IO, Any

from stair.errors import DroppedError
from stair.files import encoding_of
from stair.model import Body, Page, Tag
from stair.text.analyser import LANGUAGES, guess_language

MAX_ROW = 64_000_000
MAX_URL = 8192
HEAD = 4_000_000  # the bytes that a file's encoding is told from

# Other tools' names for the same thing.
SPELLINGS = {
    "url": ("url", "href", "link"),
    "title": ("title", "name"),
    "text": ("text", "content", "body"),
    "snippet": ("snippet", "description"),
    "language": ("language", "lang"),
    "published": ("published", "date"),
}

_WHOLE = re.compile(r"\[\s*(\{|$)|\{$")  # the first line of an array, or of an indented object
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SCRIPT_URL = re.compile(r"(javascript|vbscript|data):", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MIXED = "not in the encoding of the rest; save the file as UTF-8"


@dataclass(frozen=True)
class Row:
    """A page under its address as given. `fields` is the whole row, its keys in lower case."""

    page: Page
    body: Body | None
    fields: Mapping[str, Any]
    place: str  # the file and line

    @property
    def unread_date(self) -> str:
        """A date that was given, but is none or could be either of two."""
        return "" if self.page.published else _fact(self.fields, "published")


@dataclass(frozen=True)
class BadRow:
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def read_rows(file: IO[bytes], name: str) -> Iterator[Row | BadRow]:
    """Each row in turn, holding one at a time. A JSON array of rows is read too."""
    buffered = io.BufferedReader(file, HEAD)  # type: ignore[type-var]
    try:
        encoding = encoding_of(buffered.peek(HEAD))
    except UnicodeError as error:
        yield BadRow(name, f"{error}; save it as UTF-8")
        return
    lines = ((number, line) for number, line in _lines(buffered, encoding) if line)
    for count, (number, line) in enumerate(lines):
        place = f"{name} line {number}"
        if count == 0 and _WHOLE.match(line):
            yield from _whole(line, lines, name)
        elif len(line) > MAX_ROW:
            yield BadRow(place, f"longer than the limit of {MAX_ROW:,} characters")
        else:
            yield _parsed_row(line, place)


def _lines(file: IO[bytes], encoding: str) -> Iterator[tuple[int, str]]:
    """Bytes in another encoding come through as lone surrogates, and spoil only their own row."""
    text = io.TextIOWrapper(file, encoding, "surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW + 1), ""), 1):
        rest = line
        while len(rest) > MAX_ROW and not rest.endswith("\n"):
            rest = text.readline(MAX_ROW + 1)
        yield number, line if len(line) > MAX_ROW else line.strip().lstrip("\ufeff")


def _whole(first: str, lines: Iterator[tuple[int, str]], name: str) -> Iterator[Row | BadRow]:
    parts, size = [first], len(first)
    for _, line in lines:
        parts.append(line)
        if (size := size + len(line)) > MAX_ROW:
            yield BadRow(name, "a JSON array over the size limit; write one object on each line")
            return
    if any(map(_SURROGATE.search, parts)):
        yield BadRow(name, f"a part is {_MIXED}")
        return
    try:
        items = json.loads("\n".join(parts))
    except (ValueError, RecursionError) as error:
        yield BadRow(name, f"not JSON ({error}); write one object on each line")
    else:
        items = items if isinstance(items, list) else [items]
        yield from (_row(item, f"{name} item {at}") for at, item in enumerate(items, 1))


def _parsed_row(line: str, place: str) -> Row | BadRow:
    if not line.isascii() and _SURROGATE.search(line):
        return BadRow(place, _MIXED)
    try:
        return _row(json.loads(line.removesuffix(","), strict=False), place)
    except json.JSONDecodeError as error:
        return BadRow(place, f"not JSON ({error.msg.removesuffix(' at')} at column {error.colno})")
    except (ValueError, RecursionError):
        return BadRow(place, "not JSON that can be read (too deep, or a number too long)")


def _row(value: object, place: str) -> Row | BadRow:
    if not isinstance(value, dict):
        return BadRow(place, 'not an object such as {"url": ..., "title": ..., "text": ...}')
    fields = {key.strip().lower(): item for key, item in value.items()}
    try:
        return Row(*_page(fields), fields, place)
    except DroppedError as error:
        return BadRow(place, str(error))


def _page(fields: Mapping[str, Any]) -> tuple[Page, Body | None]:
    url, html = _url(fields), _text(fields, "html")
    given = {name: _fact(fields, name) for name in ("author", "site_name", "licence")}
    given |= {
        "title": " ".join(_text(fields, "title").split()),
        "text": _text(fields, "text") or ("" if html else _text(fields, "snippet")),
        "language": _language(_fact(fields, "language")),
        "published": _date(_fact(fields, "published")),
        "fetched": _fact(fields, "fetched") if _ISO_DAY.match(_fact(fields, "fetched")) else "",
    }
    page, body = Page(url), None
    if html:
        from stair.extract.page import extract

        body = Body(html.encode(), "text/html; charset=utf-8")
        page = replace(extract(url, body, lenient=True).page, url=url)
    elif not given["language"] and fields.get("language") != "":
        given["language"] = guess_language(given["text"])
    stated: dict[str, Any] = {name: value for name, value in given.items() if value}
    return replace(page, tags=(*_tags(fields), *page.tags), **stated), body


def _url(fields: Mapping[str, Any]) -> str:
    url = _text(fields, "url").strip()
    if not url:
        raise DroppedError('no "url"')
    if len(url) > MAX_URL or _SCRIPT_URL.match(url) or re.search(r"[\x00-\x1f]", url):
        raise DroppedError("not the address of a page", url[:60])
    return url


def _text(fields: Mapping[str, Any], name: str) -> str:
    for key in SPELLINGS.get(name, (name,)):
        if (value := fields.get(key)) not in (None, ""):
            return _string(value, key)
    return ""


def _string(value: object, key: str) -> str:
    if isinstance(value, dict | list):
        raise DroppedError(f'"{key}" is not a string')
    text = str(value)
    # JSON can spell half of a character, which UTF-8 cannot store.
    return text if text.isascii() else text.encode(errors="replace").decode()


def _fact(fields: Mapping[str, Any], name: str) -> str:
    """A fact that is not plain text is not worth losing the page for."""
    try:
        return _text(fields, name).strip()
    except DroppedError:
        return ""


def _language(text: str) -> str:
    code = re.split("[-_]", text.lower())[0]
    named = (known for known, name in LANGUAGES.items() if name == code)
    return code if len(code) == 2 else next(named, "")


def _date(text: str) -> str:
    """Empty unless it reads as the same day with the day first and with the month first."""
    with suppress(ValueError, OverflowError, OSError):
        if _ISO_DAY.match(text):
            return date.fromisoformat(text[:10]).isoformat()
        if re.fullmatch(r"\d{9,13}(\.\d*)?", text):  # seconds or milliseconds since 1970
            seconds = float(text) / (1000 if float(text) > 1e11 else 1)
            return datetime.fromtimestamp(seconds, UTC).date().isoformat()
        if re.search(r"\d{4}", text):
            from dateutil.parser import parse

            orders = (False,) if text[:4].isdecimal() else (False, True)
            first_day = datetime(2000, 1, 1)
            days = {
                parse(text[:100], default=first_day, ignoretz=True, dayfirst=order)
                for order in orders
            }
            return days.pop().date().isoformat() if len(days) == 1 else ""
    return ""


def _tags(fields: Mapping[str, Any]) -> list[Tag]:
    names = fields.get("tags") or []
    if isinstance(names, str):
        names = re.split(r"[,;|]", names)
    if not isinstance(names, list):
        raise DroppedError('"tags" is not a list')
    return [Tag(_string(name, "tags").strip(), "import") for name in names if name is not None]
