"""`stair add`, with files as people have them."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from stair import Library
from tests.rows import names, row, write_rows
from tests.servers import article, redirect
from tests.test_faults import run_unprivileged

PROSE = "Limpets cling to the rock at low water, and wander off to graze when the sea returns."


def test_a_folder_of_mixed_files(stair):
    folder = Path("mes notes é")
    (folder / "deep" / ".hidden").mkdir(parents=True)
    (folder / "a.HTML").write_text(article("Limpets", PROSE))
    (folder / "deep" / "b.md").write_text("# Whelks\n\nWhelks *drill* shells.")
    (folder / "c.txt").write_bytes("Crème de moules".encode("cp1252"))
    (folder / "photo.png").write_bytes(b"\x89PNG")
    (folder / "deep" / ".hidden" / "d.txt").write_text("secret")
    added = stair("add", folder, "--tag", "shore")
    assert "3 pages" in added.out
    assert "photo.png" in added.err
    library = Library()
    assert library.query("drill").hits[0].page.title == "Whelks"
    assert names(library.query("creme")) == ["c.txt"]
    assert library.query("tag:shore").total == 3
    assert stair("show", folder / "a.HTML", "--json").json["title"] == "Limpets"


def test_a_report_can_be_added_as_a_pdf(stair):
    stair("add", write_rows([row("a", PROSE, title="Limpets")]), "--topic", "limpets")
    stair("report", "limpets.pdf")
    stair("add", "limpets.pdf", "--index", "other")
    assert names(Library("other").query("graze")) == ["limpets.pdf"]


def test_a_page_is_found_by_every_address_that_led_to_it(stair, serve):
    site = serve({"/old": redirect("/new"), "/new": article("Limpets", PROSE)})
    added = stair("add", site.url("/old"), site.url("/gone"), "--topic", "shore")
    assert "/gone" in added.err
    for path in ("/old", "/new", "/new?utm_source=mail#top"):
        assert stair("show", site.url(path), "--json").json["url"] == site.url("/new")
    assert names(Library().query(topic="shore")) == ["new"]


def test_adding_again_updates():
    library = Library()
    library.add(write_rows([row("a", "first wording", tags=["draft"])]), tags=["mine"])
    library.add(write_rows([row("a", "second wording", tags=["final"])]))
    assert (library.status().pages, library.query("first").total) == (1, 0)
    assert library.query("second").hits[0].page.tag_names == ("final", "mine")


def test_short_texts_empty_titles_and_sections_are_kept():
    rows = [row("a#one", "x"), row("a#two", "y"), {"url": "doc:7", "snippet": "z"}]
    library = Library()
    assert library.add(write_rows(rows)).pages == 3
    page = library.show("https://example.org/a#one").page
    assert (page.title, page.text) == ("", "x")
    assert library.show("doc:7").page.text == "z"


def test_html_in_a_row_is_extracted_and_cleaned():
    html = article("Limpets", PROSE + "<script>alert(1)</script>")
    library = Library()
    library.add(write_rows([{"url": "https://example.org/a", "html": html, "snippet": "Blurb"}]))
    shown = library.show("https://example.org/a")
    assert shown.page.title == "Limpets"
    assert PROSE in shown.page.text
    assert "alert" not in shown.html + shown.page.text


def test_bad_rows_are_named_and_the_rest_go_in(stair):
    lines = [
        json.dumps(row("good", "fine")),
        '{"url": "https://example.org/cut", "te',
        '{"text": "no address"}',
        "[1, 2]",
        json.dumps(row("list", ["not", "text"])),
        '{"url": "javascript:alert(1)", "text": "x"}',
        '{"a":' * 100_000,
        '{"url": "https://example.org/good"}',
        json.dumps(row("odd", "x", stair={"tags": 1})),
        json.dumps(row("half", "a lone \ud800 surrogate and a \x00")),
    ]
    added = stair("add", "-", "--json", stdin="\n".join(lines)).json
    assert added["added"] == 2
    assert [skip["what"] for skip in added["skipped"]] == [
        f"standard input line {number}" for number in range(2, 10)
    ]
    assert Library().show("https://example.org/good").page.text == "fine"


def test_nothing_added_is_an_error(stair):
    assert "missing.jsonl: No such file" in stair("add", "missing.jsonl", code=1).err
    stair("add", "~nobody-here/notes", code=1)
    stair("add", "", code=2)
    assert not Path("index").exists()


def test_dates_and_languages_as_people_write_them(stair):
    dates = ["2020/03/04", "2020-3-4", "March 4, 2020", "Wed, 04 Mar 2020 10:00:00 GMT", 1583316000]
    rows = [row(n, "x", date=day, language="German") for n, day in enumerate([*dates, "4/3/2020"])]
    assert "line 6: '4/3/2020' is not one clear date" in stair("add", write_rows(rows)).err
    stored = [(each["published"], each["language"]) for each in Library().export()]
    assert stored == [("2020-03-04", "de")] * 5 + [("", "de")]


def test_a_manual_is_added_once_and_removed_by_its_folder(stair):
    Path("manual/_sources").mkdir(parents=True)
    Path("manual/a.html").write_text(article("Limpets", PROSE))
    Path("manual/_sources/a.rst.txt").write_text(PROSE)
    added = stair("add", "manual")
    assert ("1 page" in added.out, "_sources" in added.err) == (True, True)
    assert Library().remove(Path("manual")) == 1


CLEAN = [row("a", "Crème brûlée", tags=["sweet", "French"]), row("b", "Plain bread")]
LINES = [json.dumps(each, ensure_ascii=False) for each in CLEAN]
TYPED = [
    {"URL": "https://example.org/a", "Text": "Crème brûlée", "Tags": "sweet; French"},
    {"link": " https://EXAMPLE.org/b ", "title": None, "content": "Plain bread", "tags": None},
]
FORMS = {
    "bom.jsonl": "\r\n".join(LINES).encode("utf-8-sig"),
    "wide.jsonl": "\r\n".join(LINES).encode("utf-16"),
    "legacy.jsonl": "\r".join(LINES).encode("cp1252"),
    "blank.ndjson": ("\n \n" + "\n\n".join(LINES) + "\n\n").encode(),
    "array.json": json.dumps(CLEAN, indent=2).encode(),
    "packed.jsonl.gz": gzip.compress("\n".join(LINES).encode()),
    "typed.JSONL": "\n".join(map(json.dumps, TYPED)).encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_other_forms_of_a_file_give_the_same_pages(name):
    Path(name).write_bytes(FORMS[name])
    library = Library()
    assert library.add(name) == (2, ())
    stored = [(each["url"], each["text"], each["tags"]) for each in library.export()]
    assert stored == [(each["url"], each["text"], each.get("tags", [])) for each in CLEAN]


@pytest.mark.skipif(not shutil.which("wget"), reason="wget writes the WARC")
def test_a_warc_from_wget_and_one_cut_short(serve):
    first = article("Limpets", PROSE, links=[("/whelks", "whelks"), ("/gone", "gone")])
    site = serve({"/": first, "/whelks": article("Whelks", "Whelks drill shells. " * 200)})
    subprocess.run(["wget", "-qr", "--no-warc-compression", "--warc-file=site", site.url()])
    whole = Path("site.warc").read_bytes()
    Path("site.warc.gz").write_bytes(gzip.compress(whole))
    library = Library()
    added = library.add("site.warc.gz")
    assert added.pages == 2
    assert (site.url("/gone"), "HTTP 404") in added.skipped
    assert names(library.query("drill")) == ["whelks"]

    Path("cut.warc").write_bytes(whole[: whole.index(b"Whelks drill") + 500])
    added = Library("other").add("cut.warc")
    assert added.pages == 1
    assert (site.url("/whelks"), "cut short") in added.skipped


def test_adding_a_folder_again_removes_only_what_is_surely_deleted(stair):
    for name in ("notes/a.txt", "notes/b.txt", "notes/shut/c.txt", "notes-2/d.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"{PROSE} {name}")
    library = Library()
    library.add("notes", "notes-2")
    Path("notes/b.txt").unlink()
    Path("notes-2/d.txt").unlink()
    Path("notes/shut").chmod(0)
    assert "Removed 1 page" in run_unprivileged("add", "notes").stderr
    Path("notes/shut").chmod(0o700)
    assert "empty" in library.add("notes-2").skipped[0].cause  # as a disk that is not mounted
    Path("notes").rename("moved")
    library.add("notes", write_rows([row("e", "Other words")]))
    assert set(names(library.query("limpets"))) == {"a.txt", "c.txt", "d.txt"}


def test_a_manual_keeps_its_links_anchors_and_own_pictures():
    Path("manual/_images").mkdir(parents=True)
    for name in ("manual/_images/a scar.png", "private.png"):
        Image.new("RGB", (200, 100), "teal").save(name)
    Path("manual/_images/link.png").symlink_to(Path("private.png").absolute())
    pictures = ("_images/a%20scar.png", "../private.png", "_images/link.png", "_images/gone.png")
    shown = "".join(f'<figure><img src="{source}"></figure>' for source in pictures)
    text = f'{PROSE}<h2 id="scars">Scars</h2><p>{PROSE} See <a href="b.html#teeth">teeth</a>.</p>'
    Path("manual/a.html").write_text(article("Limpets", text + shown))
    library = Library()
    assert "scar.png" not in str(library.add("manual").skipped)
    document = library.show("manual/a.html").page.document
    assert [bool(library.image(url)) for url in document.images] == [True, False, False, False]
    assert document.anchor(2) == "scars"
    assert (
        document.blocks[2].spans[0].target == f"{Path('manual/b.html').absolute().as_uri()}#teeth"
    )
