"""`stair digest`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from stair.cli import job_options as job
from stair.cli import options as shared
from stair.cli.output import notify, print_json, say
from stair.cli.progress import ProgressDisplay
from stair.cli.report import print_report
from stair.library import Library
from stair.options import CrawlOptions, ReportOptions
from stair.shapes import digest_shape


@job.takes_report_options
def digest(
    folder: Annotated[Path, Argument(metavar="[FOLDER]", help="Where to write.")] = Path(),
    kind: Annotated[
        Literal["pdf", "html", "epub", "md"], Option("--format", help="The kind of file.")
    ] = "pdf",
    seed: job.Seeds = None,
    source: job.Sources = None,
    pages: job.Pages = None,
    time: job.Time = "10m",
    browser: job.Browser = False,
    book: ReportOptions = ReportOptions(),
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print only failures.")] = False,
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Refresh each interest, and write a report of what is new since the last digest.

    --pages and --time are for each interest. It exits 1 if any failed, after doing the rest.

    Example: stair digest ~/reading --format epub --quiet
    """
    crawl = CrawlOptions(
        seeds=seed or (),
        sources=source or (),
        pages=CrawlOptions.pages if pages is None else pages,
        seconds=job.seconds(time),
        ranking=book.ranking,
        browser=browser,
    )
    with ProgressDisplay(log=False) as display:
        digests = Library(index, listener=display).digest(folder, crawl, book, suffix=f".{kind}")
    if as_json:
        print_json(digest_shape(digests))
    for interest, report, error in digests:
        if error:
            notify(f'stair: "{interest}" failed: {error}')
        elif quiet or as_json:
            continue
        elif report:
            print_report(report)
        else:
            say(f'Nothing new on "{interest}".')
    raise Exit(any(done.error for done in digests))
