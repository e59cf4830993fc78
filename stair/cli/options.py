"""The options that several commands share, each defined once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

from stair import options
from stair.cli.progress import ProgressDisplay
from stair.library import Library

Index = Annotated[
    Path | None, Option("--index", metavar="DIR", help="The index folder.  [default: ./index]")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a file that stair did not write.")]
Topic = Annotated[str | None, Option("--topic", metavar="NAME", help="A stored topic.")]

K = Annotated[
    float, Option("-k", metavar="WEIGHT", help="The weight of text against tags, 0 to 1.")
]
Scoring = Annotated[options.Scoring, Option("--scoring", help="How text is scored.")]
NoSynonyms = Annotated[bool, Option("--no-synonyms", help="Match only the words themselves.")]
Personal = Annotated[bool, Option("--personal", help="Tilt towards the profile's interests.")]
Method = Annotated[options.Method, Option("--method", help="How pages are grouped.")]


def use_index(index: Path) -> None:
    """Hand an --index that was given before a subcommand on to it."""
    os.environ["STAIR_INDEX"] = str(index)


@contextmanager
def opened(index: Path | None) -> Iterator[Library]:
    """The library, with its progress shown until the block ends."""
    with ProgressDisplay() as display:
        yield Library(index, listener=display)
