"""nDCG@10 of free queries on four judged collections, beside bm25s.

Each collection goes in through `stair add`, and its queries through `stair query --batch`. The
grade is the gain and log2(rank + 1) the discount; the mean is over queries, then collections.
bm25s has its defaults, with its English stop words and Snowball stems.
"""

import gzip
import json
import math
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from benchmarks.common import STAIR, Figure, main, run_stair

SITE = "https://collection.example/"


class Collection:
    def __init__(self, folder: Path) -> None:
        with gzip.open(folder / "corpus.jsonl.gz", "rt") as file:
            self.documents = [json.loads(line) for line in file]
        self.grades = defaultdict(dict)
        for line in (folder / "qrels.tsv").read_text().splitlines()[1:]:
            query, document, grade = line.split("\t")
            self.grades[query][document] = int(grade)
        queries = map(json.loads, (folder / "queries.jsonl").read_text().splitlines())
        self.queries = {
            q["_id"]: " ".join(q["text"].split()) for q in queries if q["_id"] in self.grades
        }

    def ndcg(self, rankings: Iterable[list[str]]) -> float:
        return mean(
            dcg(self.grades[query].get(document, 0) for document in ranking[:10])
            / dcg(sorted(self.grades[query].values(), reverse=True)[:10])
            for query, ranking in zip(self.queries, rankings, strict=True)
        )

    def write_rows(self, path: Path, tags: bool) -> None:
        with path.open("w") as file:
            for document in self.documents:
                row = {
                    "url": SITE + document["_id"],
                    "title": document["title"],
                    "text": document["text"],
                }
                print(json.dumps(row | {"tags": document.get("tags") if tags else []}), file=file)


def dcg(grades: Iterable[int]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))


def with_stair(
    collection: Collection, *options: str, tags: bool = True, model: bool = False
) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        rows, batch = Path(scratch, "rows.jsonl"), Path(scratch, "queries.txt")
        env = {"STAIR_INDEX": f"{scratch}/index", "STAIR_SEMANTIC": str(int(model))}
        collection.write_rows(rows, tags)
        batch.write_text("\n".join(collection.queries.values()))
        run_stair("add", rows, env=env)
        command = [*STAIR, "query", "--batch", str(batch), *options]
        answers = subprocess.check_output(command, env=os.environ | env).splitlines()
    return collection.ndcg(
        [hit["url"].removeprefix(SITE) for hit in json.loads(line)["hits"]] for line in answers
    )


def with_bm25s(collection: Collection) -> float:
    import bm25s
    import Stemmer

    def tokens(texts: list[str]) -> object:
        return bm25s.tokenize(texts, stemmer=Stemmer.Stemmer("english"), show_progress=False)

    engine = bm25s.BM25()
    texts = [f"{document['title']} {document['text']}" for document in collection.documents]
    engine.index(tokens(texts), show_progress=False)
    found, _ = engine.retrieve(tokens(list(collection.queries.values())), k=10, show_progress=False)
    return collection.ndcg([collection.documents[at]["_id"] for at in row] for row in found)


def measure(data: Path) -> Iterable[Figure]:
    collections = [Collection(folder) for folder in sorted((data / "ranking").iterdir())]
    peer = mean(map(with_bm25s, collections))

    def figure(name: str, floor: float | None, *options: str, **how: bool) -> Figure:
        value = mean(with_stair(collection, *options, **how) for collection in collections)
        return Figure(f"Free queries, nDCG@10{name}", value, floor=floor, peer=f"bm25s {peer:.3f}")

    yield figure("", 0.538)
    yield figure(", tags left out", round(peer, 3), tags=False)
    yield figure(", STAIR's formula", None, "--scoring", "tfidf", "-k", "0.5")
    yield figure(", with the model", 0.58, model=True)


if __name__ == "__main__":
    main(measure)
