"""A service's allowance of calls a minute, which all of a user's crawls share.

The service counts by machine, so a digest's next crawl, or a second stair, must not start afresh.
"""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock

from stair.files import cache_folder

WINDOW = 62.0  # a minute, and time for a call to arrive


class Quota:
    """Each call holds one of `calls` places for a minute. The file has when each comes free."""

    def __init__(self, service: str, calls: int) -> None:
        self._service, self._calls = service, calls
        self._path = cache_folder() / "quotas.json"
        self._held: dict[str, list[float]] = {}

    @property
    def left(self) -> int:
        with self._places() as held:
            return self._calls - len(held)

    def take(self) -> float:
        """0 if a call may go at once, which is then counted; else the seconds to wait."""
        with self._places() as held:
            if len(held) >= self._calls:
                return sorted(held)[-self._calls] - time.time()
            held.append(time.time() + WINDOW)
            return 0

    def spend_all(self, seconds: float) -> None:
        """The service says that nothing is left for so long."""
        with self._places() as held:
            held += [time.time() + min(seconds, WINDOW)] * (self._calls - len(held))

    @contextmanager
    def _places(self) -> Iterator[list[float]]:
        """With a cache that cannot be written, the count is this crawl's own."""
        with ExitStack() as stack:
            with suppress(OSError, ValueError):
                stack.enter_context(FileLock(self._path.with_suffix(".lock"), timeout=5))
                self._held = json.loads(self._path.read_bytes())
            now = time.time()
            self._held = {
                service: held
                for service, ends in self._held.items()
                if (held := [end for end in ends if now < end <= now + WINDOW])
            }
            yield self._held.setdefault(self._service, [])
            with suppress(OSError):
                self._path.write_text(json.dumps(self._held))
