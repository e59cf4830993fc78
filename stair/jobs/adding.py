"""`add`: pages from addresses, files, folders, WARCs and JSON Lines."""

import lzma
import os
import re
import sys
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from stair.errors import DroppedError, NotFoundError, UsageError
from stair.extract.formats.rows import BadRow, read_rows
from stair.extract.workers import extract_all
from stair.files import compressor, file_url, user_path
from stair.jobs.exchange import import_row
from stair.jobs.outcomes import Added, Skipped
from stair.jobs.topics import LISTED
from stair.model import Body, Listener, Notice, Progress, Tag
from stair.net.urls import normalise
from stair.settings import Settings
from stair.store.store import Store

MAX_FILE = 100_000_000
COMMIT_SECONDS = 1.0

TYPES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "text/html"),
    **dict.fromkeys((".txt", ".text", ".rst"), "text/plain"),
    **dict.fromkeys((".md", ".markdown"), "text/markdown"),
    ".pdf": "application/pdf",
}
ROWS = (".jsonl", ".ndjson")
# Sphinx puts the source of every page of a manual here, beside the page itself.
COPIES = "_sources"

_ROW = re.compile(rb'[\xef\xbb\xbf\s\[]*\{\s*"')
_BARE_ADDRESS = re.compile(r"www\.|[\w.-]+:\d+(/|$)|[\w-]+(\.[\w-]+)+/")


class Adder:
    """Streams its input: it holds a few pages at a time, however many there are."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        topic: str | None,
        tags: Sequence[str],
        listener: Listener,
    ) -> None:
        self._store, self._settings, self._listener = store, settings, listener
        self._topic, self._tags = (
            topic,
            [Tag(name, "user") for given in tags for name in given.split(",")],
        )
        self._added: set[int] = set()
        self._skipped: list[Skipped] = []
        self._committed = time.monotonic()

    def add(self, targets: Sequence[str]) -> Added:
        urls = [target for target in targets if is_address(target)]
        if urls:
            self._fetch(urls)
        self._extract(
            document for target in targets if target not in urls for document in self._read(target)
        )
        return Added(len(self._added), tuple(self._skipped))

    def _fetch(self, urls: list[str]) -> None:
        from stair.crawl.single import fetch_pages

        for url, outcome in fetch_pages(self._store, urls, self._settings, self._listener):
            if isinstance(outcome, DroppedError):
                self._skip(url, outcome)
            else:
                self._accept(outcome)

    def _extract(self, documents: Iterable[tuple[str, Body]]) -> None:
        for url, body, outcome in extract_all(documents, lenient=True):
            if isinstance(outcome, DroppedError):
                self._skip(url, outcome)
            elif not (outcome.page.text.strip() or outcome.page.title):
                self._skip(url, "no text")
            else:
                self._accept(self._store.record.pages.put(outcome.page, body, outcome.links))

    def _read(self, target: str) -> Iterator[tuple[str, Body]]:
        """The documents to extract. Rows need no extraction, and are stored on the way."""
        path = user_path(target)
        if target == "-":
            self._add_rows(sys.stdin.buffer, "standard input")
        elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises when refused)
            for file in self._walk(path):
                yield from self._read_file(file, named=False)
        else:
            yield from self._read_file(path, named=True)

    def _walk(self, folder: Path) -> Iterator[Path]:
        index = self._settings.index.resolve()

        def refused(error: OSError) -> None:
            self._skip(error.filename, error.strerror)

        for parent, folders, files in os.walk(folder, onerror=refused):
            hidden = (".", "stair.") if Path(parent).resolve() == index else (".",)
            folders[:] = sorted(name for name in folders if not name.startswith(hidden))
            paths = (Path(parent, name) for name in sorted(files) if not name.startswith(hidden))
            for name in [
                name for name in folders if name == COPIES or Path(parent, name).is_symlink()
            ]:
                folders.remove(name)
                why = "copies of the pages beside it" if name == COPIES else "a link to a folder"
                self._skip(Path(parent, name), f"{why}; name it to add it")
            for path in paths:
                if path.is_file():
                    yield path
                else:
                    self._skip(path, "not a file, or a broken link")

    def _read_file(self, path: Path, named: bool) -> Iterator[tuple[str, Body]]:
        opener = compressor(path)
        suffix = (Path(path.stem) if opener else path).suffix.lower()
        try:
            with (opener or open)(path, "rb") as file:
                if suffix == ".warc":
                    yield from self._read_warc(file)
                elif suffix in ROWS or (named and (suffix == ".json" or _ROW.match(file.peek(99)))):
                    self._add_rows(file, str(path))
                elif suffix in TYPES or (named and not suffix):
                    yield file_url(path), _body(file, TYPES.get(suffix, "text/plain"))
                else:
                    self._skip(path, "not HTML, text, Markdown, PDF, WARC or JSON Lines")
        except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error, DroppedError) as error:
            self._skip(path, getattr(error, "strerror", None) or error)

    def _read_warc(self, file: IO[bytes]) -> Iterator[tuple[str, Body]]:
        from stair.extract.formats.warc import read_warc

        for capture in read_warc(file, MAX_FILE):
            url = normalise(capture.url)
            if url is None or isinstance(capture.body, DroppedError):
                self._skip(capture.url, capture.body if url else "not a web address")
            elif not url.endswith("/robots.txt"):
                yield url, capture.body

    def _add_rows(self, file: IO[bytes], name: str) -> None:
        for row in read_rows(file, name):
            if isinstance(row, BadRow):
                self._skip(row.place, row.cause)
                continue
            if row.unread_date:
                unread = f"{row.place}: {row.unread_date[:40]!r} is not one clear date"
                self._listener(Notice(f"{unread}, so the page has none. Write YYYY-MM-DD."))
            try:
                self._accept(import_row(self._store.record, row), "stair" not in row.fields)
            except DroppedError as error:
                self._skip(row.place, error)

    def _accept(self, page_id: int, keep: bool = True) -> None:
        record = self._store.record
        if self._tags:
            record.pages.add_tags(page_id, self._tags)
        if self._topic:
            record.topics.join(record.topics.ensure(self._topic).id, page_id, sources=[LISTED])
        elif keep:
            record.pages.keep(page_id)
        self._added.add(page_id)
        if time.monotonic() - self._committed > COMMIT_SECONDS:
            record.commit()
            self._committed = time.monotonic()
            self._listener(Progress("Adding", len(self._added)))

    def _skip(self, what: object, cause: object) -> None:
        self._skipped.append(Skipped(str(what), str(cause)))


def check_targets(targets: Sequence[str]) -> None:
    """Raise before an index is made, if there is plainly nothing to add."""
    if not targets or not all(target.strip() for target in targets):
        raise UsageError("Name a file, a folder or an address to add; one name is empty.")
    if not any(t == "-" or is_address(t) or os.path.lexists(user_path(t)) for t in targets):
        raise NotFoundError(f"{targets[0]}: No such file. An address begins with https://.")


def is_address(target: str) -> bool:
    """With no scheme, it takes a path after a host, or "www.", to be more than a missing file."""
    if target.lower().startswith(("http://", "https://")):
        return True
    return not os.path.lexists(target) and _BARE_ADDRESS.match(target) is not None


def _body(file: IO[bytes], content_type: str) -> Body:
    data = file.read(MAX_FILE + 1)
    if len(data) > MAX_FILE:
        raise DroppedError(f"over the limit of {MAX_FILE // 10**6} MB")
    return Body(data, content_type)
