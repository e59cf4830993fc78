"""`stair add`, `untag`, `show`, `pin` and `drop`"""

from typing import Annotated

from typer import Argument, Option, echo

from stair.cli import options as shared
from stair.cli.output import fail, notify, print_json, say, styled
from stair.shapes import added_shape, shown_shape
from stair.text.wording import counted

Urls = Annotated[list[str], Argument(metavar="URL...", help="Stored pages.")]
Undo = Annotated[bool, Option("--undo", help="Leave these pages to the ranking again.")]


def add(
    targets: Annotated[list[str], Argument(metavar="PATH|URL...", help="What to add.")],
    topic: Annotated[str | None, Option(metavar="NAME", help="Put them in this topic.")] = None,
    tag: Annotated[list[str] | None, Option(metavar="TAG", help="Give them this tag.")] = None,
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Store pages from addresses, files and folders. Adding again updates.

    It reads HTML, text, Markdown, PDF, WARC and JSON Lines; - is JSON Lines on standard input.
    Adding a folder again removes the files that have gone from it.

    Example: stair add notes/ https://example.org/tides --topic "tide pools" --tag shore
    """
    with shared.opened(index) as library:
        added = library.add(*targets, topic=topic, tags=tag or ())
    for skipped in added.skipped:
        notify(f"Skipped {skipped.what}: {skipped.cause}")
    if as_json:
        print_json(added_shape(added))
    elif added.pages:
        say(f"Added {counted(added.pages, 'page')}.")
    if not (added.pages or added.kept):
        fail("Nothing was added." if added.skipped else "Nothing was added: the input is empty.")


def untag(
    tag: Annotated[str, Argument(metavar="TAG", help="The tag to take off.")],
    urls: Annotated[
        list[str] | None,
        Argument(metavar="[URL|PATH]...", help="Stored pages or folders.  [default: all]"),
    ] = None,
    index: shared.Index = None,
) -> None:
    """Take a tag off stored pages.

    Example: stair untag shore https://example.org/tides
    """
    with shared.opened(index) as library:
        pages = library.untag(tag, *urls or ())
    say(f'Took "{tag}" off {counted(pages, "page")}.')


def show(
    url: Annotated[str, Argument(metavar="URL", help="Any address of a stored page.")],
    index: shared.Index = None,
    as_json: shared.Json = False,
) -> None:
    """Print a stored page.

    Example: stair show https://example.org/tides
    """
    with shared.opened(index) as library:
        shown = library.show(url)
    if as_json:
        print_json(shown_shape(shown))
        return
    page = shown.page
    facts = {
        "address": page.url,
        "author": page.author,
        "date": page.published,
        "fetched": page.fetched,
        "tags": ", ".join(page.tag_names),
        "topics": ", ".join(shown.topics),
    }
    echo(styled(page.title, bold=True))
    say("".join(f"{name}: {value}\n" for name, value in facts.items() if value))
    say(page.text)


def pin(
    urls: Urls, topic: shared.Topic = None, undo: Undo = False, index: shared.Index = None
) -> None:
    """Always print these pages, and find more like them.

    Without --topic it takes the one crawled last.

    Example: stair pin https://example.org/tides --topic "tide pools"
    """
    with shared.opened(index) as library:
        name = library.choose(*urls, choice="" if undo else "pin", topic=topic)
    say(f'{"Released" if undo else "Pinned"} {counted(len(urls), "page")} in "{name}".')


def drop(
    urls: Urls, topic: shared.Topic = None, undo: Undo = False, index: shared.Index = None
) -> None:
    """Never print these pages, and find fewer like them. They stay searchable.

    Without --topic it takes the one crawled last.

    Example: stair drop https://example.org/shop --topic "tide pools"
    """
    with shared.opened(index) as library:
        name = library.choose(*urls, choice="" if undo else "drop", topic=topic)
    say(f'{"Released" if undo else "Dropped"} {counted(len(urls), "page")} in "{name}".')
