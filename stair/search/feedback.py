"""What the best hits of a long query have in common, as evidence for the others."""

import math
from collections import defaultdict
from collections.abc import Sequence

from stair.search.ranking import Candidate, Signal, scores_among
from stair.search.scoring import in_field
from stair.search.terms import Word, idf
from stair.store.index import Index, any_of
from stair.store.record import Record
from stair.text.analyser import analyser

# A few keywords mean just themselves. A question has words that its answers do not use.
LEAST_WORDS = 6
WEIGHT = 0.4
PAGES = 8
OPENING = 1500  # characters read of each
CONSIDERED = 60
TERMS = 20


def feedback_signal(candidates: Sequence[Candidate], index: Index, record: Record) -> Signal:
    best = {c.page_id: c.bm25 for c in sorted(candidates, key=lambda c: (-c.bm25, c.url))[:PAGES]}
    shared: dict[str, float] = defaultdict(float)
    for page_id, page in record.pages.each(best).items():
        counts = analyser(page.language).counts(f"{page.title} {page.text[:OPENING]}")
        share = best[page_id] ** 2 / (math.hypot(*counts.values()) or 1)
        for term, count in counts.items():
            shared[term] += share * count
    words = [
        Word((term,), shared[term] * idf((term,), index))
        for term in sorted(shared, key=lambda term: -shared[term])[:CONSIDERED]
    ]
    query = any_of(in_field("text", sorted(words, key=lambda word: -word.weight)[:TERMS], index))
    # The best hit keeps its place: it may be the one answer among pages that are only related.
    first = {c.page_id for c in candidates if c.bm25 == max(best.values())}

    def values(ids: Sequence[int]) -> list[float]:
        likeness = scores_among(query, ids, index)
        return [1.0 if at in first else like for at, like in zip(ids, likeness, strict=True)]

    return Signal("like the best hits", WEIGHT, (), values)
