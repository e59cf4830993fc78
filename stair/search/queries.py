"""Building and running tantivy queries. They are made of terms, so no text is read as syntax."""

import re
from collections.abc import Sequence
from itertools import islice, product

from tantivy import FieldType, Occur, Query

from stair.search.syntax import Clause
from stair.search.terms import terms_of
from stair.store.index import Index, Match, any_of
from stair.text.analyser import analyser, is_unspaced

MAX_SITE = 200
MAX_NESTED = 40  # queries, each of which is copied into the next
MAX_READINGS = 16  # of a phrase whose words may each have been meant with accents


def matching(clause: Clause, index: Index) -> Query:
    match clause.kind:
        case "site":
            return _site(clause.text, index)
        case "after":
            return _dates(int(clause.text), None, index)
        case "before":
            return _dates(None, int(clause.text) - 1, index)
        case "tag":
            return phrase("tags", clause.text, index)
        case "title":
            return phrase("title", clause.text, index)
    return phrase("text", clause.text, index)


def phrase(field: str, text: str, index: Index) -> Query:
    """These words in this order, in any language of the index."""
    if len(text) == 1 and is_unspaced(text):
        return Query.regex_query(index.schema, field, f"{analyser().term(text)}.*")
    readings: set[tuple[tuple[int, str], ...]] = set()
    for words in map(analyser, index.languages):
        choices = [
            [(position, term) for term in terms_of(text, token, words, index)]
            for position, token in enumerate(words.tokens(text))
            # The character that ends a run is already in the pair before it.
            if not (token.stop and is_unspaced(text[token.start]))
        ]
        readings.update(islice(product(*choices), MAX_READINGS))
    return any_of(
        Query.phrase_query(index.schema, field, list(terms))
        if len(terms) > 1
        else Query.term_query(index.schema, field, terms[0][1])
        for terms in sorted(filter(None, readings))
    )


def _site(address: str, index: Index) -> Query:
    """A host with its subdomains, on any port and path unless one is named."""
    host, _, path = address.split("://")[-1].partition("/")
    host = host.lower().removeprefix("*").strip(".").removeprefix("www.")
    if not address.isascii():
        from stair.net.urls import normalise

        host, _, path = (normalise(f"http://{host}/{path}") or "//")[7:].partition("/")
    if len(address) > MAX_SITE or len(path) > MAX_SITE:
        return Query.empty_query()
    if not path and ":" not in host:
        return Query.term_query(index.schema, "domains", host, "basic")
    pattern = rf"https?://([^/]*\.)?{literal(host)}(:[0-9]+)?/{literal(path)}.*"
    return Query.regex_query(index.schema, "url", pattern)


def both(scored: Query, needed: Query) -> Query:
    """The pages that match both, scored by the first alone."""
    return Query.boolean_query([(Occur.Must, scored), (Occur.Must, unscored(needed))])


def scored_by(parts: Sequence[Query], pages: Query) -> Query:
    """These pages, each with the sum of the parts.

    A union is scored thousands of pages at a time, so it is quicker to add one part after another.
    """
    pages = unscored(pages)
    for part in parts if len(parts) <= MAX_NESTED else [any_of(parts)]:
        pages = Query.boolean_query([(Occur.Must, pages), (Occur.Should, part)])
    return pages


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0)


def count_all(query: Query, index: Index) -> int:
    """Quicker than `Index.count` where many pages match, as an aggregation scores none."""
    answer = index.searcher.aggregate(query, {"pages": {"value_count": {"field": "id"}}})
    return int(answer["pages"]["value"])


def top_scores(query: Query, index: Index, limit: int) -> dict[int, float]:
    hits = index.searcher.search(query, limit, count=False).hits
    return dict(zip(page_ids(hits, index), (score for score, _ in hits), strict=True))


def page_ids(hits: Sequence[Match], index: Index) -> list[int]:
    values = index.searcher.fast_field_values("id", [address for _, address in hits])
    return [int(value or 0) for value in values]


def literal(text: str) -> str:
    """As a part of one of tantivy's regular expressions."""
    return re.sub(r"\W", lambda match: f"\\x{{{ord(match[0]):x}}}", text)


def _dates(first: int | None, last: int | None, index: Index) -> Query:
    return Query.range_query(index.schema, "date", FieldType.Integer, first, last)
