"""The lines of a page that labels are taken from, by how much each says of its subject."""

import re
from collections.abc import Iterator, Sequence

from stair.group.phrases import GLUE, MAX_WORDS, Line
from stair.group.reading import Reading

TEXT_READ = 1500
PROSE_LENGTH = 80  # a shorter line of a whole page is a table cell, a caption or a menu

HEADING = 1.0  # a title or a tag
DEFINITION = 0.8
SNIPPET = 0.5
PROSE = 0.2

# What the subject is, in "The puffin is a small seabird that...".
DEFINED_WITHIN = 500
_DEFINITION = re.compile(
    r" (?:is|are|was|were) (?:an?|the|any|one) (.{3,80}?)"
    r"(?:[.;(|]| (?:that|which|who|found|on|for|from|with|by|to|native|\w{3,}ed) )"
)


class Places:
    """Reads a page's heading, or its text, only once a term in it is wanted."""

    def __init__(self, readings: Sequence[Reading], query: str) -> None:
        self._readings = readings
        self._headings: dict[int, Line] = {}
        self._texts: dict[int, list[Line]] = {}
        # A label must have a query of several words whole, or not at all.
        words = query.replace('"', " ").split()
        is_phrase = 1 < len(words) <= MAX_WORDS
        self._query = re.compile(re.escape(" ".join(words)), re.IGNORECASE) if is_phrase else None

    def lines(self, page: int, wanted: frozenset[str]) -> Iterator[Line]:
        reading = self._readings[page]
        if not wanted.isdisjoint(reading.in_heading):
            if page not in self._headings:
                heading = " | ".join((reading.headline, *reading.page.tag_names))
                self._headings[page] = self._line(heading, page, HEADING)
            yield self._headings[page]
        if not wanted.isdisjoint(reading.in_text):
            if page not in self._texts:
                self._texts[page] = [self._line(text, page, w) for text, w in _texts(reading)]
            yield from self._texts[page]

    def _line(self, text: str, page: int, weight: float) -> Line:
        if self._query:
            text = self._query.sub(lambda match: match[0].replace(" ", GLUE), text)
        return Line(text, self._readings[page].page.language, page, weight)


def definition_in(prose: str) -> str:
    found = _DEFINITION.search(prose, endpos=DEFINED_WITHIN)
    return found[1] if found else ""


def _texts(reading: Reading) -> Iterator[tuple[str, float]]:
    lines = reading.opening.split("\n")
    if not reading.is_whole:
        yield " | ".join(lines)[:TEXT_READ], SNIPPET
        return
    prose = " | ".join([line for line in lines if len(line) > PROSE_LENGTH] or lines)
    if definition := definition_in(prose):
        yield definition, DEFINITION
    yield prose[:TEXT_READ].rpartition(" ")[0] if len(prose) > TEXT_READ else prose, PROSE
