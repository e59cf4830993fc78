"""A page, and what it came from and leads to."""

from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

from stair.model.document import Document


class Tag(NamedTuple):
    """A subject word, and who gave it: "page", "user" or a source's name."""

    name: str
    origin: str


class Link(NamedTuple):
    """A link out of a page. A crawl makes millions, so it is a tuple."""

    url: str
    anchor: str = ""
    context: str = ""  # the words on either side of the anchor
    in_body: bool = True  # within the main text, not the menus around it
    other_anchors: str = ""  # of the page's later links to the same address, a line for each


@dataclass(frozen=True)
class Page:
    """A page as it is searched. A value that is not known is empty."""

    url: str
    title: str = ""
    text: str = ""  # a line for each block
    tags: tuple[Tag, ...] = ()
    language: str = ""  # ISO 639-1
    author: str = ""
    published: str = ""  # YYYY-MM-DD
    site_name: str = ""
    licence: str = ""
    fetched: str = ""  # as `now` gives it
    # What `document` has besides the text. It stays packed until it is wanted, so a page is cheap
    # to store, load and send between processes.
    structure: bytes = field(default=b"", repr=False)

    @cached_property
    def document(self) -> Document:
        return Document.unpack(self.text, self.structure)

    def with_document(self, document: Document) -> "Page":
        return replace(self, text=document.text, structure=document.pack())

    def as_row(self) -> dict[str, Any]:
        """As JSON shows it."""
        row = {one.name: getattr(self, one.name) for one in fields(self) if one.repr}
        return row | {"tags": list(self.tag_names)}

    @property
    def tag_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(tag.name for tag in self.tags))


class Body(NamedTuple):
    """The bytes that a page came from, with the headers needed to read and revalidate them."""

    data: bytes
    content_type: str = "text/html"  # with its charset, if one was given
    etag: str = ""
    last_modified: str = ""


class Image(NamedTuple):
    """A picture scaled for print, under the address that its page uses."""

    url: str
    media_type: str
    data: bytes
    width: int
    height: int


def now() -> str:
    """The time in UTC, in the form that is stored, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec="seconds")
