"""Markdown written from a document, in the syntax that pandoc, Obsidian and GitHub share.

All that came from a page is escaped, so it cannot become HTML, a wikilink, a tag or a formula.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from urllib.parse import quote

from stair.model import Block, Document, Span
from stair.report.layout.tables import grid
from stair.report.markup import MAX_DEPTH, cell_spans, nested, note_numbers, printable
from stair.report.mathml import tex_of

_SPECIAL = re.compile(
    r"[\\`*_\[\]<>#$|~^&@{}]|(?<=[=%-])[=%-]|:(?=[\w+-]+:)|(?<!\w):(?=\w|\Z)|[!=%]\Z"
)
# What would open a list, a definition, a rule or a heading's underline at the start of a line.
_OPENING = re.compile(r"(?m)^(?:(?=[-+=:%(])|\w{1,9}(?=[.)](?:\s|\\?$)))")
_EDGES = re.compile(r"(\S.*\S|\S|\Z)", re.DOTALL)  # splits off the spaces on either side
_IN_ADDRESS = "%/:?#&=@!+,;"
# Commands that read, write, link or define, and characters that would end the formula.
_UNSAFE_TEX = re.compile(
    r"[$`%|]|\^\^|\[\[|\\$|\\(input|include|write|read|open|href|url|html|[egx]?def|let(?![a-z])"
    r"|csname|catcode|(re)?new|require|unicode|style|class|css|special|direct|verbatim|lst)"
)
_TOUCHING = re.compile(r"[^\\]([`$])\1")
_EMPHASIS = {"emphasis": "*", "strong": "**", "strike": "~~"}
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def escaped(text: str) -> str:
    """Text on one line, anywhere but at its start."""
    return _SPECIAL.sub(r"\\\g<0>", printable(text).replace("\n", " ").replace("\t", " "))


def line(markdown: str) -> str:
    """Inline Markdown that may stand at the start of a line."""
    return _OPENING.sub(r"\g<0>\\", re.sub(r"(?m)^\s+", "", markdown).rstrip())


def link(markdown: str, target: str) -> str:
    before, words, after = _EDGES.split(markdown, maxsplit=1)
    return f"{before}[{words}]({quote(target, safe=_IN_ADDRESS)}){after}" if target else markdown


def safe_tex(mathml: str) -> str:
    """A formula's TeX, or "" if that is not known or is more than a formula."""
    tex = " ".join(printable(tex_of(mathml)).split())
    return (
        "" if _UNSAFE_TEX.search(tex) else tex.replace("<", "\\lt ").replace(">", "\\gt ").strip()
    )


class MarkdownWriter:
    """Each hook gives an address to write, or "" if there is none."""

    def __init__(
        self,
        top_heading: int,
        link: Callable[[str], str],
        image: Callable[[str], str],
        formula: Callable[[str], str],
    ) -> None:
        self._top_heading = top_heading
        self._link = link
        self._image = image
        self._drawing = formula

    def write(self, document: Document) -> str:
        levels = [block.number for block in document.blocks if block.kind == "heading"]
        self._shift = self._top_heading - min(levels, default=0)
        self._notes = note_numbers(document)
        written = ((block, self._block(block)) for block in document.blocks)
        return "\n".join(_indented([(block, text) for block, text in written if text]))

    def _block(self, block: Block) -> str:
        match block.kind:
            case "heading":
                return f"{'#' * min(block.number + self._shift, 6)} {escaped(block.text)}"
            case "code":
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
                return f"{fence}\n{printable(block.text).replace(chr(13), '')}\n{fence}"
            case "table":
                return self._table(block)
            case "formula":
                return self._formula(block.source, block.text, "$$")
            case "figure":
                path = self._image(block.source)
                picture = "!" + link("" if block.text else escaped(block.label.strip()), path)
                return path and f"{picture}\n\n{self._paragraph(block)}".rstrip()
            case "note":
                number = next(filter(None, map(self._notes.get, block.anchors)), "")
                return f"{number.translate(_RAISED)} {self._paragraph(block)}".strip()
            case "term" if block.text.strip():
                return f"**{escaped(block.text.strip())}**"
        return self._paragraph(block)

    def _paragraph(self, block: Block) -> str:
        markdown = self._marked(block.text, 0, len(block.text), block.spans)
        return re.sub(r" *\n", "  \n", line(markdown))

    def _table(self, block: Block) -> str:
        """Markdown's cells cannot span, so a wide cell is followed by empty ones."""
        cells = list(grid(block))
        width = max((one.columns.stop for one in cells), default=1)
        rows = [[""] * width for _ in block.rows]
        for cell, row, columns in cells:
            markdown = self._marked(block.text, cell.start, cell.end, cell_spans(block, cell))
            rows[row][columns.start] = markdown.replace("\n", " ")
        has_head = bool(rows) and all(cell.header for cell in block.rows[0])
        head = rows.pop(0) if has_head else [""] * width
        table = "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * width, *rows))
        return f"{line(escaped(block.label))}\n\n{table}".lstrip()

    def _formula(self, mathml: str, text: str, dollars: str) -> str:
        if tex := safe_tex(mathml):
            return dollars + tex + dollars
        path = self._drawing(mathml)
        return "!" + link(escaped(text.strip()), path) if path else _code(text)

    def _marked(
        self, text: str, at: int, end: int, spans: Sequence[Span], outer: tuple[str, ...] = ()
    ) -> str:
        parts: list[str] = []
        for span, inner in nested(spans, at, end) if len(outer) < MAX_DEPTH else ():
            content = self._marked(text, span.start, span.end, inner, (*outer, span.mark))
            # Markers that touch a word or one another are read in more than one way.
            touches = (parts and span.start == at) or _is_word(text, span.start - 1, span.end)
            is_plain = span.mark in outer or (touches and span.mark in _EMPHASIS)
            marked = content if is_plain else self._mark(span, text, content)
            parts += _lines(text[at : span.start]), marked
            at = span.end
        return _joined([*parts, _lines(text[at:end])])

    def _mark(self, span: Span, text: str, content: str) -> str:
        words = text[span.start : span.end]
        match span.mark:
            case "link":
                return link(content, self._link(span.target)) if content.strip() else content
            case "code":
                return _code(words)
            case "note":
                number = self._notes.get(span.target, "")
                return number and f"⁽{number.translate(_RAISED)}⁾"
            case "image":
                return (path := self._image(span.target)) and "!" + link("", path)
            case "formula":
                # A digit after the closing dollar would make it money.
                space = " " if text[span.end : span.end + 1].isdigit() else ""
                return self._formula(span.target, words, "$") + space
            case "ruby":
                return f"{content} ({escaped(span.target)})"
            case "sup" if re.fullmatch(r"\^?[-−+]?[0-9]+", words):
                return words.removeprefix("^").translate(_RAISED)
            case "sub" if words.isdecimal():
                return words.translate(_LOWERED)
        marker = _EMPHASIS.get(span.mark, "")
        is_clean = content and content == content.strip(" \n\xa0*") and "\n" not in content
        return marker + content + marker if is_clean else content


def _indented(blocks: list[tuple[Block, str]]) -> Iterator[str]:
    """Each block's lines behind the marks of its lists and quotations. A definition is quoted."""
    indents: list[tuple[str, str]] = []  # of each container that is open
    before: Block | None = None
    for block, text in blocks:
        within = block.within[:MAX_DEPTH]
        opens_item = block.kind == "item" and within[-1:] in (("bullets",), ("numbers",))
        kept = 0
        while (
            kept < min(len(within) - opens_item, len(indents)) and indents[kept][0] == within[kept]
        ):
            kept += 1
        del indents[kept:]
        if before and not (opens_item and before.kind == "item" and before.within == block.within):
            yield "".join(indent for _, indent in indents).rstrip()
        indents += (
            (name, "> " if name in ("quote", "definition") else "") for name in within[kept:]
        )
        first = "".join(indent for _, indent in indents)
        if opens_item:
            marker = f"{block.number or 1:d}. " if within[-1] == "numbers" else "- "
            first, indents[-1] = first + marker, (within[-1], " " * len(marker))
        rest = "".join(indent for _, indent in indents)
        yield first + text.replace("\n", f"\n{rest}")
        before = block


def _joined(parts: list[str]) -> str:
    """Two pieces of code, or two formulas, that touched would run into one."""
    pairs = pairwise([*filter(None, parts), " "])
    return "".join(
        one + " " * bool(_TOUCHING.fullmatch(one[-2:] + after[0])) for one, after in pairs
    )


def _is_word(text: str, *places: int) -> bool:
    return any(text[at : at + 1].isalnum() for at in places if at >= 0)


def _lines(text: str) -> str:
    return "\n".join(map(escaped, text.split("\n")))


def _code(text: str) -> str:
    """Plain text, where the readers differ on how it is written as code."""
    before, code, after = _EDGES.split(printable(text).replace("\n", " "), maxsplit=1)
    if not code or "|" in code or "`" in code or code.endswith("\\"):
        return escaped(text)
    return f"{before}`{code}`{after}"
