"""How likely a result is to be on the topic, judged before its page costs a request.

Some engines always answer with something. But a right result may use other words, or come with
no snippet, so one that lacks the topic's words is also judged by the company it keeps.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import unquote

from stair.model import Seed
from stair.relevance.blend import cosine
from stair.text.analyser import analyser

# A result with most of the topic's words is sure, and its fit is its share of them. For the rest,
# fit = TRUST · the sure share of its list + its cosine with the sure results.
TRUST = 0.5
MOST = 0.5
MIN_FIT = 0.2


class Fit:
    """`names` are the ways to say the topic, and `synonyms` maps a term to others."""

    def __init__(
        self, names: Sequence[str], language: str, synonyms: Callable[[str], Sequence[str]]
    ) -> None:
        self._terms = analyser(language).terms
        # Tags and addresses run a phrase together, as in "tidepools".
        spellings = [*names, *("".join(name.split()) for name in names)]
        self._names = [
            [{term, *synonyms(term)} for term in terms]
            for terms in (set(self._terms(name)) for name in spellings)
            if terms
        ]
        self._topic_terms = {term for name in self._names for ways in name for term in ways}

    def share(self, seed: Seed) -> float:
        """How much of one of the topic's names a seed shows."""
        terms = self._words(seed).union(self._terms(unquote(seed.url)))
        shares = (sum(bool(ways & terms) for ways in name) / len(name) for name in self._names)
        return max(shares, default=1.0)

    def sift(self, lists: Sequence[Sequence[Seed]]) -> list[list[Seed]]:
        """The same lists, each seed scored by its fit, or 0 if it is not worth a request."""
        shares = [[self.share(seed) for seed in seeds] for seeds in lists]
        sure = {
            seed.url: self._words(seed)
            for seeds, their in zip(lists, shares, strict=True)
            for seed, share in zip(seeds, their, strict=True)
            if share > MOST
        }
        counts = Counter(term for words in sure.values() for term in words - self._topic_terms)
        profile = {term: math.log1p(count) for term, count in counts.items()}

        def judge(seed: Seed, share: float, trust: float) -> Seed:
            words = self._words(seed)
            if share > MOST or not words:
                return replace(seed, score=max(share, MOST))
            fit = TRUST * trust + cosine(dict.fromkeys(words, 1.0), profile)
            return replace(seed, score=min(fit, MOST) if fit >= MIN_FIT else 0.0)

        sifted = []
        for seeds, their in zip(lists, shares, strict=True):
            trust = sum(share > MOST for share in their) / max(1, len(their))
            sifted.append([judge(*pair, trust) for pair in zip(seeds, their, strict=True)])
        return sifted

    def _words(self, seed: Seed) -> set[str]:
        return set(self._terms(" ".join([seed.title, seed.snippet, *(t.name for t in seed.tags)])))
