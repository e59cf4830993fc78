"""What extraction gives back. It is light to import, since it crosses between processes."""

import re
from dataclasses import dataclass

from stair.model import Body, Link, Page

# In UTF-16 too. A pattern that begins with one fixed byte is found several times as fast.
_IMAGE_TAG = re.compile(rb"<(?i:\0?i\0?m\0?g|object)")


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
    routes: tuple[str, ...] = ()  # links such as "/#/guide", which only a browser can follow


def may_show_images(body: Body) -> bool:
    """A test that needs no parser, for a crawl to skip work where no page has pictures."""
    return b"![" in body.data or bool(_IMAGE_TAG.search(body.data))  # the first is Markdown's
