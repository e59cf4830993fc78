"""A topic as it was named, and how much of that name some words cover."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from stair.text.analyser import analyser
from stair.text.chatter import subject_of
from stair.text.wordnet import WordNet

SYNONYM = 0.7  # beside the word itself
PART = 0.85  # a page on "food and agriculture" need only be about one of the two
NUMERAL = 3  # a name's numeral counts as so many words: it alone tells one world war from the other
MAX_NAMES = 50
# WordNet's broadest kinds of thing, as terms.
PEOPLE = "person"
CLASSES = (PEOPLE, "anim", "plant", "locat", "artifact", "substanc")
SURE_CLASS = 0.6

_PLURAL = re.compile(r".*(?<!ic)(?<![su])s|people")
_NUMERAL = re.compile(r"[ivx]{2,}")
_AND = re.compile(r"[,;&]| and | or ", re.IGNORECASE)


class Subject:
    """The names of one topic, the user's first, as the terms of pages in one language."""

    def __init__(self, names: Sequence[str], language: str, wordnet: WordNet | None) -> None:
        names = list(dict.fromkeys([*map(subject_of, names[:1]), *names]))
        words, first = analyser(language), "".join(names[:1])
        # Stop words are kept for a topic that has no others, such as "The Who".
        self.analyse = words.terms if words.terms(first) else words.all_terms
        self.query = Counter(self.analyse(first))
        self.wordnet = wordnet if words.language == "en" else None
        self._names = [terms for name in names[:MAX_NAMES] if (terms := self.analyse(name))]
        parts = list(filter(None, map(self.analyse, _AND.split(first))))
        worths = {frozenset(part): PART for part in parts}
        worths |= {frozenset(name): 1.0 for name in self._names}
        self._phrases = [
            ([self._spellings(term) for term in _weighted(phrase)], worth)
            for phrase, worth in worths.items()
        ]
        self._ordered = {tuple(name) for name in (*self._names, *parts)}
        self.terms = {term for phrase, _ in self._phrases for word in phrase for term in word}
        nouns = [part.split()[-1].lower() for part in _AND.split(first) if part.strip()]
        heads = [self.kinds(_singular(noun)) for noun in nouns]
        self.classes = {name for head in heads for name in classes_of(head)}
        # "Novels" asks for pages that are each one novel.
        plurals = (noun for noun in nouns if _PLURAL.fullmatch(noun))
        self.counted = [term for noun in plurals for term in self.analyse(_singular(noun))]
        # A field such as astronomy takes in things of every class, but is not its people.
        rivals = {PEOPLE} if any(heads) else set()
        rivals |= set(CLASSES) if self.classes and all(map(classes_of, heads)) else set()
        self.other_classes = rivals - self.classes

    def cover(self, strengths: Mapping[str, float]) -> float:
        """0..1, for the name that is best covered. Half of its words earn only a quarter."""
        if strengths.keys().isdisjoint(self.terms):
            return 0.0

        def found(word: dict[str, float]) -> float:
            return max(strengths.get(term, 0) * weight for term, weight in word.items())

        return max(
            worth * (sum(map(found, phrase)) / len(phrase)) ** 2 for phrase, worth in self._phrases
        )

    def within(self, terms: Collection[str]) -> float:
        return 0.0 if self.terms.isdisjoint(terms) else self.cover(dict.fromkeys(terms, 1))

    def times_named(self, terms: Sequence[str]) -> int:
        """How often the words of a name stand together, in order."""
        held = [name for name in self._ordered if all(term in terms for term in name)]
        if all(len(name) == 1 for name in held):
            return max((terms.count(name[0]) for name in held), default=0)
        text = f" {'  '.join(terms)} "
        return max(text.count(f" {'  '.join(name)} ") for name in held)

    def named_by(self, terms: Collection[str]) -> float:
        """1 for a title that is the topic's name, less for one that adds words, else 0."""
        words = [term for term in terms if not term.isdigit() or term in self.terms]
        held = [len(name) for name in self._names if set(name) <= set(words)]
        return min(1, max(held) / len(words)) ** 2 if held else 0.0

    def kinds(self, word: str) -> Mapping[str, float]:
        return self.wordnet.kinds(word) if self.wordnet else {}

    def describe(self, name: str) -> Mapping[str, float]:
        return self.wordnet.describe(name) if self.wordnet else {}

    def _spellings(self, term: str) -> dict[str, float]:
        synonyms = self.wordnet.synonyms(term) if self.wordnet else ()
        return dict.fromkeys(synonyms, SYNONYM) | {term: 1.0}


def _singular(noun: str) -> str:
    """The stemmer and WordNet undo regular plurals themselves."""
    return PEOPLE if noun == "people" else noun


def _weighted(terms: Collection[str]) -> list[str]:
    return [t for t in sorted(terms) for _ in range(NUMERAL if _NUMERAL.fullmatch(t) else 1)]


def classes_of(description: Mapping[str, float]) -> list[str]:
    return [name for name in CLASSES if description.get(name, 0) > SURE_CLASS]
