"""A passage with what is known of its relevance."""

from collections.abc import Iterable
from dataclasses import dataclass

from stair.model import Passage

RELEVANT = 0.35
MUCH_LIKE, SOMEWHAT_LIKE = 0.5, 0.2


@dataclass(eq=False)
class Rated:
    """Each measure is within about 0..1."""

    passage: Passage
    terms: list[str]
    words: int
    match: float = 0.0  # it names the subject, or matches the question
    likeness: float = 0.0  # to the best matches
    relevance: float = 0.0  # from those two, or from its section
    bearing: float = 0.0  # a looser relevance, which what is only much like the matches has too

    @property
    def url(self) -> str:
        return self.passage.page.url


def words_in(passages: Iterable[Rated]) -> int:
    return sum(one.words for one in passages)


def says_something(passage: Passage) -> bool:
    """Whether it is worth printing by itself, as a label or a stray item is not."""
    return any(block.is_prose or block.kind in ("code", "table") for block in passage.blocks)
