"""Writing an export, in the format that its file's name asks for."""

import json
import mimetypes
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from stair.errors import UsageError
from stair.extract.formats.rows import MAX_ROW
from stair.files import check_replaceable, compressor, replacing
from stair.jobs.bibliography import BIBTEX_ENTRY, BIBTEX_HEAD, CSL_SOURCE, as_bibtex, as_csl_json
from stair.model import Page

Rows = Iterable[Mapping[str, Any]]
Writer = Callable[[Rows], Iterator[str]]


def as_json_lines(rows: Rows) -> Iterator[str]:
    return (f"{json.dumps(row)}\n" for row in rows)


def as_json_array(rows: Rows) -> Iterator[str]:
    yield "["
    yield from (f"{',' if at else ''}\n{json.dumps(row)}" for at, row in enumerate(rows))
    yield "\n]\n"


# The first ending that fits decides.
WRITERS: dict[str, Writer] = {
    ".bib": as_bibtex,
    ".csl.json": as_csl_json,
    ".json": as_json_array,
    **dict.fromkeys((".jsonl", ".ndjson", ".txt"), as_json_lines),
}
BIBLIOGRAPHIES = (as_bibtex, as_csl_json)
# Endings that name a format, besides those that Python knows.
OTHER_FORMATS = set(
    ".bibtex .csl .db .docx .enw .epub .md .markdown .odt .opml .parquet .ris .rtf .sqlite .toml"
    " .warc .xlsx .yaml .yml .zst .7z .bz2".split()
)


def writer_for(path: Path) -> Writer:
    """A name with no ending, or one that names no format, gets JSON Lines."""
    name = Path((path.stem if compressor(path) else path.name).lower())
    for ending, writer in WRITERS.items():
        if name.name.endswith(ending):
            return writer
    if name.suffix in OTHER_FORMATS or name.suffix in mimetypes.MimeTypes().types_map[True]:
        raise UsageError(
            f"An export cannot be a {name.suffix} file. End its name in .jsonl, .bib or .csl.json;"
            " `stair report` writes books."
        )
    return as_json_lines


def write_export(path: Path, writer: Writer, rows: Rows, overwrite: bool) -> None:
    check_replaceable(path, _is_export, overwrite)
    opener = compressor(path) or open
    with replacing(path) as draft, opener(draft, "wt", encoding="utf-8") as file:
        file.writelines(writer(rows))


def _is_export(path: Path) -> bool:
    with (compressor(path) or open)(path, "rt", encoding="utf-8") as file:
        first = file.readline(MAX_ROW)
        if first == BIBTEX_HEAD:  # unless the user has since added entries of their own
            return all(BIBTEX_ENTRY.match(line) for line in file if line.lstrip().startswith("@"))
        if first == "[\n" and (first := file.readline(MAX_ROW).rstrip(",\n")) == "]":
            return True
    row = json.loads(first)
    keys = [key for key in row if key != "stair"]
    return row.get("source") == CSL_SOURCE or keys == list(Page("").as_row())
