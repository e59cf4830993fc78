"""The sources that are installed, and which of them a crawl asks.

Each is an entry point of the group "stair.sources", stair's own included, and is imported only
when it is asked.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points

from stair.errors import UsageError
from stair.model import Seed
from stair.net.client import Client
from stair.net.urls import from_user
from stair.settings import Settings
from stair.sources.base import SeedSource, SourceError, quoted
from stair.sources.curlie.directory import directory_path

GROUP = "stair.sources"
NEED_NOTHING = ("wikipedia", "mwmbl", "hackernews", "openalex")


def make_sources(
    specs: Sequence[str], settings: Settings, client: Client, *, seeded: bool = False
) -> list[SeedSource]:
    """Naming a source or a seed replaces the defaults, and `+NAME` adds to them."""
    chosen = [_parse(spec) for spec in specs]
    if any(spec.lstrip().startswith("+") for spec in specs) or not (specs or seeded):
        named = {name for name, _ in chosen}
        chosen = [(name, "") for name in _defaults(settings) if name not in named] + chosen
    installed = _installed() if chosen else {}
    for name, _ in chosen:
        if name not in installed:
            cure = (
                f"Choose from {', '.join(sorted(installed))}." if installed else "Reinstall stair."
            )
            raise UsageError(f"There is no source {name[:60]!r}. {cure}")
    return [_make(installed[name], at, settings, client) for name, at in dict.fromkeys(chosen)]


def _defaults(settings: Settings) -> list[str]:
    set_up = {
        "curlie": directory_path().exists(),
        "searxng": settings.searxng_url,
        "kiwix": settings.kiwix_url,
        "brave": settings.brave_key,
    }
    return [*NEED_NOTHING, *filter(set_up.get, set_up)]


def _installed() -> dict[str, EntryPoint]:
    """A plug-in cannot take the name of one of stair's own."""
    entries = sorted(entry_points(group=GROUP), key=lambda entry: entry.value.startswith(GROUP))
    return {entry.name.lower(): entry for entry in entries}


def _parse(spec: str) -> tuple[str, str]:
    name, equals, address = (part.strip() for part in spec.partition("="))
    name = name.removeprefix("+").lower()
    if equals and not address:
        raise UsageError(f"An address must follow --source {name[:60]}=.")
    return name, address


def _make(entry: EntryPoint, address: str, settings: Settings, client: Client) -> SeedSource:
    address = address or settings.of_source(f"{entry.name}_url")
    url = from_user(address) if address else ""
    if url is None:
        raise UsageError(
            f"The source {entry.name} needs an http(s) address, as in http://localhost:8080."
        )
    client.allow(url)
    try:
        source = entry.load()(settings, client, url)
    except UsageError:
        raise
    except (Exception, SystemExit) as error:  # another package's code can raise anything
        return _Broken(entry, f"{type(error).__name__}: {quoted(str(error))}")
    if not (isinstance(source, SeedSource) and isinstance(source, Hashable)):
        return _Broken(entry, "a source needs a name, searches, is_local, search and a hash")
    return source


@dataclass(eq=False)
class _Broken:
    """Stands for a plug-in that would not load, so that it fails as any source may: alone."""

    entry: EntryPoint
    cause: str
    searches: int = 1
    is_local: bool = True

    def __post_init__(self) -> None:
        self.name = self.entry.name

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        package = self.entry.dist.name if self.entry.dist else self.entry.value
        raise SourceError(f"It would not load ({self.cause}). Update or remove {package}.")
