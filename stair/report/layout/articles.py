"""The markup of a book's articles and quotations, for the formats that are made of HTML."""

import re
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from stair.model import Block, Document, Image
from stair.report.layout import tables
from stair.report.layout.compose import Job
from stair.report.layout.edition import Article
from stair.report.layout.formulas import Drawn, draw_all, formulas_in
from stair.report.layout.papers import SHEETS
from stair.report.layout.pictures import name_of, width_of
from stair.report.markup import Attributes, HtmlWriter, element, with_class
from stair.report.mathml import tex_of
from stair.text.addresses import public_link

# A table within these is kept on one page.
SHORT_ROWS = 8
SHORT_TEXT = 800
# WeasyPrint's time for a block grows with the square of its length, so a longer one is split.
MAX_BLOCK = 30_000
STRETCH = re.compile(r".{1,9999}\Z|.{1,9999}\n|.{1,9999} |.{1,2000}", re.DOTALL)


def in_stretches(document: Document) -> Document:
    return Document(tuple(part for block in document.blocks for part in _stretches(block)))


def _stretches(block: Block) -> Iterator[Block]:
    if len(block.text) <= MAX_BLOCK or block.kind not in ("paragraph", "item", "code"):
        yield block
        return
    later = block._replace(anchors=(), kind="code" if block.kind == "code" else "paragraph")
    for found in STRETCH.finditer(block.text):
        yield (later if found.start() else block).part(*found.span())


class ArticleWriter(HtmlWriter):
    top_heading = 3  # under the chapter's and the article's

    def __init__(self, job: Job, article: Article, drawn: dict[str, Drawn]) -> None:
        self._job = job
        self._article = article
        self._drawn = drawn

    def link(self, url: str) -> Attributes | None:
        if place := self._job.links.jump(url, self._article):
            return {"href": f"#{place}", "class": "jump"}
        return {"href": href} if (href := public_link(url)) else None

    def ids(self, block: Block) -> Sequence[str]:
        return [name for anchor in block.anchors if (name := self._article.ids.get(anchor))]

    def image(self, url: str) -> Attributes | None:
        if not (image := self._job.pictures.get(url)):
            return None
        return {"src": self._use(image), "style": f"width:{width_of(image):.1f}em"}

    def formula(self, mathml: str, text: str, display: bool) -> str:
        text = tex_of(mathml) or text
        if not (drawn := self._drawn.get(mathml)):
            return super().formula("", text, display)
        style = f"width:{drawn.width:.2f}em;vertical-align:{-drawn.depth:.2f}em"
        source = {"src": self._use(drawn.image), "class": "formula", "alt": text, "style": style}
        return element("img", None, source)

    def table(self, block: Block, attributes: Attributes, columns: str = "") -> str:
        is_short = len(block.rows) <= SHORT_ROWS and len(block.text) <= SHORT_TEXT
        own = dict(with_class(attributes, "fixed short" if is_short else "fixed"))
        measure, html = SHEETS[self._job.book.options.paper].measure, ""
        for band, widths, size, share in tables.fit(block, measure):
            styles = (f"width:{width / sum(widths):.1%}" for width in widths)
            columns = "".join(element("col", None, {"style": style}) for style in styles)
            own["style"] = f"width:{share:.1%};font-size:{size:.2f}rem"
            html += super().table(band, own, element("colgroup", columns))
            own.pop("id", None)
        return html

    def _use(self, image: Image) -> str:
        self._job.book.images[name := name_of(image)] = image
        return name


def write_markup(job: Job, writer: type[ArticleWriter] = ArticleWriter) -> None:
    """Give the edition its markup and images."""
    book = job.book
    drawn = draw_all((mathml for one in book.documents for mathml in formulas_in(one)), job.pool)
    for article in book.articles:
        article.chunks = writer(job, article, drawn).chunks(in_stretches(article.document))
    for quote in book.quotes:
        quote.markup = Markup(writer(job, quote.article, drawn).write(_bare(quote.document)))


def _bare(quotation: Document) -> Document:
    """Its only link is to its source, and its anchors belong to its place in the article."""
    return Document(
        tuple(
            block._replace(
                anchors=(), spans=tuple(one for one in block.spans if one.mark != "link")
            )
            for block in in_stretches(quotation).blocks
        )
    )
