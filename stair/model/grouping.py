"""Pages in groups."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Group:
    """Pages that belong together. `urls` includes those of the subgroups."""

    label: str
    urls: tuple[str, ...]
    groups: tuple["Group", ...] = ()

    @property
    def own_urls(self) -> tuple[str, ...]:
        """Those that are in no subgroup."""
        below = {url for group in self.groups for url in group.urls}
        return tuple(url for url in self.urls if url not in below)


@dataclass(frozen=True, slots=True)
class Grouping:
    """Each URL is in one top-level group, or in `other`."""

    groups: tuple[Group, ...] = ()
    other: tuple[str, ...] = ()
