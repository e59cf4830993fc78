"""A PDF's lines as blocks: paragraphs, headings by their type, lists, code and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from stair.extract.formats.pdf_order import BULLETS, Line
from stair.extract.formats.pdf_runs import SPACE
from stair.model.document import Block, Cell

LARGER = 1.1  # type that is so much larger is of another size
LOOSER = 1.2  # lines so much further apart than is usual are of different paragraphs
LOOSEST = 1.6  # and so much, even in the middle of a sentence
CELL_GAP, MIN_MEASURE = 1.5, 14  # ems; nothing is wrapped to less than the second
MAX_HEADING = 150  # characters
MAX_INTERRUPTION = 6  # footnotes and captions, between the halves of a paragraph

_BULLET = re.compile(rf"[{BULLETS}]\s*|[-–*]\s+")
_MARKER = re.compile(r"(?:[-–*]|\d{1,3}[.)]|\(\w{1,3}\)|\[\d{1,3}\])\s")  # prose has these too
_STOP = re.compile(r"[.!?:。！？][\"'”’)\]]?\d*$")
_LEADER = re.compile(r" ?(?:\. ?){5,}")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]")
_COMPOUND = re.compile(r"\b[^\W\d_]++-[^\W\d_]+")
_BROKEN = re.compile(r"\b([^\W\d_]++)[-\u2010\xad]\n(?=([^\W\d_]+))")


class _Line:
    def __init__(self, line: Line) -> None:
        runs, longest = line.runs, max(line.runs, key=lambda run: len(run.text))
        self.page, self.margin, self.runs = line.page, line.margin, runs
        self.y, self.size = longest.y, longest.size
        self.left, self.right = min(run.left for run in runs), max(run.right for run in runs)
        self.bold, self.monospace = all(r.bold for r in runs), all(r.monospace for r in runs)
        self.cells = [runs[0].text]
        for before, run in pairwise(runs):
            gap = max(run.left - before.right, before.left - run.right) / self.size
            if gap > CELL_GAP and not _BULLET.fullmatch(self.cells[-1]):
                self.cells.append(run.text)
            else:
                self.cells[-1] += f" {run.text}" if gap > SPACE else run.text
        self.text = " ".join(self.cells)

    def is_sized_as(self, other: "_Line") -> bool:
        return max(self.size, other.size) < LARGER * min(self.size, other.size)

    def has_room_for(self, following: "_Line") -> bool:
        """Whether the next line's first word would have fitted, so that the break was meant."""
        word = 2 if _UNSPACED.match(following.text) else len(following.text.split(" ")[0]) + 3
        margin = max(self.margin, self.left + MIN_MEASURE * self.size)
        return self.right + word * self.size * 0.55 < margin


class Typescript:
    """The lines of a whole PDF, and what is usual among them."""

    def __init__(self, lines: list[Line], body_size: float) -> None:
        self._lines, self._body_size = list(map(_Line, lines)), body_size
        leadings = Counter(
            round((line.y - above.y) / line.size, 1)
            for above, line in pairwise(self._lines)
            if line.y - above.y > 0.9 * line.size and not above.has_room_for(line)
        )
        self._leading = max(leadings, key=leadings.__getitem__, default=1.2)
        # In a typed document, every line is monospaced.
        self._has_code = 10 * sum(line.monospace for line in self._lines) < 9 * len(lines)
        self._compounds = {w.lower() for line in self._lines for w in _COMPOUND.findall(line.text)}

    @property
    def headline(self) -> str:
        """The largest words on the first page that has any, if they are larger than the text."""
        first = self._lines[0].page
        worded = [
            lines
            for lines in self._groups
            if lines[0].page == first and len(re.findall(r"[^\W\d_]", self._text(lines))) > 2
        ]
        lines = max(worded, key=lambda lines: lines[0].size, default=None)
        return self._text(lines) if lines and self._is_heading(lines) else ""

    def blocks(self, title: str) -> list[Block]:
        """Without the heading that is the title."""
        groups = list(self._groups)
        opening = (lines for lines in groups[:-1] if lines[0].page == groups[0][0].page)
        if named := next((lines for lines in opening if self._text(lines) == title), None):
            groups.remove(named)
        blocks, sizes = [], list[float]()
        for lines in groups:
            block = self._block(lines)._replace(anchors=(f"page={lines[0].page}",))
            if block.kind == "heading":
                sizes = [*(size for size in sizes if size > lines[0].size + 0.5), lines[0].size]
                block = block._replace(number=min(len(sizes), 6))
            blocks.append(block)
        return [block for block in blocks if block.text.strip()]

    @cached_property
    def _groups(self) -> list[list[_Line]]:
        """The lines of each block."""
        groups: list[list[_Line]] = []
        for line in self._lines:
            if groups and self._goes_on(groups[-1], line):
                groups[-1].append(line)
            elif groups and (earlier := self._interrupted(groups, line)):
                earlier.append(line)
            else:
                groups.append([line])
        return groups

    def _goes_on(self, lines: list[_Line], line: _Line) -> bool:
        above = lines[-1]
        is_below = line.page == above.page and line.y > above.y
        leading = (line.y - above.y) / line.size / self._leading
        if self._is_code(lines[0]):
            return self._is_code(line) and is_below and leading < 2 * LOOSER
        if len(lines[0].cells) > 1 and len(line.cells) == len(lines[0].cells) == len(above.cells):
            return is_below and leading < 3 and line.is_sized_as(above)
        if self._is_table(lines) or not line.is_sized_as(above) or _LEADER.search(above.text):
            return False
        is_lower = line.text[0].islower()
        # An abstract or a quotation may be set more openly than the text.
        is_mid_sentence = is_lower and not above.has_room_for(line) and above.text[-1] not in ".:"
        is_even = len(lines) > 1 and abs(2 * above.y - lines[-2].y - line.y) < 0.5
        if is_below and leading > (LOOSEST if is_mid_sentence or is_even else LOOSER):
            return False
        # Justified in a narrow column, prose too has wide gaps.
        if len(line.cells) > 1 and not is_lower and abs(above.right - above.margin) > 1:
            return False
        return self._runs_on(above, line, is_below)

    def _runs_on(self, above: _Line, line: _Line, is_below: bool) -> bool:
        has_stop, is_full = _STOP.search(above.text[-9:]), not above.has_room_for(line)
        if line.text[0] in BULLETS or (_MARKER.match(line.text) and (has_stop or not is_full)):
            return False
        if self._is_code(line) and not is_full:
            return False
        if line.text[0].islower() and not has_stop and (is_full or above.bold <= line.bold):
            return True
        if line.size > LARGER * self._body_size:  # a heading is broken where it looks best
            return is_below and line.bold == above.bold and not line.text[0].isdigit()
        if is_below:
            is_new = line.left > above.left + line.size / 2
        else:  # in justified text, a paragraph's last line falls short of the margin
            is_new = max(abs(one.right - one.margin) for one in (above, line)) > 1
            is_new |= line.right - line.left < above.right - above.left - line.size / 2
        return is_full and line.bold == above.bold and not (has_stop and is_new)

    def _interrupted(self, groups: list[list[_Line]], line: _Line) -> list[_Line] | None:
        """The paragraph that this line takes up again, after the small print of a column's foot."""
        above = groups[-1][-1]
        if not line.text[0].islower() or (line.page == above.page and line.y > above.y):
            return None
        recent = reversed(groups[-MAX_INTERRUPTION - 1 :])
        lines = next((one for one in recent if LARGER * one[-1].size > line.size), groups[-1])
        if lines is groups[-1] or self._is_code(lines[0]):
            return None
        return lines if self._runs_on(lines[-1], line, is_below=False) else None

    def _block(self, lines: list[_Line]) -> Block:
        if self._is_code(lines[0]):
            return Block("code", "\n".join(_code_lines(lines)))
        text = self._text(lines)
        if self._is_table(lines):
            return _table(lines)
        if self._is_heading(lines):
            return Block("heading", text)
        if (bullet := _BULLET.match(text)) and bullet.end() < len(text):
            return Block("item", text[bullet.end() :], within=("bullets",))
        return Block("paragraph", text)

    def _is_code(self, line: _Line) -> bool:
        return self._has_code and line.monospace

    def _is_table(self, lines: list[_Line]) -> bool:
        return (
            len(lines) > 1
            and len(lines[0].cells) == len(lines[1].cells) == len(lines[-1].cells) > 1
        )

    def _is_heading(self, lines: list[_Line]) -> bool:
        first, size = lines[0], lines[0].size / self._body_size
        if len(lines) > 4 or len(first.cells) > 2 or _LEADER.search(lines[-1].text):
            return False
        text = self._text(lines)
        is_bold = size > 1 / LARGER and all(line.bold for line in lines) and not _BULLET.match(text)
        is_worded = len(text) <= MAX_HEADING and any(map(str.isalpha, text))
        return is_worded and (size > LARGER or (is_bold and not text.endswith((",", ";"))))

    def _text(self, lines: list[_Line]) -> str:
        text = _BROKEN.sub(self._unbroken, "\n".join(line.text for line in lines))
        text = re.sub(f"(?<={_UNSPACED.pattern})\n(?={_UNSPACED.pattern})|(?<=\\S[-/])\n", "", text)
        return _LEADER.sub(" … ", text.replace("\n", " ").replace("\xad", ""))

    def _unbroken(self, word: re.Match[str]) -> str:
        """A hyphen at a line's end stays if the word has it elsewhere, or a capital follows."""
        first, rest = word.groups()
        is_own = f"{first}-{rest}".lower() in self._compounds or (
            rest[0].isupper() and not first.isupper()
        )
        return f"{first}-" if is_own else first


def _code_lines(lines: list[_Line]) -> Iterator[str]:
    margin = min(line.left for line in lines)
    for line in lines:
        text, longest = "", max(line.runs, key=lambda run: len(run.text))
        pitch = max((longest.right - longest.left) / len(longest.text), 0.4 * line.size)
        for run in line.runs:
            text = text.ljust(min(round((run.left - margin) / pitch), 200)) + run.text
        yield text


def _table(lines: list[_Line]) -> Block:
    text, rows = "", []
    for at, line in enumerate(lines):
        cells = []
        for column, cell in enumerate(line.cells):
            text += " | " if column else "\n" if at else ""
            cells.append(Cell(len(text), len(text) + len(cell), header=line.bold and not at))
            text += cell
        rows.append(tuple(cells))
    return Block("table", text, rows=tuple(rows))
