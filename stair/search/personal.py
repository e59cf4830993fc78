"""How well the hits of a free query suit the user's interests."""

from collections.abc import Sequence

from tantivy import Query

from stair.search.plan import Plan
from stair.search.queries import both, top_scores
from stair.search.ranking import POOL, Signal, scores_among
from stair.search.scoring import in_field
from stair.search.terms import weigh
from stair.store.index import Index, any_of
from stair.store.record import Record

WEIGHT = 0.4
FIELDS = {"text": 1.0, "title": 0.5, "tags": 0.5, "synonyms": 0.5}


def interests_signal(
    names: Sequence[str], plan: Plan, matches: Query, index: Index, record: Record
) -> Signal:
    """A page suits the user if it has an interest's words, or was crawled for one."""
    asked = {word.terms for word in plan.words}
    words = [word for word in weigh(" ".join(names), index) if word.terms not in asked]
    query = any_of(q for field in FIELDS for q in in_field(field, words, index, FIELDS[field]))
    topics = filter(None, map(record.topics.find, names))
    crawled = {page_id for topic in topics for page_id in record.topics.page_ids(topic.id)}

    def values(wanted: Sequence[int]) -> list[float]:
        worded = scores_among(query, wanted, index)
        return [max(value, 0.5 * (at in crawled)) for at, value in zip(wanted, worded, strict=True)]

    leaders = list(top_scores(both(query, matches), index, POOL))
    return Signal("interests", WEIGHT, leaders, values)
