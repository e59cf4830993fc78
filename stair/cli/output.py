"""Results go to stdout and the rest to stderr. Text from pages is never read as escapes."""

import json
import re
import sys
from typing import Any, NoReturn

import typer

# Control characters but tab and newline, and those that turn the direction of a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: object) -> str:
    """Text that a terminal will only display."""
    encoding = sys.stdout.encoding or "utf-8"
    return _UNSAFE.sub("", str(text)).encode(encoding, "replace").decode(encoding)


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
