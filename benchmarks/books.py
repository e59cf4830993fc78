"""Whether a book is about its topic, and opens with the answer.

Each row of the encyclopedia's subjects, questions and broad topics is crawled from its seeds, with
default settings, into an empty index, and its HTML report is read. A passage is a paragraph, list
item, cell or code block, outside headings and navigation, half of whose five-word runs stand in one
fetched page. Every second subject was set aside while the selection was tuned. The data's
questions were all tuned on, so the untuned ones are those set aside in answers.tsv.
"""

import json
import math
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple
from urllib.parse import quote, unquote

import lxml.html
import tantivy

from benchmarks import answers
from benchmarks.common import Figure, encyclopedia, main
from benchmarks.topics import PAGES, SEEDS, Site, further, search, search_engine, serving
from stair import CrawlOptions, Library, ReportOptions

BLOCKS = "self::p or self::li or self::td or self::th or self::pre or self::dd"
PASSAGES = f"//*[{BLOCKS}][not(ancestor::nav or ancestor::header or .//*[{BLOCKS}])]"


class Read(NamedTuple):
    passages: list[tuple[str, list[str]]]  # each with the path of its page
    articles: list[str]
    requests: list[str]
    text: str  # of the passages, with its capitals and punctuation

    @property
    def words(self) -> list[str]:
        return [word for _, passage in self.passages for word in passage]


def measure(data: Path) -> Iterator[Figure]:
    folder = encyclopedia(data)
    subjects, questions, topics = (
        json.loads((data / "web" / f"{name}.json").read_bytes())
        for name in ("subjects", "questions", "topics")
    )
    stop = set((data / "web" / "stopwords.txt").read_text().split())
    engine = search_engine(folder)
    others = [topic._asdict() for topic in further(engine, data)]
    sets = {
        "untuned": (subjects[1::2], list(set_aside(data, engine, questions)), others),
        "tuned": (subjects[::2], questions, topics),
    }
    with serving(folder) as site:
        for label, (named, wondered, broad) in sets.items():
            yield from narrow(site, folder, named, label)
            recall = mean(found_again(site, folder, row, stop) for row in named)
            yield Figure(f"Hidden article found again, {label}", recall, "", 0.032, 0.055)
            yield from asked(site, folder, wondered, label)
            yield from wide(site, folder, broad, label)


def set_aside(data: Path, engine: tantivy.Index, tuned: list[dict]) -> Iterator[dict]:
    seen = {row["query"] for row in tuned}
    for one in answers.questions(data):
        is_new = not one.is_tuned and one.question not in seen
        if one.collection == "encyclopedia" and one.answer and is_new:
            seeds = search(engine, " ".join(words_of(one.question)), SEEDS)
            yield {"query": one.question, "answer": one.answer, "seeds": seeds}


def narrow(site: Site, folder: Path, rows: list[dict], label: str) -> Iterator[Figure]:
    printed, focus, sources, requests = [], [], [], []
    for row in rows:
        book, own = read(site, folder, row["query"], row["seeds"]), row["article"]
        naming = [one for one in book.passages if re.search(row["name"], " ".join(one[1]))]
        about = [words for path, words in book.passages if path == own or (path, words) in naming]
        whole = runs(source(folder, own))
        printed.append(len(whole & runs(book.words)) / len(whole))
        focus.append(sum(map(len, about)) / len(book.words))
        sources.append(len({path for path, _ in naming} - {own}))
        requests.append(len(book.requests))
    yield Figure(f"Own article printed, {label}", mean(printed), "", 0.6, 0.85)
    yield Figure(f"Focus, {label}", mean(focus), "", 0.75, 0.9)
    yield Figure(f"Other sources, {label}", mean(sources), "", 5)
    yield Figure(f"Requests, median, {label}", median(requests), "", 80, lower_is_better=True)


def found_again(site: Site, folder: Path, row: dict, stop: set[str]) -> float:
    def pairs(words: list[str]) -> set[tuple[str, str]]:
        return set(pairwise(word[:6] for word in words if word not in stop))

    site.missing.add(row["article"])
    book = read(site, folder, row["query"], row["other_seeds"], words=2000)
    site.missing.clear()
    wanted = pairs(source(folder, row["article"]))
    return len(wanted & pairs(book.words[:2000])) / len(wanted)


def asked(site: Site, folder: Path, rows: list[dict], label: str) -> Iterator[Figure]:
    places = [place_of(row, read(site, folder, row["query"], row["seeds"])) for row in rows]
    early, anywhere = mean(at <= 100 for at in places), mean(at < math.inf for at in places)
    yield Figure(f"Questions answered in 100 words, {label}", early, "", 0.6, 0.85)
    yield Figure(f"Questions answered anywhere, {label}", anywhere, "", 0.95, 1)


def place_of(row: dict, book: Read) -> float:
    """The data's patterns are written for bare words, and those of answers.tsv for the text."""
    asked = answers.Asked("encyclopedia", row["query"], row["answer"], False)
    return min(asked.place_in(text, "") or math.inf for text in (" ".join(book.words), book.text))


def wide(site: Site, folder: Path, rows: list[dict], label: str) -> Iterator[Figure]:
    books = [(set(row["gold"]), read(site, folder, row["query"], row["seeds"])) for row in rows]
    share = mean(mean(path in gold for path in book.articles) for gold, book in books)
    harvest = mean(len(gold & set(book.requests)) / min(PAGES, len(gold)) for gold, book in books)
    articles = mean(len(book.articles) for _, book in books)
    yield Figure(f"Broad subjects: articles, {label}", articles, "", 15, 20)
    yield Figure(f"Broad subjects: share on topic, {label}", share, "", 0.87, 0.95)
    yield Figure(f"Broad subjects: harvest with default settings, {label}", harvest)


def read(site: Site, folder: Path, topic: str, seeds: list[str], words: int | None = None) -> Read:
    site.requested.clear()
    options = CrawlOptions([site.address + quote(seed) for seed in seeds])
    with tempfile.TemporaryDirectory() as scratch:
        path, library = Path(scratch, "book.html"), Library(Path(scratch, "index"))
        _, report = library.crawl_and_report(topic, path, options, ReportOptions(words=words))
        texts = ["".join(one.itertext()) for one in lxml.html.parse(path).xpath(PASSAGES)]
    articles = [unquote(one.url.removeprefix(site.address)) for one in report.articles]
    pages = {path: runs(source(folder, path)) for path in articles}
    passages, quoted = [], []
    for text in texts:
        block = words_of(text)
        shared = {path: len(runs(block) & held) for path, held in pages.items()}
        if 2 * shared[best := max(shared, key=shared.__getitem__)] >= len(runs(block)) > 0:
            passages.append((best, block))
            quoted.append(text)
    return Read(passages, articles, list(site.requested), " ".join(quoted))


def source(folder: Path, path: str) -> list[str]:
    return words_of(lxml.html.parse(folder / path).find("body").itertext())


def words_of(texts: Iterable[str]) -> list[str]:
    return re.findall(r"\w+", "".join(texts).lower())


def runs(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[at:] for at in range(5)), strict=False))


if __name__ == "__main__":
    main(measure)
