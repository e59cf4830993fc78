"""`stair serve`"""

import signal
import sys
from typing import Annotated

from typer import Option

from stair.cli import job_options as job
from stair.cli import options as shared
from stair.cli.output import say
from stair.options import check_range
from stair.settings import Settings


def serve(
    port: Annotated[int, Option(metavar="N", help="The port; 0 takes any free one.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Listen here. Any but loopback needs STAIR_TOKEN.")
    ] = "127.0.0.1",
    name: Annotated[
        list[str] | None, Option(metavar="HOST", help="A name that other machines reach it by.")
    ] = None,
    allow: Annotated[
        list[str] | None, Option(metavar="HOST[:PORT]", help="Let crawls name this private host.")
    ] = None,
    source: job.Sources = None,
    index: shared.Index = None,
) -> None:
    """Crawl, search, read and print from a browser, or through a JSON API.

    Example: stair serve --port 8000
    """
    from stair.web import server

    check_range("--port", port, 0, 65535)
    # uvicorn raises the signal again once it has stopped, and the jobs must be ended after that.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    settings = Settings.load(index=index)
    server.serve(
        settings,
        host,
        port,
        names=name or (),
        allowed=allow or (),
        sources=source or (),
        announce=lambda address: say(f"Serving {settings.index} at {address} (Ctrl-C stops it)"),
    )
