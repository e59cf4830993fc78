"""How often `stair ask` answers in its first 100 and 300 words, and how long it takes.

A COVID-QA answer counts if its first eight words stand there, in a passage from its own paper. The
questions in answers.tsv have a pattern, which may also match a passage's section. Only the figures
marked "untuned" are from questions that no weight or rule was chosen by.
"""

import gzip
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.common import Figure, encyclopedia, main
from stair import Library
from stair.model.passage import Passage

MANUALS = {
    "python": Path("/usr/share/doc/python3.11/html"),
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
}
PAGES = 100_000
TIMED = 20


class Asked(NamedTuple):
    collection: str
    question: str
    answer: str  # a pattern, or "" if the collection has no answer
    is_tuned: bool
    url: str = ""  # of the one page whose answer counts

    def place_in(self, text: str, url: str) -> int | None:
        """How many words of a page's text it takes to read the answer."""
        found = self.url in ("", url) and re.search(self.answer, text, re.IGNORECASE | re.DOTALL)
        return len(re.findall(r"\w+", text[: found.end()])) if found else None


def rows(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def questions(data: Path) -> Iterator[Asked]:
    for row in rows(data / "answers" / "covidqa" / "questions.jsonl.gz"):
        opening = r"\W+".join(re.findall(r"\w+", row["answer"])[:8])
        yield Asked("covid", row["query"], rf"\b{opening}\b", True, row["url"])
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    for number, line in enumerate(line for line in lines if not line.startswith("#")):
        collection, question, *answer = line.split("\t")
        yield Asked(collection, question, "".join(answer), number % 4 != 1)


@contextmanager
def libraries(data: Path) -> Iterator[dict[str, Library]]:
    """An index for each collection."""
    with tempfile.TemporaryDirectory() as scratch:
        papers = Path(scratch, "papers.jsonl")
        with papers.open("w") as file:
            for row in rows(data / "answers" / "covidqa" / "pages.jsonl.gz"):
                print(json.dumps({key: row[key] for key in ("url", "title", "text")}), file=file)
        sources = {"covid": papers, "encyclopedia": encyclopedia(data)} | MANUALS
        made = {name: Library(Path(scratch, name)) for name in sources}
        for name, source in sources.items():
            made[name].add(source)
        yield made


def words_until_answer(asked: Asked, passages: Sequence[Passage]) -> float:
    read = 0
    for passage in passages:
        if not asked.url and passage.headings and asked.place_in(passage.headings[-1], ""):
            return read
        if place := asked.place_in(passage.text, passage.page.url):
            return read + place
        read += passage.words
    return float("inf")


def quality(everything: Sequence[Asked], made: dict[str, Library]) -> Iterator[Figure]:
    answers = {one: made[one.collection].ask(one.question).passages for one in everything}
    real = [one for one in everything if one.answer]
    groups = {
        "COVID-QA, tuned": [one for one in real if one.url],
        "Everyday questions, tuned": [one for one in real if not one.url and one.is_tuned],
        "Everyday questions, untuned": [one for one in real if not (one.url or one.is_tuned)],
    }
    for name, group in groups.items():
        for words, *bars in ((100, 0.63, 0.75, "BM25 0.56"), (300, 0.75, 0.85, "BM25 0.69")):
            share = mean(words_until_answer(one, answers[one]) <= words for one in group)
            yield Figure(
                f"{name}: answered in {words} words", share, "", *bars * bool(group[0].url)
            )
    strays = [one for one in everything if not one.answer]
    yield Figure("Off-topic questions refused", mean(not answers[one] for one in strays))
    yield Figure("Real questions refused", mean(not answers[one] for one in real))


def speed(name: str, index: Path, asked: Sequence[str]) -> Figure:
    times = [
        [corpus.timed(command, text, "--index", index)[0] for command in ("ask", "query")]
        for text in asked[:TIMED]
    ]
    ask, query = (1000 * median(column) for column in zip(*times, strict=True))
    peer = f"ask {ask:.0f} ms, query {query:.0f} ms"
    return Figure(
        f"`stair ask` against `stair query`, {name}", ask / query, "×", 2, None, peer, True
    )


def measure(data: Path) -> Iterable[Figure]:
    everything = list(questions(data))

    def of(collection: str) -> list[str]:
        return [one.question for one in everything if one.collection == collection]

    with libraries(data) as made:
        yield from quality(everything, made)
        yield speed("the Python manual", made["python"].settings.index, of("python"))
    with tempfile.TemporaryDirectory() as scratch:
        pages, index = Path(scratch, "rows.jsonl"), Path(scratch, "index")
        corpus.write_rows(corpus.articles(data), PAGES, pages)
        corpus.timed("add", pages, "--index", index)
        yield speed("100,000 pages", index, of("encyclopedia"))


if __name__ == "__main__":
    main(measure)
