"""Which passages of some pages answer a question."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from stair.model import Ranked
from stair.model.passage import Passage, passages
from stair.text.analyser import analyser

_ASKING = re.compile(r"(?i)\s*(?:who|whom|whose|what|which|when|where|why|how)\b\S*\s+\S+\s+\S")
_DEPENDENT = re.compile(r"(?:It|Its|They|Their|He|His|She|Her|This|These|Such|However|But)\b")


class Scored(NamedTuple):
    passage: Passage
    score: float  # as a share of the best


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟")) or bool(_ASKING.match(text))


def scored(question: str, ranked: Sequence[Ranked]) -> list[Scored]:
    """Each whole passage that holds a word of the question, the best first."""
    best: dict[tuple[str, int], Scored] = {}
    for score, passage, _ in _sentences(question, ranked):
        best.setdefault((passage.page.url, passage.places.start), Scored(passage, score))
    return list(best.values())


def answering(question: str, ranked: Sequence[Ranked], words: int) -> list[Passage]:
    """The passages that answer, the best first, within so many words."""
    chosen: list[Passage] = []
    for _, whole, span in _sentences(question, ranked):
        if any(one.page is whole.page and one.places.start in whole.places for one in chosen):
            continue
        passage = whole if whole.words < 50 else _around(whole, span)
        if passage.words <= words and passage.text not in [one.text for one in chosen]:
            chosen.append(passage)
            words -= passage.words
        if words < 15:
            break
    return chosen


def _around(whole: Passage, span: tuple[int, int]) -> Passage:
    block = whole.blocks[0]
    spans = block.sentences
    at = spans.index(span)
    while at and _DEPENDENT.match(block.text, spans[at][0]):
        at -= 1
    places = whole.places if span == spans[-1] else whole.places[:1]
    return Passage(whole.page, places, (spans[at][0], span[1]))


def _sentences(
    question: str, ranked: Sequence[Ranked]
) -> list[tuple[float, Passage, tuple[int, int]]]:
    read = [
        (item, passage, set(analyser(item.page.language).terms(passage.text)))
        for item in ranked
        for passage in passages(item.page)
        if passage.blocks[0].kind not in ("figure", "note")
    ]
    counts = Counter(term for _, _, terms in read for term in terms)
    found = []
    for item, passage, held in read:
        terms_of = analyser(item.page.language).terms
        asked = terms_of(question)
        if held.isdisjoint(asked):
            continue
        idf = {term: math.log(1 + len(read) / (1 + counts[term])) for term in asked}
        above = set(terms_of(" ".join((item.page.title, *passage.headings))))
        block = passage.blocks[0]
        for start, end in block.sentences:
            own = terms_of(block.text[start:end])
            weight = sum(
                value * ((term in own) + 0.5 * (term in held) + 0.5 * (term in {*own, *above}))
                for term, value in idf.items()
            ) / sum(idf.values())
            pairs = len(set(pairwise(asked)) & set(pairwise(own))) / len(asked)
            score = weight + 0.4 * pairs + item.score.value + 0.3 / (1 + passage.places.start)
            found.append((score, passage, (start, end)))
    found.sort(key=lambda one: -one[0])
    return [(score / found[0][0], passage, span) for score, passage, span in found]
