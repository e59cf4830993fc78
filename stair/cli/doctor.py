"""`stair doctor`"""

from typing import Annotated

from typer import Exit, Option, echo

from stair.cli import job_options as job
from stair.cli import options as shared
from stair.cli.output import print_json, safe, styled


def doctor(
    online: Annotated[bool, Option("--online", help="Also ask each source a question.")] = False,
    source: job.Sources = None,
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Check Pango, fonts, WordNet and the index, and give the cure for each.

    It exits 1 if stair cannot do its main job here.

    Example: stair doctor --online
    """
    with shared.opened(index) as library:
        checks = library.doctor(online=online, sources=source or ())
    if as_json:
        print_json({"checks": [check._asdict() for check in checks]})
    for name, ok, detail, needed in () if as_json else checks:
        verdict, colour = (
            ("ok", "green") if ok else ("FAIL", "red") if needed else ("warn", "yellow")
        )
        lines = safe(detail).replace("\n", "\n" + " " * 17)
        echo(f"{styled(f'{verdict:4}', fg=colour)}  {name:10} {lines}")
    raise Exit(any(check.needed and not check.ok for check in checks))
