"""Storing a fetched page once, whichever of its addresses it was reached by."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stair.crawl.scope import Scope
from stair.extract.result import Extracted
from stair.model import Body, Page
from stair.net.urls import same_site
from stair.store.pages import Pages

MIN_SHARED = 0.7  # of a copy's runs of three words, which its original has too
MAX_FRAMES = 5

_SMALL_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")


def keep(
    pages: Pages, scope: Scope, extracted: Extracted, body: Body | None, addresses: Sequence[str]
) -> int:
    """The id of the page, which is an earlier one's if this is a copy of it.

    Only an answer from a page's own address replaces it. No copy does, whatever it claims.
    """
    page = extracted.page
    if (known := pages.find(page.url)) is None or pages.url(known) != page.url:
        original = None
        if extracted.canonical and same_site(extracted.canonical, page.url):
            if (named := pages.find(extracted.canonical)) is None:
                if not _is_later_part(page.url, extracted.canonical):
                    page = replace(page, url=extracted.canonical)
            elif _resembles(page, pages.get(named)):
                original = named
        if original := original or _twin(pages, scope, page):
            pages.add_aliases(original, addresses)
            return original
    return pages.put(page, body, extracted.links, addresses)


def other_parts(extracted: Extracted) -> list[str]:
    """Where the rest of a page's text is: in its frames, and on its next page."""
    parts = [*extracted.frames[:MAX_FRAMES], extracted.next_page]
    return [] if extracted.nofollow else list(filter(None, parts))


def _is_later_part(url: str, canonical: str) -> bool:
    """Page 2 of an article often names page 1 as its canonical, and must not take its address."""
    return bool(set(_SMALL_NUMBER.findall(url)) - {"0", "1", *_SMALL_NUMBER.findall(canonical)})


def _resembles(copy: Page, original: Page) -> bool:
    """Only the text can tell. Some sites give one title and one canonical to many pages."""
    own, others = (
        set(zip(w, w[1:], w[2:], strict=False)) for w in (copy.text.split(), original.text.split())
    )
    return len(own & others) >= MIN_SHARED * len(own)


def _twin(pages: Pages, scope: Scope, page: Page) -> int | None:
    """A stored page with the same title and text, on a site that this crawl may use."""
    if twin_id := pages.with_same_text(page.text):
        twin = pages.get(twin_id)
        if twin.title == page.title and not scope.refusal(twin.url):
            return twin_id
    return None
