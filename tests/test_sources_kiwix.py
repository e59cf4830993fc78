"""Against a real kiwix-serve, on books made with zimwriterfs."""

import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from benchmarks.common import free_port, wait_for_port
from stair.files import templates_folder
from tests.fake_sources import TOPIC, seeder, soon
from tests.servers import article

pytestmark = pytest.mark.skipif(
    not (shutil.which("kiwix-serve") and shutil.which("zimwriterfs")),
    reason="needs kiwix-tools and zim-tools",
)


def make_book(folder, language, *flags):
    Image.new("RGB", (48, 48)).save(folder / "icon.png")
    book = folder.with_name(f"{folder.name}_2026-01.zim")
    about = ["-t", folder.name, "-d", "A test", "-c", "stair", "-p", "stair", "-n", "other_name"]
    command = ["zimwriterfs", "-w", "index.html", "-I", "icon.png", "-l", language, *about, *flags]
    subprocess.run([*command, folder, book], check=True, capture_output=True)
    return book


@pytest.fixture(scope="module")
def kiwix(tmp_path_factory):
    root = tmp_path_factory.mktemp("books")
    shutil.copytree(templates_folder() / "demo", root / "shore")
    for name in ("strand", "unindexed"):
        (root / name).mkdir()
        (root / name / "index.html").write_text(article("Gezeitentümpel", "Englisch: tide pools."))
    books = (
        make_book(root / "unindexed", "eng", "--withoutFTIndex"),
        make_book(root / "shore", "eng"),
        make_book(root / "strand", "deu"),
    )
    port = free_port()
    command = ["kiwix-serve", "-i", "127.0.0.1", "-p", str(port), "-r", "/offline", *books]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for_port("127.0.0.1", port)
            yield f"http://127.0.0.1:{port}/offline"
        finally:
            server.terminate()


def test_it_gives_a_book_with_no_seed(stair, kiwix):
    topic = "tell me about tide pools"
    run = stair("crawl", topic, f"--source=kiwix={kiwix}", "--report", "pools.html", "--json")
    assert [source["status"] for source in run.json["sources"]] == ["ok"]
    book = Path("pools.html").read_text("utf-8")
    assert "anemone" in book and "<img" in book
    assert "gambit" not in book and "randomly selected page" not in book


@pytest.mark.parametrize(
    ("language", "books"), [("en", {"shore"}), ("de", {"strand"}), ("fr", {"shore", "strand"})]
)
def test_the_books_in_the_topic_s_language_are_asked_or_else_all(kiwix, language, books):
    seeds = seeder(f"kiwix={kiwix}", language=language).ask(TOPIC, soon())
    assert {seed.url.split("_2026")[0].rpartition("/")[2] for seed in seeds} == books
    assert all(seed.snippet for seed in seeds)


def test_once_its_address_is_set_it_is_asked_by_default(kiwix):
    asker = seeder(kiwix_url=kiwix)
    assert asker.ask(TOPIC, soon())
    assert [status.name for status in asker.statuses if status.seeds] == ["kiwix"]
