"""What the book has said so far."""

from collections import defaultdict

from stair.model import Block
from stair.text.analyser import analyser

# Fewer words than this are a label or a stock phrase, which may come again.
MIN_WORDS = 5
# A sentence may add one word in this many and still be a repeat.
WORDS_PER_SLIP = 12
NEGATIONS = frozenset({"no", "not", "never", "cannot", "t", "nor", "without"})


class Said:
    """Finds sentences that add nothing to one printed earlier."""

    def __init__(self) -> None:
        self._sentences: list[frozenset[str]] = []
        self._holding: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, sentence: str) -> None:
        terms = _terms(sentence)
        for term in terms - NEGATIONS:
            self._holding[term].append(len(self._sentences))
        self._sentences.append(terms)

    def add_all(self, block: Block) -> None:
        for start, end in block.sentences:
            self.add(block.text[start:end])

    def repeats_part_of(self, block: Block) -> bool:
        return any(block.text[start:end] in self for start, end in block.sentences)

    def __contains__(self, sentence: str) -> bool:
        if len(analyser().all_terms(sentence)) < MIN_WORDS:
            return False
        terms = _terms(sentence)
        slips = len(terms) // WORDS_PER_SLIP
        # A match lacks at most `slips` terms, so it has one of any `slips + 1`: try the rarest.
        holders = sorted((self._holding.get(term, []) for term in terms - NEGATIONS), key=len)
        candidates = set().union(*holders[: slips + 1])
        return any(_repeats(terms, self._sentences[number], slips) for number in candidates)


def _terms(sentence: str) -> frozenset[str]:
    negations = NEGATIONS.intersection(analyser().all_terms(sentence))
    return negations.union(analyser().terms(sentence))


def _repeats(terms: frozenset[str], earlier: frozenset[str], slips: int) -> bool:
    """Another figure, or a "not" on one side only, makes it another statement."""
    added = terms - earlier
    return (
        len(added) <= slips
        and len(terms) > len(earlier) / 2
        and terms & NEGATIONS == earlier & NEGATIONS
        and all(term.isalpha() for term in added)
    )
