"""A name for each group: the phrase of its own pages that best tells it from the others.

A phrase's merit is the share of the group that is about it, times how nearly it is the group's
alone, times how well it reads as a title.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from stair.group.generic import BROAD, FILLER, SNIPPET_FILLER, VAGUE
from stair.group.keyterms import key_terms
from stair.group.listing import listing
from stair.group.places import Places
from stair.group.similarity import Similarity
from stair.group.terms import PageTerms, are_whole
from stair.group.wording import BY_LENGTH, Phrase, Use
from stair.relevance.rows import Indices
from stair.text.analyser import analyser

KEY_TERMS, WHOLE_KEY_TERMS = 3, 12  # of a group, one of which a phrase must have
# Of a group, evenly spaced: the pages in which phrases are found, and those searched for them.
PAGES_READ, PAGES_SEARCHED = 5, 30

ONE_PAGE = 0.35  # what is left of the merit of a phrase that only one page has
SHARE_POWER = 0.9
USING_POWER = 0.4
BEST_FORM = max(BY_LENGTH)
MAX_LABEL = 40

COVERING_MERIT = 0.06  # whole pages are listed by name when no phrase has this much
HALF = 0.5


class Label(NamedTuple):
    text: str
    merit: float  # about 1 when every page has the phrase as its title, and no other page has it


class Labeller:
    """Names groups of these pages, which are known by their places in `read`."""

    def __init__(self, read: Sequence[PageTerms], similarity: Similarity, query: str) -> None:
        self._read = read
        self._similarity = similarity
        self._whole = whole = are_whole(read)
        self._places = Places(read, query)
        self._asked = frozenset().union(*{one.asked for one in read})
        self._filler = (VAGUE | (FILLER | BROAD if whole else SNIPPET_FILLER)) - self._asked

    def labels(self, groups: list[Indices], within: Indices, above: str = "") -> list[Label]:
        """All different, and each saying something that the label `above` them does not."""
        said = self._asked.union(analyser(self._read[within[0]].page.language).terms(above))
        most = WHOLE_KEY_TERMS if self._whole else KEY_TERMS
        tellings = key_terms(self._similarity, groups, within, most, without=said)
        labels, taken = [], {"", above.casefold()}
        for group, telling in zip(groups, tellings, strict=True):
            inside = group.tolist()
            label = self._best(inside, telling, taken)
            if self._whole and not (label and label.merit >= COVERING_MERIT):
                names = listing((self._read[at] for at in inside), said | self._filler)
                label = Label(names, 1) if names.casefold() not in taken else label
            labels.append(label or Label(self._last_resort(inside, taken), 0))
            taken.add(labels[-1].text.casefold())
        return labels

    def _best(
        self, group: list[int], telling: Mapping[str, float], taken: set[str]
    ) -> Label | None:
        """The costly parts of merit are worked out only for phrases that could still win."""
        read, group = _sample(group, PAGES_READ), _sample(group, PAGES_SEARCHED)
        best, to_beat = None, 0.0
        for uses in sorted(self._uses(read, frozenset(telling)), key=len, reverse=True):
            if _share(len(uses), len(uses), len(read)) * BEST_FORM <= to_beat:
                break
            phrase = Phrase(uses)
            merit = _share(sum(phrase.support.values()), len(phrase.support), len(read))
            if merit * BY_LENGTH[len(phrase.words)] <= to_beat:
                continue
            using = self._using(phrase.terms, group)
            merit *= max([telling.get(term, 0) for term in phrase.terms]) * using**USING_POWER
            if merit * BY_LENGTH[len(phrase.words)] <= to_beat:
                continue
            if self._whole and not _covers(phrase, using):
                continue
            merit *= phrase.form(self._filler)
            if merit > to_beat and (text := phrase.title()).casefold() not in taken:
                best, to_beat = Label(text, merit), merit
        return best

    def _uses(self, group: list[int], wanted: frozenset[str]) -> Iterable[list[Use]]:
        """Of each phrase that has a wanted term."""
        uses: defaultdict[tuple[str, ...], list[Use]] = defaultdict(list)
        for at in group:
            for line in self._places.lines(at, wanted):
                for start, end in line.phrases(wanted):
                    uses[line.keys[start:end]].append((line, start, end))
        return uses.values()

    def _using(self, terms: list[str], pages: Collection[int]) -> float:
        phrase = f" {' '.join(terms)} "
        return sum([phrase in self._read[at].sequence for at in pages]) / max(len(pages), 1)

    def _last_resort(self, group: list[int], taken: set[str]) -> str:
        """For a group with no phrase of its own, such as one in a script that has no spaces."""
        pages = [self._read[at] for at in group]
        names = [page.headline.strip() or page.opening.strip()[:MAX_LABEL] for page in pages]
        free = (name for name in names if name.casefold() not in taken)
        return next(free, pages[0].page.url)


def _covers(phrase: Phrase, using: float) -> bool:
    """Whole pages mention much. A name or a lone word must be in two titles or definitions."""
    is_plain = len(phrase.words) > 1 and phrase.words[-1].text.islower()
    return using > HALF and (is_plain or phrase.prominence > 1)


def _sample(pages: list[int], most: int) -> list[int]:
    return pages if len(pages) <= most else [pages[at * len(pages) // most] for at in range(most)]


def _share(support: float, supporters: int, pages: int) -> float:
    return math.pow(support / pages * (1 if supporters > 1 else ONE_PAGE), SHARE_POWER)
