"""An index of format 1 opens whole. The dumps are frozen: a later format must migrate them."""

import json
import lzma
import signal
import sqlite3
import stat
import subprocess
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from benchmarks.kills import make_format_1
from stair import CrawlOptions, Library
from stair.files import templates_folder
from stair.model import Notice, Progress
from stair.store import migration
from tests.conftest import STAIR
from tests.rows import names
from tests.test_faults import run_unprivileged

DATA = Path(__file__).parent / "data"
ADDRESS = ("127.0.0.77", 18431)
SITE = "http://{}:{}/".format(*ADDRESS)
EXPORT = DATA / "format-1-demo.jsonl.xz"
ROWS = {
    row["url"]: row for row in map(json.loads, lzma.decompress(EXPORT.read_bytes()).splitlines())
}
TIDES = f"{SITE}what-makes-the-tides.html"


@pytest.fixture
def old():
    make_format_1(Path("index"))


@pytest.fixture
def site():
    """The demo's site where the dump was made, and the paths that are asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *message):
            asked.append(self.path)

    handler = partial(Handler, directory=templates_folder() / "demo")
    with ThreadingHTTPServer(ADDRESS, handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield asked
        server.shutdown()


def assert_whole(library):
    rows = {row["url"]: row for row in library.export()}
    assert rows.keys() == ROWS.keys()
    for url, row in rows.items():
        old, stored = ROWS[url], row["stair"]
        stored["links"] = [link[:4] for link in stored["links"]]
        for place in stored["topics"]:
            del place["chosen"]
        assert json.loads(json.dumps(row)) | {"text": ""} == old | {"text": ""}
        assert len(set(old["text"].split()) - set(row["text"].split())) < 5
    document = library.show(TIDES).page.document
    assert {"heading", "figure"} <= {block.kind for block in document.blocks}
    assert library.image(document.images[0]).data
    assert library.show("https://example.org/summary").page.text.startswith("My own summary")
    assert names(library.query("doctor"))[0] == "note"


def test_all_that_was_stored_is_there(old):
    assert_whole(Library())
    assert Library().interests() == ["tide pools"]


def test_its_export_is_imported():
    library = Library()
    assert library.add(EXPORT) == (len(ROWS), ())
    assert_whole(library)
    assert all(row["text"] == ROWS[row["url"]]["text"] for row in library.export())


def test_the_tables_are_those_of_a_new_record(old):
    def tables(library):
        library.add(EXPORT)
        with closing(sqlite3.connect(library.settings.index / "stair.sqlite")) as db:
            known = db.execute("SELECT name FROM sqlite_schema").fetchall()
            return {name: db.execute(f"PRAGMA table_info({name})").fetchall() for (name,) in known}

    assert tables(Library()) == tables(Library("new"))


def test_a_digest_finds_no_news_in_what_it_has_covered(old, site):
    (digest,) = Library().digest(options=CrawlOptions(pages=12), suffix=".html")
    printed = {article.url for article in digest.report.articles}
    covered = {url for url, row in ROWS.items() if "tide pools" in str(row["stair"]["topics"])}
    assert (len(covered), printed & covered) == (9, set())


def test_an_unfinished_crawl_goes_on(old, site):
    result = Library().crawl("seaweed", CrawlOptions(seeds=[f"{SITE}kelp.html"], pages=30))
    assert f"{SITE}wracks.html" in {page.url for page in result.pages}
    assert "/kelp.html" not in site


def test_it_tells_its_progress_once_and_is_made_private(old, monkeypatch):
    monkeypatch.setattr(migration, "COMMIT_SECONDS", 0)
    Path("index/stair.sqlite").chmod(0o644)
    first, second = [], []
    Library(listener=first.append).status()
    Library(listener=second.append).status()
    assert isinstance(first[0], Notice)
    assert isinstance(first[-1], Progress)
    assert (first[-1].done, second) == (first[-1].total, [])
    assert stat.S_IMODE(Path("index/stair.sqlite").stat().st_mode) == 0o600


def test_it_goes_on_after_a_kill(old):
    script = (
        "import os, stair; from stair.store import migration; migration.COMMIT_SECONDS = 0\n"
        "stair.Library(listener=lambda e: getattr(e, 'done', 0) == 3 and os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([STAIR[0], "-c", script]).returncode == -signal.SIGKILL
    assert_whole(Library())


def test_a_read_only_folder_is_read_through_a_copy(old):
    before = Path("index/stair.sqlite").read_bytes()
    subprocess.run(["chmod", "-R", "a-w", "index"], check=True)
    assert "Upgrading" in run_unprivileged("status").stderr
    found = run_unprivileged("query", "neap tides", "--json")
    assert "Upgrading" not in found.stderr
    assert json.loads(found.stdout)["hits"][0]["url"] == f"{SITE}spring-and-neap-tides.html"
    assert "read-only" in run_unprivileged("pin", TIDES, "--topic", "tide pools").stderr
    subprocess.run(["chmod", "-R", "u+w", "index"], check=True)
    assert [file.read_bytes() for file in Path("index").iterdir()] == [before]
