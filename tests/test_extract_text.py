"""Encodings, plain text and Markdown."""

import pytest

from stair.extract.page import extract
from stair.model import Body
from tests.pages import SITE, marks

FRENCH = "L’été, la marée découvre “un monde” de créatures."
RUSSIAN = "Море отступает дважды в день и оставляет лужи в углублениях скал."
CHINESE = "海水每天退去两次，在岩石的凹处留下许多小水池，里面住着各种生物。"
WRAPPED = """Notes on the tides

Twice a day the sea draws back and leaves pools of salt water
in the hollows of the rock. See https://shore.example/moon.

    high   06:12
    low    12:31

- boots
- a <small> net
"""


def markdown(text):
    return extract(f"{SITE}/notes.md", Body(text.encode(), "text/plain")).page


@pytest.mark.parametrize(
    ("text", "encoding", "header", "head"),
    [
        (FRENCH, "utf-8", "", ""),
        (FRENCH, "utf-8-sig", "; charset=iso-8859-1", ""),
        (FRENCH, "utf-16", "", ""),
        (FRENCH, "cp1252", "", ""),
        (FRENCH, "cp1252", "; charset=ISO-8859-1", "<meta charset='utf-8'>"),
        (FRENCH, "utf-8", "; charset=nonsense", "<?xml version='1.0'?>"),
        ("潮が引くと海水が残ります。", "shift_jis", "", "<meta charset='Shift_JIS'>"),
        (RUSSIAN, "koi8-r", '; charset="koi8-r"', ""),
    ],
)
def test_encodings(text, encoding, header, head):
    body = Body(f"{head}<p>{text}</p>\r\n".encode(encoding), f"text/html{header}")
    assert extract(SITE, body).page.text == text


@pytest.mark.parametrize("media_type", ["text/plain", "text/markdown", "text/html"])
@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN, "cp1251"), (CHINESE, "gbk")])
def test_a_file_that_declares_no_encoding(text, encoding, media_type):
    assert extract("file:///notes", Body(text.encode(encoding), media_type)).page.text == text


def test_a_text_that_mentions_an_encoding_is_not_in_it():
    text = f"Write <meta charset='koi8-r'> first. {FRENCH}"
    assert extract(SITE, Body(text.encode(), "text/plain")).page.text == text


def test_control_characters_are_gone():
    page = extract(SITE, Body(b"<title>a&#27;[31m</title><p>b\x07&#27;c</p>")).page
    assert (page.title, page.text) == ("a[31m", "bc")


def test_text_saved_from_a_terminal():
    assert (
        extract(SITE, Body(b"\x1b[1;32mHigh\x1b[0m water\0", "text/plain")).page.text
        == "High water"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_plain_text(newline):
    found = extract(SITE, Body(WRAPPED.replace("\n", newline).encode(), "text/plain"))
    _, prose, aligned, *items = found.page.document.blocks
    assert found.page.title == "Notes on the tides"
    assert "pools of salt water in the hollows" in prose.text
    assert (aligned.kind, aligned.text) == ("code", "    high   06:12\n    low    12:31")
    assert [item.text for item in items] == ["- boots", "- a <small> net"]
    assert [link.url for link in found.links] == ["https://shore.example/moon"]


def test_markdown():
    page = markdown("# Tides\n\nSee *the* [moon](moon.md).\n\n    x = 1")
    words, code = page.document.blocks
    assert (page.title, words.text, code[:2]) == ("Tides", "See the moon.", ("code", "x = 1"))
    assert marks(words) == [("emphasis", "the", ""), ("link", "moon", f"{SITE}/moon.md")]


def test_markdown_headings_have_anchors():
    page = markdown("# Tides\n## What's `neap`?\n## Kit\n## Kit\n## Boots {#feet}\nDry.")
    assert [(block.text, *block.anchors) for block in page.document.blocks[:4]] == [
        ("What's neap?", "whats-neap"),
        ("Kit", "kit"),
        ("Kit", "kit-1"),
        ("Boots", "feet"),
    ]


@pytest.mark.parametrize(
    "tag",
    [
        "<script>",
        "<title>",
        "<textarea>",
        "<STYLE>",
        "<!--",
        "<iframe>",
        "<pre>",
        "<String>",
        "<?x",
    ],
)
@pytest.mark.parametrize("line", ["A bare {} is fine.", "{} is fine.", "- {} is fine."])
def test_markdown_is_not_cut_where_its_prose_names_a_tag(tag, line):
    line = line.format(tag)
    page = markdown(f"{line}\n\nIt ends with `</{tag[1:]}`.")
    assert page.text == f"{line.removeprefix('- ')}\nIt ends with </{tag[1:]}."


def test_html_in_markdown_is_still_html():
    html = "<script>\n\ngo()\n</script>\n\n<!-- a\n\nb -->\n\n<div>Use <title> here</div>\n\n"
    assert markdown(f"{html}H<sub>2</sub>O<!-- c -->").text == "Use <title> here\nH2O"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Tides: a guide\n\ntags: [shore, 'sea life']\n"
        "author: Ada\ndate: 2024-03-09\n---",
        '\ufeff---\n\n# Kept by hand\ntitle: "Tides: a guide"\ntags:\n  - shore\n\n  - sea life\n'
        "authors:\n- name: Ada\nlast-edit: never\ndate: 2024-03-09T08:00\n...",
        "--- \ntitle: >\n  Tides:\n  a guide\nTags: shore, sea life\n"
        "author: Ada\ndate: 2024-03-09\n--- ",
        '+++\ntitle = "Tides: a guide"\ntags = [\n "shore",\n "sea life",\n]\nauthor = "Ada"\n'
        "date = 2024-03-09\n[extra]\nx = 1\n+++",
    ],
    ids=range(4),
)
def test_front_matter(front, newline):
    page = markdown(f"{front}\nLow water.".replace("\n", newline))
    assert (page.title, page.text) == ("Tides: a guide", "Low water.")
    assert (page.tag_names, page.author, page.published) == (
        ("shore", "sea life"),
        "Ada",
        "2024-03-09",
    )


def test_text_between_two_rules_is_no_front_matter():
    page = markdown("---\n\nNote: go early.\n\nTake a net too.\n\n---\nLow water.")
    assert page.text == "Note: go early.\nTake a net too.\nLow water."
