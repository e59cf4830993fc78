"""`stair crawl`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from stair.cli import job_options as job
from stair.cli import options as shared
from stair.cli.output import notify, print_json, say
from stair.cli.report import print_report
from stair.crawl.result import CrawlResult
from stair.options import CrawlOptions, ReportOptions, StrategyName
from stair.shapes import crawl_shape
from stair.text.wording import counted

BEST_SHOWN = 10


@job.takes_report_options
def crawl(
    topic: Annotated[str, Argument(metavar="TOPIC", help="What to find, in a few words.")],
    seed: job.Seeds = None,
    source: job.Sources = None,
    pages: job.Pages = None,
    depth: job.Depth = None,
    time: job.Time = "10m",
    browser: job.Browser = False,
    site: job.Sites = None,
    skip_site: job.SkipSites = None,
    strategy: Annotated[StrategyName, Option(help="How links are chosen.")] = CrawlOptions.strategy,
    report: Annotated[Path | None, Option(metavar="OUT", help="Then write this report.")] = None,
    query: job.ReportQuery = None,
    book: ReportOptions = ReportOptions(),
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Find the best pages on a topic, and store them.

    Example: stair crawl "tide pools" --pages 100 --report tide-pools.pdf
    """
    options = CrawlOptions(
        seeds=seed or (),
        sources=source or (),
        pages=CrawlOptions.pages if pages is None else pages,
        depth=depth,
        seconds=job.seconds(time),
        sites=site or (),
        skip_sites=skip_site or (),
        strategy=strategy,
        ranking=book.ranking,
        browser=browser,
    )
    with shared.opened(index) as library:
        if report:
            result, written = library.crawl_and_report(topic, report, options, book, query=query)
        else:
            result, written = library.crawl(topic, options), None
    for status in result.sources:
        detail = f" ({status.detail})" if status.detail else ""
        notify(f"{status.name}: {status.status}, {counted(status.seeds, 'seed')}{detail}")
    if as_json:
        print_json(crawl_shape(result, written))
        return
    _print_crawl(result)
    if written:
        print_report(written)


def _print_crawl(result: CrawlResult) -> None:
    say(f'"{result.topic}" has {counted(len(result.pages), "page")}. Stopped: {result.stopped}.')
    for page in result.pages[:BEST_SHOWN]:
        say(f"  {page.score:.2f}  {page.title}  {page.url}")
    if result.skipped:
        say("Skipped: " + ", ".join(f"{n:,} {reason}" for reason, n in result.skipped.items()))
