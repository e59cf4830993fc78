"""The lines of a page that labels are taken from, by how much each says of its subject."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from stair.group.phrases import GLUE, MAX_WORDS, Line
from stair.group.terms import PageTerms
from stair.model.document import is_prose
from stair.relevance.definition import definitions, kind_in

TEXT_READ, DEFINED_WITHIN = 1500, 500

HEADING = 1.0  # a title or a tag
DEFINITION = 0.8
SNIPPET = 0.5
PROSE = 0.2


class Places:
    """Reads a page's heading, or its text, only once a term in it is wanted."""

    def __init__(self, pages: Sequence[PageTerms], query: str) -> None:
        self._pages = pages
        self._headings: dict[int, Line] = {}
        self._texts: dict[int, list[Line]] = {}
        # A label must have a query of several words whole, or not at all.
        words = query.replace('"', " ").split()
        is_phrase = 1 < len(words) <= MAX_WORDS
        self._query = re.compile(re.escape(" ".join(words)), re.IGNORECASE) if is_phrase else None

    def lines(self, page: int, wanted: frozenset[str]) -> Iterator[Line]:
        terms = self._pages[page]
        if not wanted.isdisjoint(terms.in_heading):
            if page not in self._headings:
                heading = " | ".join((terms.headline, *terms.page.tag_names))
                self._headings[page] = self._line(heading, page, HEADING)
            yield self._headings[page]
        if not wanted.isdisjoint(terms.in_text):
            if page not in self._texts:
                self._texts[page] = [self._line(text, page, w) for text, w in _texts(terms)]
            yield from self._texts[page]

    def _line(self, text: str, page: int, weight: float) -> Line:
        if self._query:
            text = self._query.sub(lambda match: match[0].replace(" ", GLUE), text)
        return Line(text, self._pages[page].page.language, page, weight)


def _texts(terms: PageTerms) -> Iterator[tuple[str, float]]:
    lines = terms.opening.split("\n")
    if not terms.is_whole:
        yield " | ".join(lines)[:TEXT_READ], SNIPPET
        return
    prose = "\n".join(list(filter(is_prose, lines)) or lines)
    for definition in islice(definitions(prose[:DEFINED_WITHIN], terms.page.language), 1):
        yield " ".join(kind_in(definition.predicate, None)[0]), DEFINITION
    prose = prose.replace("\n", " | ")
    yield prose[:TEXT_READ].rpartition(" ")[0] if len(prose) > TEXT_READ else prose, PROSE
