"""Cutting each article down to its best passages."""

from collections.abc import Sequence
from itertools import pairwise

from lxml.html import HtmlElement

from stair.model import Page
from stair.report.passages import Passage, Span, cut, split
from stair.report.repeats import Said
from stair.report.shares import fair_share
from stair.report.trees import HEADINGS, OBJECT
from stair.report.worth import SENTENCE_END, Vocabulary, lines, weigh

# About a page of A4 an article. What short ones leave over goes to the others, up to twice that.
LINES = 48
MAX_LINES = 2 * LINES
# Text reads better unbroken, so a passage gains this share of the worth of a chosen one before it.
FOLLOWING = 0.3
NEXT_ITEM = 0.8  # a list's next item is worth at least this share
# What is worth less than this share of the best passage is not printed just to fill the room.
FILLER = 0.06
MAX_TITLE = 80  # characters
MAX_CHAIN = 6  # passages that each lead into the next; a poem's lines would go on for ever


def abridge(
    articles: Sequence[tuple[Page, HtmlElement]], topic: str, vocabulary: Vocabulary
) -> None:
    """Cut the trees in place. They are in the book's order, and none repeats an earlier one."""
    rows = [split(tree) for _, tree in articles]
    costs = [{passage: lines(passage) for passage in row} for row in rows]
    room = min(fair_share([sum(cost.values()) for cost in costs], LINES * len(rows)), MAX_LINES)
    said = Said()
    for (page, tree), row, cost in zip(articles, rows, costs, strict=True):
        worth = weigh(row, page, topic, vocabulary)
        cut(tree, row, _Choice(row, cost, said).fill(room, worth))


class _Choice:
    """Takes one article's passages, best first, each with what it cannot be read without."""

    def __init__(self, row: list[Passage], cost: dict[Passage, float], said: Said) -> None:
        self._row = row
        self._cost = cost
        self._said = said
        self._next = dict(pairwise(row))
        self._previous = {after: before for before, after in pairwise(row)}
        self._kept: dict[Passage, list[Span]] = {}

    def fill(self, room: float, worth: dict[Passage, float]) -> dict[Passage, list[Span]]:
        if sum(self._cost.values()) <= room:
            return self._all_that_is_new()
        least = FILLER * max(worth.values(), default=0)
        waiting = sorted(worth, key=worth.__getitem__, reverse=True)[::-1]  # earlier wins a tie
        while waiting and room > 1:
            passage = waiting.pop()
            if passage in self._kept or worth[passage] < least or self._cost[passage] > room:
                continue
            bundle = self._bundle(passage)
            price = sum(self._cost[member] for member in bundle)
            if price <= room and self._new_sentences(passage):
                room -= price
                self._keep(bundle)
                self._promote_sequel(bundle[-1], worth[passage], worth)
                waiting.sort(key=worth.__getitem__)
        return self._kept

    def _all_that_is_new(self) -> dict[Passage, list[Span]]:
        for passage in self._row:
            self._keep([passage])
        # A heading goes if all that was under it has gone.
        needed = {label for p, spans in self._kept.items() if spans for label in p.under}
        unused = {label for passage in self._row for label in passage.under} - needed
        return {passage: spans for passage, spans in self._kept.items() if passage not in unused}

    def _bundle(self, passage: Passage) -> list[Passage]:
        """With its headings and terms, the words that lead into it, and what it announces."""
        run = [passage]
        before = self._previous.get(passage)
        if before and before.kind == "prose" and (_announces(before) or passage.kind == "pre"):
            run.insert(0, before)
        while len(run) < MAX_CHAIN and (after := self._sequel(run[-1])):
            run.append(after)
        labels = [label for member in run for label in member.under]
        meanings = [self._next[label] for label in labels if label.block.tag == "dt"]
        bundle = dict.fromkeys(labels + meanings + run)
        return [member for member in bundle if member not in self._kept]

    def _sequel(self, passage: Passage) -> Passage | None:
        after = self._next.get(passage)
        leads_on = passage.kind == "label" or _announces(passage) or _is_title(passage)
        return after if leads_on and after and after.block.tag not in HEADINGS else None

    def _new_sentences(self, passage: Passage) -> list[Span]:
        is_label = passage.kind == "label"
        sentences = passage.sentences.items()
        return [span for span, text in sentences if is_label or text not in self._said]

    def _keep(self, bundle: list[Passage]) -> None:
        for passage in bundle:
            self._kept[passage] = self._new_sentences(passage)
            if passage.kind != "label":
                for span in self._kept[passage]:
                    self._said.add(passage.sentences[span])

    def _promote_sequel(self, last: Passage, its_worth: float, worth: dict[Passage, float]) -> None:
        sequel = self._next.get(last)
        if sequel is None or sequel not in worth:
            return
        if sequel.block.tag == last.block.tag == "li":
            worth[sequel] = max(worth[sequel], NEXT_ITEM * its_worth)
        else:
            worth[sequel] += FOLLOWING * its_worth


def _is_title(passage: Passage) -> bool:
    """A paragraph that serves as a heading, as over a table or an example."""
    is_line = passage.block.tag == "p" and len(passage.text) <= MAX_TITLE
    return is_line and OBJECT not in passage.text and not SENTENCE_END.search(passage.text)


def _announces(passage: Passage) -> bool:
    return passage.kind == "prose" and passage.text.rstrip().endswith((":", "："))
