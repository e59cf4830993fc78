"""The topic as the book sees it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stair.model import Page
from stair.relevance.breadth import TopicKind, kind_of
from stair.relevance.evidence import read
from stair.relevance.subject import Subject

OPENING = 4_000  # characters, in which a page says what it is about


class Scope(NamedTuple):
    subject: Callable[[str], Subject]  # by a page's language
    asked: str  # the topic without its chatter
    kind: TopicKind
    main: str = ""  # the address of the page that bears the topic's name
    parts: frozenset[str] = frozenset()  # of those that say they are a part or an instance of it


def scope_of(asked: str, pages: Sequence[Page], subject: Callable[[str], Subject]) -> Scope:
    """`pages` are the best first."""
    said = {page.url: read(page, OPENING, subject(page.language))[1].evidence for page in pages}
    main = next((url for url, evidence in said.items() if evidence.is_named), "")
    parts = frozenset(url for url, evidence in said.items() if evidence.belongs)
    return Scope(subject, asked, kind_of(asked, said.values()), main, parts)
