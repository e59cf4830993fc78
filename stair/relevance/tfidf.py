"""Classic TF-IDF cosine: the text side of STAIR's formula as it was published."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from stair.model import Page, Score
from stair.relevance.blend import blend, cosine
from stair.text.analyser import analyser

Counts = Mapping[str, int]


def idf(pages_with_term: int, pages: int) -> float:
    """The 1 keeps a word that is on every page, as a topic's own words may be, from vanishing."""
    return 1 + math.log((1 + pages) / (1 + pages_with_term))


def published_score(
    query: str, page: Page, counts: Counts, k: float, idf_of: Callable[[str], float]
) -> Score:
    """k · TF-IDF + (1 − k) · tag cosine, which is 0 for a page without tags."""
    asked = analyser(page.language).counts(query)
    text = cosine(
        {term: count * idf_of(term) for term, count in asked.items()},
        {term: count * idf_of(term) for term, count in counts.items()},
    )
    return blend(text, tag_cosine(asked, page), k)._replace(parts=(("tfidf", text),))


def tag_cosine(query: Counts, page: Page) -> float | None:
    """None when the page has no tags."""
    tags = page.tags and analyser(page.language).counts(" ".join(page.tag_names))
    return cosine(query, tags) if tags else None


def page_counts(page: Page) -> Counter[str]:
    return analyser(page.language).counts(f"{page.title}\n{page.text}")


class Collection:
    """Document frequencies, which grow as pages are added."""

    def __init__(self) -> None:
        self.pages = 0
        self.frequencies: Counter[str] = Counter()

    def add(self, terms: Iterable[str]) -> None:
        """`terms` are one page's, each given once."""
        self.pages += 1
        self.frequencies.update(iter(terms))

    def idf(self, term: str) -> float:
        return idf(self.frequencies.get(term, 0), self.pages)

    def score(self, query: str, page: Page, counts: Counts, k: float) -> Score:
        return published_score(query, page, counts, k, self.idf)
