"""The plain values that stages hand to each other."""

from importlib import import_module
from typing import TYPE_CHECKING

from stair.model.document import CUT_MARK, Block, Cell, Document, Span
from stair.model.events import Listener, Notice, ignore
from stair.model.page import Body, Image, Link, Page, Tag, now
from stair.model.passage import Passage, passages
from stair.model.ranking import Ranked, Score

if TYPE_CHECKING:
    from stair.model.grouping import Group, Grouping
    from stair.model.progress import Progress, SourceStatus, tracked
    from stair.model.seed import Seed

__all__ = [
    "CUT_MARK",
    "Block",
    "Body",
    "Cell",
    "Document",
    "Group",
    "Grouping",
    "Image",
    "Link",
    "Listener",
    "Notice",
    "Page",
    "Passage",
    "Progress",
    "Ranked",
    "Score",
    "Seed",
    "SourceStatus",
    "Span",
    "Tag",
    "ignore",
    "now",
    "passages",
    "tracked",
]

if not TYPE_CHECKING:  # or any misspelt name would pass the type check

    def __getattr__(name: str) -> object:
        """What a plain search does not use loads when it is first wanted."""
        for home in ("progress", "seed", "grouping") if name in __all__ else ():
            if found := getattr(import_module(f"stair.model.{home}"), name, None):
                return found
        raise AttributeError(f"module 'stair.model' has no attribute {name!r}")
