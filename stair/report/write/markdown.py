"""The book as Markdown."""

from pathlib import Path

from stair.errors import StairError
from stair.report.layout.compose import Job


def write(path: Path, job: Job) -> None:
    raise StairError("Markdown cannot be written yet.")


def is_ours(path: Path) -> bool:
    return False
