"""The runs of text on a PDF's page: what each says, where it stands, and in which type."""

import math
import re
import unicodedata
from collections.abc import Iterator
from ctypes import c_double, c_int, create_string_buffer
from itertools import chain, pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from stair.extract.fields import printable

# In ems. Words further apart than the first have a space between, and the second ends a run.
SPACE, WIDE_GAP = 0.1, 0.9
LAM, ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"

# TeX and others draw these as glyphs of their own, over or under a letter.
ACCENTS = {"`": "\u0300", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "ˇ": "\u030c"} | {
    accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸˛"
}
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
# PDFium puts one of these in the place of a hyphen and the line end after it.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_WORD = re.compile(r"\S+")
_RIGHT_TO_LEFT = re.compile(r"[\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3]+")
_FIGURES = re.compile(r"\d(?:\r\n| )?[-−]?\d+(?:\r\n[-−]?\d+)?")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|sfbx", re.IGNORECASE)
_MONOSPACE = re.compile(rb"mono|courier|consol|menlo|nimbusmon|cmtt|sftt", re.IGNORECASE)
_PLAIN = str.maketrans(
    {"\x02": "-", "\ufffe": "-"}
    | {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)


class Run(NamedTuple):
    """Words side by side. Lengths are in points, turned so that it reads from left to right."""

    text: str
    left: float
    right: float
    y: float  # of the baseline, downwards
    size: float
    bold: bool
    monospace: bool
    turn: int  # quarter turns from the page's own level
    order: int  # in which the page draws it


class _Word(NamedTuple):
    start: int
    text: str
    left: float
    right: float


def runs_of(text_page: pypdfium2.PdfTextPage) -> list[Run]:
    glyphs = _Glyphs(text_page)
    runs = [run for line in _LINE.finditer(glyphs.text) for run in _runs(glyphs, *line.span())]
    if 2 * sum(map(len, _RIGHT_TO_LEFT.findall(glyphs.text))) > len(glyphs.text):
        return [run._replace(left=-run.right, right=-run.left) for run in runs]
    return runs


def _runs(glyphs: "_Glyphs", start: int, end: int) -> Iterator[Run]:
    found = list(_WORD.finditer(glyphs.text, start, end))
    if not found:
        return
    turn, em = glyphs.turn_and_size(found[0].start())
    words: list[_Word] = []
    for match in found:
        if not (word := glyphs.word(match, turn)).text:
            continue
        if words and _gap(words[-1], word) > WIDE_GAP * em:
            yield _run(glyphs, words, turn)
            words = []
        words.append(word)
    if words:
        yield _run(glyphs, words, turn)


def _run(glyphs: "_Glyphs", words: list[_Word], turn: int) -> Run:
    # A drop capital or a footnote's number comes first, so the longest word stands for all.
    typical = max(words, key=lambda word: len(word.text))
    at = typical.start + len(typical.text) // 2
    at = at if glyphs.text[at : at + 1].strip() else typical.start
    size = glyphs.turn_and_size(at)[1]
    fonts = [glyphs.font(place) for place in {words[0].start, at, words[-1].start}]
    text = words[0].text
    for before, word in pairwise(words):
        is_joined = _gap(before, word) < SPACE * size and glyphs.is_guessed(word.start - 1)
        text += word.text if is_joined else f" {word.text}"
    text = text.translate(_PLAIN).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return Run(
        unicodedata.normalize("NFC", printable(text)),
        min(word.left for word in words),
        max(word.right for word in words),
        glyphs.baseline(at, turn),
        size,
        all(bold for bold, _ in fonts),
        all(monospace for _, monospace in fonts),
        turn,
        words[0].start,
    )


def _gap(one: _Word, other: _Word) -> float:
    """In either direction of writing."""
    return max(one.left - other.right, other.left - one.right)


class _Glyphs:
    """A page's characters, by their places in `text`. Each look-up is a slow call into PDFium."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page: Any = text_page.raw
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self.text: str = text_page.get_text_range()
        if len(self.text) != (count := text_page.count_chars()):
            codes = (raw.FPDFText_GetUnicode(self._page, at) for at in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        self._changed = dict(chain(self._accents(), self._right_to_left(), self._powers()))

    def word(self, match: re.Match[str], turn: int) -> _Word:
        places, text = range(*match.span()), match[0]
        if self._changed and not self._changed.keys().isdisjoint(places):
            text = "".join(self._changed.get(at, self.text[at]) for at in places)
        ends = (*self._extent(places[0], turn), *self._extent(places[-1], turn))
        return _Word(places[0], text, min(ends), max(ends))

    def turn_and_size(self, at: int) -> tuple[int, float]:
        raw.FPDFText_GetMatrix(self._page, at, matrix := self._matrix)
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        size = abs(raw.FPDFText_GetFontSize(self._page, at)) * math.hypot(matrix.c, matrix.d)
        if not size > 2:  # a Type 3 font has a scale of its own
            raw.FPDFText_GetLooseCharBox(self._page, at, box := self._box)
            size = max(size, box.top - box.bottom, 1)
        return turn, round(size, 1)

    def baseline(self, at: int, turn: int) -> float:
        raw.FPDFText_GetCharOrigin(self._page, at, x := c_double(), y := c_double())
        return (-y.value, x.value, y.value, -x.value)[turn]

    def font(self, at: int) -> tuple[bool, bool]:
        """Whether it is bold, and whether it is monospaced."""
        name, flags = create_string_buffer(100), c_int()
        raw.FPDFText_GetFontInfo(self._page, at, name, len(name), flags)
        return bool(_BOLD.search(name.value)), bool(_MONOSPACE.search(name.value))

    def is_guessed(self, at: int) -> bool:
        """Whether PDFium made up the space here."""
        return bool(raw.FPDFText_IsGenerated(self._page, at))

    def _extent(self, at: int, turn: int = 0) -> tuple[float, float]:
        raw.FPDFText_GetLooseCharBox(self._page, at, box := self._box)
        low, high = (box.bottom, box.top) if turn % 2 else (box.left, box.right)
        return (-high, -low) if turn > 1 else (low, high)

    def _powers(self) -> Iterator[tuple[int, str]]:
        """So that 10^9 is not 109."""
        for number in _FIGURES.finditer(self.text):
            digits = [at for at in range(*number.span()) if not self.text[at].isspace()]
            level = self.baseline(digits[0], 0)
            if level - self.baseline(digits[-1], 0) > 1:
                at = next(at for at in digits if level - self.baseline(at, 0) > 1)
                turn, size = self.turn_and_size(digits[0])
                if not turn and level - self.baseline(at, 0) < 0.7 * size:
                    yield at, f"^{self.text[at]}"

    def _right_to_left(self) -> Iterator[tuple[int, str]]:
        """Some words come in the order they are seen in, and Arabic's lam-alef always does."""
        for word in _RIGHT_TO_LEFT.finditer(self.text):
            places = list(range(*word.span()))
            letters = [at for at in places if self.text[at].isalpha()] or places
            if self._extent(letters[0]) < self._extent(letters[-1]):
                places.reverse()
            for at, (one, other) in enumerate(pairwise(tuple(places))):
                is_pair = self.text[other] == LAM and self.text[one] in ALEFS
                if is_pair and self._extent(one) == self._extent(other):
                    places[at : at + 2] = other, one
            yield from enumerate((self.text[at] for at in places), word.start())

    def _accents(self) -> Iterator[tuple[int, str]]:
        """What becomes of each accent that stands over a letter, and of that letter."""
        for accent in _ACCENT.finditer(self.text):
            at = accent.start()
            middle, y = sum(self._extent(at)) / 2, self.baseline(at, 0)
            reach = 3 if accent[0].isascii() else 40  # code is full of the first kind
            near = range(max(0, at - reach), min(len(self.text), at + reach + 1))
            for place in sorted(near, key=lambda place: abs(place - at)):
                if (letter := self.text[place]).isalpha() and letter not in ACCENTS:
                    left, right = self._extent(place)
                    if (
                        left < middle < right
                        and abs(self.baseline(place, 0) - y) < right - left + 2
                    ):
                        yield from (
                            (at, ""),
                            (place, letter.replace("ı", "i") + ACCENTS[accent[0]]),
                        )
                        break
