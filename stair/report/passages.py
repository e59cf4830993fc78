"""An article as a row of passages, and how to cut it down to some of them."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise

from lxml.html import HtmlElement

from stair.model.sentences import sentences
from stair.report.trees import CUT, HEADINGS, OBJECT, has_blocks, new, parent_of, rows_of

Span = tuple[int, int]

CONTAINERS = {"div", "ul", "ol", "dl", "li", "dd", "blockquote"}
PROSE = {"p", "li", "dd", "blockquote"}
LABELS = {*HEADINGS, "dt"}
# A longer paragraph is offered as several runs of sentences.
MAX_RUN = 750
# What could never fit an article's room is offered in pieces too, or its page would print nothing:
# code and tables of more lines than this, and text without sentence ends.
LONG_BLOCK = 45
FIRST_LINES = 10
LINE = 78  # characters on a line of A4; every size of paper gets the same text
STANZA = re.compile(r"^.+(?:\n.+){0,20}", re.MULTILINE)
LONGEST_SENTENCE = re.compile(r"\S(?:.{0,2000}(?<!\s)(?!\S)|.{0,2000})", re.DOTALL)
# These hold the place of what has no text, so that it goes with the sentence that it is in.
STAND_INS = {"img": OBJECT, "br": " "}


@dataclass(eq=False)
class Passage:
    """A block, or a run of whole sentences from one."""

    block: HtmlElement
    sentences: dict[Span, str]  # by their place in the block's text
    under: list["Passage"] = field(default_factory=list)  # its headings and defined terms

    @property
    def text(self) -> str:
        return " ".join(self.sentences.values())

    @property
    def kind(self) -> str:
        """One of "prose", "label" and "figure", or the tag of any other block."""
        if self.block.tag in LABELS:
            return "label"
        if self.block.tag not in PROSE:
            return str(self.block.tag)
        alone = self.text.strip() == OBJECT and not self.block.xpath(".//*[@data-mathml]")
        return "figure" if alone else "prose"


def split(tree: HtmlElement) -> list[Passage]:
    for element in tree.iter(*STAND_INS):
        element.text = STAND_INS[str(element.tag)]
    passages: list[Passage] = []
    headings: list[Passage] = []
    _split(tree, headings, [], passages)
    return passages


def _split(
    container: HtmlElement, headings: list[Passage], terms: list[Passage], found: list[Passage]
) -> None:
    own_terms: list[Passage] = []
    for block in container:
        if block.tag in CONTAINERS and has_blocks(block):
            _split(block, headings, terms + own_terms, found)
            continue
        if block.tag in HEADINGS:
            headings[:] = [
                heading for heading in headings if str(heading.block.tag) < str(block.tag)
            ]
        found.extend(Passage(block, run, headings + terms) for run in _runs(block))
        if block.tag in HEADINGS:
            headings.append(found[-1])
        elif block.tag == "dt":
            previous = block.getprevious()
            shares_definition = previous is not None and previous.tag == "dt"
            own_terms = [*own_terms, found[-1]] if shares_definition else [found[-1]]
        elif block.tag == "dd":
            for passage in reversed(found):
                if passage.block is not block:
                    break
                passage.under += own_terms


def _runs(block: HtmlElement) -> Iterator[dict[Span, str]]:
    if block.tag == "table":
        yield from _table_runs(block)
        return
    text = block.text_content()
    spans: list[Span] = []
    if block.tag in PROSE:
        spans = [one for span in sentences(text) for one in _bounded(text, span)]
    elif block.tag == "pre" and text.count("\n") > LONG_BLOCK:
        spans = [stanza.span() for stanza in STANZA.finditer(text)]
    size = len(text) // (len(text) // MAX_RUN + 1) + 1  # so that the last run is no stub
    for _, run in groupby(spans or [(0, len(text))], lambda span: span[0] // size):
        yield {(start, end): text[start:end] for start, end in run}


def _bounded(text: str, span: Span) -> list[Span]:
    return [piece.span() for piece in LONGEST_SENTENCE.finditer(text, *span)]


def _table_runs(table: HtmlElement) -> Iterator[dict[Span, str]]:
    """Its spans count rows. A long table's first rows are offered as a taste of it."""
    texts = [" ".join(row.itertext()) for row in rows_of(table)]
    heights = list(accumulate(len(text) // LINE + 1 for text in texts))
    first = max(bisect(heights, FIRST_LINES), 2)
    is_long = first < len(texts) and heights[-1] > LONG_BLOCK
    ends = [0, first, len(texts)] if is_long else [0, len(texts)]
    for start, end in pairwise(ends):
        yield {(start, end): "\n".join(" ".join(text.split()) for text in texts[start:end])}


def cut(tree: HtmlElement, passages: list[Passage], kept: dict[Passage, list[Span]]) -> None:
    """Leave only the `kept` sentences in the tree, with one mark wherever something went."""
    _fix_numbers(tree)
    previous: HtmlElement | None = None  # the last block that stays
    gap = marked = False
    gone = []
    for block, runs in groupby(passages, lambda passage: passage.block):
        stays = {span: span in kept.get(run, ()) for run in runs for span in run.sentences}
        if not any(stays.values()):
            gone.append(block)
            gap = True
            continue
        flags = list(stays.values())
        _cut_sentences(block, stays, follows_mark=marked)
        if gap and not marked and flags[0]:
            _mark(tree, previous, block)
        previous, gap, marked = block, False, not flags[-1]
    if gap and not marked:
        _mark(tree, previous, None)
    for block in gone:
        _remove(block, tree)
    for element in tree.iter(*STAND_INS):
        element.text = None


def _fix_numbers(tree: HtmlElement) -> None:
    """Step 4 must stay step 4 when step 3 is cut."""
    for steps in tree.iter("ol"):
        for number, step in enumerate(steps, int(steps.get("start", 1))):
            step.set("value", str(number))


def _cut_sentences(block: HtmlElement, stays: dict[Span, bool], follows_mark: bool) -> None:
    runs = [list(spans) for stay, spans in groupby(stays, stays.get) if not stay]
    for spans in reversed(runs):
        start, end = spans[0][0], spans[-1][1]
        if block.tag == "table":
            for row in rows_of(block)[start:end]:
                parent_of(row).remove(row)
            block.addnext(_gap())
        else:
            is_first = spans[0] == next(iter(stays))
            _replace(block, start, end, "" if is_first and follows_mark else CUT)


def _replace(block: HtmlElement, start: int, end: int, mark: str) -> None:
    """Put the mark in the place of that stretch of the text, whatever elements it crosses."""
    at = 0
    for piece in block.xpath(".//text()"):
        owner, first, at = piece.getparent(), at, at + len(piece)
        if first >= end or at <= start:
            continue
        # Outside a link or an emphasis where that can be done, so that it looks like the others.
        here = mark if owner is block or piece.is_tail or at >= end else ""
        mark = "" if here else mark
        text = piece[: max(start - first, 0)] + here + piece[end - first :]
        if piece.is_tail:
            owner.tail = text
        elif owner.tag in STAND_INS:
            owner.tag, owner.text = "span", text
            owner.attrib.clear()
        else:
            owner.text = text
    for element in list(block.iterdescendants()):
        if not element.text_content():
            element.drop_tag()


def _mark(tree: HtmlElement, before: HtmlElement | None, after: HtmlElement | None) -> None:
    """In the line of text on either side of the gap, or else on a line of its own."""
    if before is not None and before.tag in PROSE:
        if len(before):
            before[-1].tail = f"{before[-1].tail or ''} {CUT}"
        else:
            before.text = f"{before.text or ''} {CUT}"
    elif after is not None and after.tag in PROSE:
        after.text = f"{CUT} {after.text or ''}"
    elif before is None:
        tree.insert(0, _gap(leading=after is not None))
    else:
        before.addnext(_gap("dd" if before.tag == "dt" else "p", leading=before.tag in LABELS))


def _gap(tag: str = "p", leading: bool = False) -> HtmlElement:
    """A mark that is all there is under a heading must stay with the text that follows."""
    return new(tag, CUT, **{"class": "gap leading" if leading else "gap"})


def _remove(block: HtmlElement, tree: HtmlElement) -> None:
    """With the containers that it leaves empty."""
    parent = block.getparent()
    if parent is not None:
        parent.remove(block)
        if parent is not tree and not len(parent):
            _remove(parent, tree)
