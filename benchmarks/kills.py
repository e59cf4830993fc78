"""Kill crawl, add, remove, reindex, report and the migration at random, and see what is lost.

Each command is timed once and then killed with SIGKILL within that time. After each kill the record
must pass SQLite's check, every page of a finished command must be stored and found, the search
index must agree with the record, and the last report must be a whole PDF. A migration must
end as one that was never killed does.
"""

import json
import lzma
import os
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path

import pypdfium2

import stair
from benchmarks.common import STAIR, Figure, main, serve_folder
from stair.store import record as records

WORDS = "tide pool crab kelp limpet wave rock shore sand salt shell weed storm gull moon".split()
SITE_PAGES = 150
ROWS = 600
FORMAT_1 = Path(__file__).parent.parent / "tests" / "data" / "format-1-demo.sql.xz"
COPIES = 30  # of each page in it, so that the migration commits several times


def prose(chance: random.Random) -> str:
    return " ".join(" ".join(chance.choices(WORDS, k=12)).capitalize() + "." for _ in range(20))


def make_inputs(folder: Path, chance: random.Random) -> None:
    (folder / "site").mkdir(parents=True)
    for number in range(SITE_PAGES):
        targets = [(number + 1) % SITE_PAGES, *chance.sample(range(SITE_PAGES), 5)]
        links = " ".join(f'<a href="{target}.html">tide pool</a>' for target in targets)
        page = f"<title>Tide pool {number}</title><article><p>{prose(chance)} {links}</article>"
        (folder / "site" / f"{number}.html").write_text(page)
    for host in ("kept", "passing"):
        rows = ({"url": f"https://{host}.example/{n}", "text": prose(chance)} for n in range(ROWS))
        (folder / f"{host}.jsonl").write_text("\n".join(map(json.dumps, rows)))


def make_format_1(index: Path, copies: int = 0) -> None:
    shutil.rmtree(index, ignore_errors=True)
    index.mkdir()
    with closing(sqlite3.connect(index / "stair.sqlite")) as db:
        db.executescript(lzma.decompress(FORMAT_1.read_bytes()).decode())
        for shift in range(1000, 1000 * copies + 1, 1000):
            db.executescript(f"""
                INSERT INTO pages SELECT id + {shift}, url || '?{shift}', title, language, author,
                    published, site_name, licence, fetched, digest, kept FROM pages WHERE id < 1000;
                INSERT INTO texts SELECT page_id + {shift}, text FROM texts WHERE page_id < 1000;
                INSERT INTO bodies SELECT page_id + {shift}, content_type, etag, last_modified, data
                    FROM bodies WHERE page_id < 1000;
            """)


def documents(index: Path) -> list[stair.Page]:
    with records.reading(index) as record:
        record.verify()
        return [record.pages.get(page_id) for page_id, _ in record.pages.addresses()]


def run(folder: Path, command: list[str], seconds: float | None = None) -> float:
    """How long the command ran, until it ended or was killed."""
    started, quiet = time.monotonic(), subprocess.DEVNULL
    environment = os.environ | {"STAIR_INDEX": "index"}
    with subprocess.Popen(
        [*STAIR, *command], cwd=folder, env=environment, stdout=quiet, stderr=quiet
    ) as process:
        with suppress(subprocess.TimeoutExpired):
            if process.wait(seconds):
                raise RuntimeError(f"stair {command} failed")
        process.kill()
    return time.monotonic() - started


def faults(folder: Path, promised: set[str]) -> Iterable[str]:
    library = stair.Library(folder / "index")
    with records.reading(folder / "index") as record:
        record.verify()
    stored = {row["url"] for row in library.export(brief=True)}
    if promised - stored:
        yield f"{len(promised - stored)} pages were lost"
    found = library.query("site:example OR site:127.0.0.1", stair.SearchOptions(n=len(stored)))
    if found.total != len(stored) or {hit.page.url for hit in found.hits} != stored:
        yield f"{len(stored)} pages are stored, but {found.total} are found"
    if not len(pypdfium2.PdfDocument((folder / "book.pdf").read_bytes())):
        yield "the report has no pages"


def kill_at_random(folder: Path, kills: int, seed: int) -> list[str]:
    """What went wrong, if anything did."""
    chance = random.Random(seed)
    make_inputs(folder, chance)
    with serve_folder(folder / "site") as site:
        commands = {
            "crawl": ["crawl", "tide pool", "--seed", f"{site}0.html", "--pages", "60"],
            "add": ["add", "passing.jsonl"],
            "remove": ["remove", "--site", "passing.example"],
            "reindex": ["reindex"],
            "report": ["report", "book.pdf", "-n", "4"],
            "migration": ["status", "--index", "old"],
        }
        make_format_1(folder / "old", COPIES)
        run(folder, ["add", "kept.jsonl"])
        lengths = {name: run(folder, command) for name, command in commands.items()}
        promised = {row["url"] for row in stair.Library(folder / "index").export(brief=True)}
        found, migrated = [], documents(folder / "old")
        for name in islice(cycle(commands), kills):
            if name == "remove":
                run(folder, commands["add"])
            if name == "migration":
                make_format_1(folder / "old", COPIES)
            run(folder, commands[name], chance.uniform(0.1, 1) * lengths[name])
            if name == "migration" and documents(folder / "old") != migrated:
                found.append("migration: the pages differ")
            found += [f"{name}: {fault}" for fault in faults(folder, promised)]
    return found


def measure(data: Path) -> Iterable[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        found = kill_at_random(Path(folder), kills=100, seed=0)
    yield Figure(
        "Faults after 100 kills", len(found), floor=0, lower_is_better=True, peer="; ".join(found)
    )


if __name__ == "__main__":
    main(measure)
