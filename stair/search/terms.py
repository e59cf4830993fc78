"""A query's words as the index knows them, in each language that it holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tantivy import Occur, Query

from stair.store.index import Index, any_of
from stair.text import bm25
from stair.text.analyser import Analyser, Token, analyser, is_unspaced
from stair.text.letters import normalised, unaccented

COMPLETIONS = 12  # those that are scored and highlighted; any completion matches
SHORTEST_STEM = 4


class Word(NamedTuple):
    """One word of the query. Its `terms` differ where languages stem it differently."""

    terms: tuple[str, ...]
    weight: float  # how often it was typed, times its idf
    beginning: str = ""  # of the longer words that it stands for too


def weigh(text: str, index: Index) -> list[Word]:
    """The words that carry meaning. One that a * follows may be only a beginning."""
    if "://" in text:
        text = re.sub(r"\bhttps?://(www\.)?", " ", text)
    readings = {code: list(analyser(code).tokens(text)) for code in index.languages}
    tokens = readings[_language_of(readings, index)]
    spellings: dict[int, set[str]] = defaultdict(set)
    for code, reading in readings.items():
        for token in reading:
            spellings[token.start].update(terms_of(text, token, analyser(code), index))
    counts: Counter[tuple[tuple[str, ...], str]] = Counter()
    for token in [token for token in tokens if not token.stop] or tokens:
        terms, beginning = spellings[token.start], _beginning(token, text)
        if beginning and not _is_whole(beginning, terms, index):
            terms |= completions(beginning, index)
        counts[tuple(sorted(terms)), beginning] += 1
    return [Word(terms, n * idf(terms, index), begun) for (terms, begun), n in counts.items()]


def terms_of(text: str, token: Token, words: Analyser, index: Index) -> list[str]:
    """Its term, and the others that it has where the query or a page leaves out its accents."""
    if words.language == "en":
        return [token.term]
    typed = normalised(text[token.start : token.end])
    if typed != unaccented(typed):
        is_whole = is_known(token.term, index=index)
        return [token.term] if is_whole else [token.term, words.unaccented_term(typed)]
    accented = index.searcher.terms_with_prefix("accents", f"{token.term}=")
    return [token.term, *(pair.partition("=")[2] for pair, _ in accented)]


def completions(beginning: str, index: Index) -> set[str]:
    """The commonest stems that it begins or, once it has outgrown its stem, those that begin it."""
    limit = None if is_unspaced(beginning[0]) else COMPLETIONS
    longer = {term for term, _ in index.searcher.terms_with_prefix("text", beginning, limit=limit)}
    sizes = range(max(SHORTEST_STEM, len(beginning) - 6), len(beginning))
    return longer or {beginning[:size] for size in sizes}


def is_known(*terms: str, index: Index) -> bool:
    return any(index.searcher.doc_freq("text", term) for term in terms)


def idf(terms: tuple[str, ...], index: Index) -> float:
    return bm25.idf(pages_with(terms, index), index.size)


def pages_with(terms: tuple[str, ...], index: Index) -> int:
    """How many pages hold any of `terms`, so that scores do not depend on the index's past."""
    counts = [count for term in terms if (count := index.searcher.doc_freq("text", term))]
    if len(counts) <= 1 and not index.dead:
        return sum(counts)
    return index.count(any_term("text", terms, index))


def any_term(field: str, terms: tuple[str, ...], index: Index) -> Query:
    return any_of(each_term(field, terms, index))


def each_term(field: str, terms: Iterable[str], index: Index) -> list[Query]:
    """For a union that has other parts too: tantivy is far slower with one union inside another."""
    return [Query.term_query(index.schema, field, term, "basic") for term in terms]


def _beginning(token: Token, text: str) -> str:
    """A lone character of a script that is indexed in pairs begins any of its pairs."""
    typed = text[token.start : token.end]
    if text.startswith("*", token.end) or (len(typed) == 1 and is_unspaced(typed)):
        return token.term if is_unspaced(typed[0]) else unaccented(normalised(typed))
    return ""


def _is_whole(beginning: str, terms: set[str], index: Index) -> bool:
    """Whether it is a word as it stands. "gravi" is not, though it is the stem of "gravy"."""
    is_stem = len(beginning) > SHORTEST_STEM and beginning.endswith("i")
    return not (is_stem or is_unspaced(beginning[0])) and is_known(*terms, index=index)


def _language_of(readings: dict[str, list[Token]], index: Index) -> str:
    """Whose stop words to drop. "war" is a German one, so in "cold war" it is "cold" that tells."""
    stops = {code: {t.start for t in tokens if t.stop} for code, tokens in readings.items()}
    disputed = set().union(*stops.values())
    if all(starts == disputed for starts in stops.values()):
        return index.languages[0]

    def claim(code: str) -> tuple[int, int]:
        terms = tuple(token.term for token in readings[code] if token.start not in disputed)
        both = (Query.term_query(index.schema, "language", code), any_term("text", terms, index))
        pages = index.count(Query.boolean_query([(Occur.Must, query) for query in both]))
        return pages, -len(stops[code])

    return max(readings, key=claim)
