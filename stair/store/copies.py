"""Whether a new copy of a page is worse than the stored one. `Pages.put` asks, for every writer."""

from math import hypot

from stair.errors import DroppedError
from stair.model import Page
from stair.text.analyser import analyser, is_unspaced

OLDER = "older than the stored copy"
EMPTY = "emptier than the stored copy"
PLACEHOLDER = "a placeholder for the stored copy"

# A placeholder, such as an error page or a parked domain, is short and on another subject. Less
# of either is needed where the title has changed too, as it seldom does in an edit.
MAX_PLACEHOLDER = 3_000  # characters
SAME_TITLE = (0.35, 0.1)  # the greatest share of the stored length, and the greatest cosine
NEW_TITLE = (1.5, 0.2)
MIN_TERM = 4  # letters; shorter words are mostly function words, in any language


class WorseCopyError(DroppedError):
    """The stored page stays as it was. `page_id` is its id, and `reason` what the copy lacked."""

    def __init__(self, reason: str, page_id: int) -> None:
        hint = "`stair remove` the page first if this one is right"
        super().__init__(reason, hint if reason == PLACEHOLDER else "")
        self.page_id = page_id


def shortcoming(copy: Page, stored: Page, served: bool) -> str:
    """Why the copy must not replace the stored page, or "". `served`: a server sent either."""
    if not (stored.text.strip() and stored.fetched):
        return ""
    if copy.fetched and copy.fetched < stored.fetched[: len(copy.fetched)]:  # it may be a bare day
        return OLDER
    if not copy.text.strip() or (served and copy.text == copy.title != stored.text):
        return EMPTY
    return PLACEHOLDER if served and _is_placeholder(copy, stored) else ""


def _is_placeholder(copy: Page, stored: Page) -> bool:
    length, likeness = SAME_TITLE if copy.title == stored.title else NEW_TITLE
    if copy.text == stored.text or len(copy.text) > min(MAX_PLACEHOLDER, length * len(stored.text)):
        return False
    said = _counts(copy.text, stored.language)
    known = _counts(f"{stored.title}\n{stored.text}", stored.language)
    shared = sum(count * known.get(term, 0) for term, count in said.items())
    return bool(known) and shared <= likeness * hypot(*said.values()) * hypot(*known.values())


def _counts(text: str, language: str) -> dict[str, int]:
    counts = analyser(language).counts(text).items()
    return {term: n for term, n in counts if len(term) >= MIN_TERM or is_unspaced(term[0])}
