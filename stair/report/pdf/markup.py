"""Markup for WeasyPrint, whose time goes by the element: each costs as much as a line of text."""

import re
from collections.abc import Iterator

from stair.model import Block, Document, Span
from stair.report.layout.articles import ArticleWriter
from stair.report.markup import Attributes, element, with_class

# A word that might not fit a line. Letting any word break would slow the setting of every line.
LONG_WORD = re.compile(r"[^\s\u2e80-\ud7ff]{24}")
LOOSE = re.compile(r"\s\s|\t|^\s")  # white space that has to be collapsed
SPARE_LINE_END = re.compile(r"(?<=<br/>)\n|\n(?=</?(?:t[dhr]|li|d[dt]|[uo]l)\b)")
LINKED_CODE = re.compile(r'<a (href="[^"]*")(?: class="(jump)")?><code>([^<]*)</code></a>')
BULLET = "•\u2007"
MAX_LEAD = 160  # characters of a line that stays with what its colon announces
# What a term keeps, since it has a type of its own.
CONTENT_MARKS = ("formula", "image", "sub", "sup", "ruby", "cut")


class PdfWriter(ArticleWriter):
    def chunks(self, document: Document) -> list[str]:
        chunks = super().chunks(Document(tuple(_with_fewer_marks(document))))
        chunks = [SPARE_LINE_END.sub("", chunk) for chunk in chunks]
        return [LINKED_CODE.sub(r'<a \1 class="code \2">\3</a>', chunk) for chunk in chunks]

    def attributes(self, block: Block) -> Attributes:
        classes = {
            "breaks": LONG_WORD.search(block.text),
            "leading": len(block.text) <= MAX_LEAD and block.text.endswith(":"),
            "code": block.kind == "term" and block.label == "code",
            "plain": block.kind == "paragraph" and not (block.spans or LOOSE.search(block.text)),
        }
        names = " ".join(name for name, applies in classes.items() if applies)
        return {"class": names} if names else {}

    def inline(self, block: Block) -> str:
        """A bullet is written as text, since a list's own marker is a box to be placed."""
        has_bullet = block.kind == "item" and block.within[-1:] != ("numbers",)
        return BULLET * has_bullet + super().inline(block)

    def table(self, block: Block, attributes: Attributes, columns: str = "") -> str:
        """One column needs no grid."""
        if block.label or any(len(row) > 1 for row in block.rows):
            return super().table(block, attributes)
        return element("p", self.inline(block), with_class(attributes, "box"))

    def code(self, markup: str, attributes: Attributes) -> str:
        return element("pre", markup, attributes)


def _with_fewer_marks(document: Document) -> Iterator[Block]:
    """A page links to each address once, as an encyclopedia's articles do."""
    linked: set[str] = set()

    def stays(span: Span) -> bool:
        if span.mark != "link":
            return True
        is_first = span.target not in linked
        linked.add(span.target)
        return is_first

    for block in document.blocks:
        if block.kind == "term":
            is_code = any(span.mark == "code" for span in block.spans)
            spans = tuple(span for span in block.spans if span.mark in CONTENT_MARKS)
            yield block._replace(spans=spans, label="code" if is_code else "")
        else:
            yield block._replace(spans=tuple(filter(stays, block.spans)))
