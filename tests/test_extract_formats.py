"""Encodings, plain text, Markdown and PDF."""

from io import BytesIO

import pypdf
import pytest
from weasyprint import HTML

from stair.errors import DroppedError
from stair.extract.formats.pdf import MAX_PDF_PAGES
from stair.extract.markup import print_markup
from stair.extract.page import extract
from stair.model import Body

URL = "https://shore.example/notes"
FRENCH = "L’été, la marée découvre “un monde” de créatures."
WRAPPED = """Notes on the tides

Twice a day the sea draws back and leaves pools of salt water
in the hollows of the rock. See https://shore.example/moon.

    high   06:12
    low    12:31

- boots
- a <small> net
"""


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
        ("Море отступает дважды в день.", "koi8-r", '; charset="koi8-r"', ""),
    ],
)
def test_encodings(text, encoding, header, head):
    body = Body(f"{head}<p>{text}</p>\r\n".encode(encoding), f"text/html{header}")
    assert extract(URL, body).page.text == text


def test_control_characters_are_gone():
    page = extract(URL, Body(b"<title>a&#27;[31m</title><p>b\x07&#27;c</p>")).page
    assert (page.title, page.text) == ("a[31m", "bc")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_plain_text(newline):
    body = Body(WRAPPED.replace("\n", newline).encode(), "text/plain")
    found = extract(URL, body)
    assert found.page.title == "Notes on the tides"
    assert "pools of salt water in the hollows" in found.page.text
    assert found.page.text.endswith("\n- boots\n- a <small> net")
    assert [link.url for link in found.links] == ["https://shore.example/moon"]
    markup = print_markup(found.page, body)
    assert "<pre>    high   06:12\n    low    12:31</pre>" in markup
    assert "Notes on" not in markup


def test_markdown():
    text = "---\ntags: [shore, 'sea life']\n---\n# Tides\n\nSee *the* [moon](moon.md).\n\n    x = 1"
    body = Body(text.encode(), "text/plain")
    found = extract(f"{URL}.md", body)
    assert (found.page.title, found.page.text) == ("Tides", "See the moon.\nx = 1")
    assert found.page.tag_names == ("shore", "sea life")
    assert "<pre>x = 1</pre>" in print_markup(found.page, body)


def test_a_local_file_has_no_web_links_of_its_own():
    body = Body(b"<p>See <a href='b.html'>b</a>.<img src='c.png'>")
    found = extract("file:///notes/a.html", body, lenient=True)
    assert (found.links, print_markup(found.page, body)) == ((), "<p>See b.</p>")


def test_pdf():
    places = ("rock", "sand", "weed")
    paragraphs = [
        f"The {place} holds some of the sea when the tide goes out. " * 5 + f"So, {place}."
        for place in places
    ]
    style = "@page { @top-center { content: 'Shore Notes ' counter(page) } } p {break-after: page}"
    head = "<title>Tides</title><meta name=author content='Ada'><meta name=keywords content='sea'>"
    pdf = HTML(string=f"{head}<style>{style}</style><p>{'<p>'.join(paragraphs)}").write_pdf()
    body = Body(pdf, "application/octet-stream")
    page = extract(URL, body).page
    assert (page.title, page.author, page.language) == ("Tides", "Ada", "en")
    assert page.tag_names == ("sea",)
    assert page.text.split("\n") == paragraphs
    assert print_markup(page, body).count("<p>") == 3


def blank_pdf(pages):
    writer, out = pypdf.PdfWriter(), BytesIO()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    writer.write(out)
    return Body(out.getvalue(), "application/pdf")


def test_a_scan_has_no_text():
    assert extract(URL, blank_pdf(1)).junk == "no text"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (lambda: Body(b"%PDF-1.7 and no more", "application/pdf"), "unreadable PDF"),
        (lambda: blank_pdf(MAX_PDF_PAGES + 1), "too large"),
        (lambda: Body(b"PK\x03\x04", "application/zip"), "unsupported type"),
        (lambda: Body(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "text/html"), "unsupported type"),
    ],
)
def test_what_cannot_be_read_is_dropped_with_its_reason(body, reason):
    with pytest.raises(DroppedError) as refusal:
        extract(URL, body())
    assert refusal.value.reason == reason
