"""The passages of a page that are its article, and not what stands around one."""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby

from stair.model import Block, Page, Passage, passages

_BACK_MATTER = re.compile(
    r"[\W\d]*((foot|end)?notes|references?|citations|sources|bibliography|see also|further reading"
    r"|external links?|related \w+|acknowledge?ments|table of contents"
    r"|einzelnachweise|weblinks|literatur|siehe auch|références|voir aussi|liens externes"
    r"|bibliographie|referencias|véase también|enlaces externos|bibliografía)( (and|et) \w+)?\W*",
    re.IGNORECASE,
)
MOSTLY_LINKS = 0.7
LONGEST, RUN = 3_000, 700  # characters


def body_of(page: Page) -> list[Passage]:
    """Without references, lists of links, and the boxes and notices above its first prose."""
    found = [one for one in passages(page) if not _is_apparatus(one)]
    body = list(dropwhile(_is_front_matter, found)) or found or passages(page)
    return [part for passage in body for part in _parts(passage)]


def _parts(passage: Passage) -> Iterator[Passage]:
    """What is too long to take or leave whole is offered by the block, or some sentences at once."""
    page, places, blocks = passage.page, passage.places, passage.blocks
    if sum(len(block.text) for block in blocks) <= LONGEST:
        yield passage
    elif blocks[1:]:
        middle = places.start + max(1, len(places) // 2)
        for half in (range(places.start, middle), range(middle, places.stop)):
            yield from _parts(Passage(page, half))
    elif blocks[0].kind in ("paragraph", "item"):
        for _, run in groupby(blocks[0].sentences, lambda span: span[0] // RUN):
            spans = list(run)
            yield Passage(page, places, (spans[0][0], spans[-1][1]))
    else:
        yield passage


def _is_apparatus(passage: Passage) -> bool:
    blocks = passage.blocks
    if blocks[0].kind == "note" or any(map(_BACK_MATTER.fullmatch, passage.headings)):
        return True
    has_prose = any(block.is_prose for block in blocks)
    return not has_prose and sum(map(_linked, blocks)) > MOSTLY_LINKS * len(passage.text)


def _is_front_matter(passage: Passage) -> bool:
    kinds = ("figure", "code")
    return not (
        passage.headings or any(one.is_prose or one.kind in kinds for one in passage.blocks)
    )


def _linked(block: Block) -> int:
    return sum(span.end - span.start for span in block.spans if span.mark == "link")
