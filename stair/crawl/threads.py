"""Threads that can be left behind.

The standard pool joins its threads at exit, so one slow server would outlast the deadline.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeVar

from stair.errors import DroppedError

TICK = 0.05  # how often a waiting thread looks to see whether it should stop
WIDTH = 32

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


def start(function: Callable[..., _Value], *args: Any) -> Future[_Value]:
    future: Future[_Value] = Future()
    threading.Thread(target=_settle, args=(future, function, args), daemon=True).start()
    return future


class ThreadPool:
    """As `start`, for many calls. A thread that is idle is used again, and no call waits."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._idle = threading.Semaphore(0)

    def start(self, function: Callable[..., _Value], *args: Any) -> Future[_Value]:
        future: Future[_Value] = Future()
        self._calls.put(partial(_settle, future, function, args))
        if not self._idle.acquire(blocking=False):
            start(self._work)
        return future

    def close(self) -> None:
        """Each thread ends when its call does."""
        self._calls.put(None)

    def _work(self) -> None:
        for call in iter(self._calls.get, None):
            call()
            self._idle.release()
        self.close()  # for the next thread


def _settle(future: Future[_Value], function: Callable[..., _Value], args: Iterable[Any]) -> None:
    try:
        future.set_result(function(*args))
    except BaseException as error:
        future.set_exception(error)


def finished(future: Future[Any], give_up: Callable[[], bool]) -> bool:
    while not future.done() and not give_up():
        wait([future], TICK)
    return future.done()


def each(
    function: Callable[[_Item], _Value], items: Iterable[_Item], give_up: Callable[[], bool]
) -> Iterator[tuple[_Item, _Value | DroppedError]]:
    """Call `function` on many items at once, and yield each as it ends."""
    running: dict[Future[_Value], _Item] = {}
    items = iter(items)
    while not give_up():
        running |= {start(function, item): item for item in islice(items, WIDTH - len(running))}
        if not running:
            return
        wait(running, TICK, FIRST_COMPLETED)
        for future in [future for future in running if future.done()]:
            yield running.pop(future), result_or_drop(future)


def result_or_drop(future: Future[_Value]) -> _Value | DroppedError:
    try:
        return future.result()
    except DroppedError as error:
        return error


def after(seconds: float) -> Callable[[], bool]:
    """A `give_up` that comes true in so many seconds."""
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() >= deadline
