"""Harvest and on-topic share on the encyclopedia, through the command line.

Each topic is crawled into an empty index from five seeds, with 200 requests. Harvest is the gold
pages among the requests that the server saw, over the most that there could be. On-topic share
is the gold pages among the top 20 of the topic's ranking. Further topics take their gold pages
from the subject labels, and their seeds from the top five of a BM25 search of the whole site.
"""

import json
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from urllib.parse import quote, unquote

import lxml.html
import tantivy

from benchmarks.common import Figure, encyclopedia, labels, main, run_stair

PAGES, TOP, SEEDS = 200, 20, 5
PUBLISHED = ("-k", 0.5, "--scoring", "tfidf")

# A subject label and a natural query for each. Choose no weight by these, or they prove nothing.
FURTHER = {
    "Business": "business",
    "Environment": "environment",
    "Architecture": "architecture",
    "Cartoons": "cartoons",
    "Films": "films",
    "Sports": "sports",
    "Central_and_South_American_Countries": "south american countries",
    "Geography_of_Asia": "geography of asia",
    "Geography_of_Oceania_Australasia": "australia and oceania",
    "Natural_Disasters": "natural disasters",
    "Storms": "storms",
    "British_History": "british history",
    "Languages": "languages",
    "Poetry_and_Opera": "poetry and opera",
    "Artists": "artists",
    "Monarchs_of_Great_Britain": "british monarchs",
    "Philosophers": "philosophers",
    "Religious_figures_and_leaders": "religious leaders",
    "Religion": "religion",
    "Philosophy": "philosophy",
    "General_Biology": "biology",
    "Plants": "plants",
    "Electricity_and_Electronics": "electricity and electronics",
    "Space_transport": "space exploration",
    "Geographers_and_explorers": "explorers",
    "Musical_Instruments": "musical instruments",
    "Mineralogy": "minerals",
}


class Topic(NamedTuple):
    query: str
    gold: set[str]
    seeds: list[str]


class Site(NamedTuple):
    address: str
    requested: list[str]
    missing: set[str]  # pages that answer 404


def measure(data: Path) -> Iterable[Figure]:
    folder = encyclopedia(data)
    listed = json.loads((data / "web" / "topics.json").read_text(encoding="utf-8"))
    given = [Topic(topic["query"], set(topic["gold"]), topic["seeds"]) for topic in listed]
    with serving(folder) as site:
        harvest, share = run(given, site, "focused")
        breadth, _ = run(given, site, "breadth")
        stair, stair_share = run(given, site, "stair", *PUBLISHED)
        peers = f"breadth-first {breadth:.2f}, STAIR {stair:.2f}"
        yield Figure("Harvest, 16 topics", harvest, "", 0.64, 0.85, peers)
        yield Figure("On-topic share, 16 topics", share, "", 0.72, 0.9, f"STAIR {stair_share:.2f}")
        index = search_engine(folder)
        topics = list(further(index, data))
        harvest, share = run(topics, site, "focused")
        searched = mean(on_topic(search(index, topic.query, TOP), topic) for topic in topics)
        label = f"{len(topics)} untuned topics"
        yield Figure(f"Harvest, {label}", harvest)
        yield Figure(f"On-topic share, {label}", share, peer=f"BM25 search {searched:.2f}")


def run(topics: list[Topic], site: Site, strategy: str, *ranking: object) -> tuple[float, float]:
    """The mean harvest and the mean on-topic share."""
    harvests, shares = [], []
    for topic in topics:
        site.requested.clear()
        seeds = [f"--seed={site.address}{quote(seed)}" for seed in topic.seeds]
        with tempfile.TemporaryDirectory() as index:
            common = ("--index", index, *ranking)
            run_stair(
                "crawl", topic.query, *seeds, "--pages", PAGES, "--strategy", strategy, *common
            )
            hits = run_stair("query", "--topic", topic.query, "-n", TOP, *common)["hits"]
        found = topic.gold.intersection(site.requested[:PAGES])
        harvests.append(len(found) / min(PAGES, len(topic.gold)))
        shares.append(on_topic([unquote(h["url"].removeprefix(site.address)) for h in hits], topic))
    return mean(harvests), mean(shares)


def on_topic(paths: list[str], topic: Topic) -> float:
    return len(topic.gold.intersection(paths)) / TOP


def further(index: tantivy.Index, data: Path) -> Iterator[Topic]:
    labelled = labels(data)
    for subject, query in FURTHER.items():
        gold = {path for path, label in labelled if f".{subject}." in f"{label}."}
        yield Topic(query, gold, search(index, query, SEEDS))


def search_engine(folder: Path) -> tantivy.Index:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("path", stored=True, tokenizer_name="raw")
    for field in ("title", "text"):
        schema.add_text_field(field, tokenizer_name="en_stem")
    index = tantivy.Index(schema.build())
    with index.writer(num_threads=1) as writer:
        for file in sorted(folder.rglob("*.htm")):
            page = lxml.html.fromstring(file.read_bytes())
            path, title = file.relative_to(folder).as_posix(), page.findtext(".//title")
            writer.add_document(tantivy.Document(path=path, title=title, text=page.text_content()))
    index.reload()
    return index


def search(index: tantivy.Index, query: str, count: int) -> list[str]:
    words = " ".join(word for word in query.split() if word not in ("and", "of"))
    searcher = index.searcher()
    hits = searcher.search(index.parse_query(words, ["title", "text"]), count).hits
    return [searcher.doc(address)["path"][0] for _, address in hits]


@contextmanager
def serving(folder: Path) -> Iterator[Site]:
    """Serve the site, and keep the pages that are asked for."""
    requested: list[str] = []
    missing: set[str] = set()

    class Handler(SimpleHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def translate_path(self, path: str) -> str:
            return super().translate_path("/gone" if unquote(path[1:]) in missing else path)

        def log_request(self, *_: object) -> None:
            if self.path != "/robots.txt":
                requested.append(unquote(self.path[1:]))

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Site(f"http://127.0.0.1:{server.server_port}/", requested, missing)
        server.shutdown()


if __name__ == "__main__":
    main(measure)
