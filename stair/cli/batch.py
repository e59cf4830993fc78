"""`--batch`: a line of text in, a line of JSON out."""

import sys
from collections.abc import Callable
from pathlib import Path

from stair.cli.output import print_json
from stair.errors import UsageError
from stair.files import decode, read_text
from stair.shapes import Shape


def answer_batch(
    batch: Path, answer: Callable[[str], Shape], empty: Callable[[str], Shape]
) -> None:
    """A line that is refused gets the `empty` answer, so that later ones keep their places."""
    text = decode(sys.stdin.buffer.read()) if str(batch) == "-" else read_text(batch)
    refused = []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line := line.strip():
            try:
                print_json(answer(line))
            except UsageError as error:
                refused.append(f"{batch} line {number}: {error}")
                print_json(empty(line[:100]))
    if refused:
        raise UsageError(refused[0])
