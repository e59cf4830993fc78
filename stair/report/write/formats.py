"""The output formats, and the checks that come before any work."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Protocol

from stair.errors import StairError, UsageError
from stair.files import check_replaceable, read_text
from stair.options import ReportOptions
from stair.processes import Pool
from stair.report.layout.compose import Job
from stair.report.layout.templating import load_template, preload
from stair.report.pdf import typeset
from stair.report.pdf.checks import require_pango
from stair.report.write import epub, html, markdown, pdf


class Format(Protocol):
    """A module of this folder."""

    def write(self, path: Path, job: Job) -> int | None:
        """Replace the file once the new one is complete. Gives its pages, if it has any."""

    def is_ours(self, path: Path) -> bool:
        """Whether this or an earlier version of stair wrote the file."""


FORMATS: dict[str, Format] = {
    ".pdf": pdf,
    ".html": html,
    ".htm": html,
    ".epub": epub,
    ".md": markdown,
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        *endings, last = (ending for ending in FORMATS if ending != ".htm")
        raise UsageError(
            f"A report's name must end in {', '.join(endings)} or {last}, unlike {path}."
        )
    return FORMATS[path.suffix.lower()]


def check_writable(path: Path, options: ReportOptions) -> None:
    """The quick checks: the name, the folder, what is there, and the user's style and template."""
    writer = format_of(path)
    if writer is markdown and (options.css or options.template):
        raise UsageError("Markdown has no style sheet or template. Leave them out, or write .html.")
    if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises for a name that is too long)
        raise StairError(f"Cannot write {path}: it is a folder. Name a file.")
    try:
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise StairError(f"Cannot write {path}: {error.strerror}. Choose another folder.") from None
    check_replaceable(path, writer.is_ours, options.overwrite)
    if options.css:
        read_text(options.css)
    if options.template:
        load_template(options.template)


@contextmanager
def ready_to_write(
    path: Path, options: ReportOptions, meanwhile: Callable[[], object] | None = None
) -> Iterator[Pool]:
    """Raise now if the report could not be written, and yield workers that are warming up.

    Before a crawl, which can share the pool, give `meanwhile`. It is called while one worker loads
    the renderer, and that is waited for, so that nothing is fetched for a PDF that cannot be set.
    """
    check_writable(path, options)
    with Pool() as pool:
        if format_of(path) is pdf:
            if meanwhile:
                loading = pool.submit(typeset.load)
                meanwhile()
                preload()
                require_pango(loading)
            pool.warm(typeset.warm_up)
        yield pool
