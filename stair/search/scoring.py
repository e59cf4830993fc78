"""The evidence that adds up to a page's text score, mostly as tantivy queries.

Each weight is in units of a word's idf. BM25 gives a word between 0 and 2.2 of them. Most of the
rest takes no account of a page's length, so that a long page is found by one of its sections.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from tantivy import Query

from stair.search.queries import phrase
from stair.search.terms import Word, any_term, completions, idf, weigh
from stair.store.index import Index, any_of
from stair.text import bm25
from stair.text.analyser import analyser, is_unspaced, stop_terms
from stair.text.letters import is_han

TITLE = 0.7  # BM25 of the title, which the text holds too
PRESENCE = 0.5
HEADING = 0.5
BEST_HEADING = 0.7
DEFINITION = 2.0
EXACT = 1.5
KIN = 0.5
OTHER_SPELLING = 0.5
NEAR = 0.3  # two neighbours in the query with at most `GAP` words between
ADJACENT = 0.15  # BM25 of the two as a phrase
VERBATIM = 0.2  # three in a row, stop words included

GAP = 4
ROOT = 5  # letters


def of_words(words: Sequence[Word], index: Index) -> list[Query]:
    return [*in_field("text", words, index), *in_field("title", words, index, TITLE)]


def in_field(field: str, words: Iterable[Word], index: Index, weight: float = 1) -> Iterator[Query]:
    """BM25 with each word's own idf. tantivy's differs by field, and counts removed pages."""
    for word in words:
        for term in word.terms:
            if pages := index.searcher.doc_freq(field, term):
                boost = weight * word.weight / bm25.idf(pages, index.size + index.dead)
                yield Query.boost_query(Query.term_query(index.schema, field, term, "freq"), boost)


def of_presence(word: Word, found: Iterable[Query]) -> Query:
    """All that a synonym or a longer word earns. The word itself earns BM25 on top, and so wins
    however long its page."""
    return Query.const_score_query(any_of(found), PRESENCE * word.weight)


def of_completions(word: Word, index: Index) -> Iterator[Query]:
    """These order the pages that only complete a begun word, below those that have it."""
    longer = tuple(sorted(completions(word.beginning, index).difference(word.terms)))
    yield Query.const_score_query(any_term("text", word.terms, index), EXACT * word.weight)
    yield Query.const_score_query(any_term("title", longer, index), TITLE * word.weight)


def of_headings(words: Iterable[Word], index: Index) -> Iterator[Query]:
    for word in words:
        found = any_term("headings", word.terms, index)
        yield Query.const_score_query(found, HEADING * word.weight)


def of_best_heading(weights: Mapping[str, float], headings: str) -> float:
    """For the one heading that has most of the query's terms, and least else."""
    best = 0.0
    # Few headings have any of the terms, and to look in the line is quicker than to split it.
    held = [term for term in weights if term in headings]
    lines = headings.split("\n") if held else []
    for terms in map(str.split, {line for term in held for line in lines if term in line}):
        if shared := [weights[term] for term in weights.keys() & terms]:
            size = max(len(shared), len(set(terms) - stop_terms()))
            best = max(best, math.fsum(shared) * len(shared) / size)
    return BEST_HEADING * best


def of_definition(name: str, index: Index) -> Query:
    """For a name of several words, such as os.path.join, that stands whole in a heading."""
    weight = sum(word.weight for word in weigh(name, index))
    return Query.const_score_query(phrase("headings", name, index), DEFINITION * weight)


def of_kin(words: Iterable[Word], index: Index) -> Iterator[Query]:
    """Words with the same first letters. Stemmers other than the English one miss many forms."""
    for word in words:
        term = word.terms[0]
        if (index.languages[0] != "en" or not term.isascii()) and not word.beginning:
            kin = (*word.terms, *_kin(term, index))
            yield Query.const_score_query(any_term("text", kin, index), KIN * idf(kin, index))


def _kin(term: str, index: Index) -> set[str]:
    if is_han(term[0]):  # each character has a meaning
        return completions(term[0], index)
    has_root = len(term) >= ROOT - 1 and not is_unspaced(term[0])
    return completions(term[:ROOT], index) if has_root else set()


def of_spelling(text: str, index: Index) -> Query:
    """tantivy weighs a phrase as all its words together, though here they stand for one."""
    parts = len(analyser().all_terms(text))
    return Query.boost_query(phrase("text", text, index), OTHER_SPELLING / parts)


def of_closeness(text: str, index: Index) -> Iterator[Query]:
    """For the query's neighbours that are near each other in a page, or as they were typed."""
    words, schema = analyser(index.languages[0]), index.schema
    content, every = words.terms(text), words.all_terms(text)
    for pair in sorted({pair for pair in pairwise(content) if pair[0] != pair[1]}):
        yield Query.boost_query(Query.phrase_query(schema, "text", list(pair)), ADJACENT)
        near = Query.phrase_query(schema, "text", list(pair), GAP)
        yield Query.const_score_query(near, NEAR * min(idf((term,), index) for term in pair))
    if len(every) == len(content):  # keywords, whose pairs have said it all
        return
    for run in sorted(set(zip(every, every[1:], every[2:], strict=False))):
        found = Query.phrase_query(schema, "text", list(run))
        yield Query.const_score_query(found, VERBATIM * sum(idf((term,), index) for term in run))
