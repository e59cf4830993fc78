"""The tables, figures, listings and footnotes that printed sentences refer to."""

import re
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import unquote

from stair.model import Block, Page
from stair.model.passage import passage_at

EXHIBITS = ("table", "figure", "code", "formula")
_NUMBERED = re.compile(
    r"\b(tab|fig|abb|ex|ej|list|bei)[^\W\d]{0,6}\.?\s(\d+(?:[.-]\d+)*)", re.IGNORECASE
)
_NEARBY = re.compile(
    r"\b(?:(following|next|preceding|previous|above) )?"
    r"(table|figure|diagram|picture|example|code|listing)( below| above)?\b",
    re.IGNORECASE,
)
_KINDS = {"table": "table", "example": "code", "code": "code", "listing": "code"}
MOST_NOTES = 20  # a page with more is citing its sources, which the link to it will serve for
REACH = 4  # blocks, within which "the table below" is looked for

Place = tuple[str, int]  # a page's address, and a block's place in it


class Exhibits:
    """Those of some pages, by the anchors and the numbers that they go by."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self._pages = {page.url: page for page in pages}
        self._known: dict[str, dict[str, list[int]]] = {}

    def block(self, url: str, at: int) -> Block:
        return self._pages[url].document.blocks[at]

    def wanted_by(self, page: Page, places: Collection[int]) -> Iterator[Place]:
        blocks = page.document.blocks
        for at in places:
            for url, name in _names_in(blocks[at], page.url):
                yield from ((url, place) for place in self._named(url).get(name, ()))
            yield from ((page.url, place) for place in _nearby(blocks, at))

    def _named(self, url: str) -> dict[str, list[int]]:
        if url not in self._known:
            self._known[url] = dict(_exhibits(self._pages[url])) if url in self._pages else {}
        return self._known[url]


def _exhibits(page: Page) -> Iterator[tuple[str, list[int]]]:
    blocks = page.document.blocks
    notes = sum(block.kind == "note" for block in blocks)
    for at, block in enumerate(blocks):
        title = _NUMBERED.match(block.label if block.kind == "table" else block.text)
        if block.kind in EXHIBITS or (block.kind == "note" and notes <= MOST_NOTES):
            places = [at]
        elif title and not block.is_prose and at + 1 < len(blocks):
            places = [at, *passage_at(page, at + 1).places]  # a title on a line of its own
        else:
            continue
        yield from ((name, places) for name in (*block.anchors, title and _key(title)) if name)


def _names_in(block: Block, own: str) -> Iterator[tuple[str, str]]:
    for span in block.spans:
        if span.mark == "note":
            yield own, span.target
        elif span.mark == "link" and "#" in span.target:
            url, _, anchor = span.target.partition("#")
            yield url, unquote(anchor)
    if block.kind not in EXHIBITS:
        yield from ((own, _key(match)) for match in _NUMBERED.finditer(block.text))


def _key(match: re.Match[str]) -> str:
    return f"{match[1].lower()} {match[2]}"


def _nearby(blocks: tuple[Block, ...], at: int) -> Iterator[int]:
    for before, noun, after in _NEARBY.findall(blocks[at].text.lower()):
        if before or after:
            step = 1 if before in ("following", "next") or after == " below" else -1
            places = range(at + step, at + step * (REACH + 1), step)
            kind = _KINDS.get(noun, "figure")
            yield from [p for p in places if 0 <= p < len(blocks) and blocks[p].kind == kind][:1]
