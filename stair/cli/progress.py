"""Progress on stderr: a live bar in a terminal, and an occasional line in a log."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from stair.cli.output import notify, safe
from stair.model import Notice

if TYPE_CHECKING:
    import rich.progress

    from stair.model import Progress

LOG_SECONDS = 2.0


class ProgressDisplay:
    """A listener, to use in a `with` block. Results are printed after the block.

    Without `log`, only a terminal is told anything: cron would mail every line.
    """

    def __init__(self, log: bool = True) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._quiet = not (log or self._is_terminal)
        self._bar: rich.progress.Progress | None = None
        self._stage = ""
        self._logged = -LOG_SECONDS

    def __enter__(self) -> ProgressDisplay:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar:
            self._bar.stop()
            self._bar, self._stage = None, ""

    def __call__(self, event: Progress | Notice) -> None:
        if self._quiet:
            return
        if isinstance(event, Notice):
            self.__exit__()
            notify(event.text)
        elif self._is_terminal and not _is_logging():
            self._draw(event)
        elif time.monotonic() - self._logged >= LOG_SECONDS:
            self._logged = time.monotonic()
            notify(f"{event.stage} {_count(event)}".strip())

    def _draw(self, event: Progress) -> None:
        bar = self._bar = self._bar or _start_bar()
        if event.stage != self._stage:
            self._stage = event.stage
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(safe(event.stage), total=event.total, note="")
        best = f"  best: {safe(event.best[0])[:40]}" if event.best else ""
        note = _count(event) + best
        bar.update(bar.task_ids[0], completed=event.done, total=event.total, note=note)


def _is_logging() -> bool:
    """A live bar would be torn by the lines of --verbose."""
    import logging

    return bool(logging.getLogger("stair").handlers)


def _count(event: Progress) -> str:
    if event.total:
        return f"{event.done:,} of {event.total:,}"
    return f"{event.done:,}" if event.done else ""


def _start_bar() -> rich.progress.Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=20),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True, emoji=False),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
    bar.start()
    return bar
