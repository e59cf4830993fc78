"""The write lock: one writer at a time, and the others are told who it is."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stair.errors import BusyError, StairError
from stair.files import is_full
from stair.model import now

# The job of a reader who found the index behind the record, or the record in an older format.
# It is worth waiting for.
REPAIR = "a repair"
PATIENCE_SECONDS = 0.3


@contextmanager
def write_lock(folder: Path, job: str, patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    """The system frees the lock when its holder dies, however that happens."""
    lock, holder = FileLock(folder / "stair.lock", mode=0o600), folder / "stair.writer"
    try:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            _acquire(lock, holder, patience)
            holder.touch(0o600)
            holder.write_text(f"{job} (process {os.getpid()}, since {now()})", "utf-8")
        except OSError as error:
            cure = "Free some disk space" if is_full(error) else "Change that"
            raise StairError(
                f"Cannot write to {folder}: {error.strerror}. {cure}, or name another --index."
            ) from None
        yield
    finally:
        if lock.is_locked:
            holder.unlink(missing_ok=True)
            lock.release()


def _acquire(lock: FileLock, holder: Path, patience: float) -> None:
    while True:
        with suppress(Timeout):
            lock.acquire(timeout=patience)
            return
        who = "another writer"
        with suppress(FileNotFoundError):
            who = holder.read_text("utf-8") or who
        if not who.startswith(REPAIR):
            raise BusyError(
                f"The index in {holder.parent} is locked by {who}. Wait for it, or stop it."
            )
        patience = PATIENCE_SECONDS
