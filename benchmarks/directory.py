"""Importing and searching a web directory as large as Curlie's.

The dump is made up, in Curlie's shape and size: 3 million sites in 770,000 categories, whose words
are drawn from the encyclopedia's text and so are as skewed as real ones. `stair directory` imports
it in a process of its own, whose peak resident memory is taken: an upper bound, since on Linux a
child's peak starts from the size of the process that started it. A look-up is one call of
`Seeder.ask` with the directory as its only source, for each of the encyclopedia's topics, its
commonest words, pairs of those, and words drawn at random; then one call of `tags_for` an address.
"""

import io
import json
import os
import random
import re
import subprocess
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import STAIR, Figure, encyclopedia, main
from stair.net.client import Client
from stair.options import CrawlOptions
from stair.settings import Settings
from stair.sources.curlie.directory import directory_path
from stair.sources.seeding import Seeder
from stair.text.stopwords import ENGLISH

SITES, CATEGORIES, PARTS = 3_000_000, 770_000, 100


def measure(data: Path) -> Iterable[Figure]:
    pages = sorted(encyclopedia(data).rglob("*.htm"))[::15]
    text = " ".join(re.sub("<[^>]+>", " ", page.read_text(encoding="utf-8")) for page in pages)
    words = re.findall("[a-z]{2,}", text.lower())
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, XDG_DATA_HOME=home):
        dump = Path(home, "curlie-rdf-all.tar.gz")
        urls = write_dump(dump, words)
        start = time.perf_counter()
        process = subprocess.Popen([*STAIR, "directory", dump], stdout=subprocess.DEVNULL)
        _, code, usage = os.wait4(process.pid, 0)
        if code:
            raise RuntimeError("The import failed.")
        yield Figure("Directory: import of 3 million sites", time.perf_counter() - start, "s")
        megabytes = usage.ru_maxrss / 1000
        yield Figure("Directory: peak memory", megabytes, "MB", floor=500, lower_is_better=True)
        yield Figure("Directory: size on disk", directory_path().stat().st_size / 1e6, "MB")
        yield from look_ups(queries(data, words), urls)


def write_dump(path: Path, words: list[str]) -> list[str]:
    """Returns some of its addresses."""
    draw = random.Random(0)
    names = [word.title() for word in words if word not in ENGLISH]
    paths = draw.choices(names, k=15)
    while len(paths) < CATEGORIES:
        parent = draw.choice(paths)
        if parent.count("/") < 8:
            paths.append(f"{parent}/{'_'.join(draw.choices(names, k=draw.randint(1, 2)))}")

    def site(number: int) -> str:
        shared = number % 20 == 0  # one host holds many sites, as Wikipedia does
        url = f"http://big.example/{number}" if shared else f"http://www.site{number}.example/"
        at = draw.randrange(len(words))
        title, description = " ".join(draw.choices(names, k=3)), " ".join(words[at : at + 16])
        return f"{url}\t{title}\t{description}\t{draw.randrange(CATEGORIES)}\n"

    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for part in range(PARTS):
            sites = [site(number) for number in range(part, SITES, PARTS)]
            categories = [f"{n}\t{paths[n]}\t4\t\t\t\n" for n in range(part, CATEGORIES, PARTS)]
            for kind, rows in (("c", sites), ("s", categories)):
                table = "".join(rows).encode()
                member = tarfile.TarInfo(f"curlie-rdf/rdf-Part{part}-{kind}.tsv")
                member.size = len(table)
                archive.addfile(member, io.BytesIO(table))
    return [row.split("\t")[0] + "a/b" for row in sites[:100]] + ["https://big.example/20/a"]


def queries(data: Path, words: list[str]) -> list[str]:
    topics = json.loads((data / "web" / "topics.json").read_text(encoding="utf-8"))
    content = [word for word in words if word not in ENGLISH]
    common = [word for word, _ in Counter(content).most_common(8)]
    pairs = [" ".join(pair) for pair in combinations(common, 2)]
    draw = random.Random(1)
    drawn = [" ".join(draw.choices(content, k=draw.randint(1, 3))) for _ in range(100)]
    return [topic["query"] for topic in topics] + common + pairs + drawn


def look_ups(topics: list[str], urls: list[str]) -> Iterable[Figure]:
    settings = Settings.load()
    client = Client(settings)

    def slowest(ask: Callable[[Seeder, str, float], object], questions: list[str]) -> float:
        times = []
        for question in questions[:1] + questions:  # the first may have to compile WordNet
            seeder = Seeder(CrawlOptions(sources=["curlie"]), settings, client)
            start = time.monotonic()
            ask(seeder, question, start + 60)
            times.append(time.monotonic() - start)
            if seeder.statuses[0].status == "failed":
                raise RuntimeError(seeder.statuses[0].detail)
        return 1000 * max(times[1:])

    search = slowest(Seeder.ask, topics)
    tags = slowest(lambda seeder, url, deadline: seeder.tags_for([url], deadline), urls)
    for name, value in ((f"{len(topics)} searches", search), (f"{len(urls)} tag look-ups", tags)):
        yield Figure(f"Directory: slowest of {name}", value, "ms", floor=100, lower_is_better=True)


if __name__ == "__main__":
    main(measure)
