"""The first 250 words of the book on a search, against summaries that people wrote.

ROUGE-2 is the F1 of unstemmed word pairs, as the mean over a query's summaries and then over the
queries. The weights were chosen on these same queries, since there are too few to set some aside.
"""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean

from benchmarks.answers import rows
from benchmarks.books import words_of
from benchmarks.common import Figure, main
from stair import Library

WORDS = 250


def measure(data: Path) -> Iterator[Figure]:
    pages, queries = (
        rows(data / "answers/tdqfs" / f"{n}.jsonl.gz") for n in ("pages", "questions")
    )
    scores = []
    for collection in sorted({row["collection"] for row in queries}):
        with tempfile.TemporaryDirectory() as folder:
            own = [row for row in pages if row["collection"] == collection]
            lines = (json.dumps({key: row[key] for key in ("url", "title", "text")}) for row in own)
            Path(folder, "pages.jsonl").write_text("\n".join(lines))
            library = Library(Path(folder, "index"))
            library.add(Path(folder, "pages.jsonl"))
            scores += (rouge(library, row) for row in queries if row["collection"] == collection)
    yield Figure("Summaries, ROUGE-2, tuned", mean(scores), "", 0.24, 0.3, "BM25 0.236")


def rouge(library: Library, row: dict) -> float:
    book = library.book(query=row["query"])
    words = words_of(f"{part.document.text}\n" for part in (*book.summary, *book.articles))
    ours = Counter(pairwise(words[:WORDS]))
    theirs = (Counter(pairwise(words_of([summary]))) for summary in row["summaries"])
    return mean(2 * (ours & one).total() / (ours.total() + one.total()) for one in theirs)


if __name__ == "__main__":
    main(measure)
