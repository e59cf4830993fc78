"""What a sentence needs beside it to be read alone: its subject, lead-in, example or list."""

from collections.abc import Iterator

from stair.model import Page
from stair.model.passage import LEAD_IN_ENDS, Passage, passage_at, pieces, stands_alone
from stair.model.sentences import count_words

SHORT = 35  # words; a paragraph this short is not cut, and the first passage is no shorter
LONG = 120  # a passage grows no longer than this by its lead-in, examples and lists
BACK = 2  # sentences, at most, to find what "it" or "this" stands for


def completions(page: Page, at: int, span: tuple[int, int], leads: bool) -> Iterator[Passage]:
    """Passages that hold this sentence of the block `at`, from the fullest to the barest."""
    block = page.document.blocks[at]
    spans = pieces(block)
    first = last = spans.index(span)
    while first > max(0, last - BACK) and not stands_alone(block.text[spans[first][0] :]):
        first -= 1
    bare = Passage(page, range(at, at + 1), (spans[first][0], span[1]))
    if count_words(block.text) <= SHORT:
        first, last = 0, len(spans) - 1
    while leads and block.is_prose and last + 1 < len(spans):
        if count_words(block.text[spans[first][0] : spans[last][1]]) >= SHORT:
            break
        last += 1
    full = bare._replace(sentences=(spans[first][0], spans[last][1]))
    if last == len(spans) - 1:
        full = _with_sequel(full)
        full = _with_lead_in(full) if first == 0 else full
    yield from (one for one in (full, bare) if not one.text.endswith(LEAD_IN_ENDS))


def _with_sequel(passage: Passage) -> Passage:
    """As many as fit of the blocks that complete its last."""
    start, fullest = passage.places.start, passage
    for stop in range(start + 2, passage_at(passage.page, start).places.stop + 1):
        longer = passage._replace(places=range(start, stop))
        if longer.words > LONG:
            break
        if not longer.text.endswith(LEAD_IN_ENDS):
            fullest = longer
    return fullest


def _with_lead_in(passage: Passage) -> Passage:
    """From the term that it defines, or from the sentence that introduces it."""
    page, at = passage.page, passage.places.start
    blocks, start = page.document.blocks, passage_at(page, at).places.start
    if at and (blocks[at - 1].kind == "term" or _goes_on(passage)):
        start = at - 1
    if start == at or not (spans := pieces(blocks[start])):
        return passage
    span = None if blocks[start].kind == "term" else spans[-1]
    longer = Passage(page, range(start, passage.places.stop), span)
    return longer if longer.words <= LONG else passage


def _goes_on(passage: Passage) -> bool:
    before = passage.page.document.blocks[passage.places.start - 1]
    return before.is_prose and not stands_alone(passage.text)
