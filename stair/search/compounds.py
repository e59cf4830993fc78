"""Words within words, and words that are written both joined and apart."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from tantivy import Occur, Query

from stair.model import Page
from stair.search.queries import literal, phrase, top_scores
from stair.search.terms import Word, any_term, each_term, is_known
from stair.store.index import Index, any_of
from stair.text.analyser import analyser
from stair.text.parts import COMPOUNDING, SHORTEST_PART, camel_case_words, split_camel_case

MAX_JOINED = 40  # letters
FEW_TERMS = 40  # so many are quicker to look up one by one than to match with a pattern


def longer_words(word: Word, index: Index) -> Iterator[Query]:
    """For the pages that have it in maxRetryDelay, Regenwassertonne or 3.10.4, or completed."""
    if any(index.searcher.doc_freq("parts", term) for term in word.terms):
        yield from each_term("parts", word.terms, index)
    if word.beginning:
        yield from _beginning_with(word.beginning, index)
    for field, pattern in _patterns(word, index.languages, literal):
        yield Query.regex_query(index.schema, field, pattern)


def _beginning_with(letters: str, index: Index) -> list[Query]:
    found = index.searcher.terms_with_prefix("text", letters, limit=FEW_TERMS)
    if len(found) < FEW_TERMS:
        return each_term("text", (term for term, _ in found), index)
    return [Query.regex_query(index.schema, "text", f"{literal(letters)}.*")]


def with_longer_words(word: Word, pages: Mapping[int, Page], index: Index) -> Word:
    """With the terms by which these pages were found, so that snippets can show them."""
    whole = word._replace(beginning="")  # a snippet knows a completion when it sees one
    if not (longer := list(longer_words(whole, index))):
        return word
    needed = [
        (Occur.Must, any_of(longer)),
        (Occur.Must, index.pages([*pages])),
        (Occur.MustNot, any_term("text", word.terms, index)),
    ]
    terms = set(word.terms)
    for page_id in top_scores(Query.boolean_query(needed), index, len(pages) + 1):
        terms.update(_longer_terms(whole, pages[page_id]))
    return word._replace(terms=tuple(sorted(terms)))


def _longer_terms(word: Word, page: Page) -> Iterator[str]:
    words, text = analyser(page.language), f"{page.title}\n{page.text}"
    for name in set(camel_case_words(text)):
        if not set(word.terms).isdisjoint(words.all_terms(split_camel_case(name))):
            yield words.term(name)
    patterns = [p for _, p in _patterns(word, [words.language], re.escape)]
    if patterns:
        yield from filter(re.compile("|".join(patterns)).fullmatch, set(words.all_terms(text)))


def _patterns(
    word: Word, languages: Sequence[str], escape: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    """Of the longer terms, each with the field that has them."""
    for term in word.terms:
        if term.replace(".", "").isdecimal():
            yield "text", rf"{escape(term)}\.[0-9.]*"
        elif len(term) >= SHORTEST_PART and COMPOUNDING.intersection(languages):
            # What follows a stem may be only its ending, so that is of any length.
            yield "compounds", f"([a-z]{{{SHORTEST_PART},}})?{escape(term)}[a-z]*"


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
