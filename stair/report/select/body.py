"""The passages of a page that are its article, and not what stands around one."""

import re
from itertools import dropwhile

from stair.model import Block, Page, Passage, passages

_BACK_MATTER = re.compile(
    r"[\W\d]*((foot|end)?notes|references?|citations|sources|bibliography|see also|further reading"
    r"|external links?|related \w+|acknowledge?ments|table of contents"
    r"|einzelnachweise|weblinks|literatur|siehe auch|références|voir aussi|liens externes"
    r"|bibliographie|referencias|véase también|enlaces externos|bibliografía)( (and|et) \w+)?\W*",
    re.IGNORECASE,
)
MOSTLY_LINKS = 0.7


def body_of(page: Page) -> list[Passage]:
    """Without references, lists of links, and the boxes and notices above its first prose."""
    found = [one for one in passages(page) if not _is_apparatus(one)]
    return list(dropwhile(_is_front_matter, found)) or found or list(passages(page))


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
