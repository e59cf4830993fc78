"""Learns a topic from its own pages, with no training.

The pages whose own evidence is strongest teach which words set the topic apart from the other
pages. Each page is then judged by its evidence, and by its likeness to those teachers.
"""

import math
import re
from array import array
from collections.abc import Sequence
from functools import cache
from operator import mul

import numpy as np

from stair.model import Page, Score
from stair.relevance.blend import UNKNOWN_TAGS, blend
from stair.relevance.evidence import ANY_KIND, Evidence, Reading, read
from stair.relevance.rows import Floats, Rows, Vocabulary, logistic
from stair.relevance.subject import Subject
from stair.text.wordnet import WordNet

# benchmarks/topic_weights.py fits the weights.
# The log odds that a page is a good teacher. Titles are left out: those that hold a topic's
# words are too often namesakes and lists.
TEACHES = Evidence(
    name=0, title=0, opening=1.1, mentions=2, phrase=0.5,
    wordnet=1, definition=1, instance=0, kind=2,
)  # fmt: skip
TEACHES_LEAST = -3.3  # with no evidence
# The log odds that it is on the topic. The page that bears the topic's name belongs at the top.
BELONGS = Evidence(
    name=5, title=0.8, opening=1.3, mentions=2, phrase=1.5,
    wordnet=1.1, definition=0.9, instance=2.5, kind=3.4,
)  # fmt: skip
BELONGS_LEAST = -4.0
LIKENESS = 3.0
INTERESTS = 2.0

RELEVANT = 0.08  # a page less likely than this has nothing to do with the topic

CHOICES = {"pin": 3.0, "drop": -3.0}  # a page that the user judged teaches as much as three
# Likeness is trusted less when no teacher is this likely, and half as much with so few pages.
SURE, FEW = 0.25, 5
UNSEEN = 10  # pages, so that a word on all of the first few still counts
BEST = 10  # the mean likeness of this many pages is 1
CHANCE = 0.02  # smaller differences in likeness are noise, and are not blown up to 1

_WORD = re.compile(r"[^\W\d_]{3,}")


class TopicModel:
    """Pages are known by the order in which they were added. The user's name comes first."""

    def __init__(
        self, names: Sequence[str], wordnet: WordNet | None, interests: Sequence[str] = ()
    ) -> None:
        self.subject = cache(lambda language: Subject(names, language, wordnet))
        self.interests = cache(lambda language: Subject(interests, language, wordnet))
        self.vocabulary = Vocabulary()
        self.weights: Floats = np.zeros(1)  # what each term says for the topic
        self.readings: list[Reading] = []
        self.likeness = array("d")
        self._pages = Rows()
        self._scale = 0.0  # from the weights to likeness
        self.teaching, self._own_odds, self._honesty = array("d"), array("d"), array("d")

    def __len__(self) -> int:
        return len(self.readings)

    def add(self, page: Page, choice: str, characters: int) -> None:
        """Read so much of a page. Until the next `learn`, it is judged by what is known now."""
        subject, interests = self.subject(page.language), self.interests(page.language)
        counts, reading = read(page, characters, subject, interests)
        values = 1 + np.log(np.fromiter(counts.values(), np.float32, len(counts)))
        values /= math.sqrt(values @ values) or 1
        numbers = self.vocabulary.number(counts)
        self._pages.append(numbers, values.tolist())
        likeness = self._scale * (self.weights.take(numbers, mode="clip") @ values)
        self.likeness.append(float(clipped(likeness)))
        self.readings.append(reading)

        teaching = reading.honesty / (1 + math.exp(-TEACHES_LEAST - _weigh(TEACHES, reading)))
        # An interest lifts a page of the topic, and makes no other page relevant.
        interest = INTERESTS * reading.interests * min(1, teaching / SURE) ** 2
        self.teaching.append(CHOICES.get(choice, min(1, teaching * (1 + interest))))
        self._own_odds.append(_weigh(BELONGS, reading) + interest)
        self._honesty.append(reading.honesty)

    def learn(self) -> None:
        count, width = len(self), len(self.vocabulary) + 1
        contrast = self.contrast()
        rarity = self._pages.idf(width, UNSEEN)
        weights = self._pages.total(contrast, width) * rarity
        # A page is no witness for itself.
        likeness = self._pages.dot(weights) - contrast * self._pages.dot(rarity, power=2)
        trust = min(1, max(*self.teaching, 0) / SURE) * count / (count + FEW)
        length = max(CHANCE, float(np.linalg.norm(weights)))
        self.weights, self._scale = trust * weights / length, length / best_mean(likeness)
        self.likeness = array("d", clipped(trust * likeness / best_mean(likeness)))

    def contrast(self) -> Floats:
        """Each page's weight in the mean of the teachers, less that in the mean of the others."""
        teaching = np.array(self.teaching)
        others = 1.01 - teaching.clip(0, 1)
        contrast: Floats = teaching / (np.abs(teaching).sum() or 1) - others / others.sum()
        return contrast

    def odds(self, first: int = 0) -> Floats:
        """The log odds of each page from `first` on, above those of a page with no evidence."""
        return np.add(self._own_odds[first:], np.multiply(LIKENESS, self.likeness[first:]))

    def relevance(self, first: int = 0) -> Floats:
        """How likely each page from `first` on is to be on the topic. The user's word is final."""
        likely = logistic(BELONGS_LEAST + self.odds(first)) * self._honesty[first:]
        teaching = np.array(self.teaching[first:])
        return np.where(np.abs(teaching) > 1, teaching > 0, likely)  # only a choice is beyond 1

    def telling_words(self, text: str, language: str) -> list[str]:
        """The words of a text that say most for the topic, best first, its own name apart."""
        subject, ids = self.subject(language), self.vocabulary.ids
        spellings: dict[int, str] = {}
        for word in _WORD.findall(text.lower()):
            terms = subject.analyse(word)
            if len(terms) == 1 and terms[0] in ids and terms[0] not in subject.terms:
                spellings.setdefault(ids[terms[0]], word)
        weights = self.weights.take(list(spellings), mode="clip").tolist()
        ranked = sorted(zip(weights, spellings.values(), strict=True), reverse=True)
        return [word for weight, word in ranked if weight > 0]


def with_tags(text: float, tags: float | None, k: float) -> Score:
    return blend(text, tags, k, UNKNOWN_TAGS * text)


def best_mean(likeness: Floats) -> float:
    return max(CHANCE, float(np.sort(likeness)[-min(BEST, 1 + len(likeness) // BEST) :].mean()))


def clipped(likeness: Floats) -> Floats:
    """Where every page is on the topic some are still the least alike, so that costs little."""
    return likeness.clip(-0.25, 1.5)


def _weigh(weights: Evidence, reading: Reading) -> float:
    return float(sum(map(mul, weights, reading.evidence))) - weights.kind * ANY_KIND
