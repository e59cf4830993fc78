"""Text with no markup: which lines are wrapped prose, and which must stay as they are."""

import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from stair.extract.encoding import decode
from stair.extract.formats.html import read_markup
from stair.extract.result import Extracted
from stair.model import Body

# Text was wrapped if its lines are this wide. A line was then broken only for want of room if it
# fills this much of the width: more if it ends a sentence, as the last of a paragraph does.
MIN_WRAP, MAX_WRAP = 40, 140
FULL, FULL_AFTER_STOP = 0.7, 0.85

_ITEM = re.compile(r"\s*([-*•–]|\d{1,3}[.)])\s")
_ALIGNED = re.compile(r"\S {3,}\S|\S\t|[{};]$|[-=+|_]{4}", re.MULTILINE)
_ADDRESS = re.compile(r"https?://(?:(?!&(?:lt|gt|quot|#x27);)\S)*[\w/](?<!&amp)")
_UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


def read(url: str, body: Body) -> Extracted:
    text, parts = decode(url, body), []
    for chunk in re.split(r"\n(?:[ \t]*\n)+", "\n".join(text.splitlines())):
        if "\n" in chunk and _ALIGNED.search(chunk):
            parts.append(f"<pre>{_linked(chunk)}</pre>")
        else:
            parts += (f"<p>{_linked(one)}</p>" for one in paragraphs(chunk.split("\n")))
    return read_markup(url, "".join(parts))


def paragraphs(lines: list[str]) -> Iterator[str]:
    """Join the lines that were broken only for width."""
    lines = [line.strip() for line in lines if line.strip()]
    widths = sorted(map(_width, lines))
    measure = widths[len(widths) * 4 // 5] if widths else 0
    pieces: list[str] = []
    for line, following in pairwise([*lines, ""]):
        pieces.append(line)
        if not _runs_on(line, following, measure):
            yield "".join(pieces)
            pieces = []
        elif not _UNSPACED.match(following):
            pieces.append(" ")


def _runs_on(line: str, following: str, measure: int) -> bool:
    if not following or _ITEM.match(following) or measure > MAX_WRAP:
        return False
    share = FULL_AFTER_STOP if line.endswith((".", "。")) else FULL
    return following[0].islower() or (measure >= MIN_WRAP and _width(line) >= share * measure)


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_UNSPACED.findall(line))


def _linked(text: str) -> str:
    return _ADDRESS.sub(r'<a href="\g<0>">\g<0></a>', escape(text))
