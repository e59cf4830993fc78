"""Pages and documents with no credentials or local folders in them, since a book is passed on."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate
from urllib.parse import unquote

from stair.model import CUT_MARK, Block, Document, Page
from stair.text.addresses import private_parts, public_address, public_text

CREDITS = ("title", "author", "site_name", "licence", "text")


def public_page(page: Page) -> Page:
    """A title may be the page's address, or a file's path, for want of any other."""
    url = public_address(page.url)
    fields = {name: public_text(getattr(page, name)) for name in CREDITS}
    if page.title in (page.url, unquote(page.url.removeprefix("file://"))):
        fields["title"] = url
    tags = tuple(tag._replace(name=public_text(tag.name)) for tag in page.tags)
    return replace(page, url=url, tags=tags, structure=b"", **fields)


def public_document(document: Document) -> Document:
    """Its text is made public. The targets of its links are, as they are written."""
    return Document(tuple(map(_public_block, document.blocks)))


def _public_block(block: Block) -> Block:
    if block.label:
        block = block._replace(label=public_text(block.label))
    if not (parts := private_parts(block.text)):
        return block
    starts = [start for start, _ in parts]
    growth = list(accumulate(len(CUT_MARK) - (end - start) for start, end in parts))

    def moved(at: int) -> int:
        """A place within a cut comes to stand after its mark."""
        last = bisect_left(starts, at) - 1
        return at if last < 0 else max(at, parts[last][1]) + growth[last]

    return block._replace(
        text=public_text(block.text),
        spans=tuple(
            one._replace(start=moved(one.start), end=moved(one.end)) for one in block.spans
        ),
        rows=tuple(
            tuple(cell._replace(start=moved(cell.start), end=moved(cell.end)) for cell in row)
            for row in block.rows
        ),
    )
