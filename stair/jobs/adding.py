"""`add`: pages from addresses, files, folders, WARCs and JSON Lines."""

import lzma
import os
import re
import sys
import time
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from stair.errors import DroppedError, NotFoundError, StairError, UsageError
from stair.extract.formats import media_type_of
from stair.extract.formats.rows import BadRow, read_rows
from stair.extract.result import Extracted
from stair.extract.workers import extract_all
from stair.files import compressor, file_url, is_full, user_path
from stair.jobs import folders
from stair.jobs.exchange import import_row
from stair.jobs.outcomes import Added, Skipped
from stair.jobs.topics import LISTED
from stair.model import Body, Listener, Notice, Progress, Tag
from stair.net.urls import normalise
from stair.settings import Settings
from stair.store.copies import WorseCopyError
from stair.store.store import Store
from stair.text.wording import counted

MAX_FILE = 100_000_000
COMMIT_SECONDS = 1.0

ROWS = (".jsonl", ".ndjson")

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
        self._pictures = folders.Pictures()
        self._skipped: list[Skipped] = []
        self._committed = time.monotonic()

    def add(self, targets: Sequence[str]) -> Added:
        urls = [target for target in targets if is_address(target)]
        if urls:
            self._fetch(urls)
        paths = [target for target in targets if target not in urls]
        files = (file for path in paths for file in self._read(path))
        for url, body, found in extract_all(files, lenient=True):
            self._put(url, body, found)
        self._pictures.store(self._store.record, self._listener)
        skipped = tuple(skip for skip in self._skipped if skip.what not in self._pictures)
        return Added(len(self._added), skipped)

    def _fetch(self, urls: list[str]) -> None:
        from stair.crawl.single import fetch_pages

        for url, outcome in fetch_pages(self._store, urls, self._settings, self._listener):
            if isinstance(outcome, DroppedError):
                self._skip(url, outcome)
            else:
                self._accept(outcome)

    def _put(
        self, url: str, body: Body, found: Extracted | DroppedError, fetched: str = ""
    ) -> None:
        pages = self._store.record.pages
        try:
            if isinstance(found, DroppedError):
                raise found
            if found.junk:
                raise DroppedError(found.junk)
            if not (found.page.text.strip() or found.page.title):
                raise DroppedError("no text")
            page_id = pages.put(replace(found.page, fetched=fetched), body, found.links)
        except DroppedError as error:
            self._skip(url, error)
        else:
            self._pictures.note(page_id, found.page)
            self._accept(page_id)

    def _read(self, target: str) -> Iterator[tuple[str, Body]]:
        """The files to extract. Rows and WARCs are stored on the way."""
        path = user_path(target)
        if target == "-":
            self._add_rows(sys.stdin.buffer, "standard input")
        elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises when refused)
            self._pictures.allow(path)
            self._remove_deleted(path)
            for file in folders.walk(path, self._settings.index, self._skip):
                yield from self._read_file(file, named=False)
        else:
            yield from self._read_file(path, named=True)

    def _remove_deleted(self, folder: Path) -> None:
        pages = self._store.record.pages
        if not (gone := folders.deleted(pages, folder)):
            return
        if folders.is_empty(folder):  # as a disk that is not mounted is
            self._skip(folder, "empty, so its stored pages stay; `stair remove` takes them out")
            return
        for page_id in gone:
            pages.remove(page_id)
        self._listener(Notice(f"Removed {counted(len(gone), 'page')} deleted from {folder}."))

    def _read_file(self, path: Path, named: bool) -> Iterator[tuple[str, Body]]:
        opener = compressor(path)
        suffix = (Path(path.stem) if opener else path).suffix.lower()
        try:
            with (opener or open)(path, "rb") as file:
                if suffix == ".warc":
                    self._add_warc(file, path)
                elif suffix in ROWS or (named and (suffix == ".json" or _ROW.match(file.peek(99)))):
                    self._add_rows(file, str(path))
                elif media_type_of(suffix) or (named and not suffix):
                    yield file_url(path), _body(file, media_type_of(suffix) or "text/plain")
                else:
                    self._skip(path, "not HTML, text, Markdown, PDF, WARC or JSON Lines")
        except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error, DroppedError) as error:
            if is_full(error):
                raise StairError(f"Cannot add {path}: {error}. Free some disk space.") from None
            self._skip(path, getattr(error, "strerror", None) or error)

    def _add_warc(self, file: IO[bytes], path: Path) -> None:
        """Its pages were sent by servers, so they are judged as a crawl's are."""
        times: deque[str] = deque()
        for url, body, found in extract_all(self._captures(file, path, times)):
            self._put(url, body, found, times.popleft())

    def _captures(
        self, file: IO[bytes], path: Path, times: deque[str]
    ) -> Iterator[tuple[str, Body]]:
        from stair.extract.formats.warc import read_warc

        for capture in read_warc(file, MAX_FILE):
            if isinstance(capture.body, DroppedError):
                self._skip(capture.url or path, capture.body)
            elif not (url := normalise(capture.url)):
                self._skip(capture.url, "not a web address")
            elif not url.endswith("/robots.txt"):
                times.append(capture.fetched)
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
                self._accept(import_row(self._store.record, row), not row.is_export)
            except DroppedError as error:
                self._skip(row.place, error, not row.is_export)

    def _accept(self, page_id: int, keep: bool = True) -> None:
        self._added.add(page_id)
        self._file(page_id, keep)

    def _file(self, page_id: int, keep: bool) -> None:
        """Give a page the tags and the topic that the user asked for."""
        record = self._store.record
        if self._tags:
            record.pages.add_tags(page_id, self._tags)
        if self._topic:
            record.topics.join(record.topics.ensure(self._topic).id, page_id, sources=[LISTED])
        elif keep:
            record.pages.keep(page_id)
        if time.monotonic() - self._committed > COMMIT_SECONDS:
            record.commit()
            self._committed = time.monotonic()
            self._listener(Progress("Adding", len(self._added)))

    def _skip(self, what: object, cause: object, keep: bool = True) -> None:
        if isinstance(cause, WorseCopyError):
            self._file(cause.page_id, keep)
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
