"""A book is passed on, so it holds nothing private; and it takes the place of no one's file."""

import io
import zipfile
from pathlib import Path

import pypdf
import pypdf.annotations
import pytest

from stair import Library
from stair.errors import StairError
from stair.options import CrawlOptions, ReportOptions
from stair.text.addresses import public_address, public_text
from tests.books import TOPIC, Pdf, prose, row, shelve, text_of

FORMATS = ["book.pdf", "book.html", "book.epub", "book.md"]


def everything_in(path):
    """Text, links and metadata."""
    if path.suffix == ".epub":
        with zipfile.ZipFile(path) as archive:
            return " ".join(archive.read(name).decode() for name in archive.namelist())
    if path.suffix != ".pdf":
        return path.read_text("utf-8")
    pdf = Pdf(path)
    links = [link for page in range(len(pdf.pages)) for link in pdf.links(page + 1)]
    text = "".join(pdf.texts).replace(" ", "")
    return f"{text} {links} {pdf.reader.metadata} {list(pdf.outline())}"


@pytest.mark.parametrize("name", [*FORMATS, "template.html"])
def test_a_book_has_no_credentials_and_no_local_folders(name):
    folder = Path("alice-private").absolute()
    folder.mkdir()
    (folder / "field notes.md").write_text(f"{prose('limpet', 1)} See [my plan](plan.md).")
    hidden = "https://far.example/a?page=2&api_key=HUSH1"
    body = (
        f"<p>{prose('kelp', 1)} Read <a href='{hidden}#access_token=HUSH2'>the <b>rest</b></a> at "
        f"https://bob:HUSH3@far.example/?sig=<b>HUSH4</b> or {folder.as_uri()}/plan.md "
        "<b>today</b>."
        f"</p><pre>curl '{hidden}'</pre><table><tr><th>Key<th>Use<tr><td>{hidden}<td>Daily</table>"
    )
    library = shelve([row("a?id=7&access_token=HUSH5", body, title=f"Tide pools at {hidden}")])
    library.add(folder, topic=TOPIC)
    Path("own.html").write_text(
        "{% for a in book.articles %}{{ a.page }} {{ a.page.url }} {{ a.markup }}{% endfor %}"
    )
    template = Path("own.html") if name == "template.html" else None
    urls = ["https://shore.example/a?id=7&access_token=HUSH5", str(folder / "field notes.md")]
    options = ReportOptions(full=True, template=template)
    report = library.report(name, options, topic=TOPIC, urls=urls)
    found = everything_in(report.path)
    assert "HUSH" not in found
    assert "alice" not in found
    for kept in ("shore.example/a?id=7", "far.example/a?page=2", "notes.md", "today", "Daily"):
        assert kept in found


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("file:///home/alice/My%20notes.md#end", "My notes.md"),
        ("https://bob:p@ss@a.example/x@y", "https://a.example/x@y"),
        ("https://a.example/?token=1&page=2&clientSecret=3#top", "https://a.example/?page=2#top"),
        ("https://a.example/?X-Amz-Credential=a&X-Amz-Signature=b", "https://a.example/"),
        ("https://a.example/x;jsessionid=1?auth%5Btoken%5D=2", "https://a.example/x"),
        ("https://a.example/#/list?id_token=1&page=2", "https://a.example/#/list?page=2"),
        ("https://a.example/?code=4f9a8c7b6d5e4f3a&u=eyJhb.eyJz.c2ln", "https://a.example/"),
        ("https://a.example/?to=https%3A%2F%2Fb.example%2F%3Fkey%3D1", "https://a.example/"),
        ("https://a.example/?author=a&keywords=b&design=c&code=DE&v=dQw4w9WgXcQ12#page=3", None),
    ],
)
def test_an_address_keeps_what_names_the_page_and_nothing_else(url, public):
    assert public_address(url) == (public or url)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("(See a.example/x?token=abc.)", "(See a.example/x?token=[…].)"),
        ("[ftp://a.example](ftp://bob:pw@a.example)", "[ftp://a.example](ftp://[…]@a.example)"),
        ("Open file:///home/alice/a.txt", "Open file:///[…]/a.txt"),
        ("ssh://git@a.example/x, unix:///run/a.sock, http://a.example/?key=$API_KEY", None),
        ("Why? key=3, and x = a?b:c", None),
    ],
)
def test_an_address_in_a_text_has_its_secrets_cut_and_an_example_stays(text, public):
    assert public_text(text) == (public or text)


@pytest.mark.parametrize("name", FORMATS)
def test_someones_file_is_replaced_only_when_asked(name):
    library, path = shelve([row("a", "")]), Path(name)
    path.write_text("My thesis, which says: generator: stair")
    with pytest.raises(StairError, match="--overwrite"):
        library.report(path)
    assert path.read_text().startswith("My thesis")
    library.report(path, ReportOptions(overwrite=True))
    assert "About a" in text_of(path)


@pytest.mark.parametrize("name", FORMATS)
def test_an_empty_file_and_an_earlier_report_are_replaced_and_keep_their_mode(name):
    library, path = shelve([row("a", "")]), Path(name)
    Path("own.html").write_text("<p>Only {{ book.topic }}</p>")
    path.touch(0o640)
    library.report(path, ReportOptions(template=None if name == "book.md" else Path("own.html")))
    library.report(path)
    library.report(path)
    assert "About a" in text_of(path)
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_report_of_the_first_release_is_replaced():
    import weasyprint

    html = '<html><head><meta name="generator" content="stair"></head><body>Old</body></html>'
    Path("book.html").write_text(html)
    weasyprint.HTML(string=html).write_pdf("book.pdf")
    library = shelve([row("a", "")])
    for name in ("book.html", "book.pdf"):
        assert "About a" in text_of(library.report(name).path)


def test_a_report_that_its_reader_has_written_in_is_kept():
    library = shelve([row("a", "")])
    notes, pdf = library.report("book.md").path, library.report("book.pdf").path
    notes.write_text(notes.read_text() + "\nMy own thoughts.\n")
    marked = pypdf.PdfWriter(io.BytesIO(pdf.read_bytes()), incremental=True)
    marked.add_annotation(0, pypdf.annotations.Text(rect=(9, 9, 99, 99), text="Check this"))
    marked.write(pdf)
    for path in (notes, pdf):
        with pytest.raises(StairError, match="--overwrite"):
            library.report(path)


def test_a_crawl_does_not_begin_if_its_report_would_replace_someones_file(serve):
    site = serve({"/": row("a", "")["html"]})
    Path("thesis.pdf").write_text("My thesis")
    with pytest.raises(StairError, match="--overwrite"):
        Library("index").crawl_and_report(TOPIC, "thesis.pdf", CrawlOptions(seeds=[site.url()]))
    assert not site.requests
