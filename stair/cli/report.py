"""`stair report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from stair.cli import job_options as job
from stair.cli import options as shared
from stair.cli.output import print_json, say
from stair.options import ReportOptions
from stair.report.model import Report
from stair.shapes import report_shape
from stair.text.wording import counted


@job.takes_report_options
def report(
    out: Annotated[Path, Argument(metavar="OUT", help="A .pdf, .html, .epub or .md file.")],
    topic: shared.Topic = None,
    query: job.ReportQuery = None,
    book: ReportOptions = ReportOptions(),
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Print a topic's best pages as a book.

    Without --topic or --query it takes the topic that the file's name matches, else the one
    crawled last.

    Example: stair report tide-pools.epub -n 30 --full
    """
    with shared.opened(index) as library:
        written = library.report(out, book, topic=topic, query=query)
    if as_json:
        print_json(report_shape(written))
    else:
        print_report(written)


def print_report(written: Report) -> None:
    length = f", {counted(written.pages, 'page')}" if written.pages else ""
    articles = counted(len(written.articles), "article")
    say(f'Wrote {written.path}: {articles} on "{written.topic}"{length}.')
