"""The passages of a page that are its article, and not what stands around one."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from stair.model import Block, Page, Passage, passages
from stair.model.document import SHORTEST_PROSE
from stair.model.passage import stands_alone
from stair.model.sentences import count_words

_BACK_MATTER = re.compile(
    r"[\W\d]*((foot|end)?notes|references?|citations|sources|bibliography|see also|further reading"
    r"|external links?|related \w+|acknowledge?ments|table of contents"
    r"|einzelnachweise|weblinks|literatur|siehe auch|références|voir aussi|liens externes"
    r"|bibliographie|referencias|véase también|enlaces externos|bibliografía)( (and|et) \w+)?\W*",
    re.IGNORECASE,
)
MOSTLY_LINKS = 0.7
LONGEST = 3_000  # characters
RUN = 100  # words


def body_of(page: Page) -> list[Passage]:
    """Without references, lists of links, and the boxes and notices above its first prose."""
    found = [one for one in passages(page) if not _is_apparatus(one)]
    body = list(dropwhile(_is_front_matter, found)) or found or passages(page)
    return [part for passage in body for part in _parts(passage)]


def _parts(passage: Passage) -> Iterator[Passage]:
    """What is too long to take or leave whole is offered in parts."""
    page, places, blocks = passage.page, passage.places, passage.blocks
    if sum(len(block.text) for block in blocks) <= LONGEST:
        yield passage
    elif blocks[1:]:
        middle = places.start + max(1, len(places) // 2)
        for half in (range(places.start, middle), range(middle, places.stop)):
            yield from _parts(Passage(page, half))
    else:
        yield from sentence_runs(passage, RUN)


def sentence_runs(passage: Passage, words: int) -> list[Passage]:
    """A paragraph in parts of at least so many words, each of which can be read alone."""
    block, *others = passage.blocks
    if others or passage.sentences or block.kind not in ("paragraph", "item"):
        return [passage]
    runs: list[tuple[int, int]] = []
    for start, end in block.sentences:
        length = count_words(block.text[slice(*runs[-1])]) if runs else 0
        goes_on = length < words or (length < RUN * 3 and not stands_alone(block.text[start:end]))
        is_scrap = len(block.text) - start < SHORTEST_PROSE
        runs.append((runs.pop()[0] if runs and (goes_on or is_scrap) else start, end))
    return [passage._replace(sentences=run) for run in runs]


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
