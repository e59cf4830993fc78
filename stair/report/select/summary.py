"""The passages that the book opens with: the answer, or what the subject is and its aspects."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import pairwise

from stair.model import Passage, Ranked
from stair.model.passage import stands_alone
from stair.model.sentences import count_words
from stair.relevance.passages import answering
from stair.report.select.rating import RELEVANT, Rated
from stair.report.select.repeats import Said
from stair.report.select.scope import Scope

MAX_WORDS = 380  # most of a page
ANSWER_WORDS = 250
LONGEST, SHORTEST = 90, 12  # words of one passage
OFFERS = 150
SAME_SECTION = 0.5  # what is left of a passage's worth for each one quoted from its section
_DEFINES = re.compile(r"^.{0,80}?\b(?:is|are|was|were|refers? to|means) (?:an?|the|one|any)\b")


def summary_of(
    ranked: Sequence[Ranked], rows: Mapping[str, list[Rated]], scope: Scope, words: int
) -> list[Passage]:
    if scope.is_question and (answer := answering(scope.asked, ranked, min(words, ANSWER_WORDS))):
        return answer
    quotable = [one for item in ranked for one in rows[item.page.url] if _is_quotable(one)]
    offers = nlargest(OFFERS, quotable, lambda one: _standing(one, scope))
    if not offers:
        return []
    first = _definition(quotable, offers, scope)
    chosen = list(_covering(first, offers, scope, min(words, MAX_WORDS)))
    pages = list(dict.fromkeys(passage.page.url for passage in chosen))
    rest = sorted(chosen[1:], key=lambda one: (pages.index(one.page.url), one.places.start))
    return chosen[:1] + rest


def _is_quotable(rated: Rated) -> bool:
    """Prose that needs nothing before it, and announces nothing that would be missing."""
    block = rated.passage.page.document.blocks[rated.passage.places.start]
    is_paragraph = block.kind == "paragraph" and block.is_prose and "quote" not in block.within
    return rated.relevance >= RELEVANT and is_paragraph and stands_alone(block.text)


def _standing(rated: Rated, scope: Scope) -> float:
    """The subject's own page speaks for it best, and a passage that names it needs no context."""
    own = 1 if rated.url == scope.main or not scope.main else 0.55
    return own * rated.relevance * (1 + rated.match) / 2


def _definition(quotable: list[Rated], offers: list[Rated], scope: Scope) -> Rated:
    """The first that names the subject on its own page, or else one that says what it is."""

    def defines(rated: Rated) -> bool:
        subject = scope.subject(rated.passage.page.language)
        found = _DEFINES.match(rated.passage.text)
        return found is not None and subject.named_by(subject.analyse(found[0])) > 0.4

    own = [one for one in quotable if one.url == scope.main][:3]
    return next((one for one in own if one.match), None) or next(
        iter(own), next(filter(defines, offers), offers[0])
    )


def _covering(first: Rated, offers: list[Rated], scope: Scope, words: int) -> Iterator[Passage]:
    """Each next passage has the most, for its length, of the word pairs that the others share."""
    shared: Counter[tuple[str, str]] = Counter()
    for one in offers:
        shared.update(dict.fromkeys(pairwise(one.terms), _standing(one, scope) ** 3))
    left = {one: short for one in (first, *offers) if (short := _opening(one.passage, words))}
    pairs = {
        one: set(pairwise(scope.subject(short.page.language).analyse(short.text)))
        for one, short in left.items()
    }
    sections: Counter[tuple[str, ...]] = Counter()
    said = Said()

    def worth(one: Rated) -> float:
        new = sum(sorted(shared[pair] for pair in pairs[one])) / (left[one].words + SHORTEST)
        again = sections[one.url, *one.passage.headings[:1]] * bool(one.passage.headings)
        return float(new * _standing(one, scope) * SAME_SECTION**again)

    while left:
        best = first if first in left else max(left, key=worth)
        passage = left.pop(best)
        if passage.words <= words and not said.repeats_part_of(passage.blocks[0]):
            yield passage
            said.add_all(passage.blocks[0])
            words -= passage.words
            sections[best.url, *passage.headings[:1]] += 1
            shared.subtract({pair: shared[pair] for pair in pairs[best]})
            left = {one: short for one, short in left.items() if short.words <= words}


def _opening(passage: Passage, words: int) -> Passage | None:
    """All of a short passage, or the first sentences of a long one."""
    block, most = passage.blocks[0], min(words, LONGEST)
    is_text = all(one.kind in ("paragraph", "item") for one in passage.blocks)
    if is_text and SHORTEST <= passage.words <= most and not passage.text.endswith(":"):
        return passage
    ends = [end for _, end in block.sentences if block.text[end - 1] not in ":："]
    fitting = [end for end in ends if count_words(block.text[:end]) <= most]
    return Passage(passage.page, passage.places[:1], (0, fitting[-1])) if fitting else None
