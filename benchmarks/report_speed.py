"""From loopback addresses to one PDF of whole articles, beside percollate.

Each side is a whole command, timed from start to exit: `stair crawl --depth 0 --report --full`
into an empty index, and `percollate pdf`. They take turns, after one run each to warm the caches,
and the median counts. There are three sets of 20: the encyclopedia's articles on one topic (about
24,000 words); every tenth, by size, of a seeded sample of 200 of its articles (about 60,000), so
that the 200 are ten times the text; and pages of Debian's Python manual, if it is installed.
Memory is the peak sum over stair's processes.

percollate is found on PATH, and finds its browser through PUPPETEER_EXECUTABLE_PATH.
"""

import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.common import (
    STAIR,
    Figure,
    encyclopedia,
    main,
    resident_megabytes,
    run_stair,
    serve_folder,
)

ROUNDS = 3
PYTHON_MANUAL = Path("/usr/share/doc/python3.11/html")


def measure(data: Path) -> Iterator[Figure]:
    site = encyclopedia(data)
    sample = random.Random(0).sample(sorted(site.rglob("*.htm")), 200)
    sample.sort(key=lambda path: (path.stat().st_size, path))
    with serve_folder(site) as base:
        topic = json.loads((data / "web" / "topics.json").read_text())[0]
        urls = [base + path for path in topic["gold"][:20]]
        yield from race(f"articles on {topic['query']}", topic["query"], urls)
        urls = [base + path.relative_to(site).as_posix() for path in sample]
        seconds = yield from race("articles of all sizes", "history", urls[5::10])
        yield from at_scale("history", urls, seconds)
        yield from default_report(base, json.loads((data / "web" / "subjects.json").read_text())[0])
    if PYTHON_MANUAL.is_dir():
        pages = random.Random(0).sample(sorted(PYTHON_MANUAL.glob("library/*.html")), 20)
        with serve_folder(PYTHON_MANUAL) as base:
            urls = [f"{base}library/{path.name}" for path in pages]
            yield from race("pages of the Python manual", "python modules", urls)


def race(name: str, topic: str, urls: list[str]) -> Generator[Figure, None, float]:
    ours, theirs = [], []
    for _ in range(1 + ROUNDS):
        ours.append(time_stair(topic, urls))
        if shutil.which("percollate"):
            theirs.append(time_percollate(urls))
    seconds = median(ours[1:])
    peer = f"percollate {median(theirs[1:]):.3g} s" if theirs else "percollate is not installed"
    yield Figure(f"20 {name} to a PDF", seconds, "s", peer=peer, lower_is_better=True)
    if theirs:
        yield Figure(f"Speed over percollate, {name}", median(theirs[1:]) / seconds, "×", 1.4, 2)
    return seconds


def at_scale(topic: str, urls: list[str], seconds_for_20: float) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*STAIR, *arguments(topic, urls, Path(folder)), "--full"]
        start, peak = time.perf_counter(), 0.0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, resident_megabytes(process.pid))
                time.sleep(0.2)
        seconds = time.perf_counter() - start
    assert process.returncode == 0
    ratio = seconds / seconds_for_20
    yield Figure("Time for 200 articles over 20", ratio, "×", 12, lower_is_better=True)
    yield Figure("Peak memory for 200 articles", peak, "MB", 2000, lower_is_better=True)


def default_report(base: str, subject: dict[str, Any]) -> Iterator[Figure]:
    """The book on a narrow subject, which is mostly one long article, in each format."""
    seeds = [word for seed in subject["seeds"] for word in ("--seed", base + seed)]
    with tempfile.TemporaryDirectory() as folder:
        index = ("--index", str(Path(folder, "index")))
        run_stair("crawl", subject["query"], *seeds, *index)
        for ending in ("pdf", "html", "epub", "md"):
            times = []
            for _ in range(1 + ROUNDS):
                start = time.perf_counter()
                run_stair("report", str(Path(folder, f"book.{ending}")), *index)
                times.append(time.perf_counter() - start)
            name = f"The default report on {subject['query']}, as .{ending}"
            yield Figure(name, median(times[1:]), "s", lower_is_better=True)


def arguments(topic: str, urls: list[str], folder: Path) -> list[str]:
    (folder / "seeds.txt").write_text("\n".join(urls))
    options = {"--seed": "seeds.txt", "--index": "index", "--report": "book.pdf"}
    paths = [word for name, file in options.items() for word in (name, str(folder / file))]
    return ["crawl", topic, "--depth", "0", "-n", str(len(urls)), *paths]


def time_stair(topic: str, urls: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        result = run_stair(*arguments(topic, urls, Path(folder)), "--full")
        seconds = time.perf_counter() - start
    assert len(result["report"]["articles"]) == len(urls), "stair left some articles out"
    return seconds


def time_percollate(urls: list[str]) -> float:
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = ["percollate", "pdf", *as_root, "--output", "book.pdf", *urls]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start


if __name__ == "__main__":
    main(measure)
