"""Whatever a document holds, its markup is well-formed, harmless and says the same."""

import re

import lxml.etree
from hypothesis import given
from hypothesis import strategies as st

from stair.model import Block, Cell, Document, Span
from stair.report.markup import HtmlWriter
from tests.books import document, prose, row, shelve

SAFE_TAGS = set(
    "div p h2 h3 h4 h5 h6 ul ol li dl dt dd blockquote pre code em strong s sub sup a span br img"
    " ruby rt figure figcaption table thead tbody tr th td caption math mi mrow".split()
)
SAFE_ATTRIBUTES = {"id", "dir", "class", "href", "src", "alt", "start", "display"}
HOSTILE = st.sampled_from([
    "javascript:alert(1)", 'https://a.example/"><script>', "<script>x</script>", "&amp;\0\x0b",
    "<math><mi onclick='x' href='javascript:x'>a</mi><script>b</script></math>", "a\nb", "",
])  # fmt: skip
MARKS = "emphasis strong code strike sub sup link note ruby formula image cut".split()
KINDS = "heading paragraph item term code table figure formula note cut".split()
PLACES = st.integers(0, 30)
BLOCKS = st.builds(
    Block,
    kind=st.sampled_from(KINDS),
    text=st.lists(HOSTILE, max_size=3).map("".join),
    spans=st.lists(st.builds(Span, PLACES, PLACES, st.sampled_from(MARKS), HOSTILE), max_size=5),
    anchors=st.lists(HOSTILE, max_size=2),
    within=st.lists(st.sampled_from(["bullets", "numbers", "definition", "quote"]), max_size=4),
    number=st.integers(0, 9),
    source=HOSTILE,
    label=HOSTILE,
    rows=st.just(((Cell(0, 4, True), Cell(7, 20)),)),
)


def html_of(*blocks):
    return HtmlWriter().write(document(*blocks)).replace("\n", "")


@given(st.lists(BLOCKS, max_size=8))
def test_any_document_gives_well_formed_and_harmless_markup(blocks):
    tree = lxml.etree.fromstring(f"<div>{HtmlWriter().write(Document(tuple(blocks)))}</div>")
    assert {lxml.etree.QName(one).localname for one in tree.iter()} <= SAFE_TAGS
    assert {name for one in tree.iter() for name in one.attrib} <= SAFE_ATTRIBUTES
    assert all(url.startswith(("https://", "#")) for url in tree.xpath("//@href | //@src"))
    assert not tree.xpath("//a//a | (//ul | //ol)/*[name() != 'li']")
    for terms in tree.iter("dl"):
        assert re.fullmatch("((dt)+(dd)+)+", "".join(one.tag for one in terms))


def test_lists_nest_and_keep_their_numbers_across_a_cut():
    steps = ("numbers",)
    assert html_of(
        Block("item", "Dig", within=steps, number=1),
        Block("item", "deep", within=(*steps, "bullets")),
        Block("item", "Fill", within=steps, number=2),
        Block("code", "a < b", within=steps),
        Block("cut", "[…]"),
        Block("item", "Wait", within=steps, number=5),
    ) == (
        "<ol><li>Dig<ul><li>deep</li></ul></li><li>Fill<pre><code>a &lt; b</code></pre></li></ol>"
        '<p class="cut gap">[…]</p><ol start="5"><li>Wait</li></ol>'
    )


def test_marks_nest_and_a_footnote_is_linked_only_if_it_is_there():
    spans = (
        Span(0, 9, "link", "https://a.example/"),
        Span(2, 4, "sup"),
        Span(9, 9, "note", "n"),
        Span(9, 9, "note", "lost"),
    )
    assert html_of(
        Block("paragraph", "10^9 tons", spans), Block("note", "Or so.", anchors=("n",), number=3)
    ) == (
        '<p><a href="https://a.example/">10<sup>9</sup> tons</a><sup><a href="#n">3</a></sup></p>'
        '<p id="n" class="note"><sup>3</sup> Or so.</p>'
    )


def test_a_stored_page_is_shown_as_markup():
    library = shelve([row("a", f"<h2 id=deep>Deep</h2><p>{prose('kelp', 1)} <b>Mind</b> it.</p>")])
    html = library.show("https://shore.example/a").html
    assert '<h2 id="deep">Deep</h2>' in html
    assert "<strong>Mind</strong>" in html
