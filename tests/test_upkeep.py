"""A library that lasts: status, remove, export and reindex."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stair import CrawlOptions, Library, NotFoundError, SearchOptions
from stair.demo import demo_library
from stair.model import ignore
from tests.rows import filler, names, row, write_rows

FORMAT_1 = Path(__file__).parent / "data" / "format-1.sql"


@pytest.fixture
def library():
    library = Library()
    library.add(write_rows([row("loose", "kelp"), row("both", "kelp forest")]))
    library.add(write_rows([row("both", "kelp forest"), row("shared", "kelp")]), topic="Seaweed")
    library.add(write_rows([row("shared", "kelp")]), topic="food")
    other = {"url": "https://www.other.example/own", "text": "kelp harvest"}
    library.add(write_rows([other]), topic="seaweed")
    return library


def test_status(library, stair):
    status = stair("status", "--json").json
    assert status["pages"] == 4
    assert {topic["name"]: topic["pages"] for topic in status["topics"]} == {
        "Seaweed": 3,
        "food": 1,
    }
    assert status["size"] > 0
    assert "Seaweed: 3 pages" in stair("status").out


def test_removing_a_topic_keeps_the_pages_that_something_else_holds(library, stair):
    assert stair("remove", "--topic", "seaweed", "--json").json == {"removed": 1}
    assert set(names(library.query("kelp"))) == {"loose", "both", "shared"}


def test_removing_a_page_and_a_site(library):
    assert library.remove("example.org/loose", sites=["other.example"]) == 2
    assert set(names(library.query("kelp"))) == {"both", "shared"}


def test_one_unknown_name_removes_nothing(library):
    with pytest.raises(NotFoundError, match="Seaweed"):
        library.remove("example.org/loose", topics=["food", "sea"])
    assert (library.status().pages, len(library.status().topics)) == (4, 2)


def test_removing_gives_the_space_back():
    library = Library()
    library.add(write_rows(filler(400, words=600)), topic="filler")
    full = library.status().size
    library.remove(topics=["filler"])
    assert library.status().size < full / 4


def test_an_export_of_a_crawl_adds_back_whole(stair):
    with demo_library(ignore) as (first, address):
        first.crawl("tide pools", CrawlOptions(seeds=[address]))
        first.choose(f"{address}kelp.html", choice="pin")
        first.add(write_rows([row("note", "A note on anemones.", tags=["mine"])]))
        stair("export", "all.jsonl", "--index", first.settings.index)
        second = Library()
        assert second.add("all.jsonl").skipped == ()
        assert any(each["stair"]["images"] for each in first.export())
        assert list(second.export()) == list(first.export())
        assert second.status().topics == first.status().topics
        options = SearchOptions(n=20, facets=True, group=True)
        for text, topic in (("anemone", None), ("", "tide pools")):
            assert second.query(text, options, topic=topic) == first.query(
                text, options, topic=topic
            )
        assert second.show(f"{address}kelp.html") == first.show(f"{address}kelp.html")


@pytest.mark.parametrize("name", ["backup.jsonl.gz", "backup.txt", "backup"])
def test_an_export_restores_whatever_its_name(library, stair, name):
    stair("export", name)
    assert Library("copy").add(name) == (4, ())


def test_an_export_never_replaces_the_record_or_a_folder(library, stair):
    stair("export", "index/stair.sqlite", code=2)
    stair("export", ".", code=1)
    assert library.status().pages == 4


def test_undoing_a_pin_takes_out_the_page_that_it_brought_in(library):
    for choice, size in (("pin", 2), ("", 1)):
        library.choose("example.org/loose", choice=choice, topic="food")
        assert {topic.name: topic.pages for topic in library.status().topics}["food"] == size


ROWS = st.fixed_dictionaries(
    {
        "url": st.text("ab/#?é %", max_size=6).map("https://example.org/{}".format),
        "title": st.text(max_size=20),
        "text": st.text(max_size=200).map("word {}".format),
        "tags": st.lists(st.text(max_size=10), max_size=4),
    }
)


@settings(max_examples=20)
@given(st.lists(ROWS, min_size=1, max_size=6))
def test_any_pages_survive_the_round_trip(rows):
    with tempfile.TemporaryDirectory() as folder:
        first, second = Library(f"{folder}/first"), Library(f"{folder}/second")
        assert first.add(write_rows(rows)).skipped == ()
        second.add(write_rows(first.export()))
        assert list(second.export()) == list(first.export())
        assert second.query("word") == first.query("word")


def test_reading_never_creates_an_index(stair):
    commands = ["query x", "show x", "status", "export", "reindex", "remove x", "report x.pdf"]
    for command in commands:
        assert "There is no index in index" in stair(*command.split(), code=1).err
    assert not Path("index").exists()


def test_other_files_in_the_folder_are_left_alone(stair):
    Path("index/tantivy").mkdir(parents=True)
    Path("index/tantivy/meta.json").write_text("mine")
    stair("add", write_rows(filler(3)))
    stair("reindex")
    assert Path("index/tantivy/meta.json").read_text() == "mine"


def test_a_newer_format_is_refused_untouched(library, stair):
    with closing(sqlite3.connect("index/stair.sqlite")) as db:
        db.execute("PRAGMA user_version = 3")
    shutil.rmtree("index/stair.tantivy")
    before = {path: path.read_bytes() for path in Path("index").iterdir()}
    for command in (["query", "kelp"], ["add", "rows.jsonl"], ["reindex"], ["status"]):
        assert "Upgrade stair" in stair(*command, code=1).err
    assert {path: path.read_bytes() for path in Path("index").iterdir()} == before


def test_an_index_of_format_1_opens_whole(stair):
    """The dump is frozen. A later format must migrate it, not replace it."""
    Path("index").mkdir()
    with closing(sqlite3.connect("index/stair.sqlite")) as db:
        db.executescript(FORMAT_1.read_text("utf-8"))
    library = Library()
    assert names(library.query("doctor")) == ["note"]
    assert [(topic.name, topic.pages) for topic in library.status().topics] == [("tide pools", 3)]
    site = "http://127.0.0.1:8431"
    shown = library.show(f"{site}/old-limpets")
    assert (shown.page.url, shown.page.published) == (f"{site}/limpets", "2026-03-01")
    assert set(shown.page.tags) == {("molluscs", "page"), ("favourite", "user")}
    assert "<em>home scar</em>" in shown.html
    assert library.image(f"{site}/limpet.png").width == 240
    assert {page.url: page.choice for page in library.choices()} == {
        f"{site}/limpets": "pin",
        f"{site}/shop": "drop",
    }
    assert library.interests() == ["tide pools"]
    assert names(library.query(topic="tide pools"))[0] == "limpets"
    exported = {each["url"]: each["stair"] for each in library.export()}
    assert len(exported[f"{site}/"]["links"]) == 2
    assert exported[f"{site}/limpets"]["body"]["etag"] == '"v1"'
    articles = stair("report", "old.html", "--json").json["articles"]
    assert {article["title"] for article in articles} == {"Limpets", "Tide pools"}


def test_a_tag_comes_off_one_page_or_all(stair):
    pages = [row(name, "kelp") for name in ("one", "two", "three")]
    stair("add", str(write_rows(pages)), "--tag", "To read", "--tag", "shore")
    assert stair("untag", "to_read", pages[0]["url"]).out == 'Took "to_read" off 1 page.\n'
    assert Library().query('tag:"to read"').total == 2
    assert "2 pages" in stair("untag", "to read").out
    assert Library().query('tag:"to read"').total == 0
    assert Library().show(pages[1]["url"]).page.tag_names == ("shore",)
    assert "No page has the tag" in stair("untag", "to read", code=1).err
