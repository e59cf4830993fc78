"""Captions that a page sets as plain paragraphs, known by their words and their place."""

import re
from collections.abc import Iterator

from stair.extract.blocks.tables import with_caption
from stair.model import Block

MAX_CAPTION = 600  # characters
MIN_DOUBLED = 20

_NUMBER = r" ?[A-Z]?[\d.-]*\d(?:[.:]| [-–—])\s"
_OF_TABLE = re.compile(rf"(?:Table|Tab\.|Tabelle|Tableau|Tabla|Таблица|表){_NUMBER}", re.IGNORECASE)
_OF_FIGURE = re.compile(rf"(?:Figure|Fig\.?|Figura|Abbildung|Abb\.|Рис\.|[图図]){_NUMBER}", re.I)


def attach_captions(blocks: list[Block], titles: set[str]) -> list[Block]:
    """`titles` are the texts that the markup itself calls captions."""
    done: list[Block] = []
    for block in _without_doubles(blocks):
        last = done[-1] if done else block
        if last.kind != block.kind and (
            both := _pair(last, block, titles) or _pair(block, last, titles)
        ):
            done[-1] = both
        else:
            done.append(block)
    return done


def _pair(caption: Block, block: Block, titles: set[str]) -> Block | None:
    if caption.kind != "paragraph" or len(text := caption.text) > MAX_CAPTION:
        return None
    if block.kind == "table" and not block.label and (text in titles or _OF_TABLE.match(text)):
        return with_caption(block, caption)
    if block.kind == "figure" and not block.text and _OF_FIGURE.match(text):
        anchors = (*caption.anchors, *block.anchors)
        return block._replace(text=text, spans=caption.spans, anchors=anchors)
    return None


def _without_doubles(blocks: list[Block]) -> Iterator[Block]:
    """Where a picture is lost, its alternative text and its caption are left, and say the same.

    Amid prose that is a caption, and goes. Elsewhere, as in a shop's list, it is said once.
    """
    for at, block in enumerate(blocks):
        if not _is_doubled(block):
            yield block
            continue
        near = blocks[max(at - 2, 0) : at + 3]
        if not any(one.is_prose and not _is_doubled(one) for one in near):
            yield block.part(0, len(block.text) // 2)


def _is_doubled(block: Block) -> bool:
    half = len(text := block.text) // 2
    if block.kind != "paragraph" or half < MIN_DOUBLED or text[half] != " ":
        return False
    # A refrain is said more often still.
    return text[:half] == text[half + 1 :] and text.find(text[:MIN_DOUBLED], 1) > half
