"""Results go to stdout and the rest to stderr. Text from pages is never read as escapes."""

import json
import sys
from typing import Any, NoReturn

import typer

# Control characters but tab and newline, and those that turn the direction of a line.
_UNSAFE = dict.fromkeys(
    [*range(9), *range(11, 32), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


def safe(text: object) -> str:
    """Text that a terminal will only display."""
    encoding = sys.stdout.encoding or "utf-8"
    return str(text).translate(_UNSAFE).encode(encoding, "replace").decode(encoding)


def styled(text: object, **style: Any) -> str:
    """Safe text in colour, which `typer.echo` takes out again unless it writes to a terminal."""
    return typer.style(safe(text), **style)


def say(text: object = "") -> None:
    typer.echo(safe(text))


def notify(text: object) -> None:
    typer.echo(safe(text), err=True)


def show_log() -> None:
    """Only stair's own log: urllib3's would show whole addresses, with their keys."""
    import logging

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            notify(self.format(record))

    log = logging.getLogger("stair")
    log.handlers = [Handler()]
    log.setLevel(logging.DEBUG)


def print_json(shape: object) -> None:
    typer.echo(json.dumps(shape))


def fail(cause: object, code: int = 1) -> NoReturn:
    notify(f"stair: {cause}")
    sys.exit(code)
