"""Bytes to a page: its document, what it says of itself, and its links."""

from dataclasses import replace
from importlib import import_module

from stair.errors import DroppedError
from stair.extract.formats import format_of
from stair.extract.result import Extracted
from stair.model import Body


def extract(url: str, body: Body, *, lenient: bool = False) -> Extracted:
    """Read any of the `FORMATS`, or raise DroppedError.

    `lenient` is for what the user gave us, which is never called junk.
    """
    reader = import_module(f"stair.extract.formats.{format_of(url, body).module}")
    found: Extracted = reader.read(url, body)
    if lenient and found.junk == "feed":
        raise DroppedError("a feed, not a page", "give it to `stair crawl` as a --seed")
    return replace(found, junk="", redirect="") if lenient else found
