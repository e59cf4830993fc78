"""Pictures that a page holds itself, and the details of type that a reader would notice."""

import base64
from pathlib import Path
from urllib.parse import quote

import pytest

from stair.extract.blocks.figures import MAX_EMBEDDED
from stair.model.book import Chapter
from tests import books
from tests.books import Pdf, articles_in, check_with, picture, printed, prose, row, text_of

DIAGRAM = (
    '<svg viewBox="0 0 400 100" :bound="x"><defs><linearGradient id="g"/></defs>'
    '<rect id="r" width="90" height="40" fill="none" stroke="red"/><use xlink:href="#r" x="200"/>'
    '<text x="10" y="20">Ebbing</text><text x="210" y="20">Flooding</text>{}</svg>'
)


def among_prose(inside):
    return row("a", f"<p>{prose('limpet', 1)}</p>{inside}<p>{prose('limpet', 2)}</p>")


def as_data(data, kind="jpeg"):
    return f"<img src='data:image/{kind};base64,{base64.b64encode(data).decode()}'>"


def test_a_picture_in_a_data_address_is_printed_with_its_caption():
    figure = f"<figure>{as_data(picture())}<figcaption>At dawn</figcaption></figure>"
    pdf = Pdf(printed([among_prose(figure)], "book.pdf"))
    assert len(pdf.images()) == 1
    assert "At dawn" in " ".join(pdf.texts)


def test_only_so_many_such_pictures_are_printed():
    many = "".join(as_data(picture(size=(80, 80), seed=at)) for at in range(MAX_EMBEDDED + 2))
    [article] = articles_in(printed([among_prose(many)], full=True)).values()
    assert len(article.findall(".//img")) == MAX_EMBEDDED


def test_an_inline_diagram_is_drawn_and_can_read_no_file():
    Path("secret.jpg").write_bytes(picture())
    reach = f'<image href="{Path("secret.jpg").absolute().as_uri()}" width="50" height="50"/>'
    rows = [among_prose(DIAGRAM.format(reach))]
    pdf = Pdf(printed(rows, "book.pdf"))
    assert "Ebbing" in " ".join(pdf.texts)
    assert not pdf.images()
    [source] = articles_in(printed(rows))["About a"].xpath(".//img/@src")
    drawing = base64.b64decode(source.partition(",")[2]).decode()
    assert all(part in drawing for part in ("viewBox", "<linearGradient", 'href="#r"'))


def test_an_epub_with_such_pictures_passes_epubcheck():
    rows = [among_prose(DIAGRAM.format("") + as_data(picture()))]
    check_with("epubcheck", printed(rows, "book.epub", full=True))


BLANK = quote('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 600"/>')
NOT_PICTURES = {
    "icon": "<svg viewBox='0 0 512 512'><path d='M0 0h9v9z'/><path d='M9 9h9v9z'/></svg>",
    "stand-in": f"<img src='data:image/svg+xml,{BLANK}'>",
    "tracker": as_data(picture("GIF", (1, 1)), "gif"),
    "damaged": "<img src='data:image/png;base64,A'>" + as_data(b"no picture"),
    "too deep": DIAGRAM.format("<g>" * 1_500 + "</g>" * 1_500),
}


@pytest.mark.parametrize("name", NOT_PICTURES)
def test_what_is_no_picture_leaves_no_trace(name):
    one = among_prose(f"<h2>Kept</h2>{NOT_PICTURES[name]}")
    [article] = articles_in(printed([one])).values()
    assert [part.tag for part in article.iterdescendants()] == ["p", "p", "h3", "p"]


def test_a_signature_wraps_between_its_words():
    names = [f"{'x' * (at % 7)}parameter_{at}=None" for at in range(30)]
    parameters = ", ".join(f"<em>{name}</em>" for name in names)
    entry = f"<dl><dt class='sig'>open({parameters})</dt><dd>{prose('kelp', 1)}</dd></dl>"
    text = text_of(printed([among_prose(entry)], "book.pdf", full=True))
    assert [name for name in names if name not in text] == []


@pytest.mark.parametrize("more_rows", [4, 9])
def test_a_table_stays_with_its_caption_and_its_first_row(more_rows):
    def table(at):
        head = f"<caption>Title{at}.</caption><tr><th>Head{at}.<td>Depth"
        return f"<table>{head}<tr><td>First{at}.<td>2{'<tr><td>Pool<td>3' * more_rows}</table>"

    body = "".join(f"<p>{prose('kelp', at, at * at % 7 + 1)}</p>{table(at)}" for at in range(40))
    pdf = Pdf(printed([row("a", body)], "book.pdf", full=True, paper="phone"))
    for at in range(40):
        [page] = [text for text in pdf.texts if f"Title{at}." in text]
        assert f"Head{at}." in page
        assert f"First{at}." in page


@pytest.mark.parametrize("word", ["First\xa0rough\xa0draft", "MEMBERSHIP"])
def test_a_crowded_table_does_not_split_its_words(word):
    cells = "".join(f"<td>{word}" for _ in range(12))
    text = text_of(printed([among_prose(f"<table><tr>{cells}<tr>{cells}</table>")], "book.pdf"))
    assert text.count(" ".join(word.split())) >= 24


def test_a_column_of_sentences_gets_more_room_than_one_of_names():
    cells = f"<td>retriable_failure<td>completed<td>scheduled_timestamp<td>{prose('kelp', 1, 2)}"
    path = printed([among_prose(f"<table><tr>{cells}<tr>{cells}</table>")], "a.epub", full=True)
    styles = (one.xpath("//*[name()='col']/@style") for one in books.epub_sections(path).values())
    widths = [float(style[6:-1]) for some in styles for style in some]
    assert widths[3] > widths[2]


LABEL = "Developing with anemones, Subtidal zones and Barnacles"


def test_a_running_head_is_one_line_on_a_phone():
    long = books.article("the pools of the northern shore in winter", prose("kelp", 1, 70))
    chosen = books.book_of(Chapter(LABEL, (long,)))
    page = Pdf(books.written(chosen, "book.pdf", paper="phone").path).pages[3]
    bounds = (one.get_bounds() for one in page.get_objects(max_depth=0))
    feet = [foot for _, foot, _, _ in bounds if foot > page.get_height() - 11 / 25.4 * 72]
    assert max(feet) - min(feet) < 3
    assert Pdf(Path("book.pdf")).overhang() <= 0


def test_a_site_that_names_itself_on_only_some_pages_counts_once():
    named = row("a", f"<p>{prose('limpet', 1)}</p>", site_name="Shore Notes")
    text = Pdf(printed([named, row("b", f"<p>{prose('kelp', 2)}</p>")], "book.pdf")).text(1)
    assert "2 articles from 1 site ·" in text
