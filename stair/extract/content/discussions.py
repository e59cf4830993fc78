"""On a forum or under a question, comments are the content. Under an article they are not."""

import re
from itertools import takewhile

from stair.extract.content.prose import Prose
from stair.extract.html.hints import Hint, hint_in_discussion
from stair.extract.html.layout import Box, Layout
from stair.extract.metadata.declared import Metadata

MAX_OPENING_POST = 2_000  # characters, on a page that does not say that it is a discussion

_THREAD_ADDRESS = re.compile(
    r"//(forums?|discuss\w*)\.|/(forums?|threads?|questions|issues|discussions?|comments)/."
    r"|/t/[^/]+/\d|viewtopic|showthread|/item\?id="
)
_THREAD_NAME = re.compile(r"(?<!\S)(discussion|forum|op|question|submission|thread)(?![a-z])")
_POST = re.compile(r"post|message|reply|question", re.IGNORECASE)


def find_replies(
    core: Box, layout: Layout, prose: Prose, about: Metadata, url: str, has_answers: bool
) -> list[Box]:
    """The posts besides the one with the most prose, if the page is a discussion."""
    comments = [box for box in layout.hinted(Hint.COMMENTS) if box.end > core.start]
    if _says_so(core, about, url):
        found = _as_replies(comments, prose) + _alike(core, prose)
        return found if found or has_answers else _following(core, prose)
    if comments and _is_opening_post(core, prose, about):
        sizes = {box.start: box.size - box.linked for box in reversed(comments)}
        if has_answers or (len(sizes) > 1 and 2 * sum(sizes.values()) > prose.inner[core]):
            return _as_replies(comments, prose)
    return []


def _says_so(core: Box, about: Metadata, url: str) -> bool:
    is_named = any(_THREAD_NAME.search(box.names) for box in core.lineage())
    if is_named and not about.is_article():
        return True
    return bool(_THREAD_ADDRESS.search(url)) or about.is_discussion()


def _is_opening_post(core: Box, prose: Prose, about: Metadata) -> bool:
    """It is short, and either asks something or is not marked up as an article."""
    if about.is_article() or prose.inner[core] > MAX_OPENING_POST:
        return False
    if any("?" in title or title.startswith("Ask") for title in about.titles):
        return True
    return not any(box.hint is Hint.ARTICLE and box.tag != "main" for box in core.lineage())


def _as_replies(comments: list[Box], prose: Prose) -> list[Box]:
    for box in comments:
        box.hint = hint_in_discussion(box.element)
    replies = [box for box in comments if box.hint is Hint.PART]
    prose.noise.difference_update(replies)
    return replies


def _alike(core: Box, prose: Prose) -> list[Box]:
    """One long post may outweigh all the others, which are named as it is."""
    return [
        other
        for box in core.lineage()
        if _POST.search(box.names) or box.hint is Hint.PART
        for other in prose.children[box.parent]
        if other is not box and _POST.search(other.names) and other.tag == box.tag
    ]


def _following(core: Box, prose: Prose) -> list[Box]:
    """Where nothing is named as a reply, the replies are what follows the opening post."""
    for box in takewhile(lambda box: box.tag not in ("main", "body"), core.lineage()):
        after = (other for other in prose.children[box.parent] if other.start >= box.end)
        if found := [other for other in after if other not in prose.discounts]:
            return found
    return []
