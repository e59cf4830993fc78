"""`stair mcp`"""

from dataclasses import replace
from typing import Annotated

from typer import Option

from stair.cli import options as shared
from stair.errors import StairError
from stair.library import Library


def mcp(
    allow_crawl: Annotated[
        bool, Option("--allow-crawl", help="Let the assistant fetch and store pages too.")
    ] = False,
    allow: Annotated[
        list[str] | None,
        Option(metavar="HOST[:PORT]", help="A private host that its crawls may reach."),
    ] = None,
    index: shared.Index = None,
) -> None:
    """Let an assistant ask, search and read the index, by MCP over standard input and output.

    Example: stair mcp --index ~/library
    """
    try:
        from stair.mcp import server
    except ImportError as error:
        raise StairError(
            f"`stair mcp` needs version 2 of the mcp package ({error}). "
            "Install stair with its extra, stair[mcp]."
        ) from None
    settings = Library(index).settings
    if allow:
        settings = replace(settings, private_hosts=" ".join(allow))
    server(settings, allow_crawl=allow_crawl).run()
