"""The record's SQLite file: making it, opening it, and saying what is wrong with it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from stair.errors import BusyError, NotFoundError, StairError

FILE_NAME = "stair.sqlite"
FORMAT = 2
APPLICATION_ID = int.from_bytes(b"stai")
BUSY_SECONDS = 30
# The record comes last, since its mode says whether all have been made private.
OWN_NAMES = ("stair.tantivy", "stair.lock", f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", FILE_NAME)

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def exists(folder: Path) -> bool:
    return os.path.isfile(folder / FILE_NAME)  # noqa: PTH113 (Path.is_file raises when refused)


def require(folder: Path) -> None:
    if not exists(folder):
        raise NotFoundError(
            f"There is no index in {folder}. Make one with `stair crawl TOPIC` or `stair add`,"
            " or name another with --index."
        )


def is_writable(folder: Path) -> bool:
    return os.access(folder, os.W_OK) and os.access(folder / FILE_NAME, os.W_OK)


def create(folder: Path) -> None:
    """Make an empty record unless there is one. A crash leaves a whole one or none."""
    if exists(folder):
        return
    from stair.store.crawl_state import SCHEMA as CRAWL_SCHEMA

    schema = Path(__file__).with_name("schema.sql").read_text("utf-8") + CRAWL_SCHEMA
    draft = folder / f"{FILE_NAME}.new"
    with explained(folder):
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as db:
            db.executescript(
                f"""PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;
                PRAGMA journal_mode = OFF; BEGIN;
                PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};
                {schema};
                INSERT INTO meta VALUES ('identity', hex(randomblob(16)));
                COMMIT; PRAGMA journal_mode = WAL;"""
            )
        draft.rename(folder / FILE_NAME)


def is_current(db: sqlite3.Connection) -> bool:
    unfinished = db.execute("SELECT 1 FROM meta WHERE name = 'reread'").fetchone()
    return format_of(db) == FORMAT and not unfinished


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def connect_as_is(folder: Path, to_write: bool = False) -> sqlite3.Connection:
    require(folder)
    has_log = (folder / f"{FILE_NAME}-wal").exists()
    if not is_writable(folder):
        if to_write:
            raise _read_only(folder)
        # Where SQLite cannot make its log files, it opens only a file promised not to change.
        return _open(folder, "mode=ro" if has_log else "immutable=1")
    try:
        db = _open(folder, "mode=rw")
    except sqlite3.OperationalError as error:
        if to_write or _code(error) not in _NO_ROOM:
            raise
        # There is no room for the log's shared index, so SQLite is to keep one in memory.
        return _open(folder, "mode=ro&readonly_shm=1")
    _make_private(folder)
    return db


def _open(folder: Path, mode: str) -> sqlite3.Connection:
    uri = f"{(folder / FILE_NAME).absolute().as_uri()}?{mode}"
    db = sqlite3.connect(
        uri, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False, uri=True
    )
    try:
        _check_format(db, folder)
    except BaseException:
        db.close()
        raise
    return db


def _check_format(db: sqlite3.Connection, folder: Path) -> None:
    if (version := format_of(db)) > FORMAT:
        raise StairError(
            f"The index in {folder} has format {version}, which is newer than this stair's"
            f" {FORMAT}. Upgrade stair to open it; nothing was changed."
        )
    if version < 1:
        raise sqlite3.DatabaseError("it is not a stair record")


def _make_private(folder: Path) -> None:
    """Take other users' rights to stair's own files away. The folder itself may be the user's."""
    if not (folder / FILE_NAME).stat().st_mode & 0o077:
        return
    with suppress(OSError):  # another user's, or on a disk that has no modes
        own = [folder / name for name in OWN_NAMES if (folder / name).exists()]
        for path in [*(inner for outer in own for inner in outer.rglob("*")), *own]:
            path.chmod(path.stat().st_mode & 0o7700)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn a fault of the disk or the file into a message that says what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise _explain(error, folder) from error


def _explain(error: sqlite3.DatabaseError, folder: Path) -> StairError:
    code = _code(error)
    if code == sqlite3.SQLITE_BUSY:
        return BusyError(f"Another program is writing to {folder / FILE_NAME}. Try again later.")
    if code in _NO_ROOM:
        return StairError(
            f"Cannot write to {folder}: {error}. Free some disk space and run the command again;"
            " what was stored before is safe."
        )
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return _read_only(folder)
    return StairError(
        f"{folder / FILE_NAME} is damaged ({error}), and was left as it is. Restore it from a"
        " backup, or salvage it with the sqlite3 shell's .recover."
    )


def _read_only(folder: Path) -> StairError:
    return StairError(
        f"Cannot write to {folder}: it is read-only. Change that, or name another --index."
    )


def _code(error: sqlite3.DatabaseError) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
