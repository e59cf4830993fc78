"""A book's chapters. Each label is chosen first, so that it is true of all its pages.

A page is under a phrase that says what it is: in its title or tags, in its defining sentence, or by
WordNet. The best phrase reads as a title, and has several pages that are alike in other ways too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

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
from stair.model.sentences import sentences
from stair.text.analyser import analyser
from stair.text.wordnet import WordNet

KIND = 0.7  # a page's support for a phrase that only WordNet has for it
MOST = 0.7  # of the pages: a phrase that more have does not divide them
LEAST_MERIT = 0.2
SIZE_POWER = 0.85
TOO_BROAD = 5  # of WordNet's kinds, from "entity" down

_BRACKETS = re.compile(r"\([^()]*\)")
_NAME = r"[A-Z][\w’'-]+(?: (?:of )?[A-Z][\w’'-]+)*"
_SETTING = re.compile(rf"\b(?:in|during|on|of the) (?:the )?(?:[a-z-]+(?:ern|th|st|e|y) )?({_NAME})")
# A galaxy is a system of stars, and no star. But a falcon is a species of raptor.
_COMPLEMENT = re.compile(r"(?<!species)(?<!genus)(?<!kind)(?<!type)(?<!form)(?<!branch) (?:of|in) .*")


@one_thread()
def chapters(pages: Sequence[Page], query: str, words: WordNet | None, vectors: NDArray[np.float32] | None) -> Grouping:
    """`pages` are the best first, and so are the chapters and the pages in each."""
    readings = read_all(pages, query)
    alike = Similarity.of(readings, vectors).among(np.arange(len(pages)))
    alike /= alike.mean() or 1
    asked = frozenset().union(*(reading.asked for reading in readings))
    filler = VAGUE | FILLER
    phrases = [one for one in _phrases(readings, words) if not (filler | asked).issuperset(one.terms)]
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


def _phrases(readings: Sequence[Reading], words: WordNet | None) -> Iterator[Candidate]:
    uses: defaultdict[tuple[str, ...], list[Use]] = defaultdict(list)
    for at, reading in enumerate(readings):
        for line in _lines(reading, at, words):
            wanted = frozenset(term for word in line.words for term in word.terms)
            for start, end in sorted(line.phrases(wanted)):
                uses[line.keys[start:end]].append((line, start, end))
    phrases = map(Candidate, uses.values())
    dividing = (one for one in phrases if 1 < len(one.support) <= MOST * len(readings))
    # WordNet's oscines are songbirds to everyone else, so it only adds pages to a label.
    return (one for one in dividing if one.prominence)


def _lines(reading: Reading, at: int, words: WordNet | None) -> list[Line]:
    page = reading.page
    prose = islice((block.text for block in page.document.blocks if block.is_prose), 3)
    lead = _BRACKETS.sub("", " ".join(prose))
    first = next((lead[a:b] for a, b in sentences(lead) if definition_in(lead[a:b])), "")
    kinds = _kinds(reading, words) if words and page.language in ("en", "") else []
    texts = {
        HEADING: [reading.headline, *page.tag_names],
        DEFINITION: [_COMPLEMENT.sub("", definition_in(first)), *_SETTING.findall(first)],
        KIND: kinds,
    }
    return [Line(" | ".join(parts), page.language, at, weight) for weight, parts in texts.items()]


def _kinds(reading: Reading, words: WordNet) -> list[str]:
    """Those narrower than the topic, of the first sense of the title that the page bears out."""
    terms = analyser().terms
    for chain in words.hypernyms(reading.headline):
        kinds = chain[:-TOO_BROAD]
        if any(f" {' '.join(terms(kind))} " in reading.sequence for kind in kinds):
            return list(takewhile(lambda kind: not reading.asked.issuperset(terms(kind)), kinds))
    return []


def _worth(members: list[int], phrase: Candidate, alike: Matrix) -> float:
    """More for more pages, each of which makes much of the phrase and is like the others."""
    if len(members) < 2:
        return 0.0
    cohesion = alike[np.ix_(members, members)].sum() / (len(members) * (len(members) - 1))
    return float(sum(phrase.support[at] for at in members) ** SIZE_POWER * min(cohesion, 2) / 2)
