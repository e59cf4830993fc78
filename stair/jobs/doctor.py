"""Whether this machine and this index are fit for work, and the cure for each that is not."""

from collections.abc import Iterator, Sequence

from stair.errors import StairError
from stair.jobs.outcomes import Check
from stair.model import Listener
from stair.processes import Pool
from stair.report.pdf.checks import check_fonts, check_pango
from stair.settings import Settings
from stair.store import record as records
from stair.store.reader import Reader
from stair.text import wordnet
from stair.text.wording import counted


def check_machine(settings: Settings, listener: Listener) -> Iterator[Check]:
    with Pool() as pool:
        yield Check("Pango", *check_pango(pool))
        yield Check("Fonts", *check_fonts(pool), needed=False)
    if wordnet.load(settings):
        yield Check("WordNet", True, "Synonyms are ready.", needed=False)
    else:
        yield Check("WordNet", False, f"It was not found. {wordnet.HOW_TO_GET}", needed=False)
    if settings.semantic:
        yield _check_model(settings)
    yield _check_index(settings, listener)


def check_online(settings: Settings, sources: Sequence[str]) -> Iterator[Check]:
    """No one source is needed, unless it was asked for by name."""
    from stair.sources.check import check_sources

    for found in check_sources(settings, sources):
        detail = f"{found.status}: {found.detail}" if found.detail else found.status
        yield Check(found.name, found.status in ("ok", "empty"), detail, needed=bool(sources))


def _check_model(settings: Settings) -> Check:
    from stair.text import embedding

    try:
        return Check("Model", True, f"{embedding.load(settings).name} loads.")
    except StairError as error:
        return Check("Model", False, str(error))


def _check_index(settings: Settings, listener: Listener) -> Check:
    folder = settings.index
    if not records.exists(folder):
        detail = f"There is none in {folder.absolute()} yet; `stair crawl` makes one."
        return Check("Index", True, detail)
    try:
        with records.reading(folder) as record:
            record.verify()
            index = Reader(settings).index(record, listener)
    except StairError as error:
        return Check("Index", False, str(error))
    if not index.is_intact():
        return Check("Index", False, "The search index is damaged. Run `stair reindex`.")
    if not index.note.synonyms:
        return Check("Index", False, "It lacks synonyms. With WordNet, run `stair reindex`.", False)
    return Check("Index", True, f"{folder} is sound, and holds {counted(index.size, 'page')}.")
