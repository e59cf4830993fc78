"""A phrase that might name a group: how well it would read as a title, and how it is spelt."""

import math
import re

from stair.group.generic import SITES
from stair.group.phrases import Line
from stair.group.places import DEFINITION
from stair.relevance.definition import NOT_NOUN

# By the number of words, stop words apart. One word is vague, and is the easiest to share.
BY_LENGTH = (0, 0.5, 1.0, 1.05, 0.85)

MENTIONS = 0.6  # the most support that a page gives a phrase that is not prominent on it

# What each fault leaves of a phrase's merit.
CLUTTER = 0.5  # an empty word
UNFIT = 0.2
IN_PASSING = 0.65  # a name or a lone word that is in no page's title, tags or definition

# What a use's vote for its spelling is multiplied by.
MID_RUN, CAPITALS = 0.2, 0.05

AFTER_VERBS = frozenset({"the", "a", "an", "his", "her", "its", "their", "your", "how", "you"})

_DOT_AFTER_LETTER = re.compile(r"(?<= [A-Z])\.$")
_PLAIN_WORD = re.compile(r"[^\W\d_A-Z]+(?:['’-][^\W\d_A-Z]+)*")

# A line, and where in it a phrase starts and ends.
Use = tuple[Line, int, int]


class Phrase:
    """One phrase, in all its spellings, and every place in a group where it stands."""

    __slots__ = ("_uses", "support", "words")

    def __init__(self, uses: list[Use]) -> None:
        line, start, end = uses[0]
        self._uses = uses
        self.words = [word for word in line.words[start:end] if word.terms]
        self.support: dict[int, float] = {}  # how much each page is about it, within 0..1
        for line, _, _ in uses:
            # A page's weightiest lines come first.
            given = self.support.get(line.page, 0)
            if given < MENTIONS:
                self.support[line.page] = (
                    min(given + line.weight, MENTIONS) if given else line.weight
                )

    @property
    def terms(self) -> list[str]:
        return [term for word in self.words for term in word.terms]

    @property
    def prominence(self) -> int:
        """How many pages have it in a title, a tag or a definition."""
        return sum([given >= DEFINITION for given in self.support.values()])

    def form(self, filler: frozenset[str]) -> float:
        """How much like a title it is, up to the largest of BY_LENGTH."""
        if not SITES.isdisjoint(self.terms):
            return 0
        form = BY_LENGTH[len(self.words)] * self._wholeness() * self._wording(filler)
        is_bare = len(self.words) == 1 or self.words[-1].text[0].isupper()
        return form * IN_PASSING if is_bare and not self.prominence else form

    def title(self) -> str:
        """Its commonest spelling."""
        votes: dict[str, float] = {}
        for line, start, end in self._uses:
            text = " ".join([word.text for word in line.words[start:end]])
            vote = line.weight * (MID_RUN if _right(line, end) else 1)
            vote *= CAPITALS if text.isupper() else 1
            votes[text] = votes.get(text, 0) + vote
        return capitalised(_DOT_AFTER_LETTER.sub("", max(votes, key=votes.__getitem__)))

    def _wording(self, filler: frozenset[str]) -> float:
        last, terms = self.words[-1].text, self.terms
        empty = sum([filler.issuperset(w.terms) or w.text[0].isdigit() for w in self.words])
        says_nothing = empty == len(self.words) or len(set(terms)) < len(terms)
        return math.pow(CLUTTER, empty) * (UNFIT if says_nothing or NOT_NOUN.fullmatch(last) else 1)

    def _wholeness(self) -> float:
        """Low for what seldom ends or begins a run, or always leans on one word."""
        total = 0.0
        lefts, rights = {"": 0.0}, {"": 0.0}
        for line, start, end in self._uses:
            left, right, weight = _left(line, start), _right(line, end), line.weight
            total += weight
            lefts[left] = lefts.get(left, 0) + weight
            rights[right] = rights.get(right, 0) + weight
        begins, ends = lefts.pop("") / total, rights.pop("") / total
        leans = max([0, *lefts.values(), *rights.values()]) / total
        edges: float = (0.03 + 0.97 * ends) ** 0.6 * (0.4 + 0.6 * begins) ** 0.4
        return edges * (1 - 0.9 * leans**3)


def _left(line: Line, start: int) -> str:
    """The key of the word that a phrase leans on, if any."""
    earlier, before, first = line.words[start - 2 : start + 1]
    if before.terms:
        return before.key
    # In "Fourth of July" and "Bausch & Lomb", neither name is whole.
    is_one_name = before.key in ("of", "and") and earlier.text.istitle() and first.text.istitle()
    return earlier.key if is_one_name else ""


def _right(line: Line, end: int) -> str:
    last, after, later = line.words[end - 1 : end + 2]
    if after.terms or after.key in AFTER_VERBS:
        return after.key
    is_one_name = after.key in ("of", "and") and last.text.istitle() and later.text.istitle()
    return later.key if is_one_name else ""


def capitalised(text: str) -> str:
    """Unless it begins with a name such as "iPod"."""
    return text[0].upper() + text[1:] if _PLAIN_WORD.fullmatch(text.split()[0]) else text
