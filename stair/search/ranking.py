"""Ranking a free query: tantivy gives the candidates, and the blend orders them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from tantivy import Query

from stair.model import Page, Score
from stair.relevance.blend import UNKNOWN_TAGS, blend
from stair.search.plan import Plan
from stair.search.queries import both, count_all, page_ids, scored_by, top_scores
from stair.search.scoring import in_field, of_best_heading
from stair.search.terms import pages_with
from stair.store.index import Index, Match, any_of

POOL = 30
# TF-IDF orders pages otherwise than the BM25 that finds them, so it asks for more.
TFIDF_POOL = 150
MAX_TIED = 5_000


class Signal(NamedTuple):
    """Evidence beside the words, which takes `weight` of the text score."""

    name: str
    weight: float
    leaders: Sequence[int]  # the pages that it would put first
    values: Callable[[Sequence[int]], Sequence[float]]  # 0..1, for the pages with these ids


class Candidate(NamedTuple):
    page_id: int
    url: str
    bm25: float
    tags: str  # their terms


class Scored(NamedTuple):
    page_id: int
    score: Score


def gather(
    plan: Plan, matches: Query, index: Index, wanted: int, signals: Iterable[Signal] = ()
) -> tuple[int, list[Candidate]]:
    """How many pages match, and those that could be among the best `wanted`."""
    total, limit = count_all(matches, index), max(POOL, 2 * wanted)
    scored = partial(scored_by, plan.full_score())
    if total > limit:
        rough = plan.rough_score(matches)
        ids = page_ids(_best(rough, index, wanted, limit), index)
        if len(ids) < limit:  # the other hits have only synonyms, tags or longer words
            ids += page_ids(_best(scored(matches), index, wanted, limit), index)
        for query in _overlooked(plan, rough, matches, index):
            ids += top_scores(query, index, wanted)
        for leaders in (signal.leaders for signal in signals):
            ids += top_scores(both(index.pages(leaders), matches), index, len(leaders) + 1)
        matches, limit = index.pages(ids), len(ids) + 1
    hits = index.searcher.search(scored(matches), limit, count=False).hits
    return total, _candidates(hits, plan, index)


def _overlooked(plan: Plan, rough: Query, matches: Query, index: Index) -> Iterator[Query]:
    """For the hits that may rank high though their BM25 is low."""
    if index.searcher.doc_freq("long", True):
        yield both(rough, Query.term_query(index.schema, "long", True))
    if by_tags := list(in_field("tags", plan.words, index)):
        yield both(any_of(by_tags), matches)


def scores_among(query: Query, ids: Sequence[int], index: Index) -> list[float]:
    """Each page's score, as a share of the best."""
    scores = top_scores(both(query, index.pages(ids)), index, len(ids) + 1)
    return _scaled([_steady(scores.get(page_id, 0.0)) for page_id in ids])


def by_bm25(
    candidates: Sequence[Candidate], plan: Plan, k: float, signals: Sequence[Signal], n: int
) -> list[Scored]:
    """The best `n`, in order."""
    ids = [candidate.page_id for candidate in candidates]
    texts = _scaled([candidate.bm25 for candidate in candidates])
    parts = {"bm25": texts} | {signal.name: list(signal.values(ids)) for signal in signals}
    for name, weight, _, _ in signals:
        texts = [a + weight * (b - a) for a, b in zip(texts, parts[name], strict=True)]
    length = math.hypot(*(word.weight for word in plan.words)) or 1
    cosines = cache(lambda tags: _tag_cosine(plan.weights, length, tags))
    scores = [
        blend(text, cosines(candidate.tags), k, UNKNOWN_TAGS * text)
        for text, candidate in zip(texts, candidates, strict=True)
    ]
    order = sorted(range(len(ids)), key=lambda at: (-scores[at].value, candidates[at].url))
    explained = {at: tuple((name, part[at]) for name, part in parts.items()) for at in order[:n]}
    return [Scored(ids[at], scores[at]._replace(parts=why)) for at, why in explained.items()]


def by_tfidf(
    pages: Mapping[int, Page], sought: str, index: Index, k: float, n: int
) -> list[Scored]:
    """The best `n` by STAIR's formula as it was published."""
    from stair.relevance.tfidf import idf, page_counts, published_score

    idf_of = cache(lambda term: idf(pages_with((term,), index), index.size))
    scored = [
        Scored(page_id, published_score(sought, page, page_counts(page), k, idf_of))
        for page_id, page in pages.items()
    ]
    return sorted(scored, key=lambda item: (-item.score.value, pages[item.page_id].url))[:n]


def _best(query: Query, index: Index, wanted: int, limit: int) -> list[Match]:
    """Where the cut would part equal scores it moves down, since ties break by URL."""
    hits = index.searcher.search(query, limit, count=False).hits
    if len(hits) == limit and math.isclose(hits[-1][0], hits[wanted - 1][0], rel_tol=1e-5):
        last = hits[-1][0] * (1 - 1e-5)
        hits = index.searcher.search(query, max(limit, MAX_TIED), count=False).hits
        hits = [hit for hit in hits if hit[0] >= last]
    return hits


def _candidates(hits: Sequence[Match], plan: Plan, index: Index) -> list[Candidate]:
    priors = index.searcher.fast_field_values("prior", [address for _, address in hits])
    candidates = []
    for page_id, (score, address), prior in zip(page_ids(hits, index), hits, priors, strict=True):
        page = index.searcher.doc(address)
        text = (score + of_best_heading(plan.weights, page["headings"][0])) * (prior or 1)
        candidates.append(Candidate(page_id, page["url"][0], _steady(text), " ".join(page["tags"])))
    return candidates


def _tag_cosine(weights: Mapping[str, float], length: float, tags: str) -> float | None:
    """The query's terms weigh their idf, and the tags' terms their count."""
    if not tags:
        return None
    terms = tags.split()
    if weights.keys().isdisjoint(terms):
        return 0.0
    counts = Counter(terms)
    dot = sum(weights.get(term, 0) * count for term, count in counts.items())
    return min(1.0, dot / (length * math.hypot(*counts.values())))


def _steady(score: float) -> float:
    """tantivy sums in an order that depends on its segments, which shows in the last digit."""
    return float(f"{score:.6g}")


def _scaled(values: Sequence[float]) -> list[float]:
    best = max(values, default=0) or 1
    return [value / best for value in values]
