"""What each weight of the focused strategy's link score is worth, for whoever would change one.

The 16 tuning topics are crawled in memory, with each weight in turn set to nothing, to half and to
one and a half times its value. A weight whose absence costs no harvest should go.
"""

import json
from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import mean
from urllib.parse import quote, unquote

from benchmarks.common import Figure, encyclopedia, main
from stair.crawl.scheduler import BATCH, WINDOW
from stair.crawl.strategies import link_scores
from stair.crawl.strategies.choose import make_strategy
from stair.crawl.strategies.values import Visit
from stair.extract.page import extract
from stair.extract.result import Extracted
from stair.model import Body, Seed
from stair.net.urls import normalise
from stair.options import CrawlOptions
from stair.settings import Settings
from stair.text import wordnet

SITE, PAGES = "http://encyclopedia.test/", 200
FACTORS = (0, 0.5, 1.5)
WEIGHTS = (
    "NAMED NAME_LIKE DESCRIBED DESCRIPTION_LIKE DESCRIPTION_PAID IN_WORDNET"
    " PARENT CONTEXT CONTEXT_LIKE NEIGHBOURS PARENTS GUESS"
)


def measure(data: Path) -> Iterator[Figure]:
    topics = json.loads((data / "web" / "topics.json").read_bytes())
    folder = encyclopedia(data)
    yield Figure("Harvest", mean(harvest(topic, folder) for topic in topics))
    for name in WEIGHTS.split():
        weight = getattr(link_scores, name)
        for factor in FACTORS:
            setattr(link_scores, name, factor * weight)
            found = mean(harvest(topic, folder) for topic in topics)
            yield Figure(f"Harvest with {name} = {factor * weight:g}", found)
        setattr(link_scores, name, weight)


def harvest(topic: dict, folder: Path) -> float:
    """As the crawl's loop would drive the strategy, if every answer came at once."""
    strategy = make_strategy(topic["query"], CrawlOptions(pages=PAGES), Settings(), wordnet=words())
    strategy.add_seeds(Seed(address(path), sources=("user",)) for path in topic["seeds"])
    window, fetched = deque(strategy.take(WINDOW, bool)), set()
    while window:
        url, depth = window.popleft()
        fetched.add(url)
        if read := page_at(url, folder):
            links = [link for link in read.links if link.url.startswith(SITE)]
            strategy.visit(Visit(read.page, links, depth))
        else:
            strategy.drop(url)
        if len(fetched) >= len(topic["seeds"]) and WINDOW - len(window) >= BATCH:
            window += strategy.take(min(WINDOW, PAGES - len(fetched)) - len(window), bool)
    return len(fetched.intersection(map(address, topic["gold"]))) / min(PAGES, len(topic["gold"]))


def address(path: str) -> str:
    return normalise(SITE + quote(path))


@cache
def words() -> wordnet.WordNet | None:
    return wordnet.load(Settings())


@cache
def page_at(url: str, folder: Path) -> Extracted | None:
    file = folder / unquote(url.removeprefix(SITE))
    return extract(url, Body(file.read_bytes())) if file.is_file() else None


if __name__ == "__main__":
    main(measure)
