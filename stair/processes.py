"""Worker processes for work that holds the GIL, or that a hostile page could hang or crash.

multiprocessing will not do: it imports the user's script again or forks a threaded server, its
pools cannot end one task, and its workers outlive a parent that is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from stair.errors import DroppedError

MAX_WORKERS = 4  # each holds about 80 MB, and more would only wait for the parent
TASK_SECONDS = 60.0
WATCH_EVERY = 0.2
NICENESS = 5  # more would make tasks overdue on a busy machine

_Result = TypeVar("_Result")


@dataclass
class _Task:
    call: tuple[Callable[..., Any], tuple[Any, ...]]
    seconds: float = TASK_SECONDS
    future: Future[Any] = field(default_factory=Future)


class Pool:
    """Runs module-level functions in the order given. Workers start when they are first needed."""

    def __init__(self, most: int = MAX_WORKERS) -> None:
        self.size = min(_usable_cores(), most)
        self._workers = [_Worker() for _ in range(self.size)]
        self._tasks: deque[_Task] = deque()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        for worker in self._workers:
            threading.Thread(target=self._drive, args=(worker,), daemon=True).start()
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def submit(
        self, function: Callable[..., _Result], *args: Any, seconds: float = TASK_SECONDS
    ) -> Future[_Result]:
        """A task that runs over `seconds`, or kills its worker, fails with DroppedError."""
        task = _Task((function, args), seconds)
        with self._changed:
            if self._closed.is_set():
                task.future.cancel()
            self._tasks.append(task)
            self._changed.notify()
        return task.future

    def warm(self, function: Callable[[], object]) -> None:
        """Have every worker call `function` when it is next idle, such as to import a library."""
        with self._changed:
            for worker in self._workers:
                worker.chores.append(_Task((function, ())))
            self._changed.notify_all()

    def give_way(self) -> None:
        """Lower the workers' priority, for a parent whose own work sets the pace."""
        self.warm(partial(be_nice, NICENESS))

    def close(self) -> None:
        """End the workers at once, whatever they are doing."""
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
            for task in self._tasks:
                task.future.cancel()
        for worker in self._workers:
            worker.is_retired = True
            worker.kill()

    def _drive(self, worker: "_Worker") -> None:
        while task := self._next_task(worker):
            try:
                task.future.set_result(worker.run(task))
            except Exception as error:
                task.future.set_exception(error)
        worker.discard()

    def _next_task(self, worker: "_Worker") -> _Task | None:
        with self._changed:
            while not self._closed.is_set():
                if not (waiting := self._tasks or worker.chores):
                    self._changed.wait()
                elif (task := waiting.popleft()).future.set_running_or_notify_cancel():
                    return task
        return None

    def _watch(self) -> None:
        while not self._closed.wait(WATCH_EVERY):
            for worker in self._workers:
                if worker.overdue:
                    worker.kill()


class _Worker:
    """The parent's end of one process, which is replaced when it dies."""

    def __init__(self) -> None:
        self.chores: deque[_Task] = deque()
        self.is_retired = False
        self._process: subprocess.Popen[bytes] | None = None
        self._deadline: float | None = None

    @property
    def overdue(self) -> bool:
        deadline = self._deadline
        return deadline is not None and time.monotonic() > deadline

    def run(self, task: _Task) -> Any:
        message = pickle.dumps((task.seconds, pickle.dumps(task.call)))
        if self._process is None or self._process.poll() is not None:
            self.discard()
            self._process = _start()
            if self.is_retired:  # the pool was closed while it started
                self.kill()
        assert self._process.stdin and self._process.stdout
        self._deadline = time.monotonic() + task.seconds
        try:
            self._process.stdin.write(message)
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            reason = "too slow to read" if self.overdue else "crashed its worker"
            self.discard()
            raise DroppedError(reason) from None
        finally:
            self._deadline = None
        value, error = pickle.loads(answer)
        if error:
            raise error
        return value

    def kill(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()

    def discard(self) -> None:
        if self._process:
            with suppress(OSError), self._process as process:  # closes the pipes
                process.kill()
            self._process = None


def be_nice(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        # Ctrl-C is for the parent to act on.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def serve() -> None:
    """A worker's life: answer tasks until the parent's pipe closes, as it does on any death."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not be taken for an answer
    tasks: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        seconds, call = tasks.get()
        _die_after(seconds + 1)
        answer = _answer(call)
        _die_after(0)
        pickle.dump(answer, answers)
        answers.flush()


def _die_after(seconds: float) -> None:
    """An orphan stuck in C code never lets `listen` run, but a signal needs no GIL. 0 is never."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _answer(call: bytes) -> bytes:
    try:
        function, args = pickle.loads(call)
        return pickle.dumps((function(*args), None))
    except Exception as error:
        error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__, -20)))
        try:
            return pickle.dumps((None, error))
        except Exception:  # it holds something of a C library's, as lxml's errors do
            return pickle.dumps((None, RuntimeError(repr(error))))
