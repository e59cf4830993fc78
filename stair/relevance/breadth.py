"""What kind of topic it is, as its wording and its pages show."""

from collections.abc import Collection
from typing import Literal

from stair.relevance.asking import is_question
from stair.relevance.evidence import Evidence
from stair.text.chatter import is_task

# Birds have a page for each bird. Black holes have one page, and passages in others.
TopicKind = Literal["broad", "narrow", "question"]

BROAD = 10  # pages that each introduce themselves as a part or an instance of the topic


def is_broad(pages: Collection[Evidence]) -> bool:
    return sum(evidence.belongs for evidence in pages) >= BROAD


def kind_of(subject: str, pages: Collection[Evidence]) -> TopicKind:
    """A task is a question without its question word, unless some page bears its name."""
    if is_question(subject):
        return "question"
    if is_broad(pages):
        return "broad"
    is_named = any(evidence.is_named for evidence in pages)
    return "question" if is_task(subject) and not is_named else "narrow"
