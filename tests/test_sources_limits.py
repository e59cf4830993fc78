"""Living within each service's limits, and asking each in the way that it needs."""

import time
from pathlib import Path

import pytest

from stair.model import Notice
from stair.sources import asking, quota
from tests.fake_sources import TOPIC, Hit, answer, copy_at, seeder, soon
from tests.servers import Reply


def wiki_of(server, articles=3):
    hits = [
        Hit(server.url(f"/wiki/Pool_{n}"), f"Pool {n}", "Tide pools", [f"Kind {n}"])
        for n in range(articles)
    ]
    return answer(server, "wikipedia", [hits[at : at + 49] for at in range(0, articles, 49)]), hits


def throttled(server):
    return server.routes["/w/api.php"].throttled


def test_a_busy_crawl_keeps_to_ten_calls_a_minute_and_its_tags_come_later(serve, monkeypatch):
    server = serve()
    spec, hits = wiki_of(server, 600)
    asker, urls = seeder(spec), [hit.url for hit in hits]
    asker.ask(TOPIC, soon())
    asker.ask_again(TOPIC, ["limpet", "barnacle", "kelp"], soon())
    for at in range(0, len(urls), 25):
        asker.tags_for(urls[at : at + 25], soon())
    assert throttled(server) == [] and len(server.requests) <= 10
    assert asker.statuses[0].detail == ""

    monkeypatch.setattr(quota, "WINDOW", 0.001)  # the minute has passed
    wiki_of(server, 600)
    assert asker.tags_for([], soon())[urls[400]] == (("Kind 400", "wikipedia"),)


def test_with_a_contact_every_page_is_tagged_at_once_and_nothing_is_advised(serve):
    events = []
    spec, hits = wiki_of(serve(), 550)
    asker = seeder(spec, contact="me@example.org", listener=events.append)
    assert len(asker.tags_for([hit.url for hit in hits], soon())) == 550
    assert events == []


def test_what_a_contact_would_gain_is_said_once_at_the_start(serve):
    events = []
    seeder(wiki_of(serve())[0], wiki_of(serve())[0], listener=events.append)
    assert len(events) == 1 and "STAIR_CONTACT" in events[0].text and "200" in events[0].text


def test_crawls_in_a_row_share_the_allowance(serve):
    server = serve()
    spec, _ = wiki_of(server)
    askers = [seeder(spec) for _ in range(5)]
    assert [len(asker.ask(TOPIC, soon())) for asker in askers] == [3, 3, 3, 3, 0]
    assert throttled(server) == []
    assert askers[-1].statuses[0].status == "throttled"


def test_all_of_wikimedia_s_hosts_share_it(monkeypatch):
    from stair.net.client import Client
    from stair.settings import Settings
    from stair.sources.engines.wikipedia import Wikipedia

    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").absolute()))
    settings = Settings.load()
    urls = ("", "https://de.wiktionary.org/", "https://wiki.example/")
    wikis = [Wikipedia(settings, Client(settings), url) for url in urls]
    wikis[0].quota.take()
    assert [wiki.quota.left for wiki in wikis] == [9, 9, 10]


def test_a_cache_that_cannot_be_written_costs_only_the_sharing(monkeypatch):
    Path("cache").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").absolute()))
    allowance = quota.Quota("a", 2)
    assert [allowance.take() > 0 for _ in range(3)] == [False, False, True]


@pytest.mark.parametrize(("seconds", "status"), [(20, "ok"), (1.5, "throttled")])
def test_retry_after_is_sat_out_if_the_time_allows(serve, monkeypatch, seconds, status):
    monkeypatch.setattr(asking, "MAX_SECONDS", 1.5)
    monkeypatch.setattr(asking, "LONG_WAIT", 0.5)
    server, events, times = serve(), [], []
    spec, _ = wiki_of(server)
    real = server.routes["/w/api.php"]

    def busy_at_first(request):
        times.append(time.monotonic())
        return real(request) if times[1:] else Reply("", 429, headers={"Retry-After": 3})

    server.routes["/w/api.php"] = busy_at_first
    asker = seeder(spec, listener=events.append)
    asker.ask(TOPIC, soon(seconds))
    assert asker.statuses[0].status == status
    assert all(later - times[0] >= 3 for later in times[1:])
    waits = [e for e in events if isinstance(e, Notice) and e.text.startswith("Waiting")]
    assert len(waits) == (status == "ok")


DOI = copy_at("https://doi.org/10.1/x", "journal")
PMC = "https://www.ncbi.nlm.nih.gov/pmc/articles/77"


@pytest.mark.parametrize(
    ("copies", "wanted"),
    [
        ([DOI, copy_at("https://uni.example/7")], "https://uni.example/7"),
        (
            [DOI, copy_at("https://uni.example/7", pdf_url="https://uni.example/7.pdf")],
            "https://uni.example/7.pdf",
        ),
        (
            [DOI, copy_at(PMC, license="cc-by")],
            "https://www.ebi.ac.uk/europepmc/webservices/rest/PMC77/fullTextXML",
        ),
        ([DOI, copy_at(PMC), copy_at("https://doaj.org/article/7")], DOI["landing_page_url"]),
        ([DOI, copy_at("https://uni.example/7", is_oa=False)], DOI["landing_page_url"]),
    ],
)
def test_openalex_gives_the_copy_that_lets_a_crawler_in(serve, copies, wanted):
    spec = answer(serve(), "openalex", [[Hit("", TOPIC)]], copies=lambda hit: copies)
    assert [seed.url for seed in seeder(spec).ask(TOPIC, soon())] == [wanted]


def test_hacker_news_is_asked_for_the_very_words(serve):
    right, near = Hit("https://a.example/", "BGP"), Hit("https://b.example/", "GPU prices")
    spec = answer(serve(), "hackernews", [[right]], near_misses=[near])
    assert [seed.url for seed in seeder(spec).ask("bgp", soon())] == [right.url]


@pytest.mark.parametrize(
    ("language", "sent"), [("de", "de"), ("ja", "jp"), ("pt-BR", "pt-br"), ("id", None)]
)
def test_brave_is_told_the_language_in_its_own_code(serve, language, sent):
    server = serve()
    spec = answer(server, "brave", [[Hit("https://a.example/", TOPIC)]])
    assert len(seeder(spec, language=language).ask(TOPIC, soon())) == 1
    assert server.requests[0].query.get("search_lang") == sent


@pytest.mark.parametrize(
    ("topic", "words", "whole"),
    [
        ("volcanoes for my school project", "volcanoes", "volcanoes"),
        ("why did the dinosaurs vanish?", "dinosaurs vanish", "why did the dinosaurs vanish?"),
    ],
)
def test_an_engine_that_needs_every_word_is_sent_only_the_subject(serve, topic, words, whole):
    asked = {"wikipedia": "srsearch", "mwmbl": "q", "hackernews": "query", "openalex": "search"}
    asked |= {"marginalia": "query", "searxng": "q"}
    servers = {name: serve() for name in asked}
    seeder(*(answer(server, name, []) for name, server in servers.items())).ask(topic, soon())
    sent = {name: servers[name].requests[0].query[key] for name, key in asked.items()}
    assert sent == dict.fromkeys(asked, words) | {"searxng": whole}
