"""What extraction gives back. It is light to import, since it crosses between processes."""

from dataclasses import dataclass

from stair.model import Link, Page


@dataclass(frozen=True, slots=True)
class Extracted:
    """A page, and what it asks of a crawler."""

    page: Page
    links: tuple[Link, ...] = ()  # each address once; none that the page marks nofollow
    canonical: str = ""  # the page's preferred address, if it names another on its own site
    noindex: bool = False
    nofollow: bool = False
    junk: str = ""  # why the page is not worth keeping, such as "soft 404" or "feed"
    redirect: str = ""  # where a meta refresh or a one-line script leads; `junk` is "redirect"
    next_page: str = ""  # where the same article goes on
    frames: tuple[str, ...] = ()  # the pages of its own site that it shows inside itself
    translations: tuple[tuple[str, str], ...] = ()  # ISO 639-1 code and address, by hreflang
    routes: tuple[Link, ...] = ()  # links such as "/#/guide", which only a browser can follow
