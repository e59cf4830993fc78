"""The whole chain through the command, and what it says to bad input."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pypdf
import pytest

from benchmarks.common import serve_folder
from stair import Library, Settings, StairError
from stair.cli.main import COMMANDS
from stair.files import config_path, templates_folder
from tests.conftest import STAIR
from tests.rows import row, write_rows

CHECKOUT = Path(__file__).parent.parent


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def test_crawl_then_query_and_report_with_the_site_gone(stair):
    with serve_folder(templates_folder() / "demo") as site:
        crawled = stair("crawl", "tide pools", "--seed", site, "--json").json
    assert {"topic", "stopped", "sources", "pages", "skipped"} <= crawled.keys()
    assert f"{site}drafts.html" not in [page["url"] for page in crawled["pages"]]

    hits = stair("query", "anemone feeding", "--json").json["hits"]
    assert hits[0]["url"] == f"{site}how-anemones-feed.html"

    stair("drop", f"{site}crabs.html")
    stair("pin", f"{site}sourdough.html")
    report = stair("report", "tide-pools.pdf", "-n", "8", "--json").json
    urls = [article["url"] for article in report["articles"]]
    assert len(urls) == 8
    assert f"{site}sourdough.html" in urls
    assert f"{site}crabs.html" not in urls
    text = pdf_text("tide-pools.pdf")
    assert all(article["title"] in text for article in report["articles"])

    stair("pin", f"{site}sourdough.html", "--undo")
    assert [member.choice for member in Library().choices()] == ["drop"]


def test_the_demo_runs_from_a_wheel_and_leaves_only_a_pdf(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist"],
        cwd=CHECKOUT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        wheel.extractall("installed")
    assert Path("installed/stair/py.typed").exists()
    Path("work").mkdir()
    installed = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    where = [sys.executable, "-c", "import stair; print(stair.__file__)"]
    assert b"installed" in subprocess.check_output(where, cwd="work", env=installed)
    subprocess.run([*STAIR, "demo"], cwd="work", env=installed, check=True, capture_output=True)
    assert [path.name for path in Path("work").iterdir()] == ["stair-demo.pdf"]
    assert "How sea anemones feed" in pdf_text("work/stair-demo.pdf")


def test_a_report_says_which_topic_it_took(stair):
    for name, topic in enumerate(["solid-state batteries", "tide pools"]):
        stair("add", write_rows([row(name, f"All about {topic}.", title=topic)]), "--topic", topic)
    matched = stair("report", "batteries.html", "--json")
    assert matched.json["topic"] == "solid-state batteries"
    assert "solid-state batteries" in matched.err
    assert stair("report", "out.html", "--json").json["topic"] == "tide pools"
    assert stair("report", "out.html", "--query", "solid", "--json").json["topic"] == "solid"

    before = Path("out.html").read_bytes()
    assert "No stored page" in stair("report", "out.html", "--query", "zebra", code=1).err
    assert Path("out.html").read_bytes() == before


@pytest.mark.parametrize(
    "command, code, cause",
    [
        (["crawl", " "], 2, "topic is empty"),
        (["crawl", "kelp"], 1, "STAIR_OFFLINE"),
        (["crawl", "kelp", "--time", "soon"], 2, "--time"),
        (["crawl", "kelp", "--pages", "0"], 2, "pages must be"),
        (["query", "kelp", "-k", "2"], 2, "k must be between 0 and 1"),
        (["query", "kelp", "-k", "nan"], 2, "k must be between 0 and 1"),
        (["query", "kelp", "-n", "0"], 2, "n must be"),
        (["query"], 2, "Give some words"),
        (["query", "--topic", "nope"], 1, 'no topic "nope"'),
        (["report", "nowhere/out.pdf"], 1, "Cannot write"),
        (["report", "out.docx"], 2, ".pdf, .html, .epub or .md"),
        (["show", "https://example.org/none"], 1, "no page at"),
        (["remove"], 2, "Name what to remove"),
        (["export", "nowhere/out.jsonl"], 1, "Cannot write"),
        (["add", "rows.jsonl", "--index", "rows.jsonl"], 1, "Cannot write"),
        (["digest"], 1, "no interests"),
    ],
)
def test_bad_input_gets_a_line_or_two(stair, command, code, cause):
    Library().add(write_rows([row("a", "kelp")]), topic="kelp")
    message = stair(*command, code=code).err.partition("stair: ")[2]
    assert cause in message
    assert len(message.splitlines()) <= 2
    assert Library().query("kelp").total == 1


def test_an_unwritable_report_is_found_before_anything_is_fetched(stair, serve):
    site = serve()
    stair("crawl", "kelp", "--seed", site.url(), "--report", "nowhere/out.pdf", code=1)
    assert site.requests == []


def test_text_from_a_page_cannot_drive_the_terminal(stair):
    title = "<b>{{7*7}} [/red]\x1b]0;owned\x07\x9b2J"
    stair("add", write_rows([row("a", "kelp \x1b[2J\u202e", title=title, tags=["\x1b[5m"])]))
    for command in (["query", "kelp"], ["query", "kelp", "--group"], ["show", "example.org/a"]):
        printed = stair(*command).out
        assert "<b>{{7*7}} [/red]" in printed
        assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_a_query_loads_nothing_heavy(stair):
    stair("add", write_rows([row("a", "kelp")]))
    imports = stair("query", "kelp", env={"PYTHONPROFILEIMPORTTIME": "1"}).err.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in imports}
    assert "tantivy" in loaded
    heavy = {"nltk", "weasyprint", "trafilatura", "requests", "numpy", "rich", "lxml", "pydantic"}
    assert not loaded & heavy


def test_a_flag_beats_a_variable_which_beats_the_file(stair):
    config_path().parent.mkdir(parents=True)
    config_path().write_bytes('# mine\r\nIndex = "from file é"\r\n'.encode("utf-8-sig"))
    variable = {"STAIR_INDEX": "from-variable"}
    assert "in from file é." in stair("status", code=1).err
    assert "in from-variable." in stair("status", code=1, env=variable).err
    assert "in flag." in stair("status", "--index", "flag", code=1, env=variable).err
    assert "in flag." in stair("--index", "flag", "status", code=1, env=variable).err


@pytest.mark.parametrize(
    "text, cause",
    [("index = here", "not TOML"), ("ofline = true", "ofline"), ('offline = "?"', "true or false")],
)
def test_a_wrong_setting_is_named(monkeypatch, text, cause):
    monkeypatch.delenv("STAIR_OFFLINE")
    config_path().parent.mkdir(parents=True)
    config_path().write_text(text)
    with pytest.raises(StairError, match=cause):
        Settings.load()


def test_the_doctor_gives_the_cure(stair):
    report = stair("doctor", env={"STAIR_WORDNET": "nowhere"}).out
    assert "ok    Pango" in report
    assert "warn  WordNet" in report
    assert "wordnet-base" in report


def test_the_shell_can_complete_commands_and_options(stair):
    def complete(words):
        asking = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        return stair(env={"_STAIR_COMPLETE": "complete_bash"} | asking).out.split()

    assert set(complete("stair ")) == set(COMMANDS)
    assert complete("stair crawl --str") == ["--strategy"]


def test_the_list_of_commands_cuts_no_summary_short(stair, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for command in ((), ("profile",)):
        assert "..." not in stair(*command, "--help").out.partition("Commands:")[2]
