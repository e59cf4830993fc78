"""Everyday questions, pasted text and misspellings, put to the Python and PostgreSQL manuals.

The manuals are Debian's python3.11-doc and postgresql-doc-15, each added as a folder. The queries
and their right pages are model-labelled. Only those marked "tuned" had a part in choosing weights.
"""

import csv
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from benchmarks.common import Figure, main
from stair import Library, SearchOptions

MANUALS = {
    "python": Path("/usr/share/doc/python3.11/html"),
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
}


def table(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def is_answered(row: dict[str, str], library: Library) -> bool:
    right = {(MANUALS[row["manual"]] / f"{page}.html").as_uri() for page in row["pages"].split()}
    hits = library.query(row["query"], SearchOptions(n=3)).hits
    return any(hit.page.url in right for hit in hits)


def is_mended(row: dict[str, str], library: Library) -> bool:
    """A slip that the stemmer forgives needs no suggestion."""
    results = library.query(row["typed"])
    if results.suggestion:
        return results.suggestion == row["meant"]
    return results.total == library.query(row["meant"]).total


def figures(libraries: dict[str, Library]) -> Iterable[Figure]:
    queries, misspellings = table("manual_questions.tsv"), table("misspellings.tsv")
    for half in ("untuned", "tuned"):
        for name, rows, is_right, floor in (
            ("questions", [q for q in queries if q["kind"] == "question"], is_answered, 0.85),
            ("pasted text", [q for q in queries if q["kind"] == "pasted"], is_answered, 0.85),
            ("misspellings", misspellings, is_mended, 0.9),
        ):
            marks = [is_right(row, libraries[row["manual"]]) for row in rows if row["half"] == half]
            what = "mended" if rows is misspellings else "a right page in the top three"
            yield Figure(f"Manuals, {len(marks)} {half} {name}, {what}", mean(marks), floor=floor)


def measure(data: Path) -> Iterable[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        libraries = {name: Library(Path(scratch, name)) for name in MANUALS}
        for name, folder in MANUALS.items():
            libraries[name].add(folder)
        yield from figures(libraries)


if __name__ == "__main__":
    main(measure)
