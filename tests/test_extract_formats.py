"""PDFs, as a typesetter sets them and as drawn line by line."""

from io import BytesIO

import pypdf
import pytest
from PIL import Image
from weasyprint import HTML

from stair import Library
from stair.errors import DroppedError
from stair.extract.formats.pdf import MAX_PDF_PAGES
from stair.extract.page import extract
from stair.model import Body

URL = "https://shore.example/notes"
HEADS = (
    "@page { @top-center { content: 'Shore Notes ' counter(page); font-size: 9pt }"
    " @bottom-right { content: 'Page ' counter(page) ' of ' counter(pages) } }"
)


def prose(place):
    return f"The {place} holds some of the sea when the tide goes out. " * 5 + f"So, {place}."


def typeset(html, style=""):
    pdf = HTML(string=f"<meta charset=utf-8><style>{style}</style>{html}").write_pdf()
    return extract(URL, Body(pdf, "application/octet-stream")).page


def drawn(*pages, title=""):
    """Each page is a list of (x, y, size, operand of TJ), in the order of drawing."""
    writer, out = pypdf.PdfWriter(), BytesIO()
    name, dictionary = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Times-Roman"}
    font = dictionary({name(k): name(v) for k, v in font.items()})
    font[name("/Encoding")] = name("/WinAnsiEncoding")
    for lines in pages:
        if not lines:
            writer.add_blank_page(595, 842)
            continue
        page, stream = writer.add_blank_page(595, 842), pypdf.generic.ContentStream(None, None)
        page[name("/Resources")] = dictionary({name("/Font"): dictionary({name("/F"): font})})
        shown = (f"BT /F {size} Tf {x} {y} Td [({text})] TJ ET\n" for x, y, size, text in lines)
        stream.set_data("".join(shown).encode("cp1252"))
        page.replace_contents(stream)
    writer.add_metadata({"/Title": title})
    writer.write(out)
    return Body(out.getvalue(), "application/pdf")


def column(lines, x=56, top=740):
    return [(x, top - 13 * at, 10, line) for at, line in enumerate(lines)]


def test_a_pdf_gives_its_facts_and_paragraphs_without_running_heads():
    paragraphs = [prose(place) for place in ("rock", "sand", "weed")]
    head = "<title>Tides</title><meta name=author content='Ada'><meta name=keywords content='sea'>"
    page = typeset(f"{head}<p>{'<p>'.join(paragraphs)}", HEADS + "p {break-after: page}")
    assert (page.title, page.author, page.language) == ("Tides", "Ada", "en")
    assert page.tag_names == ("sea",)
    assert page.text.split("\n") == paragraphs
    assert [page.document.anchor(at) for at in range(3)] == ["page=1", "page=2", "page=3"]


def test_a_pdf_has_headings_lists_code_and_tables():
    page = typeset(
        f"<h1>The shore</h1><h2>Rocks</h2><p>{prose('rock')}<h3>Counts</h3><p>Up to 10<sup>9</sup>."
        "<ul><li>boots<li>a net</ul><pre>if low:\n    look()</pre>"
        "<table><tr><th>Zone<th>Kelp<tr><td>upper<td>0<tr><td>lower<td>12</table>"
        f"<h2>Sand</h2><p>{prose('sand')}",
        "td, th { padding-right: 3em }",
    )
    blocks = page.document.blocks
    assert page.title == "The shore"
    assert [(block.kind, block.text) for block in blocks[2:8]] == [
        ("heading", "Counts"),
        ("paragraph", "Up to 10^9."),
        ("item", "boots"),
        ("item", "a net"),
        ("code", "if low:\n    look()"),
        ("table", "Zone | Kelp\nupper | 0\nlower | 12"),
    ]
    assert page.document.headings(3) == ("Rocks", "Counts")
    assert page.document.headings(len(blocks) - 1) == ("Sand",)


@pytest.mark.parametrize("columns", [2, 3])
def test_paragraphs_run_on_over_columns_pages_and_hyphens(columns):
    places = "intertidal rockpool sandbank strandline breakwater estuary".split() * 4
    paragraphs = [prose(place) for place in places]
    style = HEADS + f"div {{ columns: {columns}; hyphens: auto; text-align: justify }}"
    page = typeset(f"<h1>Shores</h1><div lang=en><p>{'<p>'.join(paragraphs)}</div>", style)
    assert page.text.split() == " ".join(paragraphs).split()
    assert len(page.document.blocks) <= len(paragraphs) + 2


LEFT = [
    "Mussels hang on by threads that they spin from",
    "a gland in the foot, and each of those is glued",
    "down with a drop that sets under water, so that",
    "a whole bed can ride out the gales of a winter",
]
RIGHT = [
    "without losing more than a few of its oldest",
    "shells. Gulls take the rest when the tide is low",
    "and drop them on the road.",
]


@pytest.mark.parametrize(
    "order", [lambda line: -line[1], lambda line: -line[0], lambda line: line[1]]
)
def test_columns_are_read_downwards_whatever_order_they_were_drawn_in(order):
    lines = [(56, 780, 20, "Mussels"), *column(LEFT), *column(RIGHT, x=300)]
    page = extract(URL, drawn(sorted(lines, key=order))).page
    assert (page.title, page.text) == ("Mussels", " ".join(LEFT + RIGHT))


def test_a_table_is_not_taken_for_columns():
    names, notes = ["Limpet", "Dog whelk", "Beadlet anemone", "Shore crab"], LEFT
    lines = sorted([*column(names), *column(notes, x=200)], key=lambda line: -line[1])
    rows = extract(URL, drawn(lines)).page.text.split("\n")
    assert rows == [f"{name} | {note}" for name, note in zip(names, notes, strict=True)]


@pytest.mark.parametrize("junk", ["", "Microsoft Word - v2", "untitled", "scan_0042", "main.dvi"])
def test_a_junk_title_gives_way_to_the_headline(junk):
    headline = [(56, 780, 22, "How mussels"), (56, 754, 22, "Hold On")]
    lines = [(56, 815, 8, "Field notes, number 3"), *headline, *column(LEFT, top=720)]
    assert extract(URL, drawn(lines, title=junk)).page.title == "How mussels Hold On"


def test_accents_that_are_drawn_apart_join_their_letters():
    words = "Universit)-55(´)388(e, G)-83(¨)416(odel, gar)-55(¸)388(con, se)-83(˜)416(nor, `ls`"
    page = extract(URL, drawn(column([words, "x"]))).page
    assert page.text.startswith("Université, Gödel, garçon, señor, `ls`")


@pytest.mark.parametrize("first", [1, 7])
def test_a_line_that_recurs_with_other_digits_is_no_running_head(first):
    articles = [(f"Article {first + n}", prose("rock"), f"Fee {10 + 7 * n}") for n in range(4)]
    html = "".join("<p class=new>{}<p>{}<p>{}".format(*lines) for lines in articles)
    for style in ("", HEADS):
        page = typeset(html, style + ".new { break-before: page }")
        assert page.text.split("\n") == [line for lines in articles for line in lines]


def test_no_row_of_a_long_table_is_lost():
    rows = [f"{1900 + n} {n * 7 % 13} calm" for n in range(200)]
    html = "".join(f"<tr><td>{row.replace(' ', '<td>')}" for row in rows)
    for style in ("", HEADS):
        page = typeset(f"<table>{html}</table>", style + "td { padding-right: 3em }")
        assert page.text.replace(" | ", " ").split("\n") == rows


def test_a_scan_is_named_as_one(stair):
    Image.new("L", (600, 800), 200).save("scan.pdf", title="Minutes")
    assert "scanned PDF" in stair("add", "scan.pdf", code=1).err
    assert Library().status().pages == 0
    stamped = pypdf.PdfWriter(clone_from="scan.pdf")
    stamp = drawn([(56, 20, 8, "Scanned with Pocket Copier")]).data
    stamped.pages[0].merge_page(pypdf.PdfReader(BytesIO(stamp)).pages[0])
    stamped.write("stamped.pdf")
    assert "scanned PDF" in Library().add("stamped.pdf").skipped[0].cause


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (lambda: Body(b"%PDF-1.7 and no more", "application/pdf"), "unreadable PDF"),
        (lambda: drawn([]), "no text"),
        (lambda: drawn(*[[]] * (MAX_PDF_PAGES + 1)), "too large"),
        (lambda: Body(b"PK\x03\x04", "application/zip"), "unsupported type"),
        (lambda: Body(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "text/html"), "unsupported type"),
    ],
)
def test_what_cannot_be_read_is_dropped_with_its_reason(body, reason):
    with pytest.raises(DroppedError) as refusal:
        extract(URL, body())
    assert refusal.value.reason == reason
