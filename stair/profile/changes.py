"""What is new in a page since it was last seen.

Sentences are compared. A change is news if it alters a figure or a "not", or if it adds about two
sentences of new wording (one in a short page). A date stamp, a counter or a mended word is not.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stair.model import Page
from stair.model.sentences import sentences
from stair.profile.stamps import without_stamps

# New wording is measured in runs of three words.
NEW_RUNS = 25
NEW_SHARE = 0.15
FEW_RUNS = 8
MENDED_WORD = 3  # the runs that one word is in
RAREST = 3  # of a sentence's words, by which its earlier form is looked for
MAX_COMPARED = 20  # earlier sentences for each of them

TITLE = -1  # its place among a page's blocks

_TOKEN = re.compile(r"(?<![\w)])[-−]\d+(?:[.,:]\d+)*|\d+(?:[.,:]\d+)*|[\u3040-\u9fff]|[^\W\d_]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_CITATION = re.compile(r"\[\d[\d, –-]*\]")  # renumbered whenever one is added above
_ORDINAL_DAY = re.compile(r"\b(\d\d?)\.\s(?=\w+ \d{4}\b)")  # "5. Mai 2027" ends no sentence
_CONTRACTED = re.compile(r"n['’]t\b|(?<=\bcan)not\b")
_NEGATIONS = frozenset(
    "not no never none nothing nobody neither nor without nicht kein keine keinen keiner nie ohne "
    "pas jamais aucun aucune sans nunca sin non mai não sem niet geen inte ikke nie не нет "
    "不 没 无 未".split()
)
_FIGURES = frozenset(
    "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty "
    "fifty hundred thousand million billion trillion half twice".split()
)


class _Sentence(NamedTuple):
    words: tuple[str, ...]
    facts: tuple[str, ...]  # its figures and negations, in order

    @property
    def runs(self) -> set[tuple[str, ...]]:
        return {self.words[at : at + 3] for at in range(len(self.words))}


def text_of(page: Page) -> str:
    """What is kept of a page that has been seen."""
    return "\n".join([page.title, *(block.text for block in page.document.blocks)])


def changed_places(page: Page, seen: str) -> set[int]:
    """The blocks that hold news, and TITLE if that does. Empty if the page is not news."""
    if text_of(page) == seen:
        return set()
    blocks = [(TITLE, page.title), *enumerate(block.text for block in page.document.blocks)]
    now = [(at, sentence) for at, text in blocks for sentence in _sentences(text)]
    before = set(_sentences(seen))
    gone = _Gone(before.difference(sentence for _, sentence in now))
    old_runs = {run for sentence in before for run in sentence.runs}
    added = [(at, one, one.runs - old_runs) for at, one in now if one not in before]
    revised = {at for at, one, _ in added if gone.had_other_facts(one)}
    fresh = len({run for _, _, runs in added for run in runs})
    size = len({run for _, one in now for run in one.runs})
    if not (revised or fresh >= NEW_RUNS or fresh > max(FEW_RUNS, NEW_SHARE * size)):
        return set()
    reworded = {at for at, one, runs in added if len(runs) > MENDED_WORD or runs == one.runs}
    return revised | reworded or {at for at, _, _ in added}


class _Gone:
    """The sentences that a page has lost, some of which have only been edited."""

    def __init__(self, lost: Iterable[_Sentence]) -> None:
        self._with_word: dict[str, list[_Sentence]] = defaultdict(list)
        for sentence in sorted(lost):
            for word in set(sentence.words):
                self._with_word[word].append(sentence)

    def had_other_facts(self, sentence: _Sentence) -> bool:
        """Than its earlier form had. A sentence with none is news if it brings a figure."""
        words = set(sentence.words)
        known = sorted((len(self._with_word[w]), w) for w in words if w in self._with_word)
        shared = Counter(
            {
                other: len(words.intersection(other.words)) / len(words.union(other.words))
                for _, word in known[:RAREST]
                for other in self._with_word[word][:MAX_COMPARED]
            }
        )
        for earlier, share in shared.most_common(1):
            if share >= 1 / 3:
                return earlier.facts != sentence.facts
        return any(fact[-1].isdigit() for fact in sentence.facts)


def _sentences(text: str) -> Iterator[_Sentence]:
    text = _ORDINAL_DAY.sub(r"\1 ", text)
    for start, end in sentences(text):
        said = _CITATION.sub("", without_stamps(text[start:end])).casefold()
        if tokens := _TOKEN.findall(_CONTRACTED.sub(" not", _THOUSANDS.sub("", said))):
            facts = ["not" if token in _NEGATIONS else token for token in tokens if _is_fact(token)]
            yield _Sentence(tuple(t for t in tokens if not _is_fact(t)), tuple(facts))


def _is_fact(token: str) -> bool:
    return token[-1].isdigit() or token in _NEGATIONS or token in _FIGURES
