"""Search speed on 100,000 pages of about 450 words, beside SQLite FTS5 and a bare process.

The queries are one to five words from the encyclopedia's own sentences, less stop words, and any
word matches. Both engines give ten hits with snippets; FTS5 has the Porter stemmer and ranks by
BM25. A whole `stair query` is timed by turns with `python -c "import typer, tantivy, sqlite3"`.
"""

import compileall
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean, median

import stair
from benchmarks import corpus
from benchmarks.common import Figure, main
from stair.text.stopwords import ENGLISH

PAGES = 100_000
QUERIES = 200
STARTS = 30


def make_queries(source: list) -> list[str]:
    chance, queries = random.Random(1), []
    while len(queries) < QUERIES:
        words = chance.choice(chance.choice(source)[1]).lower().split()
        words = [word for word in words if word.isalpha() and word not in ENGLISH]
        if len(words) > 10:
            start = chance.randrange(len(words) - 5)
            queries.append(" ".join(words[start : start + chance.randint(1, 5)]))
    return queries


def fts5(source: list, path: Path) -> Callable[[str], object]:
    db = sqlite3.connect(path)
    db.execute("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, text, tokenize=porter)")
    with db:
        db.executemany("INSERT INTO pages VALUES (:url, :title, :text)", corpus.rows(source, PAGES))
        db.execute("INSERT INTO pages(pages) VALUES ('optimize')")
    select = (
        "SELECT url, title, snippet(pages, 2, '[', ']', '…', 32) FROM pages"
        " WHERE pages MATCH ? ORDER BY rank LIMIT 10"
    )
    return lambda text: db.execute(select, (" OR ".join(text.split()),)).fetchall()


def seconds(call: Callable, *args: object, **options: object) -> float:
    started = time.perf_counter()
    call(*args, **options)
    return time.perf_counter() - started


def measure(data: Path) -> Iterable[Figure]:
    source = corpus.articles(data)
    queries = make_queries(source)
    with tempfile.TemporaryDirectory() as scratch:
        rows, index = Path(scratch, "rows.jsonl"), Path(scratch, "index")
        corpus.write_rows(source, PAGES, rows)
        _, memory = corpus.timed("add", rows, "--index", index)
        yield Figure("Adding 100,000 pages, memory", memory, "MB", 1000, lower_is_better=True)

        engines = stair.Library(index).query, fts5(source, Path(scratch, "fts.sqlite"))
        times = [[seconds(engine, text) for engine in engines] for text in queries]
        ours, theirs = (1000 * mean(column) for column in zip(*times, strict=True))
        peer = f"FTS5 {theirs:.0f} ms, stair {ours:.1f} ms"
        yield Figure(
            "Ten hits in 100,000 pages, speed against FTS5", theirs / ours, "×", 5, 10, peer
        )

        # An installed package has its bytecode, whatever PYTHONDONTWRITEBYTECODE says.
        compileall.compile_dir(Path(stair.__file__).parent, quiet=1)
        bare = [sys.executable, "-c", "import typer, tantivy, sqlite3"]
        times = [
            (corpus.timed("query", text, "--index", index)[0], seconds(subprocess.run, bare))
            for text in queries[:STARTS]
        ]
        ours, theirs = (1000 * median(column) for column in zip(*times, strict=True))
        peer = f"bare imports {theirs:.0f} ms, stair {ours:.0f} ms"
        yield Figure(
            "A whole `stair query`, time against bare imports",
            ours / theirs,
            "×",
            1.5,
            1.2,
            peer,
            True,
        )


if __name__ == "__main__":
    main(measure)
