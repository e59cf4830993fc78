"""`stair status`, `remove`, `export` and `reindex`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from stair.cli import options as shared
from stair.cli.output import print_json, say
from stair.errors import UsageError
from stair.shapes import status_shape
from stair.store.database import FILE_NAME
from stair.text.wording import counted


def status(index: shared.Index = None, as_json: shared.Json = False) -> None:
    """Say what the index holds.

    Example: stair status --index ~/research
    """
    with shared.opened(index) as library:
        found = library.status()
    if as_json:
        print_json(status_shape(found))
        return
    pages, topics = counted(found.pages, "page"), counted(len(found.topics), "topic")
    say(f"{found.folder}: {pages}, {topics}, {found.size / 1e6:,.1f} MB")
    for topic in found.topics:
        when = f", crawled {topic.crawled[:16].replace('T', ' ')} UTC" if topic.crawled else ""
        say(f"  {topic.name}: {counted(topic.pages, 'page')}{when}")


def remove(
    urls: Annotated[
        list[str] | None, Argument(metavar="[URL|PATH]...", help="Stored pages or folders.")
    ] = None,
    site: Annotated[list[str] | None, Option(metavar="HOST", help="Every page of a site.")] = None,
    topic: Annotated[
        list[str] | None, Option(metavar="NAME", help="A topic, and the pages only it holds.")
    ] = None,
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Remove pages, a site or a topic from the index.

    Example: stair remove --site example.org
    """
    with shared.opened(index) as library:
        removed = library.remove(*urls or (), sites=site or (), topics=topic or ())
    if as_json:
        print_json({"removed": removed})
    else:
        say(f"Removed {counted(removed, 'page')}.")


def export(
    out: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Where to write.  [default: stdout]")
    ] = None,
    topic: shared.Topic = None,
    query: Annotated[
        str | None, Option("--query", metavar="TEXT", help="Only the pages that this finds.")
    ] = None,
    n: Annotated[
        int | None, Option("-n", min=1, help="Only the best so many, of a query or a topic.")
    ] = None,
    brief: Annotated[bool, Option("--brief", help="Only text, facts and tags.")] = False,
    overwrite: shared.Overwrite = False,
    index: shared.Index = None,
) -> None:
    """Write the pages as JSON Lines, which `stair add` reads back whole, or as references.

    A name that ends in .bib gives BibTeX, and .csl.json gives CSL JSON for Zotero and pandoc.

    Example: stair export backup.jsonl
    """
    from stair.jobs.exporting import BIBLIOGRAPHIES, write_export, writer_for

    with shared.opened(index) as library:
        if out is None or str(out) == "-":
            for row in library.export(topic=topic, query=query, n=n, brief=brief):
                print_json(row)
            return
        if out.resolve() == (library.settings.index / FILE_NAME).resolve():
            raise UsageError(f"{out} is the index itself. Export to another file.")
        writer = writer_for(out)
        is_cited = writer in BIBLIOGRAPHIES
        rows = library.export(topic=topic, query=query, n=n, brief=brief or is_cited)
        if is_cited and topic is not None:
            dropped = {page.url for page in library.choices(topic) if page.choice == "drop"}
            rows = (row for row in rows if row["url"] not in dropped)
        write_export(out, writer, rows, overwrite)


def reindex(index: shared.Index = None, as_json: shared.Json = False) -> None:
    """Make the search index anew from the stored pages, with no network.

    Example: stair reindex
    """
    with shared.opened(index) as library:
        pages = library.reindex()
    if as_json:
        print_json({"pages": pages})
    else:
        say(f"Indexed {counted(pages, 'page')}.")
