"""Asks each source one question, to show which of them work from here."""

from collections.abc import Sequence

from stair.model import SourceStatus
from stair.net.client import Client
from stair.settings import Settings
from stair.sources.asking import Tally, ask_all, briefly, results
from stair.sources.catalogue import make_sources

# A word that an encyclopedia, a news site, a directory and an archive of papers all know.
QUERY = "physics"
ALSO_CHECKED = ("+arxiv", "+europepmc", "+marginalia", "+pinboard")


def check_sources(settings: Settings, specs: Sequence[str] = ()) -> list[SourceStatus]:
    """The status of the sources named as for `--source`, or else of all that are ready for use."""
    with Client(settings) as client:
        sources = make_sources(specs or ALSO_CHECKED, settings, client)
        answers = ask_all(sources, lambda source, end: results(source, QUERY, 1, end), briefly())
    statuses = []
    for source, answer in answers.items():
        tally = Tally(source.name, seeds=len(answer.items))
        tally.note(answer)
        statuses.append(tally.status)
    return statuses
