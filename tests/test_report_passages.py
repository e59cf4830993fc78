"""Which passages a book prints: its summary, the room that each page gets, and their order."""

import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stair import CrawlOptions, Library, NotFoundError, ReportOptions, UsageError

MARK = "[…]"
WORDS = {
    "glaciers": "ice snow crevasse moraine meltwater firn valley serac bedrock summit slope sheet",
    "cheese": "curd whey rennet rind cellar mould brine dairy milk wheel pasture churn",
    "rivers": "meander delta rapids ferry silt weir bank flood mill bridge reed estuary",
    "snowfields": "ice snow crevasse meltwater firn valley summit slope sheet drift frost cornice",
}
PLACES = "north south east west upper lower old new first last great little inner outer".split()


def text(field, seed, name=None, sentences=4):
    """Sentences in one field's words, which name `name` and are each unlike any other."""
    pick = random.Random(f"{field} {seed}").sample
    made = []
    for _ in range(sentences):
        (a, b, c, d), (x, y, z) = pick(WORDS[field].split(), 4), pick(PLACES, 3)
        where = f" of {name}" if name else ""
        made.append(f"The {x} {a}{where} meets the {y} {b} where {c} and {z} {d} lie.")
    return " ".join(made)


def paragraphs(field, seed, count, name=None):
    return "".join(f"<p>{text(field, (seed, at), name)}</p>" for at in range(count))


def section(heading, field, count=3, name=None):
    return f"<h2>{heading}</h2>{paragraphs(field, heading, count, name)}"


DEFINITION = "A glacier is a mass of ice that moves slowly down a valley under its own weight."
OWN = f"<p>{DEFINITION}</p>" + "".join(
    section(heading, "glaciers", 8, "glaciers") for heading in ("Motion", "Erosion", "Retreat")
)
ALPS = (
    paragraphs("cheese", "lead", 2)
    + section("Dairies", "cheese")
    + section("Glaciers", "glaciers", 3, "glaciers")
    + section("Waters", "rivers")
)
SITE = {"Glacier": OWN, "The Alps": ALPS, "Snowfield": paragraphs("snowfields", 0, 8)} | {
    f"Cheese {n}": paragraphs("cheese", n, 5) for n in range(4)
}


@pytest.fixture
def crawled(serve):
    """A library with a topic crawled from a site of these pages, by their titles."""

    def crawl(topic, pages):
        routes = {
            f"/{at}": f"<html lang=en><title>{title}</title><article><h1>{title}</h1>{body}"
            for at, (title, body) in enumerate(pages.items())
        }
        site = serve(routes)
        library = Library("index")
        library.crawl(topic, CrawlOptions(seeds=[site.url(path) for path in routes]))
        return library

    return crawl


def added(topic, pages):
    rows = (
        {"url": f"https://example.org/{at}", "title": title, "html": f"<article>{body}</article>"}
        for at, (title, body) in enumerate(pages.items())
    )
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    library = Library("index")
    library.add("rows.jsonl", topic=topic)
    return library


def articles(library, **options):
    book = library.book(ReportOptions(**options))
    return {article.page.title: article.document for article in book.articles}


def headings(document):
    return [block.text for block in document.blocks if block.kind == "heading"]


def summary(library, **options):
    return [quote.document.text for quote in library.book(ReportOptions(**options)).summary]


def assert_only_marked_cuts(printed, source):
    """The text is the source, with a mark for each stretch that is gone and nowhere else."""
    printed, source = " ".join(printed.split()), " ".join(source.split())
    pieces = [re.escape(piece.strip()) for piece in printed.split(MARK)]
    assert re.fullmatch(r" ?\S.*?".join(pieces), source)
    assert f"{MARK} {MARK}" not in printed


@pytest.mark.parametrize(
    "topic",
    [
        "glaciers",
        "glaciers for my school project",
        "Please tell me about glaciers",
        "what is a glacier?",
    ],
)
def test_its_own_page_is_whole_a_section_is_a_section_and_a_lookalike_is_nothing(crawled, topic):
    printed = articles(crawled(topic, SITE))
    assert list(printed) == ["Glacier", "The Alps"]
    assert MARK not in printed["Glacier"].text
    assert printed["Glacier"].text.count("\n") == 27
    assert headings(printed["The Alps"]) == ["Glaciers"]
    assert [block.kind for block in printed["The Alps"].blocks].count("paragraph") == 3


def test_a_page_that_has_the_name_once_and_nothing_else_of_the_subject_gives_nothing():
    wheel = (
        "<p>Each glacier wheel, or glacier cheese, meets the ice where the north valley snow lies,"
        " and is then carried down to the old dairy, where it ripens until the spring fair.</p>"
    )
    printed = articles(added("glaciers", SITE | {"Cheese 0": SITE["Cheese 0"] + wheel}), n=5)
    assert list(printed) == ["Glacier", "The Alps"]


def test_an_answer_leaves_out_what_only_names_the_subject(crawled):
    page = (
        "<p>The mammoth is a large and hairy elephant of the ice age, with long curved tusks.</p>"
        "<p>The mammoth had great skills as a traveller, and crossed the land bridge on foot.</p>"
        "<p>Wolves would now and then kill a mammoth that was young, or sick, or had strayed.</p>"
    )
    opening = " ".join(summary(crawled("what could kill a mammoth?", {"Mammoth": page})))
    assert "Wolves" in opening and "tusks" not in opening and "skills" not in opening


def test_the_ranking_agrees_with_the_book(crawled):
    own = f"<p>{DEFINITION}</p>" + section("Motion", "glaciers") + section("Melt", "rivers")
    hits = crawled("glaciers", SITE | {"Glacier": own}).query(topic="glaciers").hits
    assert [hit.page.title for hit in hits[:2]] == ["Glacier", "The Alps"]


def test_the_summary_defines_the_subject_and_links_to_each_aspect(crawled):
    leaning = "It also scours the valley floor, and carries the boulders for many miles downhill."
    book = crawled(
        "glaciers", {"Glacier": OWN.replace("Erosion</h2>", f"Erosion</h2><p>{leaning}")}
    )
    book = book.book()
    [document] = [article.document for article in book.articles]
    places = {anchor: at for at, block in enumerate(document.blocks) for anchor in block.anchors}
    assert book.summary[0].document.text == DEFINITION
    aspects = [document.headings(places[quote.anchor]) for quote in book.summary[1:]]
    assert aspects == [("Motion",), ("Erosion",), ("Retreat",)]
    assert not any("It also" in quote.document.text for quote in book.summary)


def test_a_question_opens_with_its_answer_though_that_has_other_words(crawled):
    answer = "Mammoths became extinct because the climate warmed and their grassland shrank."
    page = (
        "<p>A mammoth is any of several large and hairy elephants of the ice age.</p>"
        + section("Diet", "cheese", 12, "mammoths")
        + f"<h2>Extinction</h2><p>{answer}</p>{paragraphs('glaciers', 1, 2)}"
    )
    hunter = "<p>The collector died in 1897, after spending his fortune on mammoths.</p>"
    pages = {"Mammoth": page, "A collector": hunter + paragraphs("rivers", 0, 5)}
    library = crawled("why did the mammoths die out", pages)
    assert summary(library)[0] == answer
    assert "Extinction" in headings(articles(library)["Mammoth"])


def test_a_broad_subject_is_many_articles_and_none_is_most_of_the_book(crawled):
    pages = {
        f"Cheese {n}": f"<p>Number {n} is a cheese that is made in the hills of the north.</p>"
        + "".join(section(f"Part {n}.{part}", "cheese") for part in range(8))
        for n in range(16)
    }
    own = f"<p>Cheese is a food made from milk.</p>{paragraphs('rivers', 'own', 120)}"
    lengths = [one.words for one in articles(crawled("cheese", {"Cheese": own} | pages)).values()]
    assert len(lengths) == 17
    assert lengths[0] == max(lengths) < sum(lengths) / 4


@pytest.mark.parametrize("words", [150, 600, 1200])
def test_words_sets_the_length(crawled, words):
    book = crawled("glaciers", SITE).book(ReportOptions(words=words))
    total = sum(one.document.words for one in (*book.summary, *book.articles))
    assert 0.75 * words <= total <= 1.05 * words
    assert book.summary[0].document.text == DEFINITION


def test_n_is_a_ceiling_but_pins_are_printed_beyond_it(crawled):
    library = crawled("glaciers", SITE)
    assert list(articles(library, n=1)) == ["Glacier"]
    cheeses = [member.url for member in library.members() if member.title.startswith("Cheese")]
    library.choose(*cheeses[:2], choice="pin")
    assert sum(title.startswith("Cheese") for title in articles(library, n=1)) == 2


def test_a_pin_that_is_off_the_topic_comes_last_and_is_not_in_the_summary(crawled):
    library = crawled("glaciers", {title: SITE[title] for title in SITE if title != "Glacier"})
    cheese = next(member for member in library.members() if member.title == "Cheese 0")
    library.choose(cheese.url, choice="pin")
    book = library.book()
    assert [article.page.title for article in book.articles] == ["The Alps", "Cheese 0"]
    assert {quote.page.title for quote in book.summary} == {"The Alps"}


def test_whole_articles_end_once_the_length_is_reached(crawled):
    assert list(articles(crawled("glaciers", SITE), full=True, words=500)) == ["Glacier"]


def test_a_drop_takes_out_that_page_and_no_other(crawled):
    library = crawled("glaciers", SITE)
    before = [hit.page.url for hit in library.query(topic="glaciers").hits]
    library.choose(before[0], choice="drop")
    assert [hit.page.url for hit in library.query(topic="glaciers").hits] == before[1:]


def test_a_reading_list_is_printed_whatever_it_is_called():
    library = added("weekend", SITE)
    assert set(articles(library)) == set(SITE)
    assert len(articles(library, n=3)) == 3
    for article in library.book(ReportOptions(full=True)).articles:
        assert article.document.text == article.page.text


def test_of_many_added_pages_only_those_on_the_topic_are_printed():
    assert list(articles(added("glaciers", SITE), n=5)) == ["Glacier", "The Alps"]


def test_with_nothing_on_the_topic_there_is_no_book():
    with pytest.raises(NotFoundError, match="nothing to print"):
        added("glaciers", SITE).book(query="zeppelins")


def test_a_manual_runs_in_its_own_order(crawled):
    titles = ["13.10. Glacier Safety", "13.2. Glaciers", "13.1. Introduction"]
    pages = {title: paragraphs("glaciers", title, 3, "glaciers") for title in titles}
    assert list(articles(crawled("glaciers", pages))) == titles[::-1]


@pytest.mark.parametrize(
    ("pointer", "exhibit"),
    [
        ('as <a href="#depths">this list</a> shows', '<table id="depths">'),
        ("as Table 4 shows", "<table><caption>Table 4. Depths</caption>"),
    ],
)
def test_a_table_comes_with_the_sentence_that_refers_to_it(crawled, pointer, exhibit):
    table = f"{exhibit}<tr><th>Name<th>Metres<tr><td>Aletsch<td>900<tr><td>Rhone<td>350</table>"
    body = ALPS.replace("Glaciers</h2>", f"Glaciers</h2><p>Glaciers are deep ice, {pointer}.</p>")
    assert "Aletsch | 900" in articles(crawled("glaciers", {"Alps": body + table}))["Alps"].text


def test_code_comes_whole_with_the_words_that_lead_into_it(crawled):
    code = "for year in years:\n    melt(year)"
    lead = f"<p>{text('glaciers', 1, 'glaciers')} To model that, write:</p><pre>{code}</pre>"
    printed = articles(crawled("glaciers", {"Notes": paragraphs("cheese", 0, 40) + lead}))["Notes"]
    assert [block.kind for block in printed.blocks] == ["cut", "paragraph", "code"]
    assert printed.blocks[-1].text == code


def test_references_are_left_out(crawled):
    cited = "".join(f"<li>{text('glaciers', at, 'glaciers', 1)}</li>" for at in range(30))
    printed = articles(
        crawled("glaciers", {"Glacier": f"{OWN}<h2>References</h2><ol>{cited}</ol>"})
    )
    assert headings(printed["Glacier"]) == ["Motion", "Erosion", "Retreat"]


SHARED = "Most glaciers on this coast are fed twice a year by the heavy snow of the open sea."


@pytest.mark.parametrize(
    ("other", "times"),
    [
        (SHARED.replace("are fed", "are also fed"), 1),
        (SHARED.replace("are fed", "are not fed"), 2),
        (SHARED.replace("twice", "3 times"), 2),
    ],
)
def test_a_sentence_is_printed_once_unless_it_disagrees(other, times):
    pages = {
        f"Page {n}": f"<p>{text('glaciers', n, 'glaciers')}</p><p>{one} {text('rivers', n)}</p>"
        for n, one in enumerate([SHARED, other])
    }
    library = added("weekend", pages)
    whole = " ".join(document.text for document in articles(library, words=5000).values())
    assert whole.count("the open sea") == times


def test_a_page_that_is_one_huge_paragraph_gives_some_of_its_sentences():
    library = added("glaciers", {"Glacier": f"<p>{text('glaciers', 0, 'glaciers', 900)}</p>"})
    [article] = library.book(ReportOptions(words=1000)).articles
    assert 400 < article.words <= 1000
    assert_only_marked_cuts(article.document.text, article.page.text)


TAGS = "p ul ol li dl dt dd blockquote h2 h3 pre em code".split()
PROSE = st.builds(text, st.sampled_from(["glaciers", "cheese"]), st.integers(0, 999))
MARKUP = st.recursive(
    PROSE.map(lambda prose: f" {prose.replace(' ice ', ' glaciers ')} "),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
        st.sampled_from(TAGS),
        st.lists(inner, min_size=1, max_size=5),
    ),
    max_leaves=12,
)


@settings(max_examples=20)
@given(st.lists(MARKUP, min_size=1, max_size=5).map("".join), st.integers(100, 900))
def test_whatever_the_nesting_only_the_source_is_printed_with_each_cut_marked(html, words):
    library = added("glaciers", {"Notes": f"<p>{DEFINITION}</p>{html}"})
    for article in library.book(ReportOptions(words=words)).articles:
        if article.words:
            assert_only_marked_cuts(article.document.text, article.page.text)


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        ("solar-system.html", "solar system"),
        ("solar-system-notes-2.html", "solar system"),
        ("system.html", "solar system"),
        ("volcanoes.html", "volcanoes for my school project"),
        ("book.html", "solar wind"),
    ],
)
def test_a_file_s_name_points_to_a_topic(name, topic):
    for one in ("solar system", "volcanoes for my school project", "solar wind"):
        library = added(one, {"Glacier": OWN})
    assert library.report(name).topic == topic


@pytest.mark.parametrize("name", ["solar-panels.html", "solar.html"])
def test_a_name_that_half_matches_asks_for_the_topic(name):
    for one in ("solar wind", "solar system"):
        library = added(one, {"Glacier": OWN})
    with pytest.raises(UsageError, match="--topic"):
        library.report(name)
    assert not Path(name).exists()


def test_the_json_has_the_summary_and_each_article_s_words(stair):
    added("glaciers", {"Glacier": OWN})
    written = stair("report", "book.html", "--words", 5000, "--json").json
    assert written["summary"][0] == {"text": DEFINITION, "url": "https://example.org/0"}
    assert written["articles"][0]["words"] == len(re.findall(r"\w+", re.sub("<.*?>", " ", OWN)))


@pytest.mark.parametrize("query", ["site:example.org", "glaciers -zeppelin site:example.org"])
def test_a_search_s_operators_are_not_its_subject(query):
    book = added("ice", {"Glacier": OWN}).book(query=query)
    assert (book.topic, book.summary[0].document.text) == (query, DEFINITION)


def test_a_question_that_shares_only_a_word_with_the_pages_gets_no_book():
    with pytest.raises(NotFoundError, match="nothing to print"):
        added("ice", SITE).book(query="who moves pizza margherita?")


def test_a_manual_s_table_is_kept_whatever_its_id_names():
    rows = "<tr><th>Function<th>Gives<tr><td>last_melt<td>a time<tr><td>next_melt<td>a guess"
    table = f'<div class="table" id="FUNCTIONS-TIMESTAMP"><table>{rows}</table></div>'
    [article] = added("ice", {"Glacier": OWN + table}).book(ReportOptions(full=True)).articles
    assert "last_melt | a time" in article.document.text


def test_a_further_page_that_goes_into_the_question_is_printed_at_length():
    why = "<p>Glaciers retreat because warm summers melt more ice than winter snow brings.</p>"
    passing = "".join(
        f"<p>{text('rivers', at, 'glaciers' if at % 4 == 0 else None)}</p>" for at in range(30)
    )
    pages = {
        "Glacier": f"<p>{DEFINITION}</p>{paragraphs('glaciers', 0, 20, 'glaciers')}"
        f"<h2>Retreat</h2>{why}",
        "The great retreat": f"<p>The retreat of the glaciers came with warmer years.</p>{passing}",
        "An army's retreat": paragraphs("cheese", 1, 1, "retreat") + paragraphs("cheese", 2, 8),
    } | {f"Cheese {n}": paragraphs("cheese", n + 5, 2) for n in range(20)}
    found = articles(added("why do glaciers retreat?", pages))
    assert found["The great retreat"].words > 1_500
    assert "An army's retreat" not in found


def test_a_manuals_chapter_on_a_broad_topic_is_printed_with_all_its_sections():
    pages = {"Chapter 7. Glaciers": f"<p>{DEFINITION}</p>"}
    for at, place in enumerate(PLACES * 2):
        name = f"{place.title()} glacier {at}"
        pages[name] = f"<p>The {name} is a glacier.</p>" + paragraphs("glaciers", at, 2, "glaciers")
    pages["7.1. Overview"] = paragraphs("glaciers", "a", 1, "glaciers") + paragraphs(
        "glaciers", "b", 4
    )
    assert list(articles(added("glaciers", pages), n=10))[:2] == [
        "Chapter 7. Glaciers",
        "7.1. Overview",
    ]
