"""A folder that is added: its files, those that have gone from it, and its pictures."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from stair.errors import DroppedError
from stair.extract.workers import AHEAD, outcome, read_image
from stair.files import file_path, file_url
from stair.model import Listener, Page, Progress
from stair.model.document import packs_images
from stair.processes import Pool
from stair.store.pages import Pages
from stair.store.record import Record

MAX_PICTURE = 50_000_000  # bytes
# Sphinx puts the source of every page of a manual here, beside the page itself.
COPIES = "_sources"


def walk(folder: Path, index: Path, skip: Callable[[object, object], None]) -> Iterator[Path]:
    """Its files in order, but for hidden ones and the index's own."""
    index = index.resolve()
    for parent, folders, files in os.walk(folder, onerror=lambda e: skip(e.filename, e.strerror)):
        hidden = (".", "stair.") if Path(parent).resolve() == index else (".",)
        folders[:] = sorted(name for name in folders if not name.startswith(hidden))
        for name in [one for one in folders if one == COPIES or os.path.islink(Path(parent, one))]:  # noqa: PTH114
            folders.remove(name)
            why = "copies of the pages beside it" if name == COPIES else "a link to a folder"
            skip(Path(parent, name), f"{why}; name it to add it")
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(hidden)):
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises when refused)
                yield path
            else:
                skip(path, "not a file, or a broken link")


def deleted(pages: Pages, folder: Path) -> list[int]:
    """The stored pages that were read from files in the folder, which are surely gone."""
    stored = pages.under(f"{file_url(folder).rstrip('/')}/")
    return [at for at, url in stored if _is_gone(file_path(url)) and pages.has_body(at)]


def is_empty(folder: Path) -> bool:
    return not any(folder.glob("[!.]*"))


def _is_gone(path: Path) -> bool:
    """Not where a folder above it cannot be read, or is a link to a disk that is away."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        nearest = next(parent for parent in path.parents if os.path.lexists(parent))
        return nearest.exists()
    except (OSError, ValueError):
        pass
    return False


class Pictures:
    """The pictures that added pages show. Only those inside an added folder are read."""

    def __init__(self) -> None:
        self._folders: list[Path] = []
        self._shown_by: defaultdict[str, list[int]] = defaultdict(list)

    def allow(self, folder: Path) -> None:
        self._folders.append(folder.resolve())

    def note(self, page_id: int, page: Page) -> None:
        if self._folders and page.url.startswith("file:") and packs_images(page.structure):
            for url in page.document.images:
                self._shown_by[url].append(page_id)

    def __contains__(self, file: str) -> bool:
        """Whether some page shows this file."""
        return file_url(Path(file)) in self._shown_by

    def store(self, record: Record, listener: Listener) -> None:
        urls = [url for url in self._shown_by if url.startswith("file:")]
        with Pool() as pool:
            for start in range(0, len(urls), AHEAD):
                files = ((url, self._read(url)) for url in urls[start : start + AHEAD])
                for reading in [read_image(pool, url, data) for url, data in files if data]:
                    if not isinstance(image := outcome(reading), DroppedError):
                        for page_id in self._shown_by[image.url]:
                            record.images.put(image, page_id)
                record.commit()
                listener(Progress("Adding pictures", start, len(urls)))

    def _read(self, url: str) -> bytes:
        try:
            path = file_path(url).resolve()
            is_inside = any(map(path.is_relative_to, self._folders))
            if is_inside and path.is_file() and path.stat().st_size <= MAX_PICTURE:
                return path.read_bytes()
        except (OSError, ValueError, RuntimeError):  # the last is a loop of links
            pass
        return b""
