"""A question's words, and which of them a text holds."""

import codecs
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from unicodedata import normalize

from stair.relevance import asking
from stair.relevance.answer_type import AnswerType, expected_by
from stair.text.analyser import Analyser, analyser
from stair.text.bm25 import idf
from stair.text.letters import normalised, unaccented

MAX_WORDS = 32  # of a pasted text, the first so many different ones are looked for
BEGINNING = 6  # letters that a word shares with its kin: "transmit" and "transmission"
SHORT = 4  # a term of so few letters needs them all

_PLAIN = bytes(byte if chr(byte).isalnum() or not byte else ord(" ") for byte in range(256)).lower()
_UNDECOMPOSED = "ßæÆœŒøØđĐðÐþÞłŁı"  # the analyser folds these, and Unicode does not


class Shares(dict[int, float]):
    """For a mask, the share of the question that its words make up, by their weights."""

    def __init__(self, weights: Sequence[float]) -> None:
        self._weights, self._total = weights, sum(weights) or 1

    def __missing__(self, mask: int) -> float:
        held = sum(weight for at, weight in enumerate(self._weights) if mask >> at & 1)
        return self.setdefault(mask, held / self._total)


class Question:
    """Each word has a bit, so that the words which a text holds are one number: its mask.

    `words` has the terms that may stand for each word. By default they are found from the text.
    One that ends in * stands for whatever begins so.
    """

    def __init__(
        self, text: str, language: str = "", words: Iterable[Sequence[str]] | None = None
    ) -> None:
        self.text, reader = " ".join(text.split()), analyser(language)
        if words is None:
            terms = reader.terms(asking.bare(self.text)) or reader.all_terms(text)
            words = with_kin(self.text, zip(terms))
        self.words = list(dict.fromkeys(map(tuple, words)))[:MAX_WORDS]
        self.bits = {term: 1 << at for at, terms in enumerate(self.words) for term in terms}
        self.pairs = set(pairwise(reader.all_terms(text)))
        self.asks = asking.is_question(self.text)
        self.expects = expected_by(self.text) if self.asks else AnswerType()
        self._begun = tuple(term[:-1] for term in self.bits if term.endswith("*"))
        self._beginnings = {(_beginning(term), bit) for term, bit in self.bits.items()}
        self._is_ascii = all(map(str.isascii, self.bits))

    def mask(self, terms: Collection[str]) -> int:
        begun = (f"{one}*" for one in self._begun if any(term.startswith(one) for term in terms))
        return sum({self.bits[term] for term in (self.bits.keys() & terms).union(begun)})

    def begins(self, word: str) -> bool:
        """Whether it completes one of the question's words that is only begun."""
        return bool(self._begun) and unaccented(normalised(word)).startswith(self._begun)

    def part_of(self, name: Sequence[str]) -> float:
        """How much of a name's terms are the question's. A section's number is no part of it."""
        asked = [term in self.bits for term in name if term in self.bits or not term[0].isdigit()]
        return sum(asked) / (len(asked) or 1)

    def loose_masks(self, texts: Sequence[str], reader: Analyser) -> list[int]:
        """English words begin as their terms do, and to look for that is many times quicker."""
        if reader.language != "en" or not self._is_ascii:
            return [self.mask(reader.all_terms(text)) for text in texts]
        lines = _plain(texts)
        masks = [0] * len(texts)
        for beginning, bit in self._beginnings:
            for at in [at for at, line in enumerate(lines) if beginning in line]:
                masks[at] |= bit
        return masks

    def shares(self, masks: Counter[int]) -> Shares:
        """A word weighs the more, the fewer of these masks hold it."""
        holding = (
            sum(count for mask, count in masks.items() if mask >> at & 1)
            for at in range(len(self.words))
        )
        return Shares([idf(count or 1, masks.total() + 1) for count in holding])


def with_kin(text: str, words: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The words of a question, each with the other forms in which an answer may have it."""
    english = analyser()
    kin = asking.irregular_forms() | {
        term: (english.term(word),)
        for asked, word in asking.formal_words(text).items()
        for term in english.terms(asked)
    }
    return [tuple(sorted({*terms, *chain(*(kin.get(t, ()) for t in terms))})) for terms in words]


def _plain(texts: Sequence[str]) -> list[str]:
    """Each after a space, in lower case, without accents or punctuation."""
    # All at once is several times quicker.
    whole = " " + "\0 ".join([text.replace("\0", " ") for text in texts])
    return whole.encode("ascii", "stair.fold").translate(_PLAIN).decode().split("\0")[: len(texts)]


def _fold(error: UnicodeError) -> tuple[str, int]:
    """The encoder stops only at the few characters outside ASCII, so only those cost anything."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


@lru_cache(maxsize=10_000)
def _in_ascii(character: str) -> str:
    bare = unaccented(character) if character in _UNDECOMPOSED else normalize("NFKD", character)
    return bare.encode("ascii", "ignore").decode()


codecs.register_error("stair.fold", _fold)


def _beginning(term: str) -> str:
    """A stem's last letter may not be the word's: "fly" gives "fli"."""
    if term.endswith("*"):
        return _plain([term[:-1]])[0]
    is_altered = len(term) > SHORT or (len(term) > 2 and term[-1] == "i")
    return _plain([term[: min(BEGINNING, len(term) - is_altered)]])[0]
