"""`stair export`: references that pandoc reads back, and files that are not ours to replace."""

import json
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from stair import Library
from tests.rows import row, write_rows

ODD = r"50% of C# & {braces} $x_1^2$ ~ \input{notes} <i>kelp</i> -- Ünï 海"
ROWS = [
    row("a_b?id=1&access_token=s3cret", "kelp", title=ODD, author="Ana de la Cruz and Bo Li"),
    row("b", "kelp forest", title="Forests", author="Smith, J. R.", published="2020-03-04"),
    row("c", "limpet", title="Limpets", author="Shore and Sea Society", site_name="A }, B"),
]
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc reads them back")


@pytest.fixture(autouse=True)
def library():
    Library().add(write_rows(ROWS), topic="shore")
    return Library()


def read_back(name, to="csljson"):
    kind = "biblatex" if name.endswith(".bib") else "csljson"
    command = ["pandoc", "-f", kind, "-t", to, "--wrap=none", "-C", name]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(done.stdout) if to == "csljson" else done.stdout


@needs_pandoc
@pytest.mark.parametrize("name", ["refs.bib", "refs.csl.json"])
def test_references_are_read_back(library, stair, name):
    Path("My notes.txt").write_text("Notes on kelp")
    library.add("My notes.txt")
    stair("export", name)
    odd, forests, limpets, notes = read_back(name)
    assert ODD.lower() in read_back(name, "plain").lower().replace("\u2060", "")
    assert odd["URL"] == "https://example.org/a_b?id=1"
    assert [author["given"] for author in odd["author"]] == ["Ana", "Bo"]
    assert forests["author"] == [{"family": "Smith", "given": "J. R."}]
    assert forests["issued"] == {"date-parts": [[2020, 3, 4]]}
    assert limpets["author"] == [{"literal": "Shore and Sea Society"}]
    assert "URL" not in notes
    assert not any(secret in Path(name).read_text() for secret in ("s3cret", str(Path.cwd())))


def test_references_of_a_query_or_a_topic_keep_their_keys(library, stair):
    def keys(*options):
        stair("export", "refs.csl.json", *options)
        return {item["title"]: item["id"] for item in json.loads(Path("refs.csl.json").read_text())}

    every = keys()
    assert keys("--query", "forest") == {"Forests": every["Forests"]}
    assert len(keys("--query", "kelp", "-n", "1")) == 1
    library.choose("example.org/b", choice="drop")
    assert len(every) - 1 == len(keys("--topic", "shore"))
    assert "No page matches" in stair("export", "none.bib", "--query", "zebra", code=1).err
    assert not Path("none.bib").exists()


@pytest.mark.parametrize("name", ["notes.md", "pages.csv", "book.PDF", "refs.ris", "a.html.gz"])
def test_an_ending_that_names_another_format_is_refused(stair, name):
    assert ".bib" in stair("export", name, code=2).err
    assert not Path(name).exists()


def test_a_json_file_is_json(stair):
    stair("export", "all.json")
    assert len(json.loads(Path("all.json").read_text())) == 3
    assert Library("copy").add("all.json") == (3, ())


@pytest.mark.parametrize("name", ["notes.txt", "rows.jsonl", "refs.bib"])
def test_only_its_own_or_an_empty_file_is_replaced(stair, name):
    path = Path(name)
    path.write_text(mine := json.dumps(ROWS[0]))
    assert "--overwrite" in stair("export", name, code=1).err
    assert path.read_text() == mine
    path.chmod(0o640)
    for options in (["--overwrite"], []):
        stair("export", name, *options)
    path.write_text("")
    stair("export", name)
    assert "Limpets" in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_references_that_the_user_has_added_to_are_theirs(stair):
    stair("export", "refs.bib")
    with Path("refs.bib").open("a") as file:
        file.write("@book{darwin1851,\n  title = {Cirripedia}\n}\n")
    stair("export", "refs.bib", code=1)


def test_an_export_of_the_first_release_is_replaced(stair):
    shutil.copy(Path(__file__).parent / "data" / "format-1-demo.jsonl.xz", "old.jsonl.xz")
    stair("export", "old.jsonl.xz")
    assert Library("copy").add("old.jsonl.xz").pages == 3


def test_a_page_of_groups_replaces_only_its_like(stair):
    Path("mine.html").write_text("<h1>Mine</h1>")
    assert "--overwrite" in stair("group", "rows.jsonl", "--html", "mine.html", code=1).err
    for options in (["--overwrite"], []):
        stair("group", "rows.jsonl", "--html", "mine.html", *options)
