"""One search, from the typed text to ranked pages."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tantivy import Query

from stair.model import Ranked
from stair.options import Ranking
from stair.search import pasted
from stair.search import ranking as ranker
from stair.search.compounds import with_longer_words
from stair.search.feedback import LEAST_WORDS, feedback_signal
from stair.search.plan import Plan
from stair.search.syntax import as_begun
from stair.search.terms import Word
from stair.store.index import Index
from stair.store.record import Record


class Found(NamedTuple):
    total: int
    ranked: list[Ranked]
    words: Sequence[Word]
    matches: Query
    phrases: Sequence[str] = ()  # to show as they were typed, if a page has them


class Searcher:
    """`meaning` is the embedding model's view of a query, when the model is switched on."""

    def __init__(
        self,
        record: Record,
        index: Index,
        ranking: Ranking,
        meaning: Callable[[str], ranker.Signal] | None = None,
    ) -> None:
        self._record, self._index, self._ranking, self._meaning = record, index, ranking, meaning

    def find(
        self, text: str, n: int, within: Sequence[int] | None = None, unfinished: bool = False
    ) -> Found:
        """The best `n` pages of the whole index, or of those `within`."""
        index, ranking = self._index, self._ranking
        query = pasted.read(as_begun(text) if unfinished else text, index)
        if not any(query):
            return Found(0, [], [], Query.empty_query())
        plan = Plan(query, index, ranking.synonyms, within)
        sought, named = query.sought, self._named_pages(query.words)
        signals = [self._meaning(sought)] if self._meaning and sought else []
        matches = plan.matches([*named, *(at for signal in signals for at in signal.leaders)])
        signals += self._further_signals(plan, matches, named)
        if ranking.scoring == "tfidf":
            total, candidates = ranker.gather(plan, matches, index, max(n, ranker.TFIDF_POOL))
            pages = self._record.pages.each(candidate.page_id for candidate in candidates)
            best = ranker.by_tfidf(pages, sought, index, ranking.k, n)
        else:
            total, candidates = ranker.gather(plan, matches, index, n, signals)
            if len(plan.words) >= LEAST_WORDS:
                signals.insert(0, feedback_signal(candidates, index, self._record))
            best = ranker.by_bm25(candidates, plan, ranking.k, signals, n)
        pages = self._record.pages.each(page_id for page_id, _ in best)
        ranked = [Ranked(pages[page_id], score) for page_id, score in best if page_id in pages]
        words = [with_longer_words(word, pages, index) for word in plan.words]
        phrases = [one for one in plan.phrases if not (unfinished and one.endswith("*"))]
        return Found(total, ranked, words + plan.respelt_words, matches, phrases)

    def _named_pages(self, words: Sequence[str]) -> list[int]:
        """The stored pages whose addresses were typed."""
        addresses = [
            word.rstrip("*") for word in words if "://" in word or "." in word.strip(".,")[1:-1]
        ]
        return list(filter(None, map(self._record.pages.find_typed, addresses)))

    def _further_signals(self, plan: Plan, matches: Query, named: list[int]) -> list[ranker.Signal]:
        signals = []
        if self._ranking.personal and (names := list(self._record.profile.interests())):
            from stair.search.personal import interests_signal

            signals.append(interests_signal(names, plan, matches, self._index, self._record))
        if named:
            signals.append(
                ranker.Signal("address", 0.8, named, lambda ids: [float(at in named) for at in ids])
            )
        return signals
