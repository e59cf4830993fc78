"""A name for each group: the phrase of its own pages that best tells it from the others.

A phrase's merit is the share of the group that is about it, times how nearly it is the group's
alone, times how well it reads as a title.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from stair.group.generic import FILLER, SNIPPET_FILLER, VAGUE
from stair.group.keyterms import key_terms, precision
from stair.group.listing import listing
from stair.group.places import Places
from stair.group.similarity import Similarity
from stair.group.terms import PageTerms, are_whole
from stair.group.wording import BY_LENGTH, Phrase, Use
from stair.relevance.rows import Indices
from stair.text.analyser import analyser


class _Effort(NamedTuple):
    key_terms: int
    pages_read: int  # of each group, evenly spaced, to find phrases in


FOR_SNIPPETS = _Effort(key_terms=3, pages_read=5)
FOR_WHOLE_PAGES = _Effort(key_terms=12, pages_read=8)
PAGES_SEARCHED = 30  # of a group, and of the others, for the phrases found

ONE_PAGE = 0.35  # what is left of the merit of a phrase that only one page has
SHARE_POWER = 0.9
USING_POWER = 0.4
BEST_FORM = max(BY_LENGTH)
MAX_LABEL = 40

COVERING_MERIT = 0.2
PLAIN_MERIT = 0.06
HALF, MOST = 0.5, 0.75  # of a group's pages


class Label(NamedTuple):
    text: str
    merit: float  # about 1 when every page has the phrase as its title, and no other page has it
    covers: bool = True


class Labeller:
    """Names groups of these pages, which are known by their places in `read`."""

    def __init__(self, read: Sequence[PageTerms], similarity: Similarity, query: str) -> None:
        self._read = read
        self._similarity = similarity
        self._whole = whole = are_whole(read)
        self._effort = FOR_WHOLE_PAGES if whole else FOR_SNIPPETS
        self._places = Places(read, query)
        self._asked = frozenset().union(*{reading.asked for reading in read})
        self._filler = (VAGUE | (FILLER if whole else SNIPPET_FILLER)) - self._asked

    def labels(self, groups: list[Indices], within: Indices, above: str = "") -> list[Label]:
        """All different, and each saying something that the label `above` them does not."""
        said = self._asked.union(analyser(self._read[within[0]].page.language).terms(above))
        tellings = key_terms(self._similarity, groups, within, self._effort.key_terms, without=said)
        labels, taken = [], {"", above.casefold()}
        for group, telling in zip(groups, tellings, strict=True):
            inside = group.tolist()
            outside = sorted(set(within.tolist()).difference(inside)) if self._whole else []
            label = self._best(inside, _sample(outside, PAGES_SEARCHED), telling, taken)
            if self._whole and not (label and label.covers):
                names = listing((self._read[at] for at in inside), said | self._filler)
                label = Label(names, COVERING_MERIT) if names.casefold() not in taken else label
            labels.append(label or Label(self._last_resort(inside, taken), 0))
            taken.add(labels[-1].text.casefold())
        return labels

    def _best(
        self, group: list[int], others: list[int], telling: Mapping[str, float], taken: set[str]
    ) -> Label | None:
        """The costly parts of merit are worked out only for phrases that could still win."""
        read, group = _sample(group, self._effort.pages_read), _sample(group, PAGES_SEARCHED)
        best, to_beat = None, 0.0
        for uses in sorted(self._uses(read, frozenset(telling)), key=len, reverse=True):
            if _share(len(uses), len(uses), len(read)) * BEST_FORM <= to_beat:
                break
            phrase = Phrase(uses)
            merit = _share(sum(phrase.support.values()), len(phrase.support), len(read))
            if merit * BY_LENGTH[len(phrase.words)] <= to_beat:
                continue
            merit *= self._fit(phrase.terms, group, others, telling)
            if merit * BY_LENGTH[len(phrase.words)] <= to_beat:
                continue
            if (merit := merit * phrase.form(self._filler, self._whole)) > to_beat:
                titles = [self._read[at].headline for at in read]
                text = phrase.title(titles, self._whole)
                if text.casefold() not in taken:
                    best, to_beat = (text, phrase), merit
        return best and Label(best[0], to_beat, self._covers(*best, to_beat, group))

    def _covers(self, text: str, phrase: Phrase, merit: float, group: list[int]) -> bool:
        """A name or a lone word that few pages make much of fits only some of them.

        A plain phrase needs less: "Film actress" is true of pages that never say it.
        """
        using = self._using(phrase.terms, group)
        is_plain_phrase = " " in text and text.rpartition(" ")[2].islower()
        return (
            merit >= COVERING_MERIT
            or (merit >= PLAIN_MERIT and is_plain_phrase and len(phrase.support) > 1)
            or (using >= HALF and phrase.prominence > 1)
            or (using >= MOST and is_plain_phrase and phrase.prominence > 0)
        )

    def _uses(self, group: list[int], wanted: frozenset[str]) -> Iterable[list[Use]]:
        """Of each phrase that has a wanted term."""
        uses: defaultdict[tuple[str, ...], list[Use]] = defaultdict(list)
        for at in group:
            for line in self._places.lines(at, wanted):
                for start, end in line.phrases(wanted):
                    uses[line.keys[start:end]].append((line, start, end))
        return uses.values()

    def _fit(
        self, terms: list[str], group: list[int], others: list[int], telling: Mapping[str, float]
    ) -> float:
        """Within 0..1: high for a phrase that all of the group uses, and no other page."""
        inside = self._using(terms, group)
        precise = max([telling.get(term, 0) for term in terms])
        if self._whole and len(terms) > 1:
            # "Logical replication" can be more telling than either of its words.
            precise = (precise + precision(inside, self._using(terms, others))) / 2
        return precise * math.pow(inside, USING_POWER)

    def _using(self, terms: list[str], pages: Collection[int]) -> float:
        phrase = f" {' '.join(terms)} "
        return sum([phrase in self._read[at].sequence for at in pages]) / max(len(pages), 1)

    def _last_resort(self, group: list[int], taken: set[str]) -> str:
        """For a group with no phrase of its own, such as one in a script that has no spaces."""
        pages = [self._read[at] for at in group]
        names = [page.headline.strip() or page.opening.strip()[:MAX_LABEL] for page in pages]
        free = (name for name in names if name.casefold() not in taken)
        return next(free, pages[0].page.url)


def _sample(pages: list[int], most: int) -> list[int]:
    return pages if len(pages) <= most else [pages[at * len(pages) // most] for at in range(most)]


def _share(support: float, supporters: int, pages: int) -> float:
    return math.pow(support / pages * (1 if supporters > 1 else ONE_PAGE), SHARE_POWER)
