"""A book's chapters. Each label is chosen first, so that it is true of all its pages.

A label is a facet that several pages share. The best has many pages that are alike in other ways.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stair.group.facets import Facet, facets
from stair.group.generic import BROAD, FILLER, VAGUE
from stair.group.similarity import Similarity, one_thread
from stair.group.terms import PageTerms, read_all
from stair.group.wording import capitalised
from stair.model import Group, Grouping, Page
from stair.relevance.rows import Floats
from stair.text.analyser import analyser
from stair.text.wordnet import WordNet

WEIGHTS = {"tag": 1.0, "kind": 1.0, "title": 0.9, "broader": 0.9, "setting": 0.7, "region": 0.6}
MOST = 0.7  # of the pages: a label that more have does not divide them
FULL = 1 / 3  # of the pages: a chapter gains less by having more
LEAST_MERIT = 0.55
TRIED = 12
MAX_LABEL = 40

COUNTABLE = 0.05  # uses of a plural for each of its singular
FEW_USES = 20  # of a noun: too few to show that it has no plural, as "aircraft" has none
_Y = re.compile("(?<=[^aeiou])y$")


@dataclass(eq=False)
class _Label:
    terms: frozenset[str]
    pages: dict[int, float] = field(default_factory=dict)  # each with the weight of its facet
    facets: list[Facet] = field(default_factory=list)

    def holds(self, other: "_Label") -> bool:
        """As "Diseases" holds "Infectious diseases", and "Cancers" too."""
        is_within = 2 * len(self.pages.keys() & other.pages.keys()) > len(other.pages)
        is_narrower = self.terms < other.terms and " of " not in _commonest(other)
        return is_within or (is_narrower and self.is_kind)

    @property
    def is_setting(self) -> bool:
        return all(facet.type in ("setting", "region") for facet in self.facets)

    @property
    def is_kind(self) -> bool:
        return any(facet.type in ("kind", "broader") for facet in self.facets)


class _Chapter(NamedTuple):
    members: list[int]
    label: _Label
    merit: float


@one_thread()
def chapters(
    pages: Sequence[Page], query: str, words: WordNet | None, vectors: NDArray[np.float32] | None
) -> Grouping:
    """`pages` are the best first, and so are the chapters and the pages in each."""
    read = read_all(pages, query)
    alike = Similarity.of(read, vectors).among(np.arange(len(pages)))
    alike /= alike.mean() or 1
    labels = _labels(read, query, words)
    kinds = [label for label in labels if not label.is_setting]
    widest = sorted(kinds or labels, key=lambda label: -len(label.pages))[:TRIED]
    # One wide label may bar several narrow ones, so several are tried as the first.
    plans = (_plan(first, labels, alike) for first in widest)
    plan = max(plans, key=lambda plan: (len(plan) > 1, sum(one.merit for one in plan)), default=[])
    groups = tuple(
        Group(capitalised(_title(label, pages)), tuple(pages[at].url for at in members))
        for members, label, _ in sorted(plan, key=lambda chapter: chapter.members)
    )
    placed = {url for group in groups for url in group.urls}
    return Grouping(groups, tuple(page.url for page in pages if page.url not in placed))


def _plan(first: _Label, labels: list[_Label], alike: Floats) -> list[_Chapter]:
    """After `first`, the label that is best for the pages still left; and again."""
    plan: list[_Chapter] = []
    left, offered = set(range(len(alike))), [first]
    while offered:
        offers = (_chapter(label, sorted(left & label.pages.keys()), alike) for label in offered)
        best = max(offers, key=lambda chapter: chapter.merit)
        if best.merit < LEAST_MERIT:
            break
        plan.append(best)
        left.difference_update(best.members)
        labels = [one for one in labels if not (one.holds(best.label) or best.label.holds(one))]
        offered = labels
    return plan


def _chapter(label: _Label, members: list[int], alike: Floats) -> _Chapter:
    count = len(members)
    if count < 2:
        return _Chapter(members, label, 0)
    cohesion = float(alike[np.ix_(members, members)].sum()) / (count * (count - 1))
    weight = sum(label.pages[at] for at in members) / count
    size = min(count - 1, math.sqrt(FULL * len(alike) * count))
    return _Chapter(members, label, round(size * weight * (1 + min(cohesion, 2)) / 2, 9))


def _labels(read: Sequence[PageTerms], query: str, words: WordNet | None) -> list[_Label]:
    """In a book on birds, "passerine" and "passerine bird" are one label."""
    found: dict[frozenset[str], _Label] = {}
    for at, page in enumerate(read):
        language = page.page.language or "en"
        topic = page.asked.union(*map(words.synonyms, page.asked)) if words else page.asked
        for facet in facets(page, words):
            terms = analyser(language).terms(facet.text)
            own = frozenset(term for term in terms if not _is_among(term, topic))
            if own and len(facet.text) <= MAX_LABEL and _says_something(facet, terms, language):
                label = found.setdefault(own, _Label(own))
                label.pages[at] = max(label.pages.get(at, 0), WEIGHTS[facet.type])
                label.facets.append(facet)
    # All volcanoes are mountains.
    for kind in chain(*words.hypernyms(query)) if words else ():
        found.pop(frozenset(analyser().terms(kind)), None)
    dividing = [label for label in found.values() if 1 < len(label.pages) <= MOST * len(read)]

    def plainness(label: _Label) -> tuple[bool, int]:
        """Of the same pages, "Gas giants" is better than "Giants", and that than "Cold giants"."""
        text = _commonest(label)
        return not (words and " " in text and words.knows(text)), len(label.terms)

    return sorted((label for label in dividing if _is_in_use(label, read)), key=plainness)


def _is_among(term: str, topic: frozenset[str]) -> bool:
    """Africa divides no African countries."""
    return term in topic or f"{term}n" in topic


def _says_something(facet: Facet, terms: list[str], language: str) -> bool:
    if language != "en":
        return True
    if facet.type == "tag":
        return not FILLER.issuperset(terms)
    is_padded = terms[0] in VAGUE and " of " not in facet.text
    return not (is_padded or terms[0] in FILLER or (BROAD | VAGUE | FILLER).issuperset(terms))


def _is_in_use(label: _Label, read: Sequence[PageTerms]) -> bool:
    """WordNet's oscines are songbirds to everyone else."""
    if any(facet.type not in ("broader", "region") for facet in label.facets):
        return True
    phrase = f" {' '.join(analyser().terms(label.facets[0].text))} "
    return any(phrase in read[at].sequence for at in label.pages)


def _commonest(label: _Label) -> str:
    spellings = Counter(facet.text for facet in label.facets)
    return max(spellings, key=lambda text: (spellings[text], len(text)))


def _title(label: _Label, pages: Sequence[Page]) -> str:
    """A kind of thing takes the plural. German's is not told from its cases without a lexicon."""
    text, language = _commonest(label), pages[min(label.pages)].language or "en"
    if not label.is_kind or language == "de" or Facet(text, "tag") in label.facets:
        return text
    phrase, of, complement = text.partition(" of ")
    before, space, noun = phrase.rpartition(" ")
    plural = _plural(noun, " ".join(page.text for page in pages), language)
    return f"{before}{space}{plural}{of}{complement}"


def _plural(noun: str, text: str, language: str) -> str:
    """As the text spells it."""
    term = analyser(language).term
    uses = Counter(re.findall(rf"{re.escape(noun[: max(len(noun) - 2, 2)])}\w*", text))
    forms = [word for word in uses if word.endswith(("s", "x", "ae")) and term(word) == term(noun)]
    plural = max(forms, key=uses.__getitem__, default=noun)
    if forms and uses[plural] > COUNTABLE * uses[noun]:
        return plural
    is_counted = re.search(rf" an? (?:[\w,-]+ ){{0,3}}{re.escape(noun)}\b", text)
    if language != "en" or uses[noun] > FEW_USES or not is_counted:
        return noun
    return _Y.sub("ie", noun) + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
