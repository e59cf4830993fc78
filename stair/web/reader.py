"""A document as the reader shows it: pointing at what is stored, so that it reads offline."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote, urlencode

from markupsafe import Markup

from stair.library import Library
from stair.model.document import Block, Document
from stair.model.passage import Passage
from stair.net.urls import normalise
from stair.report.layout.privacy import public_document
from stair.report.markup import Attributes, HtmlWriter, element
from stair.store.page_names import page_name
from stair.text.addresses import public_link

# A page's ids must not pass for those that our script and styles look for.
ID_PREFIX = "page-"


def reader_address(url: str, fragment: str = "") -> str:
    """Where the reader shows a stored page, or the place in it that a fragment names."""
    return f"/read?{urlencode({'url': page_name(url)})}{_place(fragment)}"


def passage_address(passage: Passage) -> str:
    return reader_address(passage.page.url, _block_anchor(passage.places.start))


def page_markup(document: Document, library: Library) -> Markup:
    """Every block gets an anchor, so that a passage can be linked to in a page that has none."""
    blocks = (
        block._replace(anchors=(*block.anchors, _block_anchor(at)))
        for at, block in enumerate(public_document(document).blocks)
    )
    return Markup(_PageWriter(document, library).write(Document(tuple(blocks))))


def contents(document: Document) -> list[tuple[str, str]]:
    """The highest headings of which there are several, each with the link to its place."""
    headings = [(at, block) for at, block in enumerate(document.blocks) if block.kind == "heading"]
    levels = Counter(block.number for _, block in headings)
    top = min((level for level, count in levels.items() if count > 1), default=0)
    return [(it.text, _place(_block_anchor(at))) for at, it in headings if it.number <= top]


def quote_markup(blocks: Sequence[Block], library: Library) -> Markup:
    """Of a passage that stands among those of other pages."""
    document = Document(tuple(block._replace(anchors=()) for block in blocks))
    writer = _PageWriter(document, library)
    writer.top_heading = 4
    return Markup(writer.write(public_document(document)))


class _PageWriter(HtmlWriter):
    def __init__(self, document: Document, library: Library) -> None:
        self._library = library
        spans = (span for block in document.blocks for span in block.spans)
        links = {span.target for span in spans if span.mark == "link"}
        self._spellings = {link: normalise(link) or link.partition("#")[0] for link in links}
        self._stored = library.stored(set(self._spellings.values())) if links else set()

    def link(self, url: str) -> Attributes | None:
        address, _, fragment = url.partition("#")
        if not address:
            return {"href": _place(fragment)}
        if (stored := self._spellings[url]) in self._stored:
            return {"href": reader_address(stored, "" if "#" in stored else fragment)}
        href = public_link(url)
        return {"href": href, "rel": "external noreferrer"} if href else None

    def image(self, url: str) -> Attributes | None:
        if url.startswith("data:image/"):  # in an <img>, not even an SVG can run a script
            return {"src": url}
        if not (image := self._library.image(url)):
            return None
        source = f"/image?{urlencode({'url': url})}"
        return {"src": source, "width": image.width, "height": image.height, "loading": "lazy"}

    def missing(self, figure: Block) -> str:
        caption = self.inline(figure) or str(Markup.escape(figure.label))
        return caption and element("p", f"[Picture not stored: {caption}]", {"class": "meta"})

    def ids(self, block: Block) -> Sequence[str]:
        return [ID_PREFIX + anchor for anchor in block.anchors]


def _block_anchor(at: int) -> str:
    return f"block.{at}"


def _place(fragment: str) -> str:
    return f"#{ID_PREFIX}{quote(fragment, safe='%=/:')}" if fragment else ""
