"""A question's answer, as the passages of the best pages."""

from collections.abc import Sequence

from stair.model import Ranked
from stair.relevance.passages import answering
from stair.search.results import Answer

PAGES = 10


def answer(question: str, ranked: Sequence[Ranked], words: int) -> Answer:
    return Answer(question, tuple(answering(question, ranked, words)))
