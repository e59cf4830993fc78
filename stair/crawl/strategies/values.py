"""What passes between the crawl's loop and its strategy."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from stair.model import Link, Page

MAX_PARTS = 20  # pages of one article

# Whether an address's host can be asked now. No passes over that host until the next `take`.
Ready = Callable[[str], bool]

# "open": there are URLs to take. "waiting": none until a taken one is answered.
# "empty": no link is left. "cold": those that are left do not lead to the topic.
State = Literal["open", "waiting", "empty", "cold"]


class Target(NamedTuple):
    url: str
    depth: int


class Visit(NamedTuple):
    """A page that was read, perhaps not for the first time. A sitemap is a page with no text."""

    page: Page
    links: Sequence[Link]  # without those that the loop would refuse to follow
    depth: int
    aliases: Sequence[str] = ()  # its other addresses, among them the one that was taken
    choice: str = ""  # "pin" or "drop", if the user has judged it
    earlier: bool = False  # replayed from a run that is over
