"""How many requests a default crawl spends on a narrow subject, and whether it still has enough.

Each row of the encyclopedia's subjects and questions is crawled from its seeds into an empty index.
A subject is crawled again without its own article, which then answers 404. A source is another
page whose printed text names the subject. Broad topics are crawled with no number of pages too.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from urllib.parse import quote, unquote

from benchmarks.common import Figure, encyclopedia, main
from benchmarks.topics import PAGES, Site, serving
from stair import CrawlOptions, Library


def measure(data: Path) -> Iterator[Figure]:
    subjects, questions, topics = (
        json.loads((data / "web" / f"{name}.json").read_bytes())
        for name in ("subjects", "questions", "topics")
    )
    with serving(encyclopedia(data)) as site:
        for label, hidden in (("narrow subjects", False), ("without their articles", True)):
            requests, sources = zip(*(narrow(site, row, hidden) for row in subjects), strict=True)
            yield Figure(
                f"Requests, median, {label}", median(requests), "", 80, lower_is_better=True
            )
            yield Figure(f"Other sources in the book, {label}", mean(sources), "", 5)
        yield Figure("Questions whose answer is fetched", mean(asked(site, q) for q in questions))
        yield Figure("Harvest with default settings", mean(harvest(site, t) for t in topics))


def crawled(site: Site, folder: str, query: str, seeds: list[str]) -> Library:
    site.requested.clear()
    library = Library(folder)
    library.crawl(query, CrawlOptions([site.address + quote(seed) for seed in seeds]))
    return library


def narrow(site: Site, row: dict, hidden: bool) -> tuple[int, int]:
    site.missing.update([row["article"]] * hidden)
    with tempfile.TemporaryDirectory() as folder:
        book = crawled(site, folder, row["query"], row["other_seeds" if hidden else "seeds"]).book()
    site.missing.clear()
    sources = {
        unquote(part.page.url.removeprefix(site.address))
        for part in (*book.summary, *book.articles)
        if re.search(row["name"], part.document.text, re.IGNORECASE)
    }
    return len(site.requested), len(sources - {row["article"]})


def asked(site: Site, row: dict) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        pages = crawled(site, folder, row["query"], row["seeds"]).export(brief=True)
        return any(re.search(row["answer"], page["text"], re.IGNORECASE) for page in list(pages))


def harvest(site: Site, row: dict) -> float:
    with tempfile.TemporaryDirectory() as folder:
        crawled(site, folder, row["query"], row["seeds"])
    return len(set(row["gold"]).intersection(site.requested)) / min(PAGES, len(row["gold"]))


if __name__ == "__main__":
    main(measure)
