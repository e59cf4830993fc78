"""The user's own seeds: each `--seed` is an address, or a file of them."""

import os
from collections.abc import Sequence
from pathlib import Path

from stair.errors import StairError, UsageError
from stair.model import Listener, Seed
from stair.net.urls import from_user
from stair.sources.base import result
from stair.sources.bookmarks.files import read_seeds
from stair.sources.fusion import merge

FILE_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".html", ".htm", ".md", ".list", ".lst")


def own_seeds(given: Sequence[str], listener: Listener) -> list[Seed]:
    """In the order given, each address once."""
    copies: dict[str, list[Seed]] = {}
    for text in given:
        for seed in _read(text.strip(), listener):
            copies.setdefault(seed.url, []).append(seed)
    return [merge(seeds) for seeds in copies.values()]


def _read(text: str, listener: Listener) -> list[Seed]:
    if "://" not in text:
        path = os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown ~user)
        if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112
            return read_seeds(Path(path), listener)
        if _looks_like_file(text):
            if os.path.isdir(path):  # noqa: PTH112
                raise StairError(f"{text} is a folder. Name a file of links, or use `stair add`.")
            raise StairError(f"There is no file {text}. If it is a site, put https:// before it.")
    if url := from_user(text):
        return [result("user", url)]
    raise UsageError(f"--seed {text[:200]!r} is neither an http(s) address nor a file.")


def _looks_like_file(text: str) -> bool:
    """`links.txt` and `saved/links` do; `example.org/links.txt` and `wiki:8080` do not."""
    first = text.partition("/")[0].lower()
    if "\\" in text or text.startswith(("/", ".", "~")) or first.endswith(FILE_SUFFIXES):
        return True
    return bool(first) and first != "localhost" and "." not in first and ":" not in first
