"""The book as Markdown, read back by pandoc."""

import json
import random
import re
from pathlib import Path
from urllib.parse import unquote

import lxml.html
import pytest

from stair.errors import StairError
from stair.model import Block, Cell, Image, Span
from stair.model.book import Quote
from tests.books import article, book_of, pandoc, picture, squeezed, written

READERS = ["markdown-smart", "gfm-autolink_bare_uris"]
SYNTAX = [
    *"<script> </b> <!-- [[Note]] ![[a.png]] [a](b) [^1] ^[n] #tag $x$ $$ *a* __b__ `c`".split(),
    *"==e== %% @cite {=html} {#id} &amp; \\ \\input{a} | --- === ::: + - > 1. a) (i) : ^id".split(),
    *"~~d~~ ``` ~~~ # ## ! % :smile: word 5".split(),
]
FIGURE = Block("figure", "At dawn", source="https://shore.example/dawn")
STORED = {FIGURE.source: Image("", "image/jpeg", picture(), 400, 300)}


def read_back(path, reader=READERS[0]):
    return lxml.html.fromstring(pandoc(path, reader, "html"))


@pytest.mark.parametrize("reader", READERS)
def test_a_pages_text_stays_text(reader):
    dice = random.Random(0)
    texts = [
        "".join(
            word + dice.choice([" ", " ", "", "\n"]) for word in dice.choices(SYNTAX, k=5)
        ).strip()
        for _ in range(600)
    ]
    blocks = []
    for text in texts:
        start = dice.randrange(len(text))
        mark = dice.choice(["emphasis", "strong", "code", "link", "cut"])
        spans = (Span(start, dice.randint(start, len(text)), mark, "https://far.example/a_(b)"),)
        kind, within = dice.choice([
            ("paragraph", ()), ("paragraph", ("quote",)), ("item", ("bullets",)), ("heading", ()),
            ("term", ()), ("code", ()), ("table", ()),
        ])  # fmt: skip
        blocks.append(Block(kind, text, spans, (), within, 1, rows=((Cell(0, len(text)),),)))
    path = written(book_of(article("a", *blocks, title=texts[0])), "notes.md").path
    kinds = set(re.findall(r'"t":"(\w+)"', pandoc(path, reader, "json")))
    assert not kinds & {"RawInline", "RawBlock", "Math", "Cite", "Note", "Image", "Span", "Div"}
    said = squeezed(read_back(path, reader).text_content())
    assert [text for text in texts if squeezed(text) not in said] == []
    # What only Obsidian reads: wikilinks, tags, comments and highlights.
    unescaped = re.sub(r"(?s)\\.|(`+).*?\1", "x", path.read_text())
    assert not re.search(r"\[\[|\s#tag|%%|==", unescaped)


@pytest.mark.parametrize("reader", READERS)
def test_structure_and_links_survive(reader):
    steps = ("numbers",)
    one = article(
        "a",
        Block("heading", "Steps", number=2),
        Block("item", "Dig", within=steps, number=4),
        Block("item", "deep", within=(*steps, "bullets")),
        Block("item", "Fill", within=steps, number=5),
        Block("code", "if a:\n    b", within=steps),
        Block("table", "Pool | 10^9", (Span(9, 11, "sup"),), rows=((Cell(0, 4), Cell(7, 11)),)),
        Block("paragraph", "See it.", (Span(4, 6, "link", "https://shore.example/b#end"),)),
    )
    other = article("b", Block("heading", "Steps", anchors=("end",), number=1), "Done.")
    path = written(book_of(one, other, summary=[Quote(one.page, other.document)]), "notes.md").path
    tree = read_back(path, reader)
    assert squeezed(tree.xpath("string(//ol[@start=4]/li[1]/ul)")) == "deep"
    assert tree.xpath("string(//ol[@start=4]/li[2]/pre)") == "if a:\n    b"
    assert tree.xpath("//td/text()") == ["Pool", "10⁹"]
    [href] = tree.xpath("//a[.='it']/@href")
    assert tree.get_element_by_id(href[1:]).getnext().text == "Done."
    [href] = tree.xpath("//a[.='About a [1]']/@href")
    assert tree.get_element_by_id(href[1:]).text == "About a"


def test_a_formula_is_tex_unless_it_has_none_or_would_run_a_command():
    mathml = '<math alttext="{}"><mfrac><mi>a</mi><mi>b</mi></mfrac></math>'
    formulas = (
        Block("formula", "a/b", source=mathml.format(tex))
        for tex in (r"\frac{a}{b}", "", r"\input{a}")
    )
    path = written(book_of(article("a", *formulas)), "notes.md").path
    tree = pandoc(path, "markdown", "json")
    assert re.findall(r'DisplayMath"},("[^"]*")', tree) == [json.dumps(r"\frac{a}{b}")]
    assert tree.count('"t":"Image"') == 2


def test_pictures_lie_beside_it_and_no_file_there_is_replaced():
    Path("my notes_images").mkdir()
    Path("my notes_images/mine.jpg").write_text("mine")
    chosen = book_of(article("a", "Look.", FIGURE))
    [source] = read_back(written(chosen, "my notes.md", STORED).path).xpath("//img/@src")
    assert Path(unquote(source)).read_bytes() == picture()
    Path(unquote(source)).write_text("retouched")
    written(chosen, "my notes.md", STORED)
    assert {one.read_text() for one in Path("my notes_images").iterdir()} == {"mine", "retouched"}


def test_a_file_in_the_way_of_the_pictures_is_left_alone():
    Path("notes_images").write_text("mine")
    with pytest.raises(StairError, match="notes_images"):
        written(book_of(article("a", FIGURE)), "notes.md", STORED)
    assert Path("notes_images").read_text() == "mine"
    assert not Path("notes.md").exists()
