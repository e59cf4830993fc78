"""Pages as JSON Lines: what `stair add` and `stair group` read."""

import io
import json
import re
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import IO, Any

from stair.errors import DroppedError
from stair.extract.formats.rows_fields import fact_field, page_of, text_field
from stair.extract.result import Extracted
from stair.files import encoding_of
from stair.model import Body, Page
from stair.model.aligning import aligned

MAX_ROW = 64_000_000
HEAD = 4_000_000  # the bytes that a file's encoding is told from
FACTS = ("title", "language", "author", "published", "site_name", "licence")

_WHOLE = re.compile(r"\[\s*(\{|$)|\{$")  # the first line of an array, or of an indented object
_ONE_OBJECT = re.compile(r'\{"url".*\},?')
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
    def is_export(self) -> bool:
        return "stair" in self.fields

    @property
    def is_bookmark(self) -> bool:
        """Whether it has at most a title and a snippet, not the page's own text."""
        if self.is_export and self.fields.get("fetched") == "":
            return not self.body
        return not (self.body or text_field(self.fields, "text").strip())

    @property
    def unread_date(self) -> str:
        """A date that was given, but is none or could be either of two."""
        return "" if self.page.published else fact_field(self.fields, "published")


@dataclass(frozen=True)
class BadRow:
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def read_rows(file: IO[bytes], name: str) -> Iterator[Row | BadRow]:
    """Each row in turn, holding a few at a time. A JSON array of rows is read too."""
    rows = _given_rows(file, name)
    for row in rows:
        if isinstance(row, Row) and row.body:
            yield from _with_bodies_read(chain([row], rows))
        else:
            yield row


def _with_bodies_read(rows: Iterator[Row | BadRow]) -> Iterator[Row | BadRow]:
    from stair.extract.workers import AHEAD, outcome, read_page
    from stair.processes import Pool

    waiting: deque[tuple[Row | BadRow, Future[Extracted] | None]] = deque()

    def finish(keep: int) -> Iterator[Row | BadRow]:
        while len(waiting) > keep:
            row, reading = waiting.popleft()
            yield _completed(row, outcome(reading)) if isinstance(row, Row) and reading else row

    with Pool() as pool:
        for row in rows:
            if isinstance(row, Row) and row.body:
                waiting.append((row, read_page(pool, row.page.url, row.body, lenient=True)))
            else:
                waiting.append((row, None))
            yield from finish(AHEAD)
        yield from finish(0)


def _completed(row: Row, found: Extracted | DroppedError) -> Row | BadRow:
    """What a row states wins over what its body says. An export states everything."""
    given = row.page
    if isinstance(found, DroppedError):
        return row if given.text or row.is_export else BadRow(row.place, str(found))
    page = aligned(given if given.text else replace(given, text=found.page.text), found.page)
    if not row.is_export:
        read = {name: getattr(found.page, name) for name in FACTS if not getattr(given, name)}
        page = replace(page, tags=(*given.tags, *found.page.tags), **read)
    return replace(row, page=page)


def _given_rows(file: IO[bytes], name: str) -> Iterator[Row | BadRow]:
    buffered = io.BufferedReader(file, HEAD)  # type: ignore[type-var]
    try:
        encoding = encoding_of(buffered.peek(HEAD))
    except UnicodeError as error:
        yield BadRow(name, f"{error}; save it as UTF-8")
        return
    lines: Iterator[tuple[int, str]] = (
        (number, line) for number, line in _lines(buffered, encoding) if line
    )
    opening = list(islice(lines, 2))
    lines, texts = chain(opening, lines), [line for _, line in opening]
    if texts[1:] and texts[0] == "[" and _ONE_OBJECT.fullmatch(texts[1]):
        # An array with a row on each line is read a row at a time, and so has no limit.
        lines = ((number, line) for number, line in lines if line not in ("[", "]"))
    elif texts and _WHOLE.match(texts[0]):
        yield from _whole(lines, name)
        return
    for number, line in lines:
        place = f"{name} line {number}"
        if len(line) > MAX_ROW:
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


def _whole(lines: Iterator[tuple[int, str]], name: str) -> Iterator[Row | BadRow]:
    parts, size = [], 0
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
        return Row(*page_of(fields), fields, place)
    except DroppedError as error:
        return BadRow(place, str(error))
