"""A chapter's name when no phrase covers it: "Rook, Dunnock and Blue Jay"."""

from collections.abc import Iterable

from stair.group.terms import PageTerms
from stair.text.analyser import analyser
from stair.text.headline import title_parts

MOST_NAMES = 3
MAX_LENGTH = 50


def listing(pages: Iterable[PageTerms], empty: frozenset[str]) -> str:
    """Of the first short titles, or "" without two.

    A title with only `empty` terms serves just to keep a lone other company: "Food and Meat".
    """
    names: list[str] = []
    spares: list[str] = []
    for page in pages:
        name = title_parts(page.headline)[0].partition(" (")[0].strip()
        says_something = not empty.issuperset(analyser(page.page.language).terms(name))
        is_a_list = "," in name or " and " in name
        if page.page.title and _fits(name, names) and not is_a_list and name not in names:
            (names if says_something else spares).append(name)
        if len(names) == MOST_NAMES:
            break
    if len(names) == 1:
        names = [spare for spare in spares if _fits(spare, names)][:1] + names
    return _joined(names) if len(names) > 1 else ""


def _fits(name: str, beside: list[str]) -> bool:
    return 0 < len(name) <= MAX_LENGTH / 2 and len(_joined([*beside, name])) <= MAX_LENGTH


def _joined(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
