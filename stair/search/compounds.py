"""Words within words, and words that are written both joined and apart."""

import re
from collections.abc import Iterator

from tantivy import Query

from stair.search.clauses import literal, phrase
from stair.search.terms import Word, any_term, is_known
from stair.store.index import Index
from stair.text.analyser import analyser
from stair.text.parts import COMPOUNDING, SHORTEST_PART, split_camel_case

MAX_JOINED = 40  # letters


def longer_words(word: Word, index: Index) -> Iterator[Query]:
    """For the pages that have it in maxRetryDelay, Regenwassertonne or 3.10.4, or completed."""
    yield any_term("parts", word.terms, index)
    if word.beginning:
        yield Query.regex_query(index.schema, "text", f"{literal(word.beginning)}.*")
    other_part = f"([a-z]{{{SHORTEST_PART},}})?"
    for term in word.terms:
        if term.replace(".", "").isdecimal():
            yield Query.regex_query(index.schema, "text", rf"{literal(term)}\..*")
        elif len(term) >= SHORTEST_PART and COMPOUNDING.intersection(index.languages):
            # The stem of a word that begins a compound is followed by its ending, however short.
            yield Query.regex_query(index.schema, "compounds", f"{other_part}{literal(term)}.*")


def other_spellings(typed: str, index: Index) -> Iterator[str]:
    """Those that pages have: Wi-Fi for wifi, email for e-mail, max_delay for maxDelay."""
    word = typed.strip("?!.,;:()*")
    if word.isalnum():
        others = [split_camel_case(word), *map(" ".join, _halves(word, index))]
    else:
        others = [re.sub(r"(?<=[^\W\d_])[-‐‑_.'’\u200c](?=[^\W\d_]{2})", "", word)]
    return (
        other for other in others if other != word and index.count(phrase("text", other, index))
    )


def compound_parts(typed: str, index: Index) -> list[str]:
    """The two words of a compound that no page has whole, in a language that joins them freely."""
    if not COMPOUNDING.intersection(index.languages[:1]):
        return []
    return max(
        (list(pair) for pair in _halves(typed.strip("?!.,;:()*"), index)),
        key=lambda pair: min(map(len, pair)),
        default=[],
    )


def _halves(word: str, index: Index) -> Iterator[tuple[str, str]]:
    """Each way to part a word that no page has into two that some have."""

    def is_word(text: str) -> bool:
        return is_known(*(analyser(code).term(text) for code in index.languages), index=index)

    if word.isalpha() and len(word) <= MAX_JOINED and not is_word(word):
        pairs = ((word[:at], word[at:]) for at in range(1, len(word) - 1))
        yield from (pair for pair in pairs if all(map(is_word, pair)))
