"""A worse copy never replaces a better one."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from stair import CrawlOptions, Library
from tests.rows import names, row, write_rows
from tests.servers import article, redirect

URL = "https://example.org/limpets"
PARAGRAPHS = (
    "Limpets graze the rocks at high water, and each limpet returns to its own home scar before"
    " the tide falls. The shell grows to fit that one spot of rock.",
    "A limpet's teeth are among the strongest things that any animal makes. It scrapes algae off"
    " the rock with them, and wears a row out in two days.",
    "Where limpets are cleared from a shore, seaweed covers the rock within a year.",
)
GOOD = article("Limpets", *PARAGRAPHS)
PLACEHOLDERS = [
    article("Back soon", "Our team is making a few improvements. Thanks for bearing with us!"),
    article("Limpets", "Oops, the hamsters have stopped running. Try later."),
    article("Przerwa techniczna", "Trwają prace serwisowe. Zapraszamy ponownie za kilka godzin."),
    article("网站维护", "网站正在升级，请稍后再访问。给您带来的不便，我们深表歉意。"),
    article("shore.example", "Deze domeinnaam is geregistreerd voor een klant. " * 9),
]
EDITS = [
    article("Limpets", "Limpets are snails that graze on rock."),
    article("The common limpet", "A limpet clamps its shell to the rock when the tide is out."),
    article("Limpets", "Patella vulgata lives twenty years, and changes sex as it ages. " * 6),
    article("Whelks", "Dog whelks drill through mussels, which takes them several days. " * 20),
]


def warc(html, date):
    with Path("site.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        data, dated = html.encode(), {"WARC-Date": date}
        writer.write_record(
            writer.create_warc_record(
                URL, "response", BytesIO(data), len(data), "", dated, http_headers=headers
            )
        )
    return "site.warc"


def text_at(url=URL):
    return Library().show(url).page.text


def test_a_placeholder_in_any_language_leaves_the_article_and_an_edit_does_not():
    pages = [*PLACEHOLDERS, *EDITS]
    library = Library()
    library.add(write_rows([{"url": f"{URL}{n}", "html": GOOD} for n in range(len(pages))]))
    again = [{"url": f"{URL}{n}", "html": html} for n, html in enumerate(pages)]
    added = library.add(write_rows(again))
    stayed = ["home scar" in text_at(each["url"]) for each in again]
    assert stayed == [True] * len(PLACEHOLDERS) + [False] * len(EDITS)
    assert (added.pages, added.kept) == (len(EDITS), len(PLACEHOLDERS))


def test_an_article_replaces_a_placeholder():
    for html in (PLACEHOLDERS[2], GOOD):
        Library().add(write_rows([{"url": URL, "html": html}]))
    assert "home scar" in text_at()


def test_a_crawl_and_an_add_keep_the_article_and_say_why(serve, stair):
    site = serve({"/": GOOD})
    options = CrawlOptions(seeds=[site.url()])
    Library().crawl("limpets", options)
    site.routes["/"] = PLACEHOLDERS[2]
    assert Library().crawl("limpets", options).skipped == {"a placeholder for the stored copy": 1}
    assert "placeholder" in stair("add", site.url(), "--tag", "shore").err
    assert "home scar" in Library().query("tag:shore").hits[0].page.text


def test_a_warc_replaces_only_an_earlier_copy_and_only_with_a_page():
    library = Library()
    library.add(warc(GOOD, "2021-01-01T00:00:00Z"))
    assert library.add(warc(EDITS[0], "2020-01-01T00:00:00Z")).kept == 1
    assert library.add(warc(PLACEHOLDERS[2], "2023-01-01T00:00:00Z")).pages == 0
    assert "home scar" in text_at()
    library.add(warc(EDITS[0], "2022-01-01T00:00:00Z"))
    assert text_at() == "Limpets are snails that graze on rock."


def test_the_users_own_file_may_become_anything():
    for html in (GOOD, PLACEHOLDERS[0]):
        Path("note.html").write_text(html)
        Library().add("note.html")
    assert "improvements" in text_at("note.html")


@pytest.mark.parametrize("more", [{}, {"title": "To read"}, {"description": "Limpets on rock."}])
@pytest.mark.parametrize("path", ["/new", "/old", "/new#teeth"])
def test_a_bookmark_gives_a_fetched_page_only_its_tags(serve, path, more):
    site = serve({"/old": redirect("/new"), "/new": GOOD})
    library = Library()
    library.add(site.url("/old"), tags=["mine"])
    before = library.show(site.url("/new"))
    assert library.add(write_rows([{"url": site.url(path), "tags": ["snails"]} | more])) == (1, ())
    after = library.show(site.url(path))
    assert (after.page.title, after.html) == ("Limpets", before.html)
    assert (after.page.tag_names, library.status().pages) == (("mine", "snails"), 1)


def test_a_page_from_any_time_replaces_a_bookmark():
    Library().add(write_rows([{"url": URL, "title": "To read", "snippet": "Snails", "tags": "a"}]))
    Library().add(warc(GOOD, "2020-01-01T00:00:00Z"))
    assert names(Library().query("scar tag:a")) == ["limpets"]


def test_a_brief_export_takes_no_body_away():
    library = Library()
    library.add(write_rows([{"url": URL, "html": GOOD}]))
    whole = list(library.export())
    library.add(write_rows(list(library.export(brief=True))))
    assert list(library.export()) == whole


def test_an_older_export_reverts_nothing_and_a_newer_one_is_taken_up():
    def choices(library):
        return {page.url[-1]: page.choice for page in library.choices("shore")}

    library, other = Library(), Library("other")
    library.add(write_rows([row(name, "first wording") for name in "abcd"]), topic="shore")
    library.add(write_rows([row("e", "from outside")]))
    library.choose(*(f"example.org/{name}" for name in "abe"), choice="pin")
    older = write_rows(list(library.export()), "older.jsonl")
    library.add(write_rows([row("a", "second wording")]))
    for name, choice in (("a", "drop"), ("b", ""), ("c", "pin"), ("e", "")):
        library.choose(f"example.org/{name}", choice=choice)
    now = list(library.export())
    assert library.add(older).kept == 1
    assert (list(library.export()), choices(library)) == (now, {"a": "drop", "c": "pin"})

    other.add(older, write_rows(now[:4]))
    assert choices(other) == {"a": "drop", "c": "pin", "e": "pin"}
    assert names(other.query("second")) == ["a"]


def test_an_export_that_the_user_has_edited_is_taken_up():
    library = Library()
    library.add(write_rows([{"url": URL, "html": GOOD.replace("teeth", "<em>teeth</em>")}]))
    edited = json.dumps(next(library.export())).replace("within a year", "within a month")
    library.add(write_rows([json.loads(edited)]))
    assert text_at().endswith("within a month.")
    assert "<em>teeth</em>" in library.show(URL).html
