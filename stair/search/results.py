"""What a search gives back."""

from typing import TYPE_CHECKING, NamedTuple

from stair.model import Page, Score
from stair.model.passage import Passage

if TYPE_CHECKING:
    from stair.model import Grouping

ANSWER_WORDS = 300


class Snippet(NamedTuple):
    text: str
    highlights: tuple[tuple[int, int], ...] = ()  # spans of the text
    passage: Passage | None = None  # where the text stands

    def pieces(self) -> list[tuple[str, bool]]:
        """The text in order, each piece with whether it is highlighted."""
        edges = [0, *(edge for span in self.highlights for edge in span), len(self.text)]
        return [(self.text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]


class Hit(NamedTuple):
    page: Page
    score: Score
    snippet: Snippet
    also_at: tuple[str, ...] = ()  # copies of the page

    @property
    def section(self) -> str:
        """The headings above the snippet."""
        return self.snippet.passage.section if self.snippet.passage else ""

    @property
    def link(self) -> str:
        """The address of the snippet's place in the page."""
        return self.snippet.passage.link if self.snippet.passage else self.page.url


class Facets(NamedTuple):
    """Counts over all the pages that match, the commonest first."""

    tags: dict[str, int]
    sites: dict[str, int]
    years: dict[str, int]


class Results(NamedTuple):
    query: str
    total: int
    hits: tuple[Hit, ...]
    topic: str = ""
    suggestion: str = ""  # another spelling, when nothing was found
    facets: Facets | None = None
    grouping: "Grouping | None" = None


class Answer(NamedTuple):
    question: str
    passages: tuple[Passage, ...] = ()  # the best first; none if nothing stored bears on it
