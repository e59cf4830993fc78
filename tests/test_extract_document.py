"""A page's document is faithful to it, and holds nothing that is unsafe to print."""

from base64 import b64encode
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from stair.errors import DroppedError
from stair.extract.blocks.roles import MAX_NESTING
from stair.extract.pictures.prepare import embedded_image
from stair.model import Block
from stair.model.mathml import MATH_TAGS
from tests.pages import ONE, SITE, STORY, TWO, URL, blocks, marks, read, texts

FRACTION = "<mfrac><mi>a</mi><mi>b</mi></mfrac>"
TABLE = "<table><tr><th>Port<th>Range<tr><td>Dover<td>6 m</table>"


def cells(table):
    return [[table.text[cell.start : cell.end] for cell in row] for row in table.rows]


def test_lists_quotes_and_definitions():
    html = """<ol start="3"><li><p>Boots</p><ul><li>rubber</ul><p>Dry them.</p><li>Net
        <li><pre>go</pre></ol><blockquote>So cold.</blockquote><dl><dt>Neap<dd>Weak</dl>"""
    assert blocks(html) == [
        Block("item", "Boots", within=("numbers",), number=3),
        Block("item", "rubber", within=("numbers", "bullets")),
        Block("paragraph", "Dry them.", within=("numbers",)),
        Block("item", "Net", within=("numbers",), number=4),
        Block("item", "", within=("numbers",), number=5),
        Block("code", "go", within=("numbers",)),
        Block("paragraph", "So cold.", within=("quote",)),
        Block("term", "Neap"),
        Block("paragraph", "Weak", within=("definition",)),
    ]


def test_one_break_ends_a_line_and_two_a_paragraph():
    html = "<div>One<br>line<br><br>two<p>three</p>four<div class='ad'>Buy</div>five</div>"
    assert texts(html) == ["One\nline", "two", "three", "four", "five"]


def test_marks_lie_over_their_words_whatever_the_white_space():
    link = "<a href='../c#d'> the <b>wet\n  rock</b> </a>"
    [block] = blocks(f"<p>\n  Upon all {link}, <i>a<br>b</i> lie. Go.")
    assert block.text == "Upon all the wet rock , a\nb lie. Go."
    assert marks(block) == [
        ("link", "the wet rock", f"{SITE}/c#d"),
        ("strong", "wet rock", ""),
        ("emphasis", "a", ""),
        ("emphasis", "b", ""),
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>9</sup> cells", "10^9 cells"),
        ("<b>2</b><sup><i>n</i></sup> and 10<sup>−3</sup>", "2^n and 10^−3"),
        ("10<span style='vertical-align: super'>9</span> cells", "10^9 cells"),
        ("the 31<sup>st</sup>, 5 km<sup>2</sup>", "the 31st, 5 km2"),
        ("in 1990<sup><a href='#gone'>4</a></sup> it froze", "in 1990 it froze"),
        ("<math><msup><mn>10</mn><mn>9</mn></msup></math> cells", "10^9 cells"),
    ],
)
def test_an_exponent_makes_no_other_number(html, text):
    [block] = blocks(f"<p>{html}</p>")
    assert block.text == text
    assert all(words[0] == "^" for mark, words, _ in marks(block) if mark == "sup" and "^" in text)


@pytest.mark.parametrize(
    "html",
    [
        "<ruby>潮<rt>しお</rt>風<rt>かぜ</rt></ruby>",
        "<ruby>\n <rb>潮<rp>(<rt>しお<rp>)\n <rb>風<rp>(<rt>かぜ<rp>)\n</ruby>",
    ],
)
def test_readings_stand_over_a_word_and_not_in_it(html):
    [block] = blocks(f"<p>{html}が吹く。</p>")
    assert block.text == "潮風が吹く。"
    assert marks(block) == [("ruby", "潮", "しお"), ("ruby", "風", "かぜ")]


@pytest.mark.parametrize(
    "html",
    [
        "<h4 id='kit'>Kit<a href='#kit'>¶</a></h4>",
        "<section id='kit'><span id='id4'></span><h2>Kit</h2><p>Boots.</p></section>",
        "<h3><span id='kit'>Kit</span><span class='mw-editsection'>[edit]</span></h3>",
        "<a name='kit'></a><h2><a href='#kit'>Kit</a></h2>",
        "<div id='gear'><div id='kit'><div><h2>Kit</h2></div><p>Boots.</p></div></div>",
    ],
)
def test_a_heading_has_its_anchor(html):
    heading = blocks(html)[0]
    assert heading._replace(anchors=heading.anchors[:1]) == Block(
        "heading", "Kit", anchors=("kit",), number=1
    )


def test_an_anchor_at_the_end_of_a_paragraph_is_the_next_blocks():
    found = blocks("<p>Dry it.<a name='kit'></a>\n<h2>Kit</h2>")
    assert [block.anchors for block in found] == [(), ("kit",)]


def test_a_heading_as_long_as_a_paragraph_is_one():
    assert [block.kind for block in blocks(f"<h3>{TWO * 5}</h3>")] == ["paragraph"]


def test_a_picture_in_a_definition_stays_under_its_term():
    found = blocks("<dl><dt>Neap<dd><p>Weak.</p><img src='/p'></dl>")
    assert (found[-1].kind, found[-1].within) == ("figure", ("definition",))


def test_a_signature_is_a_term_in_code():
    html = """<dl><dt class="sig py" id="tides.height"><span class="pre">height</span>(<em>t</em>)
        <a href="src.html"><span class="viewcode-link">[source]</span></a><dd>In metres.</dl>"""
    term, _ = blocks(html)
    assert (term.kind, term.anchors) == ("term", ("tides.height",))
    assert marks(term) == [("code", "height(t)", "")]


@pytest.mark.parametrize(
    "html",
    [
        "<div class='admonition warning'><p class=admonition-title>Warning</p><p>Rocks slip.</div>",
        "<div class='warning'><h3 class='title'>Warning</h3><p>Rocks slip.</p></div>",
        "<blockquote><h2>Warning</h2><p>Rocks slip.</p></blockquote>",
    ],
)
def test_an_admonition_keeps_its_title_to_itself(html):
    [block] = blocks(html)
    assert (block.kind, block.text, block.within) == (
        "paragraph",
        "Warning\nRocks slip.",
        ("quote",),
    )
    assert marks(block) == [("strong", "Warning", "")]


def test_a_table_has_its_cells_spans_and_marks():
    [table] = blocks("<table><tr><th colspan=999>A<tr><td rowspan=2><b>B</b><td><tr><td>C</table>")
    assert (table.text, cells(table)) == ("A\nB | \nC", [["A"], ["B", ""], ["C"]])
    assert [row[0][2:] for row in table.rows] == [(True, 60, 1), (False, 1, 2), (False, 1, 1)]
    assert marks(table) == [("strong", "B", "")]


@pytest.mark.parametrize(
    "html",
    [
        TABLE.replace("<table>", "<table id='t'><caption>Table 3.1. Ranges</caption>"),
        f"<div class='table' id='t'><p class='title'><b>Table 3.1. Ranges</b></p>{TABLE}</div>",
        f"<figure id='t'>{TABLE}<figcaption>Table 3.1. Ranges</figcaption></figure>",
    ],
)
def test_a_table_has_its_caption_which_is_searched(html):
    [table] = blocks(html)
    assert (table.label, table.anchors) == ("Table 3.1. Ranges", ("t",))
    assert table.text.startswith("Table 3.1. Ranges\n")
    assert cells(table) == [["Port", "Range"], ["Dover", "6 m"]]


def test_a_sentence_about_a_table_is_not_its_caption():
    assert [one.label for one in blocks(f"<p>Table 3.1 gives the ranges.</p>{TABLE}")] == ["", ""]


def test_a_table_that_only_lays_out_is_undone():
    found = blocks(f"<table><tr><td><p>Only layout</p><td>{TABLE}</table>")
    assert [block.kind for block in found] == ["paragraph", "table"]


def test_an_icon_that_is_all_of_a_cell_gives_its_word():
    tick = "<span><img src='/tick' width='13' alt='Yes'></span>"
    [table] = blocks(f"<table><tr><th>Crabs<td>{tick}<tr><th>Kelp<td>{tick} Some</table>")
    assert cells(table) == [["Crabs", "Yes"], ["Kelp", "Some"]]


@pytest.mark.parametrize(
    "html",
    [
        "<pre><code><span class='k'>if</span> a:\n  b\n\nc</code></pre>",
        "<pre><div>if a:</div><div>  b</div><div></div><div>c</div></pre>",
        "<pre>if a:<br>&nbsp;&nbsp;b<br><br>c<button>Copy</button></pre>",
        "<pre><span class='line'>if a:</span><span class='line'>  b</span>"
        "<span class='line'></span><span class='line'>c</span></pre>",
        "<pre><span class='line'>if a:</span>\n<span class='line'>  b</span>\n"
        "<span class='line'></span>\n<span class='line'>c</span></pre>",
        "<pre><span class='linenos'>1</span>if a:\n<span class=\"ln\">2</span>  b\n\nc</pre>",
        "<table><tr><td class='gutter'><pre>1\n2</pre></td><td><pre>if a:\n  b\n\nc</pre></table>",
        "<div class='toolbar'><pre>if a:\n  b\n\nc</pre></div>",
        "<div><code>if a:\n  b\n\nc</code></div>",
    ],
)
def test_code_keeps_its_lines_and_indentation(html):
    assert blocks(html) == [Block("code", "if a:\n  b\n\nc")]


@pytest.mark.parametrize(
    "formula",
    [
        f"<math>{FRACTION}</math>",
        f"<span class='mwe-math-element'><span style='display: none'><math><semantics>{FRACTION}"
        "<annotation>a/b</annotation></semantics></math></span><img src='f.svg'></span>",
        f"<span class='katex'><span class='katex-mathml'><math>{FRACTION}</math></span>"
        "<span class='katex-html'>ba</span></span>",
        f"<mjx-container><svg></svg><mjx-assistive-mml><math>{FRACTION}</math>"
        "</mjx-assistive-mml></mjx-container>",
        r"<span class='MathJax_Preview'>a/b</span><script type='math/tex'>\frac{a}{b}</script>",
        r"<span class='math'>\(\frac{a}{b}\)</span>",
        r"<img class='latex' src='f.png' alt='\frac{a}{b}'>",
    ],
)
def test_a_formula_stays_in_its_place(formula):
    inline, alone = blocks(f"<p>So {formula} holds.</p><p>{formula}</p>")
    [(mark, text, mathml)] = marks(inline)
    assert (mark, inline.text, alone.kind) == ("formula", f"So {text} holds.", "formula")
    assert text == alone.text in ("a/b", r"\frac{a}{b}")
    for source in (mathml, alone.source):
        assert "".join(etree.fromstring(source).find(".//mfrac").itertext()) == "ab"


def test_tex_in_plain_text_is_set_only_where_the_page_sets_it():
    html = r"<p>From $5 to $6, \(x\), <code>\(y\)</code> and $$z^2$$</p>"
    assert texts(html) == [r"From $5 to $6, \(x\), \(y\) and $$z^2$$"]
    words, formula = blocks(html, head="<script src='mathjax.js'></script>")
    assert (words.text, formula.text) == (r"From $5 to $6, x, \(y\) and", "z^2")
    assert "<msup>" in formula.source


def test_tex_that_cannot_be_set_is_shown_as_typed():
    [block] = blocks(r"<p class='math'>So \(\left( x^\)</p>")
    assert marks(block) == [("code", r"\left( x^", "")]


@pytest.mark.parametrize(
    "html",
    [
        "<img src='/p'>",
        "<object type='image/svg+xml' data='/p'></object>",
        "<img src='data:image/gif;base64,R0lG' width='1' data-src='/p'>",
        "<img src='/s' srcset='/s 300w, /p 768w, /large 1200w, /huge 4000w'>",
        "<img src='/s' width='600' srcset='/p 1.5x, /large 2x'>",
        "<img src='/p' width='900' srcset='/large 2x'>",
        "<picture><source srcset='/s, /p 2x'><img src='/blank.gif'></picture>",
        "<img src='/blurred'><noscript><img src='/p'></noscript>",
        "<a href='/big'><img src='/p'></a><img src='/p'><img src='/t' width='1' height='1'>",
    ],
)
def test_a_picture_gets_the_smallest_address_that_prints_well(html):
    assert blocks(html) == [Block("figure", "", source=f"{SITE}/p")]


@pytest.mark.parametrize(
    "html",
    [
        "<div class='wp-caption'><img src='/p'><p class='wp-caption-text'>Fig. 1: Dawn</p></div>",
        "<div><div><img src='/p'></div><div class='thumbcaption'>Fig. 1: Dawn</div></div>",
        "<p><img src='/p'></p><p class='caption'>Fig. 1: Dawn</p>",
        "<p><img src='/p'><span class='caption'>Fig. 1: Dawn</span></p>",
        "<figure><img src='/p'><div class='share'>Pin it</div><figcaption>Fig. 1: Dawn</figure>",
        "<figure><figcaption>Fig. 1: Dawn</figcaption><img src='/p'></figure>",
        "<p class='title'>Fig. 1: Dawn</p><div><img src='/p'></div>",
    ],
)
def test_a_caption_belongs_to_its_picture(html):
    assert blocks(html) == [Block("figure", "Fig. 1: Dawn", source=f"{SITE}/p")]


def test_a_caption_without_its_picture_goes():
    doubled = "<p>The pier at low water, 1907 The pier at low water, 1907</p>"
    assert blocks(f"<div class='caption'>Of a video</div>{doubled}") == []


def test_a_name_that_is_doubled_in_a_list_is_kept_once():
    names = [f"Rubber boots with a felt lining, size {size}" for size in range(4)]
    page = read("".join(f"<div>{name} {name}</div>" for name in names)).page
    assert page.text.split("\n") == names


def test_words_named_as_a_caption_stay_in_their_sentence():
    html = "<p><span class='caption'>All</span> crabs <span class='credit'>but one</span> hid.</p>"
    assert texts(html) == ["All crabs but one hid."]


def test_a_picture_between_words_or_in_a_cell_stays_there():
    words, table = blocks(
        "<p>Press <img src='/k'> twice.</p>" + TABLE.replace("6 m", "<img src=/p>")
    )
    assert (marks(words), words.spans[0].start) == ([("image", "", f"{SITE}/k")], 5)
    assert table.spans[0][::3] == (table.rows[1][1].start, f"{SITE}/p")


def test_pictures_that_the_page_holds_can_be_printed():
    svg = "<svg viewBox='0 0 300 200'><text>High</text><text>Low</text><script>go()</script></svg>"
    blank = b64encode(b"<svg width='300' height='200'><rect/></svg>").decode()
    icon = "<svg width='16'><path/></svg>"
    drawn, stand_in = blocks(f"{svg}{icon}<img src='data:image/svg+xml;base64,{blank}'>")
    image = embedded_image(drawn.source)
    assert (image.width, b"High" in image.data, b"script" in image.data) == (300, True, False)
    with pytest.raises(DroppedError):
        embedded_image(stand_in.source)


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (
            "<a href='#n' class='footnote-ref' role='doc-noteref'><sup>7</sup></a>",
            "<section class='footnotes'><ol><li id='n'><p>{}<a href='#r'>↩︎</a></ol></section>",
        ),
        (
            f"<a class='footnote-anchor' id='r' href='{URL}#n'>7</a>",
            "<div class='footnote'><a id='n' href='#r' class='footnote-number'>7</a><p>{}</div>",
        ),
        ("<sup class='reference'><a href='#n'>[7]</a></sup>", "<ol><li id='n'>^ {}</ol>"),
        ("<a href='#n'>[7]</a>", "<footer><p><a name='n' href='#r'>[7]</a> {}</p></footer>"),
        ("<sup><a href='#n'>7</a></sup>", "<aside><p id='n'>7. {}</p></aside>"),
        ("<a class='footnote-reference' href='#n'>7</a>", "<dl><dt id='n'>7<dd><p>{}</dl>"),
    ],
)
def test_a_footnote_is_kept_wherever_it_stands(mark, note):
    unused = "<aside><p id='m'>Nothing refers to this.</p></aside>"
    page = f"<article>{STORY * 2}<p>Salt.{mark} More.</p></article>{note.format('In May.')}{unused}"
    *_, last, footnote = read(page).page.document.blocks
    assert (last.text, last.spans) == ("Salt. More.", ((5, 5, "note", "n"),))
    assert footnote == Block("note", "In May.", anchors=("n",), number=1)


def test_a_sidenote_is_taken_out_of_its_sentence():
    words, note = blocks("<p>Salt<span class='sidenote'>In May.</span> dries.</p>")
    assert (words.text, note.kind, note.text) == ("Salt dries.", "note", "In May.")
    assert words.spans[0].target == note.anchors[0]


def test_only_a_local_file_leads_to_other_files_and_only_by_relative_addresses():
    html = """<p>See <a href='../b (1).html#x'>b</a> and <a href='file:///etc/c'>c</a> here.</p>
        <img src='d.png?v=2'><img src='/etc/e.png'>"""
    words, figure = blocks(html, url="file:///notes/guide/a.html")
    assert marks(words) == [("link", "b", "file:///notes/b%20%281%29.html#x")]
    assert figure.source == "file:///notes/guide/d.png"
    assert "file:" not in str(blocks(html))


def test_deep_nesting_is_flattened():
    [block] = blocks("<blockquote>" * 200 + "Deep" + "</blockquote>" * 200)
    assert block.within == ("quote",) * MAX_NESTING


TAGS = """a a img p div span pre code table tr td th caption li ul ol dl dt dd h1 h2 br figure
    figcaption noscript math mi msup svg script style object iframe form button picture source base
    sup b ruby rt template slot summary label input blockquote o:p""".split()
ATTRIBUTES = [
    *("", "", "href='file:///notes.txt'", "href='javascript:go()'", "href='/a#b'", "src='/p'"),
    *("src='file:///p.png'", "srcset='file:///p.png 2x'", "data='/d'", "onclick='go()'", "hidden"),
    *("class='caption'", "class='ad'", "class='note'", "class='comment'", "class='sidenote'"),
    *("class='katex'", "class='math'", "type='math/tex'", "id='&#1;'", "colspan='²'", "id=b"),
    *("href='#b'", "role=tab", "role=tablist", "aria-controls=b", "shadowrootmode=open"),
    *("display=block", "class=emoji alt='&#27;'", "width='<&#1;'", "value=-1", "class=answer"),
]
WORDS = ["tide", " ", "2", "&#27;", "&lt;", r"\(\text{<img src=x>}\)", r"\(\href{file:///a}{b}\)"]
SOUP = st.lists(
    st.builds("<{} {}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES))
    | st.builds("</{}>".format, st.sampled_from(TAGS))
    | st.sampled_from([*WORDS, f"<p>{TWO}</p>"]),
    min_size=10,
    max_size=60,
).map("".join)


@given(SOUP)
def test_any_page_gives_a_sound_document_that_reaches_only_the_web(html):
    for block in read(f"<p>{ONE}</p>{html}").page.document.blocks:
        assert not {"\x01", "\x1b"} & set(block.text + block.label + "".join(block.anchors))
        open_until = [len(block.text)]
        for start, end, *_ in block.spans:
            while len(open_until) > 1 and open_until[-1] <= start:
                open_until.pop()
            assert 0 <= start <= end <= open_until[-1]
            open_until.append(end)
        targets = [(block.kind, block.source), *(span[2:] for span in block.spans)]
        for kind, target in targets:
            if kind in ("link", "image", "figure"):
                assert unquote(target).startswith(SITE)
            elif kind == "formula" and target:
                assert {one.tag for one in etree.fromstring(target).iterdescendants()} <= MATH_TAGS
