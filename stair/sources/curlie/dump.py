"""Reads Curlie's dump as a stream. Whatever its name says, it is tab-separated text, not RDF."""

import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from stair.errors import StairError
from stair.model import Listener, Notice, Progress

SITES, CATEGORIES = "-c.tsv", "-s.tsv"
MAX_ROW = 100_000  # bytes
BATCH_BYTES = 2_000_000

# A site's address, title, description and category, and a category's number and path.
ROW = {
    SITES: re.compile(r"(https?://[^\t]+)\t([^\t]*)\t(.*)\t(\d{1,18})\s*", re.ASCII | re.I),
    CATEGORIES: re.compile(r"(\d{1,18})\t([^\t\r\n]+).*", re.ASCII | re.S),
}

Rows = list[tuple[str, ...]]


def read_dump(source: Path, given: str, listener: Listener) -> Iterator[tuple[str, Rows]]:
    """Batches of rows, each with its kind, from the archive or a folder of its files.

    `given` is what the user knows it as, which for a download is its address.
    """
    try:
        for name, table, progress in _tables(source):
            kind = SITES if name.endswith(SITES) else CATEGORIES
            for rows in _batches(name, table, ROW[kind], listener):
                yield kind, rows
                listener(progress())
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a tar archive"
        raise StairError(f"Cannot read {given}: {cause}. Name Curlie's whole dump.") from None


def _tables(source: Path) -> Iterator[tuple[str, IO[bytes], Callable[[], Progress]]]:
    """Each table's name and bytes, with a way to tell how much of the dump has been read."""
    if source.is_dir():
        paths = sorted(path for path in source.rglob("*.tsv") if _is_table(path.name))
        before, total = 0, sum(path.stat().st_size for path in paths)
        for path in paths:
            with path.open("rb") as file:
                yield path.name, file, partial(_progress, file, before, total)
                before += file.tell()
        return
    with source.open("rb") as file, tarfile.open(fileobj=file) as archive:
        for member in archive:
            name = Path(member.name).name
            if member.isfile() and _is_table(name) and (table := archive.extractfile(member)):
                yield name, table, partial(_progress, file, 0, source.stat().st_size)
        # gzip checks its sum only on reaching the end, which tarfile stops short of.
        while archive.fileobj.read(BATCH_BYTES):
            pass


def _is_table(name: str) -> bool:
    """macOS packs a hidden twin beside each file."""
    return name.endswith((SITES, CATEGORIES)) and not name.startswith(".")


def _progress(file: IO[bytes], before: int, total: int) -> Progress:
    return Progress("reading", before + file.tell(), total)


def _batches(
    name: str, table: IO[bytes], row: re.Pattern[str], listener: Listener
) -> Iterator[Rows]:
    rows: Rows = []
    size = unreadable = first_unreadable = 0
    for number, line in enumerate(iter(partial(table.readline, MAX_ROW), b""), 1):
        if match := row.fullmatch(line.decode(errors="replace").removeprefix("\ufeff")):
            rows.append(match.groups())
        elif line.strip():
            unreadable, first_unreadable = unreadable + 1, first_unreadable or number
        size += len(line)
        if size >= BATCH_BYTES:
            yield rows
            rows, size = [], 0
    yield rows
    if unreadable:
        listener(
            Notice(
                f"{name}: left out {unreadable:,} unreadable rows from line {first_unreadable} on."
            )
        )
