"""What pages hold comes out as it should, and what they must not do they cannot."""

import base64
import os
import re
import subprocess
from itertools import product
from pathlib import Path

import lxml.html
import pytest

from stair import Library
from stair.model import Block, Cell, Image, Notice, Span
from stair.options import CrawlOptions, ReportOptions
from stair.processes import Pool
from stair.report.layout.limits import MAX_CELLS, MAX_ELEMENTS
from tests.books import (
    TOPIC,
    Pdf,
    article,
    articles_in,
    book_of,
    check_with,
    picture,
    printed,
    prose,
    row,
    shelve,
    text_of,
    written,
)
from tests.servers import Reply

CODE = "def tide(height):\n    if height > 2:\n        return 'spring'"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200">{}</svg>'
ODD_TITLE = "<b>{{7*7}} [/red]"


def table(columns, cell):
    head = "".join(f"<th>Column{at}</th>" for at in range(columns))
    rows = "".join(f"<tr>{f'<td>{cell}</td>' * columns}</tr>" for _ in range(3))
    return f"<table><tr>{head}</tr>{rows}</table>"


AWKWARD = row(
    "x" * 300,
    f"<p>{prose('limpet', 1)}</p>".join(
        [
            f"<h2>{'Heading' * 20}</h2><p>{prose('kelp', 9)} {'unbroken' * 40}</p>",
            f"<pre>{CODE}\n{'call(argument), ' * 20}\n{'=' * 300}</pre>",
            table(3, "Measurement of the water"),
            table(9, "Intertidal 12,345.678"),
            table(40, "1234"),
            table(2, "https://shore.example/" + "path" * 40),
            "<table><tr><th rowspan=2>Pool<th colspan=2>Depth<tr><th>Low<th>High"
            "<tr><td>North<td>3<td>40</table>",
            f"<ul><li>{prose('kelp', 7, 1)}" * 12 + "</ul>" * 12,
            f"<blockquote><p>{prose('kelp', 8, 1)}</blockquote><dl><dd>{prose('kelp', 6)}</dl>",
            f"<p><math display=block>{'<mi>x</mi><mo>+</mo>' * 60}<mn>1</mn></math></p>",
            f"<p lang='not a language' dir=up>{prose('kelp', 5)} <ruby>潮<rt>しお</rt></ruby> "
            "<a href='https://far.example/a|b[1]%zz#c#d'>an odd link</a></p>",
            f"<ol start=x><li>{prose('kelp', 4)}</ol>",
        ]
    ),
    title="Incomprehensibilities " * 8 + "W" * 60,
    tags=["t" * 90],
)


@pytest.mark.parametrize(
    ("paper", "size"),
    [("a4", (595, 842)), ("letter", (612, 792)), ("a5", (420, 595)), ("phone", (255, 454))],
)
def test_nothing_runs_off_any_paper(paper, size):
    pdf = Pdf(printed([AWKWARD], "book.pdf", full=True, paper=paper))
    assert {tuple(map(round, page.get_size())) for page in pdf.pages} == {size}
    assert pdf.overhang() <= 0
    assert "Column39" in "".join(pdf.texts).replace(" ", "")


def test_the_epub_passes_epubcheck():
    rows = [AWKWARD, row("b", f"<p>{prose('anemone', 1)}</p>", title=ODD_TITLE + " & \x07")]
    check_with("epubcheck", printed(rows, "book.epub", full=True))


def test_code_keeps_its_indentation_and_tables_their_spans():
    pdf = Pdf(printed([row("a", f"<pre>{CODE}</pre>")], "book.pdf"))
    page = pdf.pages[0].get_textpage()
    lefts = [
        page.get_charbox(page.search(word).get_next()[0])[0] for word in ("def", "if ", "retu")
    ]
    assert lefts[1] - lefts[0] == pytest.approx(lefts[2] - lefts[1], abs=1.5)
    assert lefts[1] - lefts[0] > 10
    text = articles_in(printed([AWKWARD], full=True))[AWKWARD["title"]]
    assert text.xpath(".//th[@rowspan=2]/following-sibling::th[@colspan=2]/text()") == ["Depth"]


def test_formulas_are_set_as_svg():
    fraction = "<math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>"
    tex = r'<script type="math/tex">\sum_i x_i</script>'
    body = f"<p>{prose('kelp', 1)} Its ratio is {fraction}, and its sum {tex} too.</p>"
    images = articles_in(printed([row("a", body)]))["About a"].findall(".//img")
    drawings = [base64.b64decode(image.get("src").partition(",")[2]) for image in images]
    assert [drawing.count(b"<path") for drawing in drawings] == [2, 4]
    assert b"<rect" in drawings[0]  # the fraction's bar
    assert "Its ratio is , and its sum too." in text_of(printed([row("a", body)], "book.pdf"))


def test_a_formula_too_deep_to_draw_is_printed_as_its_source():
    nest = "<mrow><mo>(</mo>" * 12 + "<mi>x</mi>" + "<mo>)</mo></mrow>" * 12
    body = f"<p>{prose('kelp', 1)} It is <math alttext='f^{{12}}(x)'>{nest}</math> at most.</p>"
    assert articles_in(printed([row("a", body)]))["About a"].findtext(".//code") == "f^{12}(x)"


def has_font(language):
    found = subprocess.run(["fc-list", f":lang={language}"], capture_output=True)
    return bool(found.stdout)


def test_chinese_japanese_and_hebrew_are_printed():
    if not all(map(has_font, ["zh", "ja", "he"])):
        pytest.skip("the Noto fonts are not installed")
    hebrew = "בריכות גאות הן בתי גידול סלעיים לאורך החוף."
    texts = {"zh": "潮池是退潮后留在岩石间的海水。", "ja": "潮だまりには多くの生き物がいます。"}
    rows = [
        {"url": f"https://shore.example/{code}", "title": f"Tide pools, {code}", "text": text}
        for code, text in (texts | {"he": hebrew}).items()
    ]
    events = []
    pdf = Pdf(shelve(rows, listener=events.append).report("a.pdf", ReportOptions(full=True)).path)
    assert not [event for event in events if "font" in getattr(event, "text", "")]
    assert all(text in " ".join(pdf.texts) for text in texts.values())
    [page] = (pdf.pages[at - 1] for _, title, at in pdf.outline() if title == "Tide pools, he")
    letters = page.get_textpage()
    first, last = (letters.get_charbox(letters.get_text_range().index(c))[0] for c in "כף")
    assert page.get_width() / 2 < first > last  # it begins at the right, and runs leftward


def test_a_missing_font_is_named(stair):
    if not (latin := subprocess.getoutput("fc-match -f '%{file}' 'DejaVu Serif'")).endswith("ttf"):
        pytest.skip("fontconfig is not installed")
    Path("fonts").mkdir()
    Path("fonts/only.ttf").symlink_to(latin)
    here = Path.cwd()
    Path("fonts.conf").write_text(
        f"<fontconfig><dir>{here}/fonts</dir><cachedir>{here}/cache</cachedir></fontconfig>"
    )
    shelve([row("a", f"<p>{prose('kelp', 1)} In Japanese it is 潮だまり.</p>")])
    run = stair("report", "book.pdf", env={"FONTCONFIG_FILE": str(here / "fonts.conf")})
    assert "fonts-noto-cjk" in run.err
    assert "About a" in text_of(Path("book.pdf"))


@pytest.mark.parametrize("name", ["book.pdf", "book.html", "book.epub"])
def test_a_title_prints_as_typed(stair, name):
    shelve([row("a", "", title=ODD_TITLE, author=ODD_TITLE, tags=[ODD_TITLE])])
    assert stair("report", name, "--json").json["articles"][0]["title"] == ODD_TITLE
    assert text_of(Path(name)).count(ODD_TITLE) >= 4


def test_crawled_images_are_printed_offline_and_a_missing_one_leaves_no_hole(serve):
    images = {
        "/photo": Reply(picture(), content_type="application/octet-stream"),
        "/a.webp": Reply(picture("WEBP", seed=1), content_type="image/webp"),
        "/a.svg": Reply(SVG.format('<circle r="90"/>'), content_type="image/svg+xml"),
    }
    body = "".join(
        f"<p>{prose('kelp', path)}</p><figure><img src='{path}' alt='Stand-in'>"
        f"<figcaption>Caption of {path}</figcaption></figure>"
        for path in [*images, "/lost.png"]
    )
    site, library = serve({"/": row("a", body)["html"], **images}), Library("index")
    library.crawl(TOPIC, CrawlOptions(seeds=[site.url()]))
    site.requests.clear()
    pdf = Pdf(library.report("book.pdf", ReportOptions(full=True)).path)
    assert len(pdf.images()) == 2
    assert re.findall(r"Caption of (\S+)|Stand-in", " ".join(pdf.texts)) == list(images)
    document = lxml.html.parse(str(library.report("book.html", ReportOptions(full=True)).path))
    assert len(document.xpath("//figure/img[starts-with(@src, 'data:image/')]")) == 3
    assert not site.requests


def test_a_vast_table_and_a_vast_list_end_in_a_marked_cut():
    rows = tuple((Cell(2 * at, 2 * at + 1),) * 2 for at in range(50_000))
    items = [Block("item", "Shell", within=("bullets",))] * 100_000
    report = written(book_of(article("a", Block("table", "7\n" * 50_000, rows=rows), *items)))
    [text] = articles_in(report.path).values()
    assert len(text.findall(".//td")) == MAX_CELLS
    assert len(text.findall(".//li")) == MAX_ELEMENTS - MAX_CELLS - 2
    assert [one.text for one in text.findall("p")] == ["[…]", "[…]"]
    assert report.articles[0].words < MAX_ELEMENTS


def test_missing_pictures_are_counted():
    figures = [Block("figure", "", source=f"https://shore.example/{name}") for name in "aabc"]
    icon = Block("paragraph", "An icon.", (Span(0, 0, "image", "https://shore.example/icon"),))
    events, stored = [], {figures[0].source: Image("", "image/jpeg", picture(), 400, 300)}
    written(book_of(article("a", icon, *figures)), images=stored, listener=events.append)
    [notice] = events
    assert notice.text.startswith("2 of the book's 3 pictures are not stored, and left out.")


def test_twenty_articles_full_of_photographs_stay_under_10_mb():
    stored = {
        f"https://shore.example/{at}": Image(
            "", "image/jpeg", picture("JPEG", (900, 600), at), 900, 600
        )
        for at in range(40)
    }
    figures = [Block("figure", "", source=url) for url in stored]
    articles = [article(at, "Two views.", *figures[at::20]) for at in range(20)]
    assert sum(len(image.data) for image in stored.values()) > 12e6
    path = written(book_of(*articles), "book.pdf", stored).path
    assert len(Pdf(path).images()) == 40
    assert path.stat().st_size < 10e6


def test_no_page_makes_the_renderer_read_a_file_or_open_a_connection(serve):
    Path("secret.txt").write_text("The secret word")
    Path("secret.jpg").write_bytes(picture())
    Path("secret.svg").write_text(SVG.format('<text id="t" y="20">The secret word</text>'))
    site, folder = serve({"*": Reply(picture(), content_type="image/jpeg")}), Path.cwd().as_uri()
    places = [f"{folder}/secret.{kind}" for kind in ("txt", "jpg", "svg")] + [site.url("/a")]
    blocks = [
        Block(
            "paragraph", f"<img src='{url}'>", (Span(0, 4, "link", url), Span(4, 4, "image", url))
        )
        for url in places
    ]
    ways = ['<style>@import "{}";</style>', '<image href="{}" width="9"/>', '<use href="{}#t"/>']
    stored = {}
    for at, (way, url) in enumerate(product(ways, places)):
        drawing = SVG.format(f'<text y="90">The drawing</text>{way.format(url)}').encode()
        stored[f"https://shore.example/{at}"] = Image("", "image/svg+xml", drawing, 300, 200)
    blocks += [Block("figure", "", source=url) for url in (*places, *stored)]
    pdf = Pdf(written(book_of(article("a", *blocks)), "book.pdf", stored).path)
    assert "The drawing" in " ".join(pdf.texts)
    assert "secret word" not in " ".join(pdf.texts)
    assert not pdf.images()
    assert not pdf.reader.attachments
    assert not [link for link in pdf.links(1) if str(link).startswith("file:")]
    assert not site.requests


class Cursed(Pool):
    """Its workers die of any job that has a quotation in it."""

    def submit(self, function, *args, **limits):
        is_cursed = any(isinstance(arg, str) and "<blockquote>" in arg for arg in args)
        return super().submit(os._exit, 1) if is_cursed else super().submit(function, *args)


@pytest.mark.parametrize("css", ["p {}", "@page { margin: 2cm }"], ids=["in pieces", "whole"])
def test_an_article_that_cannot_be_set_is_plain_text_and_is_named(css):
    Path("own.css").write_text(css)
    good = article("good", Block("heading", "Still styled", number=1), prose("kelp", 1))
    bad = article("bad", Block("paragraph", "It bears a curse.", within=("quote",)))
    events = []
    with Cursed() as pool:
        path = written(
            book_of(good, bad), "book.pdf", {}, events.append, pool, css=Path("own.css")
        ).path
    [notice] = (event.text for event in events if isinstance(event, Notice))
    assert "https://shore.example/bad" in notice
    assert "Still styled" in [title for _, title, _ in Pdf(path).outline()]
    assert "It bears a curse." in text_of(path)


def test_unicode_line_ends_do_not_stop_the_renderer():
    odd = "Ebb \u2028 and \u2029 flow"
    text = text_of(
        printed([row("a", f"<h2>{odd} again</h2><p>{prose('kelp', 1)}</p>", odd)], "a.pdf")
    )
    assert text.count("Ebb and flow") >= 4
