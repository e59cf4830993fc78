"""The `stair` command: it finds the subcommand, and turns errors into exit codes."""

import atexit
import gc
import os
import re
import sys
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup, TyperOption

from stair.cli import options as shared
from stair.cli.output import fail, show_log
from stair.errors import StairError, UsageError
from stair.settings import VERSION

# Each command is the function of its name in this module of the package.
COMMANDS = {
    "crawl": "crawl",
    "query": "query",
    "ask": "ask",
    "report": "report",
    "group": "group",
    "add": "pages",
    "untag": "pages",
    "show": "pages",
    "pin": "pages",
    "drop": "pages",
    "status": "upkeep",
    "remove": "upkeep",
    "export": "upkeep",
    "reindex": "upkeep",
    "directory": "directory",
    "profile": "profile",
    "digest": "digest",
    "serve": "serve",
    "mcp": "mcp",
    "doctor": "doctor",
    "demo": "demo",
}
SEARCHES = {"query", "ask"}

_EXCLUSION = re.compile(r'-([^\W\d_]{2}|[^\W\d_hkn]|\d{4}$|")')


def stair(
    context: typer.Context,
    index: shared.Index = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Name a topic; get a local index of its best pages and one book worth reading.

    Example: stair crawl "tide pools" --report tide-pools.pdf
    """
    if version:
        typer.echo(f"stair {VERSION}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(2)
    if index:
        shared.use_index(index)


class _Commands(TyperGroup):
    """Gives --verbose to every command."""

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        _offer_verbose(self)


def _offer_verbose(command: Any) -> None:
    verbose = TyperOption(
        param_decls=["--verbose"],
        is_flag=True,
        expose_value=False,
        callback=lambda context, option, wanted: show_log() if wanted else None,
        help="Log each request, and why each page is kept or skipped.",
    )
    command.params.append(verbose)
    for subcommand in getattr(command, "commands", {}).values():
        _offer_verbose(subcommand)


def build(only: str | None = None) -> typer.Typer:
    """The whole application, or just the command that is about to run, which is quicker."""
    app = typer.Typer(
        name="stair",
        cls=_Commands,
        add_completion=only is None,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(stair)
    for name in [only] if only else COMMANDS:
        command = getattr(import_module(f"stair.cli.{COMMANDS[name]}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            # Left to itself, the list of commands cuts a long summary short.
            summary = re.split(r"(?<=\.)\s", command.__doc__ or "")[0]
            app.command(name, short_help=summary)(command)
    return app


def main() -> None:
    arguments = sys.argv[1:]
    name = arguments[0] if arguments and arguments[0] in COMMANDS else None
    if SEARCHES.intersection([name] if name else arguments[:4]):
        # A space in front keeps -word from being read as an option.
        arguments = [f" {word}" if _EXCLUSION.match(word) else word for word in arguments]
    try:
        _check_encoding(arguments)
        build(name)(arguments, prog_name="stair")
    except UsageError as error:
        fail(error, 2)
    except (StairError, OSError) as error:
        fail(error, 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except SystemExit as end:
        if name in SEARCHES and not end.code:
            _exit_at_once()
        raise
    finally:
        gc.freeze()  # spares the last collection


def _exit_at_once() -> NoReturn:
    """Python would free every object one by one first, which is a twentieth of a search."""
    atexit._run_exitfuncs()  # they close the record and remove temporary folders
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def _check_encoding(arguments: list[str]) -> None:
    for argument in arguments:
        if not argument.isascii() and re.search("[\udc80-\udcff]", argument):
            raise UsageError(f"{argument!a} is not in this terminal's encoding. Use UTF-8.")
