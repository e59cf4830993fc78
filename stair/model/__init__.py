"""The plain values that stages hand to each other."""

from stair.model.document import CUT_MARK, Block, Cell, Document, Span
from stair.model.events import Listener, Notice, Progress, ignore, tracked
from stair.model.page import Body, Image, Link, Page, Tag, now
from stair.model.passage import Passage, passages
from stair.model.ranking import Group, Grouping, Ranked, Score
from stair.model.seed import Seed, SourceStatus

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
