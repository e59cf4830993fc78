"""What a job tells its listener."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stair.model.progress import Progress


@dataclass(frozen=True, slots=True)
class Notice:
    """Something the user should know that does not stop the job."""

    text: str


Listener = Callable[["Progress | Notice"], None]


def ignore(event: "Progress | Notice") -> None:
    """The listener of a caller who does not care."""
