"""The book's parts, read back from each format."""

import re
from datetime import date
from pathlib import Path

import lxml.html
import pytest

from stair.errors import StairError, UsageError
from stair.model import Block, Progress, Ranked, Score
from stair.model.book import Chapter, Opinions, Quote
from stair.options import ReportOptions
from tests.books import (
    SUBJECTS,
    TOPIC,
    Pdf,
    article,
    articles_in,
    book_of,
    check_with,
    document,
    epub_sections,
    long_rows,
    printed,
    prose,
    row,
    shelve,
    squeezed,
    text_of,
    written,
)

FORMATS = ["book.pdf", "book.html", "book.epub"]


def sections(subject, name, count, paragraphs=2):
    for part in range(count):
        yield Block("heading", f"Section {part} of {name}", number=1)
        for at in range(paragraphs):
            yield Block("paragraph", prose(subject, (name, part, at)), anchors=(f"{part}.{at}",))


def quote_of(source, at):
    block = source.document.blocks[at]
    return Quote(source.page, document(block), block.anchors[0])


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """One long article, and then four chapters of three short ones."""
    main = article("pools", *sections("kelp", "pools", 12, 5))
    chapters = [
        Chapter(
            name.title(),
            tuple(article(f"{name}{n}", *sections(name, f"{name}{n}", 2)) for n in range(3)),
        )
        for name in SUBJECTS
    ]
    summary = [quote_of(main, 40), quote_of(chapters[2].articles[1], 1)]
    further = tuple(Ranked(article(f"next{n}").page, Score(1, 1, None, 1)) for n in range(4))
    chosen = book_of(
        Chapter("", (main,)), *chapters, summary=summary, further=further, considered=24
    )
    events = []
    report = written(chosen, tmp_path_factory.mktemp("book") / "book.pdf", listener=events.append)
    return report, Pdf(report.path), events


def starts(pdf):
    return {title: page for level, title, page in pdf.outline() if level <= 2}


def test_the_pdf_is_sound_and_embeds_its_fonts(book):
    report, pdf, _ = book
    assert report.pages == len(pdf.pages)
    fonts = [font for page in pdf.reader.pages for font in page["/Resources"]["/Font"].values()]
    assert all("+" in font["/BaseFont"] for font in fonts)
    check_with("qpdf", "--check", report.path)


def test_the_first_page_and_metadata_give_topic_date_and_counts(book):
    _, pdf, _ = book
    for words in ("Tide pools", "13 articles from 1 site", "24 pages", str(date.today().year)):
        assert words in pdf.text(1)
    assert pdf.reader.metadata.title == TOPIC
    assert pdf.reader.metadata.creation_date.date() == date.today()


def test_the_first_page_has_the_summary_which_cites_and_links_to_each_place(book):
    report, pdf, _ = book
    assert [one.url.rpartition("/")[2] for one in report.summary] == ["pools", "kelp1"]
    citations = ["About pools › Section 6 of pools [1]", "About kelp1 › Section 0 of kelp1 [9]"]
    for passage, cited in zip(report.summary, citations, strict=True):
        assert f"{passage.text} {cited}" in pdf.text(1)
        places = {at for at in range(2, report.pages) if passage.text[:90] in pdf.text(at)}
        assert places & set(pdf.links(1))


def test_the_outline_has_chapters_articles_and_their_headings(book):
    report, pdf, _ = book
    outline = list(pdf.outline())
    chapters = ["Introduction", *map(str.title, SUBJECTS)]
    assert list(dict.fromkeys(one.group for one in report.articles)) == chapters
    top = [title for level, title, _ in outline if level == 1]
    assert top == ["Summary", "Contents", *chapters, "Sources"]
    titles = [title for level, title, _ in outline if level == 2]
    assert titles == [one.title for one in report.articles]
    assert len([title for level, title, _ in outline if level == 3]) == 12 + 12 * 2
    assert all(title in pdf.band(page, 0, 0.93) for _, title, page in outline)


def test_the_contents_give_true_page_numbers(book):
    report, pdf, _ = book
    pages = {title: page for _, title, page in pdf.outline()}
    lines = pdf.reader.pages[pages["Contents"] - 1].extract_text(extraction_mode="layout")
    for title in ("Sources", "Kelp", "Section 9 of pools", *(one.title for one in report.articles)):
        assert re.search(rf"{title} +{pages[title]}\b", lines)
        assert pages[title] in pdf.links(pages["Contents"])


def test_each_page_but_the_first_bears_its_number(book):
    _, pdf, _ = book
    numbers = range(1, len(pdf.pages) + 1)
    assert [pdf.band(n, 0, 0.06) for n in numbers] == ["", *map(str, numbers[1:])]


def test_running_heads_name_the_chapter_and_the_article(book):
    report, pdf, _ = book
    pages = starts(pdf)
    openings = {pages[one.group] for one in report.articles}
    for number in sorted(set(range(min(openings), pages["Sources"])) - openings):
        head = pdf.band(number, 0.93, 1)
        *_, under_way = (one for one in report.articles if pages[one.title] < number)
        beginning = [one.title for one in report.articles if pages[one.title] == number]
        assert head.startswith(under_way.group)
        assert head.endswith((under_way.title, *beginning[:1]))
    assert not any(pdf.band(number, 0.93, 1) for number in openings)


def test_no_heading_ends_a_page(book):
    _, pdf, _ = book
    for _, title, page in pdf.outline():
        assert not pdf.band(page, 0.06, 0.93).endswith(title)


def test_no_line_is_broken_after_its_first_word(book):
    _, pdf, _ = book
    for page in pdf.reader.pages[2:-1]:
        assert not re.search(r"\n[a-z]+ ?\n[a-z]", page.extract_text())


def test_the_sources_close_the_book(book):
    report, pdf, _ = book
    end = " ".join(pdf.texts[starts(pdf)["Sources"] - 1 :])
    listed, further = end.split("Further reading")
    assert all(one.url in listed for one in report.articles)
    assert len(re.findall("https://", further)) == 4
    assert "Nothing has been rewritten" in further


def test_progress_is_told(book):
    assert "Setting pages" in {event.stage for event in book[2] if isinstance(event, Progress)}


def test_an_article_that_is_most_of_the_book_is_set_in_two_and_loses_nothing():
    main = article("pools", *sections("kelp", "pools", 20, 8))
    pdf = Pdf(written(book_of(main), "book.pdf").path)
    first, last = starts(pdf)["About pools"], starts(pdf)["Sources"]
    body = " ".join(pdf.band(number, 0.06, 0.93) for number in range(first, last))
    assert body.endswith(" ".join(block.text for block in main.document.blocks))
    assert body.count("About pools") == 1
    assert any(pdf.band(n, 0.06, 0.93).startswith("Section 10 of") for n in range(first, last))
    assert all("About pools" in pdf.band(number, 0.93, 1) for number in range(first, last))


def test_nothing_of_the_sources_stands_before_the_summary_of_the_html():
    main = article("pools", *sections("kelp", "pools", 12, 5))
    tree = lxml.html.parse(str(written(book_of(main, summary=[quote_of(main, 40)])).path))
    first = tree.xpath("(//p | //li | //td | //pre)[not(ancestor::nav)]")[0]
    [href] = tree.xpath("//*[@id='overview']//@href")
    assert (
        first.text
        == main.document.blocks[40].text
        == tree.getroot().get_element_by_id(href[1:]).text
    )
    assert not tree.xpath("//*[@class='opener']")


def test_a_brief_is_one_page():
    one, quoted = article("a", prose("kelp", 1, 4)), article("b")
    summary = [Quote(quoted.page, document(prose("limpet", at, 3))) for at in range(4)]
    report = written(book_of(one, quoted, summary=summary), "book.pdf")
    assert report.pages == 1
    assert [(each.title, each.words) for each in report.articles] == [
        ("About a", one.words),
        ("About b", 0),
    ]
    assert "Contents" not in text_of(report.path)
    tree = lxml.html.parse(str(written(book_of(one, quoted, summary=summary)).path))
    assert set(tree.xpath("//*[@id='overview']//@href")) == {"#article-2"}
    assert tree.xpath("string(//*[@id='sources']//*[@id='article-2'])").startswith("About b")


def test_a_cut_takes_a_line_only_where_no_paragraph_is_beside_it():
    cut, heading = Block("cut", "[…]"), Block("heading", "Later", number=1)
    one = article("a", cut, "One.", cut, heading, cut, Block("code", "two"))
    [text] = articles_in(written(book_of(one)).path).values()
    lines = [squeezed(block.text_content()) for block in text]
    assert lines == ["[…] One. […]", "Later", "[…]", "two"]


def test_pages_in_no_group_come_last_under_a_name():
    chapters = Chapter("Kelp", (article("a", "One."),)), Chapter("", (article("b", "Two."),))
    assert [one.group for one in written(book_of(*chapters)).articles] == ["Kelp", "Other pages"]


def test_opinions_open_the_book_side_by_side_by_aspect():
    def said(name, text, aspect):
        return Quote(article(name).page, document(text), aspect=aspect)

    favourable = said("b", "Superb lens.", "lens"), said("c", "Long battery life.", "battery")
    opinions = Opinions(favourable, (said("d", "Feeble battery.", "battery"),))
    one = article("a", "A camera.")
    chosen = book_of(one, summary=[Quote(one.page, one.document)], opinions=opinions)
    report = written(chosen, "book.pdf")
    assert [each.url[-1] for each in report.articles] == ["a"]
    assert [(each.text, each.url[-1], each.aspect) for each in report.opinions.critical] == [
        ("Feeble battery.", "d", "battery")
    ]
    page = Pdf(report.path).pages[0].get_textpage()
    lens, long, feeble, summary = (
        page.get_charbox(page.search(word, match_case=True).get_next()[0])
        for word in ("Superb", "Long", "Feeble", "Summary")
    )
    assert lens[1] > long[1] == pytest.approx(feeble[1], abs=1) and long[1] > summary[1]
    assert feeble[0] > long[0] + 150
    assert "shore.example/d" in text_of(report.path)


def test_a_book_with_no_opinions_to_give_says_so():
    events, chosen = [], book_of(article("a", "A fact."), opinions=Opinions((), ()))
    report = written(chosen, listener=events.append, opinions=True)
    assert ["No opinions" in event.text for event in events] == [True]
    assert "For and against" not in text_of(report.path)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", ["Zusammenfassung", "Quellen", "1 Artikel von 1 Website", "4. März 2021", "1.200"]),
        ("fr", ["Résumé", "1 article de 1 site", "4 mars 2021"]),
        ("es", ["Resumen", "Fuentes", "1 artículo de 1 sitio", "4 de marzo de 2021"]),
        ("fi", ["Summary", "Sources", "4 March 2021"]),
    ],
)
@pytest.mark.parametrize("name", ["book.html", "book.md"])
def test_the_books_own_words_follow_its_language(language, words, name):
    one = article("a", "Text.", published="2021-03-04")
    chosen = book_of(
        one, language=language, summary=[Quote(one.page, one.document)], considered=1200
    )
    text = text_of(written(chosen, name).path)
    assert [word for word in words if word not in text] == []


def test_every_documented_value_reaches_a_template():
    Path("own.html").write_text(
        "<p>{{ [medium, book.topic, book.date, book.language, book.considered, book.options.n,"
        " book.further | length, style | length > 0] | join(' ') }}"
        "{% for c in book.chapters %} {{ c.number }} {{ c.id }} {{ c.label }} {{ c.colour }}"
        " {{ c.quotes[0].sentence }}{% endfor %}"
        "{% for a in book.articles %} {{ a.number }} {{ a.id }} {{ a.title }} {{ a.also_at[0] }}"
        "{% for name in 'url text author published site_name licence fetched tag_names'.split() %}"
        " {{ a.page[name] }}{% endfor %}{{ a.markup }}{% endfor %}"
    )
    one = article("a", prose("kelp", 1, 2), text="All of it.")._replace(
        also_at=("https://b.example/",)
    )
    text = text_of(written(book_of(one), template=Path("own.html")).path)
    assert text == (
        f"html {TOPIC} {date.today()} en 0 20 0 True 1 chapter-1 {TOPIC} #17697a"
        f" {prose('kelp', 1, 1)}"
        f" 1 article-1 About a https://b.example/ {one.page.url} All of it. (){prose('kelp', 1, 2)}"
    )


@pytest.mark.parametrize("name", [*FORMATS, "book.md"])
def test_an_article_is_credited(name):
    credits = {"author": "Ada Shore", "published": "2021-03-04", "licence": "CC BY 4.0"}
    text = text_of(printed([row("a", "", tags=["ecology"], **credits)], name))
    for words in (
        "Ada Shore",
        "4 March 2021",
        "CC BY 4.0",
        "ecology",
        "shore.example/a",
        "Fetched",
    ):
        assert words in text


LINKED = [
    row(
        "a",
        f"<p>{prose('limpet', 1)} See <a href='/b'>the other</a> and <a href='/b#deep'>its end</a>"
        " and <a href='https://far.example/x y'>the web</a> for the rest of this.</p>",
    ),
    row("b", f"<p>{prose('anemone', 2, 90)}</p><h2 id=deep>Deep</h2><p>{prose('kelp', 3)}</p>"),
]


def test_links_jump_between_articles_of_the_pdf():
    pdf = Pdf(printed(LINKED, "book.pdf", full=True))
    pages = {title: page for _, title, page in pdf.outline()}
    assert pages["Deep"] > pages["About b"]
    expected = {pages["About b"], pages["Deep"], "https://far.example/x%20y"}
    assert expected <= set(pdf.links(pages["About a"]))


def test_the_html_is_whole_in_itself():
    tree = lxml.html.parse(str(printed(LINKED, full=True)))
    assert all(source.startswith("data:") for source in tree.xpath("//@src"))
    assert not tree.xpath("//link | //script")
    jumps = {href[1:] for href in tree.xpath("//@href") if href.startswith("#")}
    assert jumps <= set(tree.xpath("//@id"))
    assert tree.xpath("//a[.='its end']/@href") == ["#" + tree.xpath("//h3/@id")[0]]


def test_links_jump_between_files_of_the_epub():
    sections = epub_sections(printed(LINKED, "book.epub", full=True))
    [href] = (h for one in sections.values() for h in one.xpath("//*[.='the other']/@href"))
    file, name = href.split("#")
    assert "About b" in sections[f"book/{file}"].xpath("string(//*[@id=$name])", name=name)


@pytest.mark.parametrize("name", [*FORMATS, "book.md"])
def test_the_same_index_gives_the_same_file(name):
    library = shelve(long_rows(3, sections=1))
    assert library.report(name).path.read_bytes() == library.report(name).path.read_bytes()


@pytest.mark.parametrize("name", FORMATS)
def test_a_template_can_replace_a_block(name):
    Path("own.html").write_text(
        '{% extends "book.html" %}{% block cover %}<p>Notes: {{ book.topic }}</p>{% endblock %}'
    )
    text = text_of(printed([row("a", "")], name, template=Path("own.html")))
    assert "Notes: tide pools" in text
    assert "chosen from" not in text
    assert "About a" in text


def test_a_template_that_changes_nothing_gives_the_same_pages():
    Path("own.html").write_text('{% extends "book.html" %}')
    chosen = book_of(*(article(name, *sections("kelp", name, 6)) for name in "ab"))
    plain, own = written(chosen, "a.pdf"), written(chosen, "b.pdf", template=Path("own.html"))
    words = [[sorted(text.split()) for text in Pdf(one.path).texts] for one in (plain, own)]
    assert words[0] == words[1]


def test_a_style_sheet_restyles_the_pdf():
    Path("own.css").write_text('article h2::after { content: " ← new" }', encoding="utf-16")
    assert "About a ← new" in text_of(printed([row("a", "")], "book.pdf", css=Path("own.css")))


def test_a_style_sheet_for_links_leaves_the_page_numbers_alone():
    Path("own.css").write_text('a[href]::after { content: " (" attr(href) ")" }')
    one = article("a", *sections("kelp", "a", 6))
    assert Pdf(written(book_of(one), "book.pdf", css=Path("own.css")).path).band(2, 0, 0.06) == "2"


def test_a_style_sheet_may_count_pages_its_own_way():
    Path("own.css").write_text(
        '@page { size: A6; @top-left { content: counter(page) " of " counter(pages) } }'
    )
    pdf = Pdf(printed(long_rows(2, sections=1), "book.pdf", css=Path("own.css"), paper="phone"))
    page = starts(pdf)["The barnacle in pool 1"]
    assert round(pdf.pages[0].get_width()) == 298
    assert f"{page} of {len(pdf.pages)}" in pdf.text(page)


@pytest.mark.parametrize(
    ("name", "options", "error", "cause"),
    [
        ("book.docx", {}, UsageError, ".pdf, .html, .epub or .md"),
        ("book.md", {"css": Path("lost.css")}, UsageError, "no style sheet"),
        ("nowhere/book.pdf", {}, StairError, "Cannot write"),
        ("folder.pdf", {}, StairError, "is a folder"),
        ("old.html", {"css": Path("lost.css")}, StairError, "Cannot read lost.css"),
        ("old.html", {"template": Path("unclosed.html")}, StairError, "line 2"),
        ("old.html", {"template": Path("unknown.html")}, StairError, "'nothing' is undefined"),
    ],
)
def test_a_report_that_cannot_be_written_says_why_and_leaves_the_old_one(
    name, options, error, cause
):
    library = shelve([row("a", "")])
    Path("folder.pdf").mkdir()
    Path("old.html").write_text("the old one")
    Path("unclosed.html").write_text("<p>\n{% if %}")
    Path("unknown.html").write_text("{{ nothing }}")
    with pytest.raises(error, match=re.escape(cause)):
        library.report(name, ReportOptions(overwrite=True, **options))
    assert Path("old.html").read_text() == "the old one"
    assert not list(Path().glob("*.part"))


def test_without_pango_a_crawl_stops_before_fetching_and_html_still_works(stair, serve):
    Path("broken").mkdir()
    Path("broken/weasyprint.py").write_text("raise OSError(\"cannot load library 'pango-1.0'\")")
    env, site = {"PYTHONPATH": str(Path("broken").resolve())}, serve({"/": row("a", "")["html"]})
    crawl = ("crawl", TOPIC, "--seed", site.url(), "--report")
    assert "Pango" in stair(*crawl, "book.pdf", env=env, code=1).err
    assert not site.requests
    stair(*crawl, "book.html", env=env)
    assert "Pango" in stair("report", "book.pdf", env=env, code=1).err
    assert "kelp" in text_of(Path("book.html"))
