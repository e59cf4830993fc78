"""The JSON API and the pages without scripts, on an index of the demo's site."""

import base64
import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from pypdf import PdfReader

from stair.web.messages import SEE_TERMINAL, for_page
from stair.web.schemas import split_addresses
from tests.servers import Server
from tests.web import demo_routes, png, running

TOPIC = "tide pools"


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    """The site is gone by the time of the tests, so all that they see is stored."""
    site = Server(demo_routes())
    with running(tmp_path_factory.mktemp("web"), "--allow", site.url()) as web:
        web.crawled = web.crawl(TOPIC, site.url("/index.html"), n=12)
        web.url = lambda name: site.url(f"/{name}.html")
        site.close()
        yield web


def page(web, path, **params):
    return html.fromstring(web.get(path, **params).text)


def titles(tree):
    return tree.xpath("//*[@id='results']//h3/a/text()")


def follow(web, tree, text):
    return page(
        web, tree.xpath("//main//a[span = $text or normalize-space() = $text]/@href", text=text)[-1]
    )


def test_a_crawl_ends_with_the_shape_of_the_cli_and_a_pdf(web):
    result = web.crawled["result"]
    assert {"topic", "stopped", "sources", "pages", "skipped"} <= result.keys()
    assert web.url("limpets") in [found["url"] for found in result["pages"]]
    assert 5 <= len(result["report"]["articles"]) <= 12
    file = web.get(web.crawled["file"])
    assert file.headers["Content-Type"] == "application/pdf"
    assert "tide-pools.pdf" in file.headers["Content-Disposition"]
    assert TOPIC in PdfReader(io.BytesIO(file.content)).pages[0].extract_text().lower()


@pytest.mark.parametrize(
    ("params", "args"),
    [
        ({"q": "anemone feeding"}, ["anemone feeding"]),
        ({"q": "moon", "k": 0.2, "n": 2, "explain": 1}, ["moon", "-k", 0.2, "-n", 2, "--explain"]),
        ({"topic": TOPIC, "group": 1}, ["--topic", TOPIC, "--group"]),
    ],
)
def test_search_gives_what_the_cli_gives(web, stair, params, args):
    answer = web.get("/api/search", facets=True, **params).json()
    printed = stair("query", *args, "--json", "--index", web.index, env=web.environment).json
    assert answer["hits"]
    assert {key: answer[key] for key in printed} == printed


def test_pages_and_topics_are_as_the_cli_gives_them(web, stair):
    shown = stair("show", web.url("kelp"), "--json", "--index", web.index).json
    assert web.get("/api/page", url=web.url("kelp")).json() == shown
    status = stair("status", "--json", "--index", web.index).json
    assert web.get("/api/topics").json()["topics"] == status["topics"]


def test_choices_are_stored_and_shape_the_next_report(web):
    wanted = {web.url("chess-openings"): "pin", web.url("zones-of-the-shore"): "drop"}
    for url, choice in wanted.items():
        answer = web.post("/api/choices", 200, topic=TOPIC, url=url, choice=choice)
    assert {item["url"]: item["choice"] for item in answer["choices"]} == wanted
    job = web.ended(web.post("/api/reports", topic=TOPIC, n=14, format="html"))
    printed = {item["url"] for item in job["result"]["articles"]}
    assert printed & wanted.keys() == {web.url("chess-openings")}
    assert "script-src" not in web.get(job["file"]).headers["Content-Security-Policy"]
    for url in wanted:
        form = {"topic": TOPIC, "url": url, "choice": ""}
        assert "/topic?" in web.request("POST", "/choices", 200, data=form).url
    assert web.get("/api/choices", topic=TOPIC).json() == {"choices": []}


def test_the_form_under_a_search_prints_it(web):
    form = page(web, "/search", q="kelp").xpath("//form[@action='/reports']")[0]
    landed = web.request("POST", form.action, 200, data=[*form.form_values(), ("format", "epub")])
    job = web.ended({"id": landed.url.rpartition("/")[2]})
    assert web.url("kelp") in [item["url"] for item in job["result"]["articles"]]
    assert web.get(job["file"]).headers["Content-Type"] == "application/epub+zip"


def test_a_facet_narrows_and_widens_again(web):
    wide = page(web, "/search", q="water")
    narrow = follow(web, wide, "brown algae")
    assert {title.split()[0] for title in titles(narrow)} == {"Kelp", "Wracks,"}
    assert titles(follow(web, narrow, "brown algae")) == titles(wide)
    assert titles(follow(web, wide, "2025"))


def test_a_half_typed_word_is_finished_for_a_facet_and_for_print(web):
    typed = page(web, "/search", q="barnac", typing=True, personal=True)
    assert "Barnacles: a life spent head down" in titles(follow(web, typed, "animals"))
    form = typed.xpath("//form[@action='/reports']")[0]
    assert form.fields["query"].startswith("barnacle") and form.fields["personal"] == "True"


def test_crawling_a_topic_again_starts_where_it_did(web):
    form = follow(web, page(web, "/topic", name=TOPIC), "Crawl it again").forms[-1]
    assert (form.fields["topic"], form.fields["seeds"]) == (TOPIC, web.url("index"))


def test_a_wrong_report_is_refused_before_it_queues(web):
    assert TOPIC in web.post("/api/reports", 404, topic="otters")["detail"]
    web.post("/api/reports", 400, query=" ")
    unlabelled = web.request("POST", "/api/reports", 400, data={"topic": TOPIC})
    assert "application/json" in unlabelled.json()["detail"]


def test_a_group_shows_just_its_pages(web):
    grouped = follow(web, page(web, "/search", q="water"), "Group these results")
    label, size = grouped.xpath("//*[@id='groups']//a[1]/*/text()")[:2]
    assert len(titles(follow(web, grouped, label))) == int(size)


def test_paging_reaches_every_hit_once(web):
    first = page(web, "/search", q="tide")
    second = follow(web, first, "Next")
    hits = web.get("/api/search", q="tide", n=50).json()["hits"]
    assert titles(first) + titles(second) == [hit["title"] for hit in hits]
    assert titles(follow(web, second, "Previous")) == titles(first)


def test_a_misspelling_offers_a_link(web):
    meant = web.get("/api/search", q="barnacel").json()["suggestion"]
    assert meant in ("barnacle", "barnacles")
    assert titles(follow(web, page(web, "/search", q="barnacel"), meant))[0].startswith("Barnacles")


def test_the_reader_points_at_what_is_stored(web):
    tree = page(web, "/read", url=web.url("how-anemones-feed"))
    (source,) = tree.xpath("//*[@class='prose']//img/@src")
    assert web.get(source).headers["Content-Type"].startswith("image/")
    assert follow(web, tree, "sea stars").findtext(".//h1") == "Sea stars, the slow hunters"


def test_the_readers_contents_lead_to_its_headings(tmp_path, stair):
    names = ["Feeding", "Moulting", "Breeding"]
    dot = "data:image/png;base64," + base64.b64encode(png()).decode()
    sections = (
        f"<h2>{name}</h2><p>{name} is done by crabs at night, in pools.</p>" for name in names
    )
    row = {"url": "https://example.org/", "html": f"{''.join(sections)}<img src='{dot}' alt=Crab>"}
    with running(tmp_path) as web:
        stair("add", "-", stdin=json.dumps(row), env=web.environment)
        tree = page(web, "/read", url=row["url"])
    places = tree.xpath("//*[@id='contents']//a/@href")
    assert [tree.get_element_by_id(place[1:]).text for place in places] == names
    assert tree.xpath("//*[@class='prose']//img/@src") == [dot]


def test_opensearch_names_a_search_that_works(web):
    link = page(web, "/").xpath("//link[@rel='search']/@href")[0]
    template = etree.fromstring(web.get(link).content).find("{*}Url").get("template")
    address = template.replace("{searchTerms}", "limpet")
    assert address.startswith(web.base) and parse_qs(urlsplit(address).query) == {"q": ["limpet"]}
    assert titles(page(web, address.removeprefix(web.base)))[0] == "Limpets and their way home"


def test_the_api_page_lists_every_operation(web):
    paths = web.get("/openapi.json").json()["paths"]
    wanted = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    tree = page(web, "/docs")
    assert {heading.text_content() for heading in tree.iter("h2")} == wanted
    assert {"q", "seeds", "stair query --json"} <= set(tree.xpath("//code/text()"))


@pytest.mark.parametrize(
    ("path", "params", "status", "cause"),
    [
        ("/api/search", {}, 400, "words"),
        ("/api/search", {"q": "crab", "k": 2}, 400, "k: "),
        ("/api/search", {"q": "crab", "k": "nan"}, 400, "k: "),
        ("/api/search", {"q": "crab", "n": 0}, 400, "n: "),
        ("/api/search", {"q": "x" * 1001}, 400, "1000"),
        ("/api/search", {"q": "crab", "topic": "volcanoes"}, 404, TOPIC),
        ("/api/page", {"url": "https://example.org/"}, 404, "no page"),
        ("/api/jobs/none", {}, 404, "no such job"),
        ("/topic", {"name": "volcanoes"}, 404, "no topic"),
        ("/image", {"url": "https://example.org/a.png"}, 404, "no such image"),
        ("/nowhere", {}, 404, "Nothing is at this address"),
    ],
)
def test_a_wrong_request_is_told_why(web, path, params, status, cause):
    answer = web.get(path, status, **params)
    assert cause in (answer.json()["detail"] if "/api/" in path else answer.text)


AWKWARD = st.lists(
    st.sampled_from(['"', "<b>", "{{", "tag:", "site:", "-", ".", "a.b", "/", "\0", "tide", " "])
    | st.text(max_size=3)
).map("".join)


@given(AWKWARD)
def test_any_text_is_a_query_and_stays_text(web, text):
    assert not page(web, "/search", q=f"crab {text}", typing=True).xpath("//b")
    for path, name in (("/read", "url"), ("/image", "url"), ("/topic", "name")):
        assert web.get(path, None, **{name: f"x{text}"}).status_code < 500


def test_many_clients_each_get_their_own_answer(web):
    def ask(word):
        return requests.get(f"{web.base}/api/search", {"q": word}, timeout=60).json()["query"]

    words = [f"crab {number}" for number in range(100)]
    with ThreadPoolExecutor(20) as clients:
        assert list(clients.map(ask, words)) == words


ODD_PAGES = [
    {"title": "Only a title", "text": "", "published": "2020-01-01"},
    {"title": "", "text": "quokka \x0b \x00 \ufffe <b>", "tags": ['a "b"', "c++", "東京"]},
    {"html": "quokka \x0c<p id='search&#1;'>quokka <img src='/a.png' alt='&#1;x'> &#1; tail</p>"},
    {"html": "<blockquote>" * 50 + "quokka <a href='http://[bad'>link</a> <a href='#top'>up</a>"},
    {"url": "file:///notes/quokka.txt", "text": "quokka", "published": "2020-12-31"},
]


def test_odd_pages_can_be_read_and_each_facet_finds_what_it_counts(tmp_path, stair):
    rows = [{"url": f"https://example.org/{n}"} | row for n, row in enumerate(ODD_PAGES)]
    with running(tmp_path) as web:
        lines = "\n".join(map(json.dumps, rows))
        stair("add", "-", "--topic", "a/b & c?", stdin=lines, env=web.environment)
        for row in rows:
            assert page(web, "/read", url=row["url"]).xpath("//h1/text()")
        assert follow(web, page(web, "/read", url=rows[0]["url"]), "a/b & c?").xpath("//h3")
        facets = page(web, "/search", q="quokka title").xpath("//*[@id='facets']//a")
        assert len(facets) == 5
        for facet in facets:
            assert len(titles(page(web, facet.get("href")))) == int(facet.findtext("small"))


def test_ask_gives_what_the_cli_gives(web, stair):
    question = "what do limpets eat?"
    answer = web.get("/api/ask", q=question, words=60).json()
    args = ("--words", 60, "--json", "--index", web.index)
    assert answer["passages"] and answer == stair("ask", question, *args, env=web.environment).json
    web.get("/api/ask", 404, q=question, topic="volcanoes")


def test_markdown_comes_with_its_images(web):
    urls = [web.url("how-anemones-feed")]
    job = web.ended(web.post("/api/reports", query="anemones", urls=urls, full=True, format="md"))
    archive = zipfile.ZipFile(io.BytesIO(web.get(job["file"]).content))
    (image,) = re.findall(r"!\[.*?\]\((.*?)\)", archive.read("anemones.md").decode())
    assert archive.read(image)


def test_opinions_are_printed_and_shown_on_a_topics_page(tmp_path, stair):
    said = ["The battery is excellent and lasts all week.", "The strap is flimsy and awful."]
    rows = [
        {"url": f"https://example.org/{n}", "title": f"Watch review {n}", "text": " ".join(said)}
        for n in range(3)
    ]
    with running(tmp_path) as web:
        lines = "\n".join(map(json.dumps, rows))
        stair("add", "-", "--topic", "watch", stdin=lines, env=web.environment)
        job = web.ended(web.post("/api/reports", topic="watch", opinions=True, format="html"))
        assert [side[0]["text"] for side in job["result"]["opinions"].values()] == said
        sides = page(web, "/topic", name="watch", opinions=True, words="").find_class("sides")[0]
        assert [side.findtext(".//blockquote/p") for side in sides] == said
        assert web.request("DELETE", "/api/topics?name=watch", 200).json() == {"removed": 3}
        web.get("/topic", 404, name="watch")


@pytest.mark.parametrize(
    ("typed", "addresses"),
    [
        ("a.org,b.org; c.org/x,\nd.org/", ["a.org", "b.org", "c.org/x", "d.org/"]),
        (
            "https://a.org/x,https://b.org/y,c.org/z",
            ["https://a.org/x", "https://b.org/y", "c.org/z"],
        ),
        ("a.org/Paris,_Texas a.org/?at=51.5,0.1", ["a.org/Paris,_Texas", "a.org/?at=51.5,0.1"]),
        ("a.org/story/0,,123,00.html", ["a.org/story/0,,123,00.html"]),
    ],
)
def test_commas_divide_addresses_but_not_an_address(typed, addresses):
    assert split_addresses(typed) == addresses


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("It is slow. Allow more --time.", "It is slow. Allow more time."),
        ("Give another --seed, or save pages for `stair add`.", "Give another seed."),
        ("It is full. Name another --index.", f"It is full. {SEE_TERMINAL}"),
        ("Name this one with --site too.", "Name this one with “Stay on these sites” too."),
        (
            'There is no topic "--index" at http://a/A_B.',
            'There is no topic "--index" at http://a/A_B.',
        ),
    ],
)
def test_a_message_loses_the_advice_that_needs_a_terminal(message, shown):
    assert for_page(message) == shown
