"""What kind of topic it is, and which pages are about it as a whole."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stair.model import Page
from stair.relevance.evidence import read
from stair.relevance.passages import is_question
from stair.relevance.subject import Subject
from stair.relevance.topic_model import is_broad

NAMED = 0.75  # how nearly a title must be the topic's name
OPENING = 8_000  # characters, in which a page says what it is about


class Scope(NamedTuple):
    subject: Callable[[str], Subject]  # by a page's language
    asked: str  # the topic without its chatter
    main: str = ""  # the address of the page that bears the topic's name
    parts: frozenset[str] = frozenset()  # those on a part or an instance of it
    is_broad: bool = False

    @property
    def is_question(self) -> bool:
        return is_question(self.asked)


def scope_of(asked: str, pages: Sequence[Page], subject: Callable[[str], Subject]) -> Scope:
    """`pages` are the best first."""
    if is_question(asked):
        return Scope(subject, asked)
    said = {page.url: read(page, OPENING, subject(page.language))[1].evidence for page in pages}
    main = next((url for url, evidence in said.items() if evidence.name >= NAMED), "")
    parts = frozenset(url for url, evidence in said.items() if evidence.belongs)
    return Scope(subject, asked, main, parts, is_broad(said.values()))
