"""`stair directory`, and the `curlie` source that reads what it made."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from stair.errors import StairError
from stair.model import Progress
from stair.settings import Settings
from stair.sources.curlie.directory import directory_path
from stair.sources.curlie.importing import import_directory
from tests.fake_sources import seeder, shore_page, soon
from tests.servers import Reply, redirect

CATEGORIES = """1\tScience/Biology/Tide_Pools\t2\tShore life.\t\t
2\tRegional/Europe/W/Wales/Tide_Pools\t1\t\t52.1\t-4.1
3\tAdult/Tide_Pools\t1\t\t\t
4\tArts/Painting
5\tReference/Encyclopedias\t1\t\t\t
"""
SITES = """http://art.example/\tTide pool paintings\tOils.\t4
http://wales.example/\tGower\tRocks.\t2
http://www.shore.example/\tShore\tAn "unclosed quote.\t1
http://adult.example/\tTide pools\t\t3
http://orphan.example/\tTide pools\t\t99
a short row
http://big.example/\tBig\tEverything.\t5
http://big.example/sea/\tSea\tA guide to tide pools.\t1
""" + "".join(f"http://big.example/art/{n}\tArt\t\t4\n" for n in range(5))
FOUND = [
    "http://big.example/sea/",
    "http://www.shore.example/",
    "http://wales.example/",
    "http://art.example/",
]


def dump(sites=SITES, name="dump.tar.gz"):
    """The sites come first, and in another part than their categories."""
    with tarfile.open(name, "w:gz") as archive:
        for file, text in (
            ("rdf-Arts-c.tsv", sites),
            ("rdf-Top-s.tsv", CATEGORIES),
            ("README", ""),
        ):
            member = tarfile.TarInfo(f"curlie-rdf/{file}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return name


def found(topic="tide pools"):
    return [seed.url for seed in seeder("curlie").ask(topic, soon())]


@pytest.fixture
def imported():
    import_directory(dump(), Settings.load())


def test_once_imported_it_is_a_default_source_of_seeds_and_tags(stair, serve):
    url = serve({"/cove": shore_page}).url("/cove")
    run = stair("directory", dump(f"{url}\tThe cove\tAnemones.\t1\noops\n"))
    assert "1 site" in run.out and "With content from Curlie.org" in run.out
    assert "line 2" in run.err
    crawl = stair("crawl", "tide pools", "--site", "127.0.0.1", "--json").json
    assert (crawl["sources"][-1]["name"], crawl["sources"][-1]["status"]) == ("curlie", "ok")
    assert stair("show", url, "--json").json["tags"] == ["Tide Pools", "Biology", "Science"]
    assert "curlie: It has no results" in stair("crawl", "taxes", "--source", "curlie", code=1).err


def test_the_most_general_category_comes_first_and_adult_ones_never(imported):
    assert found() == FOUND
    assert found('the "tide-pool" AND * (') == FOUND


@pytest.mark.parametrize(
    "topic", ["?", "c++", "tide·x", "ज्वार ताल", "潮だまり", "NEAR(x y) title:"]
)
def test_no_topic_is_read_as_the_index_s_syntax(imported, topic):
    asker = seeder("curlie")
    assert (asker.ask(topic, soon()), asker.statuses[0].status) == ([], "empty")


def test_a_page_takes_the_tags_of_the_nearest_entry_above_it(imported):
    urls = ["https://shore.example/a/b", "https://big.example/sea/crabs", "https://big.example/"]
    strangers = ["https://big.example/seal", "https://unknown.example/"]
    tags = seeder("curlie").tags_for(urls + strangers, soon())
    assert {url: names[0].name for url, names in tags.items()} == dict(
        zip(urls, ["Tide Pools", "Tide Pools", "Encyclopedias"], strict=True)
    )


def test_an_unpacked_folder_saved_on_windows_gives_the_same():
    Path("my dump").mkdir()
    for name, text in (("rdf-A-c.tsv", SITES), ("rdf-A-s.tsv", CATEGORIES)):
        Path("my dump", name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    events = []
    import_directory("my dump", Settings.load(), events.append)
    assert found() == FOUND
    read = [event for event in events if isinstance(event, Progress) and event.stage == "reading"]
    assert read[0].done < read[-1].done == read[-1].total


def test_it_downloads_through_a_redirect_and_keeps_only_the_directory(stair, serve):
    server = serve({"/dl": redirect("/all"), "/all": Reply(Path(dump()).read_bytes())})
    assert stair("directory", server.url("/dl"), "--json").json["sites"] == 10
    assert found() == FOUND
    assert not list(directory_path().parent.glob("*.part"))
    assert "offline" in stair("directory", code=1).err


@pytest.mark.parametrize("damage", ["missing", "not a dump", "cut", "wrong sum", "no sites"])
def test_a_bad_dump_leaves_the_old_directory(imported, damage):
    data = Path(
        dump("" if damage == "no sites" else "http://new.example/\tNew\t\t1\n")
    ).read_bytes()
    damaged = {"not a dump": b"<html>", "cut": data[:-40], "wrong sum": data[:-8] + bytes(8)}
    if damage != "missing":
        Path("bad.tar.gz").write_bytes(damaged.get(damage, data))
    with pytest.raises(StairError, match=r"bad\.tar\.gz"):
        import_directory("bad.tar.gz", Settings.load())
    assert found() == FOUND


STALLS = """
import sys
from stair.settings import Settings
from stair.sources.curlie.importing import import_directory
def stall(event):
    if getattr(event, "stage", "") == "indexing":
        print(flush=True), input()
import_directory(sys.argv[1], Settings.load(), stall)
"""


def test_a_killed_import_leaves_the_old_directory_and_the_next_one_tidies_up(imported):
    new = dump("http://new.example/\tNew\t\t1\n")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STALLS, new], **pipes) as process:
        process.stdout.readline()
        with pytest.raises(StairError, match="Another"):
            import_directory(new, Settings.load())
        process.kill()
    assert found() == FOUND
    assert list(directory_path().parent.glob("*.part"))
    import_directory(new, Settings.load())
    assert found() == ["http://new.example/"]
    assert not list(directory_path().parent.glob("*.part"))


def test_a_damaged_directory_says_how_to_mend_it(imported):
    directory_path().write_bytes(b"damaged" * 1000)
    asker = seeder("curlie")
    assert asker.ask("tide pools", soon()) == []
    assert "Run `stair directory` again" in asker.statuses[0].detail


def test_a_download_that_is_no_dump_is_named_by_its_address(stair, serve):
    url = serve({"/dump": "<html>Moved"}).url("/dump")
    assert f"Cannot read {url}: " in stair("directory", f"{url}?token=x", code=1).err
