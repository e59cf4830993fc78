"""Reading pages and images in worker processes, where one that hangs costs only itself.

The functions that workers run import the extractor themselves, so the parent never loads it.
"""

import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import TypeVar

from stair.errors import DroppedError
from stair.extract.result import Extracted
from stair.model import Body, Image
from stair.processes import Pool

READ_SECONDS = 20.0
PDF_SECONDS = 60.0  # the longest that is allowed takes about half of this
READ_MEMORY = 1_500_000_000  # a few kilobytes of PDF can unpack to gigabytes
AHEAD = 16  # items that `extract_all` holds at once

_Value = TypeVar("_Value")


def warm_up(pool: Pool) -> None:
    pool.warm(_load_extractor)


def read_page(pool: Pool, url: str, body: Body, lenient: bool = False) -> Future[Extracted]:
    seconds = PDF_SECONDS if body.data.startswith(b"%PDF-") else READ_SECONDS
    return pool.submit(_extract, url, body, lenient, seconds=seconds)


def read_image(pool: Pool, url: str, data: bytes) -> Future[Image]:
    return pool.submit(_prepare_image, url, data, seconds=READ_SECONDS)


def outcome(future: Future[_Value]) -> _Value | DroppedError:
    """Wait for a worker. Whatever it raised, only this one page is lost."""
    try:
        return future.result()
    except DroppedError as error:
        return error
    except CancelledError:
        return DroppedError("stopped")
    except Exception as error:
        return DroppedError("unreadable", repr(error))


def value_of(future: Future[_Value]) -> _Value:
    if isinstance(value := outcome(future), DroppedError):
        raise value
    return value


def extract_all(
    items: Iterable[tuple[str, Body]], *, lenient: bool = False
) -> Iterator[tuple[str, Body, Extracted | DroppedError]]:
    """Extract a stream of (url, body) on every core, and keep its order."""
    waiting: deque[tuple[str, Body, Future[Extracted]]] = deque()

    def finish(keep: int) -> Iterator[tuple[str, Body, Extracted | DroppedError]]:
        while len(waiting) > keep:
            url, body, future = waiting.popleft()
            yield url, body, outcome(future)

    with Pool() as pool:
        for url, body in items:
            waiting.append((url, body, read_page(pool, url, body, lenient)))
            yield from finish(AHEAD)
        yield from finish(0)


@contextmanager
def _bounded_memory() -> Iterator[None]:
    if sys.platform != "linux":  # no other system enforces it
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    bound = READ_MEMORY if soft == resource.RLIM_INFINITY else min(soft, READ_MEMORY)
    resource.setrlimit(resource.RLIMIT_DATA, (bound, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def _load_extractor() -> None:
    import stair.extract.formats.html  # noqa: F401


@_bounded_memory()
def _extract(url: str, body: Body, lenient: bool) -> Extracted:
    from stair.extract.page import extract

    gc.disable()  # a page makes many objects and no cycles
    try:
        return extract(url, body, lenient=lenient)
    finally:
        gc.enable()


def _prepare_image(url: str, data: bytes) -> Image:
    from stair.extract.pictures.prepare import prepare_image

    return prepare_image(url, data)
