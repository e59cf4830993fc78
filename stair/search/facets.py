"""Counts of tags, sites and years among the pages that match."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from tantivy import Query

from stair.search.queries import both, count_all, matching
from stair.search.results import Facets
from stair.search.syntax import Clause
from stair.store.index import Index
from stair.text.analyser import analyser
from stair.text.tags import tag_key

SHOWN = 10
# More are counted than shown, since spellings of one tag are then shown as one.
COUNTED = 100

Counts = list[tuple[str, int]]

_known: WeakKeyDictionary[Index, dict[tuple[str, str], bool]] = WeakKeyDictionary()


def count_facets(matches: Query, index: Index) -> Facets:
    """Each count is that of the hits which its filter leaves."""
    fields = ("tag", "site", "year")
    request = {field: {"terms": {"field": field, "size": COUNTED}} for field in fields}
    answer = index.searcher.aggregate(matches, request)
    tags, sites, years = (
        _commonest((str(bucket["key"]), bucket["doc_count"]) for bucket in answer[field]["buckets"])
        for field in fields
    )

    def recounted(field: str, counts: Counts) -> dict[str, int]:
        """tag:food finds "slow food" too, and site: finds subdomains."""
        true = dict(counts[:SHOWN])
        for value in true:
            if _finds_others(field, value, index):
                chosen = matching(Clause(field, value, ""), index)
                true[value] = count_all(both(chosen, matches), index)
        return dict(_commonest(item for item in true.items() if item[1]))

    spellings = {tag_key(name): (name, count) for name, count in reversed(tags)}
    return Facets(
        recounted("tag", _commonest(spellings.values())),
        recounted("site", sites),
        dict(years[:SHOWN]),
    )


def _finds_others(field: str, value: str, index: Index) -> bool:
    """Whether its filter finds other pages than those with just this value."""
    if _most_found(field, value, index) == index.searcher.doc_freq(field, value):
        return False
    known = _known.setdefault(index, {})
    if (field, value) not in known:
        exact = Query.term_query(index.schema, field, value, "basic")
        chosen = matching(Clause(field, value, ""), index)
        known[field, value] = count_all(chosen, index) != count_all(exact, index)
    return known[field, value]


def _most_found(field: str, value: str, index: Index) -> int:
    """A bound on the pages that its filter finds, which costs no search."""
    pages_with = index.searcher.doc_freq
    if field == "site":
        return pages_with("domains", value)
    readings = {tuple(analyser(code).all_terms(value)) for code in index.languages}
    return sum(min((pages_with("tags", term) for term in terms), default=0) for terms in readings)


def _commonest(counts: Iterable[tuple[str, int]]) -> Counts:
    return sorted(counts, key=lambda item: (-item[1], item[0]))
