"""`stair directory`"""

from typing import Annotated

from typer import Argument, Option

from stair.cli import options as shared
from stair.cli.output import print_json, say
from stair.cli.progress import ProgressDisplay
from stair.settings import Settings
from stair.text.wording import counted


def directory(
    dump: Annotated[
        str | None,
        Argument(
            metavar="[FILE|FOLDER|URL]",
            help="Curlie's dump, packed or unpacked.  [default: download it, about 200 MB]",
        ),
    ] = None,
    # Taken so that a script can give it to every command. All indexes share one directory.
    index: Annotated[str | None, Option(hidden=True)] = None,
    as_json: shared.Json = False,
) -> None:
    """Get the Curlie web directory, which then gives every crawl seeds and tags.

    Example: stair directory curlie-rdf-all.tar.gz
    """
    from stair.sources.curlie.directory import CREDIT
    from stair.sources.curlie.importing import DUMP_URL, import_directory

    with ProgressDisplay() as display:
        made = import_directory(DUMP_URL if dump is None else dump, Settings.load(), display)
    if as_json:
        print_json({"path": str(made.path), "sites": made.sites, "categories": made.categories})
    else:
        say(f"{made.path} holds {counted(made.sites, 'site')}.\n{CREDIT}")
