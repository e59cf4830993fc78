"""The options of crawls and reports, each defined once."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from stair import options
from stair.cli.options import K, Method, NoSynonyms, Overwrite, Personal, Scoring
from stair.errors import UsageError

Seeds = Annotated[
    list[str] | None,
    Option("--seed", metavar="URL|FILE", help="Start here: an address, a list or bookmarks."),
]
Sources = Annotated[
    list[str] | None,
    Option("--source", metavar="NAME[=URL]", help="Ask this source; +NAME adds to the defaults."),
]
Pages = Annotated[
    int | None,
    Option(
        "--pages",
        metavar="N",
        help=f"Request this many pages.  [default: up to {options.DEFAULT_PAGES}, while they help]",
    ),
]
Browser = Annotated[bool, Option("--browser", help="Render pages that need scripts, in Chromium.")]
Depth = Annotated[int | None, Option("--depth", metavar="N", help="The most links from a seed.")]
Time = Annotated[str, Option("--time", metavar="TIME", help="How long to wait: 90s, 10m, 1h.")]
Sites = Annotated[list[str] | None, Option("--site", metavar="HOST", help="Stay on this site.")]
SkipSites = Annotated[
    list[str] | None, Option("--skip-site", metavar="HOST", help="Keep off this site.")
]

ReportQuery = Annotated[
    str | None,
    Option("--query", metavar="TEXT", help="Make the book from this search, not from a topic."),
]
Articles = Annotated[int, Option("-n", metavar="N", help="The most articles to print.")]
Words = Annotated[int | None, Option("--words", metavar="N", help="The book's length in words.")]
Opinions = Annotated[bool, Option("--opinions", help="Add what is said for and against.")]
Full = Annotated[bool, Option("--full", help="Print articles whole, not their best passages.")]
Paper = Annotated[options.Paper, Option("--paper", case_sensitive=False, help="The page size.")]
Css = Annotated[Path | None, Option("--css", metavar="FILE", help="A stylesheet to add.")]
Template = Annotated[Path | None, Option("--template", metavar="FILE", help="A Jinja template.")]

_UNITS = {"ms": 0.001, "": 1, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}
_UNITS |= {"h": 3600, "hour": 3600, "d": 86400, "day": 86400}


def seconds(text: str) -> float:
    """The length of "90", "90s", "10 minutes" or "1h30m"."""
    amount = (
        rf"(\d+(?:\.\d*)?|\.\d+)(?![\d.]) *(?:({'|'.join(filter(None, _UNITS))})s?(?![a-z]))? *"
    )
    text = text.strip().lower()
    if not re.fullmatch(f"(?:{amount})+", text):
        raise UsageError(f"--time {text} is not a length of time. Write it as 90s, 10m or 1h30m.")
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(amount, text))


def report_options(
    n: Articles = options.ReportOptions.n,
    words: Words = None,
    full: Full = False,
    opinions: Opinions = False,
    method: Method = options.ReportOptions.method,
    paper: Paper = options.ReportOptions.paper,
    css: Css = None,
    template: Template = None,
    overwrite: Overwrite = False,
    k: K = options.Ranking.k,
    scoring: Scoring = options.Ranking.scoring,
    no_synonyms: NoSynonyms = False,
    personal: Personal = False,
) -> options.ReportOptions:
    ranking = options.Ranking(k, scoring, not no_synonyms, personal)
    return options.ReportOptions(
        n, full, method, paper, css, template, ranking, words, opinions, overwrite
    )


def takes_report_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the options above in place of a command's `book`, which is then made from them."""
    group = inspect.signature(report_options).parameters
    own = inspect.signature(command)

    @wraps(command)
    def run(**given: Any) -> None:
        book = report_options(**{name: given.pop(name) for name in group})
        command(book=book, **given)

    offered = [
        parameter
        for name, mine in own.parameters.items()
        for parameter in (group.values() if name == "book" else [mine])
    ]
    run.__signature__ = own.replace(parameters=offered)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in offered}
    return run
