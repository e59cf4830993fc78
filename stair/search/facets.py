"""Counts of tags, sites and years among the pages that match."""

from collections.abc import Callable, Iterable
from functools import partial

from tantivy import Query

from stair.search.clauses import both, phrase, site
from stair.search.results import Facets
from stair.store.index import Index
from stair.text.tags import tag_key

SHOWN = 10
# More are counted than shown, since spellings of one tag are then shown as one.
COUNTED = 100

Counts = list[tuple[str, int]]


def count_facets(matches: Query, index: Index) -> Facets:
    """Each count is that of the hits which its filter leaves."""
    fields = ("tag", "site", "year")
    request = {field: {"terms": {"field": field, "size": COUNTED}} for field in fields}
    answer = index.searcher.aggregate(matches, request)
    tags, sites, years = (
        _commonest((str(bucket["key"]), bucket["doc_count"]) for bucket in answer[field]["buckets"])
        for field in fields
    )

    def recounted(field: str, counts: Counts, chosen: Callable[..., Query]) -> dict[str, int]:
        """tag:food finds "slow food" too, and site: finds subdomains."""
        true = dict(counts[:SHOWN])
        for value in true:
            pages = chosen(value, index=index)
            if index.dead or index.count(pages) != index.searcher.doc_freq(field, value):
                true[value] = index.count(both(matches, pages))
        return dict(_commonest(item for item in true.items() if item[1]))

    spellings = {tag_key(name): (name, count) for name, count in reversed(tags)}
    return Facets(
        recounted("tag", _commonest(spellings.values()), partial(phrase, "tags")),
        recounted("site", sites, site),
        dict(years[:SHOWN]),
    )


def _commonest(counts: Iterable[tuple[str, int]]) -> Counts:
    return sorted(counts, key=lambda item: (-item[1], item[0]))
