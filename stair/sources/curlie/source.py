"""Curlie, the successor of DMOZ: sites that editors chose, with category paths as tags. Offline."""

from collections.abc import Iterator, Sequence

from stair.model import Seed
from stair.net.client import Client
from stair.settings import Settings
from stair.sources.base import key_words, plain, refuse_address, result
from stair.sources.curlie.directory import open_directory

ENTRIES = 100
# Steps of a path that only file things, as do the single letters of alphabetical lists.
FILING = {"Regional", "World", "Localities", "Personal Pages", "Directories", "Top"}


class Curlie:
    name = "curlie"
    searches = 10
    is_local = True

    def __init__(self, settings: Settings, client: Client, url: str) -> None:
        refuse_address(self.name, url)
        self._language = settings.language

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        with open_directory() as directory:
            entries = directory.search(key_words(query, self._language), ENTRIES)
        yield [result(self.name, e.url, e.title, e.description, _tags(e.path)) for e in entries]

    def tags(self, urls: Sequence[str], deadline: float) -> Iterator[tuple[str, list[str]]]:
        with open_directory() as directory:
            for url in urls:
                yield url, [tag for entry in directory.covering(url) for tag in _tags(entry.path)]


def _tags(path: str) -> list[str]:
    """The most particular first. A last single letter is a name, as in Languages/C."""
    *above, leaf = plain(path).split("/")
    steps = [leaf, *(step for step in reversed(above) if len(step) > 1)]
    return [step for step in steps if step not in FILING]
