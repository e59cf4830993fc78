"""Lines as one text with spans over it."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate, pairwise

from stair.extract.fields import tidy
from stair.extract.html.addresses import Resolver
from stair.extract.html.dom import text_of
from stair.extract.html.layout import Inline, Layout, Line
from stair.extract.html.mathml import mathml_of
from stair.model import Span

Marked = tuple[str, list[Span]]

# Raised after a digit, these are no exponent.
_ORDINAL = re.compile(r"st|nd|rd|th|[eè]re?|[eè]me|[eoaºª]|[^\w(+−–-].*", re.IGNORECASE)


class Marker:
    """`notes` gives the anchor of the footnote for each mark that leads to one."""

    def __init__(self, layout: Layout, resolve: Resolver, notes: dict[str, str]) -> None:
        self._pieces, self._resolve, self._notes = layout.pieces, resolve, notes

    def lines(self, lines: list[Line], separator: str = "\n") -> Marked:
        return (
            self._line(lines[0]) if len(lines) == 1 else joined(map(self._line, lines), separator)
        )

    def _line(self, line: Line) -> Marked:
        text = line.text
        if not line.inlines or line.box.tag == "pre":
            return text, []
        first, count = line.pieces.start, len(line.pieces)
        offsets = _offsets(self._pieces[first : first + count], text)
        spans, has_exponent = [], False
        for inline in line.inlines:
            start, end = (
                offsets[max(inline.start - first, 0)],
                offsets[min(inline.end - first, count)],
            )
            if start < end:
                start += text[start] == " "
                end -= start < end and text[end - 1] == " "
            if (start < end or inline.mark in ("note", "image")) and (
                span := self._span(inline, start, end)
            ):
                spans.append(span)
                has_exponent |= inline.mark == "sup"
        if spans[1:]:
            spans.sort(key=lambda span: (span.start, span.start < span.end, -span.end))
        return _with_carets(text, spans) if has_exponent else (text, spans)

    def _span(self, inline: Inline, start: int, end: int) -> Span | None:
        match inline.mark:
            case "link":
                target = self._resolve.link(inline.target)
            case "note":
                target = self._notes.get(inline.target, "")
            case "ruby":
                target = tidy(text_of(inline.element))
            case "formula":
                if not (target := mathml_of(inline.element, displayed=False)):
                    return Span(start, end, "code")
            case _:
                return Span(start, end, inline.mark, inline.target)
        return Span(start, end, inline.mark, target) if target else None


def joined(parts: Iterable[Marked], separator: str) -> Marked:
    texts, spans, at = [], list[Span](), 0
    for text, own in parts:
        texts.append(text)
        spans += shifted(own, at)
        at += len(text) + len(separator)
    return separator.join(texts), spans


def shifted(spans: Iterable[Span], by: int) -> list[Span]:
    return [Span(start + by, end + by, mark, target) for start, end, mark, target in spans]


def _offsets(pieces: list[str], text: str) -> list[int]:
    """Where each piece begins in `text`, in which every run of white space is one space."""
    offsets = list(accumulate(map(len, pieces), initial=0))
    if offsets[-1] == len(text):
        return offsets
    at, offsets = 0, [0]
    for piece in pieces:
        if size := len(" ".join(piece.split())):
            at += size + (text[at] == " ")
        offsets.append(at)
    return offsets


def _with_carets(text: str, spans: list[Span]) -> Marked:
    """Put "^" before each exponent of a number, which would otherwise make another number."""
    places = [
        start
        for start, end, mark, _ in spans
        if mark == "sup"
        and text[start - 1 : start].isdigit()
        and not _ORDINAL.fullmatch(text, start, end)
    ]

    def moved(at: int) -> int:
        return at + bisect_left(places, at)

    parts = (text[start:end] for start, end in pairwise([0, *places, len(text)]))
    return "^".join(parts), [Span(moved(s.start), moved(s.end), s.mark, s.target) for s in spans]
