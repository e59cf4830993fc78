"""XQuAD: how often the right paragraph of 240 comes first, in each of twelve languages.

Each language has an index of its own, and no page declares its language. The peer is plain BM25
that is told the language, and a language's floor is 0.015 below it.
"""

import gzip
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from benchmarks.common import Figure, main
from stair import Library

BM25 = {
    "ar": 0.867, "de": 0.874, "el": 0.901, "en": 0.931, "es": 0.912, "hi": 0.919,
    "ro": 0.924, "ru": 0.912, "th": 0.934, "tr": 0.875, "vi": 0.923, "zh": 0.919,
}  # fmt: skip


def by_language(path: Path) -> dict[str, list[dict]]:
    rows = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            rows[row.pop("collection")].append(row)
    return rows


def right_first(pages: list[dict], questions: list[dict]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        rows, library = Path(scratch, "rows.jsonl"), Library(Path(scratch, "index"))
        rows.write_text("".join(f"{json.dumps(page)}\n" for page in pages))
        library.add(rows)
        return mean(
            [hit.page.url for hit in library.query(question["query"]).hits[:1]] == [question["url"]]
            for question in questions
        )


def measure(data: Path) -> Iterable[Figure]:
    folder, shares = data / "answers" / "xquad", []
    pages, questions = (by_language(folder / f"{name}.jsonl.gz") for name in ("pages", "questions"))
    for code, peer in BM25.items():
        shares.append(right_first(pages[code], questions[code]))
        name = f"XQuAD {code}, the right page first"
        yield Figure(name, shares[-1], floor=round(peer - 0.015, 3), peer=f"BM25 {peer}")
    peer = f"BM25 {mean(BM25.values()):.3f}"
    yield Figure("XQuAD, the right page first", mean(shares), floor=0.91, goal=0.94, peer=peer)


if __name__ == "__main__":
    main(measure)
