"""HTML written from a document.

It is safe by construction: every tag is named here, and all that came from a page is escaped. It is
also well-formed XML, as an EPUB needs.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import takewhile

from stair.model.document import CUT_MARK, Block, Cell, Document, Span
from stair.report.mathml import safe_mathml
from stair.text.addresses import public_link

Attributes = Mapping[str, object]

CONTAINERS = {
    "bullets": ("ul", "li"),
    "numbers": ("ol", "li"),
    "definition": ("dl", "dd"),
    "quote": ("blockquote",),
}
MARKS = {"emphasis": "em", "strong": "strong", "code": "code", "strike": "s", "sub": "sub"}
HOLDER = {"class": "holder"}
MAX_DEPTH = 12  # of containers, and of marks; renderers recurse on both

# XML forbids most of these, and WeasyPrint cannot bear Unicode's own line ends after a space.
_UNPRINTABLE = re.compile("[\0-\x08\v-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc]")
_SAMPLE = 2_000


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def direction(text: str) -> str:
    """Names in Latin letters are common in texts that run leftward, so a third is enough."""
    leftward = len(_RIGHT_TO_LEFT.findall(sample := text[:_SAMPLE]))
    return "rtl" if leftward and 3 * leftward >= sum(map(str.isalpha, sample)) else "ltr"


def writing_direction(document: Document) -> str:
    return direction("".join(block.text[:200] for block in document.blocks[:50]))


def element(name: str, content: str | None, attributes: Attributes | None = None) -> str:
    """`content` is markup, or None for an element that takes none."""
    start = f"<{name}{_attributes(attributes)}" if attributes else f"<{name}"
    return f"{start}/>" if content is None else f"{start}>{content}</{name}>"


def with_class(attributes: Attributes, name: str) -> Attributes:
    return {**attributes, "class": f"{attributes.get('class', '')} {name}".strip()}


class HtmlWriter:
    """`HtmlWriter().write(document)` gives a fragment. Override the hooks to adapt it."""

    top_heading = 2  # the level that a document's highest headings get

    # Hooks

    def link(self, url: str) -> Attributes | None:
        """The attributes of a link, or None for its words alone. A footnote's url is "#anchor"."""
        href = url if url.startswith("#") else public_link(url)
        return {"href": href} if href else None

    def image(self, url: str) -> Attributes | None:
        """The attributes of a picture, or None if it cannot be shown."""
        return {"src": src} if (src := public_link(url)) else None

    def missing(self, figure: Block) -> str:
        """The markup that stands for a figure whose picture cannot be shown."""
        return ""

    def ids(self, block: Block) -> Sequence[str]:
        """The ids that lead to a block."""
        return block.anchors

    def attributes(self, block: Block) -> Attributes:
        """Those of a block's element, besides its id and direction."""
        return {}

    def code(self, markup: str, attributes: Attributes) -> str:
        return element("pre", element("code", markup), attributes)

    def formula(self, mathml: str, text: str, display: bool) -> str:
        return safe_mathml(mathml, display) or element("code", _text(text))

    # Blocks

    def write(self, document: Document) -> str:
        html, is_leftward = "".join(self.chunks(document)), writing_direction(document) == "rtl"
        return element("div", html, {"dir": "rtl"}) if is_leftward else html

    def chunks(self, document: Document) -> list[str]:
        """The markup, parted before each block that is in no list or quotation."""
        levels = [block.number for block in document.blocks if block.kind == "heading"]
        self._shift = self.top_heading - min(levels, default=0)
        self._notes = note_numbers(document)
        self._direction = writing_direction(document)
        self._ids: set[str] = set()
        containers, chunks = _Containers(), [[""]]
        for block in document.blocks:
            attributes, marks = self._identify(block)
            if block.kind in ("item", "term"):
                chunks[-1] += containers.enter(block, attributes), marks, self.inline(block), "\n"
            elif content := self._block(block, attributes):
                if not block.within:
                    chunks[-1].append(containers.leave(0))
                    chunks.append([])
                chunks[-1] += containers.enter(block, {}), marks, content, "\n"
        chunks[-1].append(containers.leave(0))
        return list(filter(None, map("".join, chunks)))

    def _identify(self, block: Block) -> tuple[dict[str, object], str]:
        """A block's own attributes, and empty elements for any further ids."""
        attributes = dict(self.attributes(block))
        names = [name for name in dict.fromkeys(self.ids(block)) if name not in self._ids]
        self._ids.update(names)
        if names:
            attributes["id"] = names.pop(0)
        own = "ltr" if block.kind == "code" else direction(block.text)
        if own != self._direction and any(map(str.isalpha, block.text)):
            attributes["dir"] = own
        return attributes, "".join(element("span", "", {"id": name}) for name in names)

    def _block(self, block: Block, attributes: Attributes) -> str:
        match block.kind:
            case "heading":
                level = min(block.number + self._shift, 6)
                return element(f"h{level}", self.inline(block), attributes)
            case "code":
                return self.code(_text(block.text), attributes)
            case "table":
                return self.table(block, attributes)
            case "figure":
                return self._figure(block, attributes)
            case "formula":
                formula = self.formula(block.source, block.text, True)
                return element("div", formula, with_class(attributes, "formula"))
            case "note":
                number = next(filter(None, map(self._notes.get, block.anchors)), "")
                label = f"<sup>{number}</sup> " if number else ""
                return element("p", label + self.inline(block), with_class(attributes, "note"))
            case "cut":
                return element("p", CUT_MARK, with_class(attributes, "cut gap"))
        content = self.inline(block)
        return content and element("p", content, attributes)

    def _figure(self, block: Block, attributes: Attributes) -> str:
        if not (picture := self.image(block.source)):
            return self.missing(block)
        caption = element("figcaption", self.inline(block)) if block.text else ""
        image = element("img", None, {**picture, "alt": block.label})
        return element("figure", image + caption, attributes)

    def table(self, block: Block, attributes: Attributes, columns: str = "") -> str:
        """`columns` is the markup of a colgroup."""
        # Whoever takes the text out of the markup must find the words apart.
        rows = ["\n".join(self._cell(block, cell) for cell in row) for row in block.rows]
        rows = [f"\n<tr>{row}</tr>" for row in rows]
        caption = element("caption", _text(block.label)) if block.label else ""
        # A head is repeated on each page.
        has_head = rows[1:] and all(cell.header and cell.rows == 1 for cell in block.rows[0])
        head = element("thead", rows.pop(0)) if has_head else ""
        body = element("tbody", "".join(rows))
        return element("table", caption + columns + head + body, attributes)

    def _cell(self, table: Block, cell: Cell) -> str:
        reach = {"colspan": cell.columns, "rowspan": cell.rows}
        content = self._marked(table.text, cell.start, cell.end, cell_spans(table, cell))
        wide = {name: count for name, count in reach.items() if count > 1}
        return element("th" if cell.header else "td", content, wide)

    # Marks

    def inline(self, block: Block) -> str:
        return self._marked(block.text, 0, len(block.text), block.spans)

    def _marked(
        self, text: str, at: int, end: int, spans: Sequence[Span], outer: tuple[str, ...] = ()
    ) -> str:
        html: list[str] = []
        for span, inner in nested(spans, at, end) if len(outer) < MAX_DEPTH else ():
            if span.mark == "sup" and text.startswith("^", span.start, span.end):
                first = span.start + 1
            else:
                first = span.start
            content = self._marked(text, first, span.end, inner, (*outer, span.mark))
            words = text[span.start : span.end]
            html += _lines(text[at : span.start]), self._mark(span, words, content, "link" in outer)
            at = span.end
        # The numbers of two footnotes in a row would read as one.
        return "".join(html).replace("</a></sup><sup><a ", "</a>,<a ") + _lines(text[at:end])

    def _mark(self, span: Span, words: str, content: str, in_link: bool) -> str:
        match span.mark:
            case "link":
                link = content and not in_link and self.link(span.target)
                return element("a", content, link) if link else content
            case "note":
                if not (number := self._notes.get(span.target)):
                    return ""
                link = not in_link and self.link(f"#{span.target}")
                return element("sup", element("a", number, link) if link else number)
            case "image":
                picture = self.image(span.target)
                return element("img", None, {**picture, "alt": ""}) if picture else ""
            case "formula":
                return self.formula(span.target, words, False)
            case "ruby":
                return element("ruby", content + element("rt", _text(span.target)))
            case "cut":
                return element("span", content, {"class": "cut"})
            case "sup":
                return element("sup", content)
        return element(MARKS[span.mark], content) if content and span.mark in MARKS else content


def nested(spans: Sequence[Span], at: int, end: int) -> Iterator[tuple[Span, Sequence[Span]]]:
    """The outermost spans in a stretch of text, cut to fit it, each with the spans inside it."""
    place = 0
    while place < len(spans):
        span = spans[place]
        if not at <= span.start <= span.end <= end:
            start = min(max(span.start, at), end)
            span = span._replace(start=start, end=min(max(span.end, start), end))
        place = first = place + 1
        while place < len(spans) and spans[place].start < span.end:
            place += 1
        yield span, spans[first:place]
        at = span.end


def cell_spans(table: Block, cell: Cell) -> Sequence[Span]:
    first = bisect_left(table.spans, cell.start, key=_start)
    return table.spans[first : bisect_right(table.spans, cell.end, key=_start)]


class _Containers:
    """The lists and quotations that are open."""

    def __init__(self) -> None:
        self._open: list[str] = []
        self._numbers: dict[int, int] = {}  # by a numbered list's depth, its next item's number

    def enter(self, block: Block, own_attributes: Attributes) -> str:
        """The tags before a block. An item's or a term's own tag comes last."""
        path = [tag for name in block.within[:MAX_DEPTH] for tag in CONTAINERS.get(name, ())]
        if block.kind == "term":
            path += "dl", "dt"
        elif block.kind == "item" and path[-1:] != ["li"]:
            path += "ul", "li"
        pairs = zip(path, self._open, strict=False)
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        own = len(path) - (block.kind in ("item", "term"))
        # A number out of turn, as after a cut, begins a list of its own.
        numbered = block.kind == "item" and path[-2] == "ol"
        restarts = numbered and block.number not in (0, self._numbers.get(own - 1))
        kept = min(kept, own - restarts)
        html = self.leave(kept)
        for depth, tag in enumerate(path[kept:], kept):
            if tag == "ol":
                self._numbers[depth] = first = block.number if numbered and depth == own - 1 else 1
                html += f'<ol start="{first:d}">' if first > 1 else "<ol>"
            elif tag == "li":
                self._numbers[depth - 1] = self._numbers.get(depth - 1, 0) + 1
                # With no block of its own, it only holds the rest of an item that was cut.
                html += f"<li{_attributes(own_attributes if depth == own else HOLDER)}>"
            else:
                html += f"<{tag}{_attributes(own_attributes) if depth == own else ''}>"
        self._open = path
        # Pages use definitions just to indent, but each must follow a term.
        return html.replace("<dl><dd>", "<dl><dt></dt><dd>")

    def leave(self, depth: int) -> str:
        closing, self._open = self._open[depth:], self._open[:depth]
        html = "".join(f"</{tag}>" for tag in reversed(closing))
        return html.replace("</dt></dl>", "</dt><dd></dd></dl>")


def note_numbers(document: Document) -> dict[str, str]:
    """By anchor, for the footnotes that the document has."""
    notes = [block for block in document.blocks if block.kind == "note" and block.anchors]
    return {name: str(one.number or at) for at, one in enumerate(notes, 1) for name in one.anchors}


def _start(span: Span) -> int:
    return span.start


def _attributes(attributes: Attributes) -> str:
    return "".join(
        f' {name}="{escape(printable(str(value)))}"' for name, value in attributes.items()
    )


def _text(text: str) -> str:
    return escape(printable(text), quote=False)


def _lines(text: str) -> str:
    return _text(text).replace("\n", "<br/>\n")
