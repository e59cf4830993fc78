"""A book's chapters. Each label is chosen first, so that it is true of all its pages.

A page is under a phrase that its title, its tags or its first sentence has. The best phrase is one
that reads as a title, and that several pages have which are also alike in other ways.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from stair.group.candidates import Candidate, Use
from stair.group.generic import FILLER, VAGUE
from stair.group.matrix import Matrix, one_thread
from stair.group.phrases import Line
from stair.group.places import DEFINITION, HEADING, definition_in
from stair.group.reading import Reading, read_all
from stair.group.similarity import Similarity
from stair.model import Group, Grouping, Page

FIRST_SENTENCE = 0.5  # the weight of standing there, outside the definition
MOST = 0.7  # of the pages: a phrase that more have does not divide them
LEAST_MERIT = 0.25

_BRACKETS = re.compile(r"\([^()]*\)")


@one_thread()
def chapters(pages: Sequence[Page], query: str, vectors: NDArray[np.float32] | None) -> Grouping:
    """`pages` are the best first, and so are the chapters and the pages in each."""
    readings = read_all(pages, query)
    alike = Similarity.of(readings, vectors).among(np.arange(len(pages)))
    alike /= alike.mean() or 1
    asked = frozenset().union(*(reading.asked for reading in readings))
    filler = VAGUE | FILLER
    phrases = [one for one in _phrases(readings) if not (filler | asked).issuperset(one.terms)]
    forms = {one: one.form(filler - asked, whole_pages=True) for one in phrases}
    left, found = set(range(len(pages))), {}

    def merit(phrase: Candidate) -> float:
        return forms[phrase] * _worth(sorted(left & phrase.support.keys()), phrase, alike)

    while phrases and merit(best := max(phrases, key=merit)) >= LEAST_MERIT:
        members = sorted(left & best.support.keys())
        label = best.title([readings[at].headline for at in members], whole_pages=True)
        found[members[0]] = Group(label, tuple(pages[at].url for at in members))
        left.difference_update(members)
    groups = tuple(found[first] for first in sorted(found))
    return Grouping(groups, tuple(pages[at].url for at in sorted(left)))


def _phrases(readings: Sequence[Reading]) -> Iterator[Candidate]:
    uses: defaultdict[tuple[str, ...], list[Use]] = defaultdict(list)
    for at, reading in enumerate(readings):
        for line in _lines(reading, at):
            wanted = frozenset(term for word in line.words for term in word.terms)
            for start, end in sorted(line.phrases(wanted)):
                uses[line.keys[start:end]].append((line, start, end))
    phrases = map(Candidate, uses.values())
    return (one for one in phrases if 1 < len(one.support) <= MOST * len(readings))


def _lines(reading: Reading, at: int) -> list[Line]:
    page = reading.page
    lead = next((block for block in page.document.blocks if block.is_prose), None)
    first = _BRACKETS.sub("", lead.text[slice(*lead.sentences[0])]) if lead else ""
    texts = {
        HEADING: " | ".join((reading.headline, *page.tag_names)),
        DEFINITION: definition_in(first),
        FIRST_SENTENCE: first[:500],
    }
    return [Line(text, page.language, at, weight) for weight, text in texts.items()]


def _worth(members: list[int], phrase: Candidate, alike: Matrix) -> float:
    """More for more pages, each of which makes much of the phrase and is like the others."""
    if len(members) < 2:
        return 0.0
    cohesion = alike[np.ix_(members, members)].sum() / (len(members) * (len(members) - 1))
    support = sum(phrase.support[at] for at in members) - 1 + FIRST_SENTENCE
    return float(support * min(cohesion, 2) / 2)
