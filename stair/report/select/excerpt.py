"""A document cut down to some of its passages, with every cut marked."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from stair.model import CUT_MARK, Block, Document, Span

Sentences = Sequence[tuple[int, int]]
# By the place of each block that stays: the sentences that do, or None for all of it.
Kept = Mapping[int, Sentences | None]


def excerpt(document: Document, kept: Kept) -> Document:
    """What stays brings the headings and terms that it stands under."""
    labels = {above: None for at in kept for above in document.outline[at]}
    return Document(tuple(_with_cuts(document.blocks, {**kept, **labels}))) if kept else Document()


def _with_cuts(blocks: Sequence[Block], kept: Kept) -> Iterator[Block]:
    """Cuts that meet share one mark."""
    gap = marked = False
    for at, block in enumerate(blocks):
        if at not in kept:
            gap = True
            continue
        shown = _shortened(block, kept[at], marked)
        if gap and not marked and not shown.text.startswith(CUT_MARK):
            yield Block("cut", CUT_MARK)
        yield shown
        gap, marked = False, shown is not block and shown.text.endswith(CUT_MARK)
    if gap and not marked:
        yield Block("cut", CUT_MARK)


def _shortened(block: Block, kept: Sentences | None, after_mark: bool) -> Block:
    if kept is None:
        return block

    def stays(sentence: tuple[int, int]) -> bool:
        return any(start < sentence[1] and sentence[0] < end for start, end in kept)

    runs = [(stay, list(run)) for stay, run in groupby(block.sentences, stays)]
    if all(stay for stay, _ in runs):
        return block
    mark = Block("cut", CUT_MARK, (Span(0, len(CUT_MARK), "cut"),))
    parts = [block.part(run[0][0], run[-1][1]) if stay else mark for stay, run in runs]
    return _joined(block, parts[1:] if after_mark and parts[0] is mark else parts)


def _joined(block: Block, parts: Sequence[Block]) -> Block:
    spans: list[Span] = []
    shift = 0
    for part in parts:
        spans += (one._replace(start=one.start + shift, end=one.end + shift) for one in part.spans)
        shift += len(part.text) + 1
    return block._replace(text=" ".join(part.text for part in parts), spans=tuple(spans))
