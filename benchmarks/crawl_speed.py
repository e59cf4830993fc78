"""How fast a crawl is beside Scrapy with trafilatura, and what it costs at ten times the size.

Each program fetches and extracts the same number of pages from the same loopback server, starting
at the same page; stair also ranks, stores and indexes them. A time is that of the whole process,
the median of three runs taken in turn, and is divided by the pages kept. Memory is the peak of the
resident sets of the process and its workers, added up. The large crawl is of three copies of the
encyclopedia, which differ in their titles.

SCRAPY_PYTHON names a Python that has scrapy and trafilatura. The manuals are Debian's
postgresql-doc-15 and python3.11-doc.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import STAIR, Figure, encyclopedia, main, resident_megabytes, serve_folder

RUNS = 3
PAGES = 1_000
FIRST_ARTICLE = "wp/b/Bird.htm"
POSTGRESQL = Path("/usr/share/doc/postgresql-doc-15/html")
PYTHON = Path("/usr/share/doc/python3.11/html")


class Run(NamedTuple):
    pages: int
    seconds: float
    megabytes: float

    @property
    def rate(self) -> float:
        return self.pages / self.seconds


def timed(command: list[str], out: Path) -> tuple[float, float]:
    """The seconds that a command takes, and its peak memory."""
    samples, ended = [0.0], threading.Event()

    def sample() -> None:
        while not ended.wait(0.5):
            samples.append(resident_megabytes(process.pid))

    start = time.perf_counter()
    with out.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.PIPE, text=True)
        threading.Thread(target=sample).start()
        errors = process.communicate()[1]
    ended.set()
    if process.returncode:
        raise RuntimeError(errors)
    return time.perf_counter() - start, max(samples)


def run_crawl(topic: str, seeds: list[str], pages: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        options = [f"--pages={pages}", f"--index={folder}/index", "--json"]
        out = Path(folder, "out.json")
        cost = timed([*STAIR, "crawl", topic, *(f"--seed={url}" for url in seeds), *options], out)
        return Run(len(json.loads(out.read_bytes())["pages"]), *cost)


def run_scrapy(seed: str, pages: int) -> Run:
    python = os.environ.get("SCRAPY_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as folder:
        script, items = Path(__file__).with_name("scrapy_peer.py"), Path(folder, "items.jsonl")
        cost = timed([python, "-P", str(script), seed, str(pages), str(items)], Path(folder, "log"))
        return Run(items.read_bytes().count(b"\n"), *cost)


def median(runs: tuple[Run, ...]) -> Run:
    return statistics.median_low((run.rate, run) for run in runs)[1]


def race(name: str, topic: str, seed: str, pages: int) -> Figure:
    turns = [(run_crawl(topic, [seed], pages), run_scrapy(seed, pages)) for _ in range(RUNS)]
    ours, theirs = map(median, zip(*turns, strict=True))
    peer = (
        f"Scrapy with trafilatura(fast=True): {theirs.pages:,} pages in {theirs.seconds:.1f} s,"
        f" against {ours.pages:,} in {ours.seconds:.1f} s"
    )
    return Figure(f"Crawl speed, {name}", ours.rate / theirs.rate, "×", 2, 3, peer)


def copy_under_other_titles(source: Path, target: Path) -> None:
    for path in source.rglob("*.htm"):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        mark = f" {target.name}</".encode()
        text = path.read_bytes().replace(b"</title>", mark + b"title>")
        copy.write_bytes(text.replace(b"</h1>", mark + b"h1>"))


def growth(articles: Path) -> Iterator[Figure]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        seeds = []
        for name in ("abridged", "annotated", "revised"):
            copy_under_other_titles(articles, folder / name)
            seeds.append(stack.enter_context(serve_folder(folder / name)) + FIRST_ARTICLE)
        small, large = (run_crawl("birds", seeds, pages) for pages in (PAGES, 10 * PAGES))
    for run in (small, large):
        name = f"Crawl memory, all processes, {run.pages:,} pages"
        yield Figure(name, run.megabytes, "MB", 500, lower_is_better=True)
    name = f"Crawl time a page at {large.pages:,} pages, against {small.pages:,}"
    yield Figure(name, small.rate / large.rate, "×", 1.1, lower_is_better=True)


def measure(data: Path) -> Iterator[Figure]:
    articles = encyclopedia(data)
    sites = [
        ("encyclopedia", articles, FIRST_ARTICLE, "birds", PAGES),
        ("PostgreSQL manual", POSTGRESQL, "index.html", "query planning", PAGES),
        ("Python manual", PYTHON, "index.html", "file handling", 500),  # it has 530
    ]
    for name, folder, start, topic, pages in sites:
        with serve_folder(folder) as address:
            run_crawl(topic, [address + start], 1)  # compiles WordNet, if this is the first use
            yield race(name, topic, address + start, pages)
    yield from growth(articles)


if __name__ == "__main__":
    main(measure)
