"""Giving a text that is already known the structure of a fresh reading of its body."""

from collections import defaultdict, deque
from dataclasses import replace

from stair.model.document import Block, Document
from stair.model.page import Page


def aligned(page: Page, reading: Page) -> Page:
    """The page with its own text. Each line that the reading has too gets that block's marks."""
    if page.text == reading.text:
        return replace(page, structure=reading.structure)
    by_first_line = _runs(reading.document)
    lines, at = page.text.split("\n"), 0
    blocks: list[Block] = [*next(iter(by_first_line.pop(None, ())), ())]
    while at < len(lines):
        waiting = by_first_line.get(lines[at])
        own = waiting[0][0].text.split("\n") if waiting else []
        if waiting and lines[at : at + len(own)] == own:
            blocks += waiting.popleft()
            at += len(own)
        else:
            _add_line(blocks, lines[at])
            at += 1
    placed = {block.source for block in blocks}
    blocks += (b for b in reading.document.blocks if b.kind == "figure" and b.source not in placed)
    result = page.with_document(Document(tuple(blocks)))
    return result if result.text == page.text else page


def _runs(document: Document) -> dict[str | None, deque[list[Block]]]:
    """Each block with the figures after it, by its first line. Those before any are under None."""
    runs: dict[str | None, deque[list[Block]]] = defaultdict(deque)
    run: list[Block] = []
    runs[None].append(run)
    for block in document.blocks:
        if block.text and block.kind != "figure":
            runs[block.text.partition("\n")[0]].append(run := [])
        run.append(block)
    return runs


def _add_line(blocks: list[Block], line: str) -> None:
    if line:
        blocks.append(Block("paragraph", line))
    elif blocks:  # no block is empty
        blocks[-1] = blocks[-1]._replace(text=blocks[-1].text + "\n")
