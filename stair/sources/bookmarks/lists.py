"""Links in plain text: a table with a header row, as Pocket and Raindrop export, or a bare list."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from stair.sources.bookmarks.exports import ADDRESS, TITLE, Bookmark, from_fields

DELIMITERS = ",;\t|"
HEADER_WITHIN = 30  # lines
MAX_ADDRESS = 10_000  # bounds a match; an address this long is refused anyway

# An address may hold commas and semicolons, so only some of them end it.
_REST = r"""(?:[^\s<>"“”。、,;|]|,(?!\s|,|$|https?://|www\.)|;(?=\w+=))"""
_HOST = r"(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|(?:[\w-]{1,63}\.){1,9}[^\W\d_][\w-]{1,62})"
FULL = re.compile(rf"(https?://(?:(?!\]\(){_REST}){{1,{MAX_ADDRESS}}})", re.IGNORECASE)
# With no scheme, an address must stand alone or have a path, or "Node.js links" would be one.
BARE = re.compile(
    rf"""(?:^(?:[-*•]|\d+[.)])\s|^|[\t;|])[ "']{{0,9}}"""
    rf"""((?:{_HOST}|[\w-]{{1,63}}(?=:\d))(?::\d+)?"""
    rf"""(?:[/?]{_REST}{{0,{MAX_ADDRESS}}}|(?=["',]?\s*(?:$|[\t;|#]))))""",
    re.IGNORECASE,
)
WWW = re.compile(rf"(?<![\w.@/-])(www\.{_REST}{{1,{MAX_ADDRESS}}})", re.IGNORECASE)
SCHEME = re.compile(r"[a-z][\w.-]*:\S", re.IGNORECASE)
TITLED = re.compile(r'[^\s,]+,"?[^\W\d_]\S*( \w)?')  # an address, a comma, and a word or more
PICTURE = re.compile(r"!\[[^]]{0,200}\]\([^)]{0,2000}\)")  # in Markdown
OPENERS = {")": "(", "]": "["}


def from_lines(text: str, commas_divide: bool) -> Iterator[Bookmark]:
    lines = io.StringIO(text, newline=None)
    above: list[str] = []
    try:
        for line in islice(lines, HEADER_WITHIN):
            for delimiter in DELIMITERS:
                names = [name.strip(" #").lower() for name in _cells(line, delimiter)]
                if len(set(names) - {""}) > 1 and set(names) & set(ADDRESS) and "://" not in line:
                    # A title may stand above a table, but a line of a list is never lost.
                    yield from (b for b in _list(above, commas_divide) if b.address)
                    yield from _table(lines, len(above) + 1, names, delimiter)
                    return
            above.append(line)
        lines.seek(0)
        yield from _list(lines, commas_divide or _has_titles_after_commas(above))
    except csv.Error as error:
        raise ValueError(f"{error}; a quotation mark may be left open") from None


def _has_titles_after_commas(lines: list[str]) -> bool:
    """One line cannot tell a title from the rest of an address, but several that agree can."""
    rows = [TITLED.match(line) for line in lines if "://" in line]
    return len(rows) > 1 and all(rows) and any(row and row[1] for row in rows)


def _table(
    lines: Iterator[str], start: int, names: list[str], delimiter: str
) -> Iterator[Bookmark]:
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = start + 1
    for row in rows:
        bookmark = from_fields(f"line {number}", dict(zip(names, row, strict=False)))
        # Only a note runs over several lines. Anything else has swallowed the rows below it.
        cells = (bookmark.address, bookmark.title, *bookmark.tags)
        if any(re.search("\n.*://", cell) for cell in cells):
            raise ValueError(f"a quotation mark is left open on line {number}")
        is_header = bookmark.address.lower() in ADDRESS  # again, where files were joined
        if "".join(row).strip(" -:") and not is_header and not re.match("#+ ", row[0]):
            found = [bookmark._replace(address=address) for address in _in_cell(bookmark.address)]
            # The row is out of step with the header, which may have been only a title.
            if not found and (len(row) != len(names) or FULL.match(row[0])):
                found = [Bookmark(bookmark.place, a) for a in _in_text("\t".join(row))]
            seen = bookmark.address or bookmark.title or delimiter.join(row)
            yield from found or [Bookmark(bookmark.place, "", seen)]
        number = start + rows.line_num + 1


def _list(lines: Iterable[str], commas_divide: bool) -> Iterator[Bookmark]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#") or line.strip(f'"{DELIMITERS} ').lower() in ("", *ADDRESS, *TITLE):
            continue
        if commas_divide and not re.search("[;\t]", line):
            line = "\t".join(_cells(line, ","))
        addresses = _in_text(line.partition(" # ")[0])
        for address in addresses:
            yield Bookmark(f"line {number}", address)
        if not addresses:
            yield Bookmark(f"line {number}", "", line)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True), [])


def _in_cell(cell: str) -> list[str]:
    """A cell that is one address is taken whole, whatever characters it holds."""
    return [cell] if SCHEME.match(cell) and not re.search(r"\shttps?://", cell) else _in_text(cell)


def _in_text(text: str) -> list[str]:
    text = PICTURE.sub("", text)
    for pattern in (FULL, BARE, WWW):
        if addresses := [_trimmed(match) for match in pattern.finditer(text)]:
            break
    return addresses


def _trimmed(match: re.Match[str]) -> str:
    """Without what closes round it, as in [Pools](https://example.org), or ends its sentence."""
    address, opened = match[1], []
    for at, character in enumerate(address):
        if character in OPENERS.values():
            opened.append(character)
        elif character in OPENERS and (not opened or opened.pop() != OPENERS[character]):
            return address[:at]
    # Outside a sentence, a last full stop is the address's own, as in /wiki/Apple_Inc.
    in_sentence = re.fullmatch(r"\w ", match.string[max(0, match.start(1) - 2) : match.start(1)])
    return address.rstrip("'`*:.!?" if in_sentence else "'`*:")
