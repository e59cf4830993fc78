"""`stair group`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from stair.cli import options as shared
from stair.cli.output import fail, notify, print_json
from stair.cli.tree import print_groups
from stair.errors import StairError, UsageError
from stair.files import check_replaceable
from stair.shapes import grouping_shape
from stair.text.wording import counted

if TYPE_CHECKING:
    from stair.group.results import EngineResults


def group(
    file: Annotated[
        Path, Argument(metavar="FILE|-", help="JSON Lines of url, title and text or snippet.")
    ],
    query: Annotated[
        str, Option("--query", metavar="TEXT", help="What was searched for; it names no group.")
    ] = "",
    method: shared.Method = "topics",
    html: Annotated[
        Path | None, Option("--html", metavar="FILE", help="Write the groups as a page of links.")
    ] = None,
    overwrite: shared.Overwrite = False,
    as_json: shared.Json = False,
) -> None:
    """Group any engine's results, or any pages, by meaning. No index is needed.

    A malformed row is named and left out, and the exit code is then 1.

    Example: stair group results.jsonl --query "paris hilton" --html groups.html
    """
    from stair.group import api, html_page

    if html and html.resolve() == file.resolve():
        raise UsageError(f"--html would overwrite {file}. Name another file.")
    if html:
        check_replaceable(html, html_page.is_groups_page, overwrite)
    results = _read(file)
    for bad in results.first_bad_rows:
        notify(bad)
    if results.bad_rows and not results.pages:
        raise StairError('No row could be read. Write {"url": ..., "title": ..., "text": ...}.')

    grouping = api.group(results.pages, query=query, method=method, scores=results.scores)
    if html:
        html_page.write_groups(html, grouping, results.titles, query)
        notify(f"Wrote {html}.")
    if as_json:
        print_json(grouping_shape(grouping))
    elif not results.pages:
        notify("No pages to group.")
    elif not html:
        print_groups(grouping, results.titles)
    if results.bad_rows:
        fail(f"Left out {counted(results.bad_rows, 'malformed row')}; the rest are grouped.")


def _read(file: Path) -> "EngineResults":
    from stair.group.results import read_results

    if str(file) == "-":
        return read_results(sys.stdin.buffer, "stdin")
    try:
        with file.open("rb") as opened:
            return read_results(opened, str(file))
    except OSError as error:
        raise StairError(f"Cannot read {file}: {error.strerror}.") from None
