"""Groups as one page of linked lists."""

from collections.abc import Mapping
from pathlib import Path

from stair.files import replacing, templates_folder
from stair.model import Grouping

LINKED_SCHEMES = ("http://", "https://", "file:")
_MARKS = ("default-src 'none'; style-src 'unsafe-inline'", "</h1>\n<nav>\n<ul>\n")


def is_groups_page(path: Path) -> bool:
    """Whether `write_groups` wrote it, in this release or the first."""
    with path.open(encoding="utf-8") as file:
        opening = file.read(20_000)
    return all(mark in opening for mark in _MARKS)


def write_groups(path: Path, grouping: Grouping, titles: Mapping[str, str], query: str) -> None:
    """`titles` are by URL. An address of any other scheme is shown, but is no link."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates_folder()),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("groups.html").render(
        grouping=grouping, titles=titles, query=query, schemes=LINKED_SCHEMES
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
