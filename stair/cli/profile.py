"""`stair profile`"""

import sys
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from stair.cli import job_options as job
from stair.cli import options as shared
from stair.cli.output import notify, print_json, safe, say
from stair.errors import UsageError
from stair.options import CrawlOptions
from stair.text.wording import counted

Interests = Annotated[list[str], Argument(metavar="INTEREST...", help="Each in a few words.")]

profile = typer.Typer()


@profile.callback(invoke_without_command=True)
def overview(
    context: typer.Context, index: shared.Index = None, as_json: shared.Json = False
) -> None:
    """Keep your interests, for --personal and `stair digest`.

    Example: stair profile add "tide pools"
    """
    if context.invoked_subcommand is None:
        list_interests(index, as_json)
    elif as_json:
        raise UsageError(f"Put --json after {context.invoked_subcommand}.")
    elif index:
        shared.use_index(index)


@profile.command("list")
def list_interests(index: shared.Index = None, as_json: shared.Json = False) -> None:
    """List the interests.

    Example: stair profile list --json
    """
    with shared.opened(index) as library:
        interests = library.interests()
    if as_json:
        print_json({"interests": interests})
    elif interests:
        say("\n".join(interests))
    else:
        notify("There are no interests yet. Add one with `stair profile add TOPIC`.")


@profile.command()
def add(
    interests: Interests,
    seed: job.Seeds = None,
    source: job.Sources = None,
    depth: job.Depth = None,
    site: job.Sites = None,
    skip_site: job.SkipSites = None,
    index: shared.Index = None,
) -> None:
    """Add interests. The options say where a digest crawls them.

    Without any, a digest crawls as the topic of that name was last crawled, or from the default
    sources.

    Example: stair profile add "query planning" --seed https://www.postgresql.org/docs/current/
    """
    options = CrawlOptions(
        seed or (), source or (), depth=depth, sites=site or (), skip_sites=skip_site or ()
    )
    with shared.opened(index) as library:
        for name in interests:
            library.add_interest(name, options)
            say(f'Added "{name}".')


@profile.command()
def remove(interests: Interests, index: shared.Index = None) -> None:
    """Remove interests. Their pages stay in the index.

    Example: stair profile remove "tide pools"
    """
    with shared.opened(index) as library:
        for name in interests:
            library.remove_interest(name)
            say(f'Removed "{name}".')


@profile.command()
def suggest(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Bookmarks or history.")],
    n: Annotated[int, Option("-n", metavar="N", min=1, help="How many to suggest.")] = 10,
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Suggest interests from bookmarks or a browser's history.

    It reads bookmark exports, Firefox's places.sqlite and Chrome's History. Nothing leaves this
    machine, and nothing is added unless you accept it.

    Example: stair profile suggest ~/.config/chromium/Default/History
    """
    with shared.opened(index) as library:
        suggestions = library.suggest_interests(*files, n=n)
    if as_json:
        print_json({"suggestions": [asdict(suggestion) for suggestion in suggestions]})
        return
    asking = sys.stdin.isatty() and sys.stdout.isatty()
    for name, pages, examples in map(astuple, suggestions):
        say(f"{name}  ({counted(pages, 'page')}: {'; '.join(examples[:2])})")
        if asking and typer.confirm(safe(f'  Add "{name}"?')):
            library.add_interest(name)
    if not suggestions:
        notify("No subject recurs in these files.")
    elif not asking:
        notify("Accept any of these with `stair profile add NAME`.")
