"""Each source through the command line. One crawl asks all of them, each on its own server."""

import json
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from stair.net.client import Client
from stair.settings import Settings
from stair.sources.check import check_sources
from stair.sources.engines.wikipedia import Wikipedia
from tests.fake_sources import FAKES, TOPIC, Hit, answer, atom, importable, seeder, shore_page, soon
from tests.servers import Reply, article, json_reply, redirect

KEY = "sekret-4711"
KEYS = (
    "STAIR_BRAVE_KEY",
    "STAIR_MWMBL_KEY",
    "STAIR_OPENALEX_KEY",
    "STAIR_PINBOARD_TOKEN",
    "STAIR_MARGINALIA_KEY",
)


def crawl(stair, specs, *more, **how):
    sources = [f"--source={spec}" for spec in specs]
    run = stair("crawl", TOPIC, *sources, *more, "--json", **how)
    return run, {source["name"]: source for source in run.json["sources"]} if run.out else {}


def hits(server, name, *numbers):
    tags = (f"Littoral_{name}",)
    path = (
        "/europepmc/webservices/rest/PMC{}/fullTextXML" if name == "europepmc" else f"/{name}{{}}"
    )
    return [Hit(server.url(path.format(n)), f"Tide pools {n}", "Shore life", tags) for n in numbers]


@pytest.fixture
def seed(serve):
    return f"--seed={serve({'/cove': shore_page}).url('/cove')}"


def test_every_source_gives_seeds_from_all_its_pages_and_their_tags(stair, serve):
    servers = {name: serve({"*": shore_page}) for name in FAKES}
    pages = {name: [hits(s, name, 1, 2), hits(s, name, 3)] for name, s in servers.items()}
    run, statuses = crawl(stair, [answer(servers[name], name, pages[name]) for name in FAKES])

    assert {name: (s["status"], s["seeds"]) for name, s in statuses.items()} == dict.fromkeys(
        FAKES, ("ok", 3)
    )
    wanted = {hit.url for found in pages.values() for page in found for hit in page}
    assert {page["url"] for page in run.json["pages"]} == wanted
    tags = {
        hit["url"]: hit["tags"] for hit in stair("query", "tide", "-n", 50, "--json").json["hits"]
    }
    first = {name: tags[pages[name][0][0].url] for name in FAKES}
    for name in ("wikipedia", "openalex", "europepmc", "pinboard"):
        assert first[name] == [f"Littoral {name}"]
    assert first["arxiv"] == ["populations and evolution", "quantitative biology"]
    assert first["hackernews"] == []
    assert stair("query", "littoral", "--json").json["total"] == 12  # a word that no text has


def test_with_no_hits_anywhere_the_crawl_says_what_to_try(stair, serve):
    run, _ = crawl(stair, [answer(serve(), name, []) for name in FAKES], code=1)
    assert f"{', '.join(FAKES)}: It has no results" in run.err
    assert "--seed" in run.err
    assert not Path("index").exists() or stair("status", "--json").json["topics"] == []


def test_a_wait_of_a_day_is_reported_and_not_sat_out(stair, serve, seed):
    servers = {
        name: serve({"*": Reply("Slow", 429, headers={"Retry-After": 86400})}) for name in FAKES
    }
    run, statuses = crawl(stair, [f"{name}={s.url()}" for name, s in servers.items()], seed)
    assert [status["status"] for status in statuses.values()] == ["throttled"] * len(FAKES)
    assert [len(server.requests) for server in servers.values()] == [1] * len(FAKES)
    assert "24 hours" in run.err and "STAIR_CONTACT" in run.err
    assert len(run.json["pages"]) == 1


@pytest.mark.parametrize(
    "body", ["<html>Down for repair", '{"results": 7, "hits": "x", "query": 1}']
)
def test_a_malformed_reply_fails_only_its_source(stair, serve, seed, body):
    run, statuses = crawl(stair, [f"{name}={serve({'*': body}).url()}" for name in FAKES], seed)
    assert [status["status"] for status in statuses.values()] == ["failed"] * len(FAKES)
    assert run.err.count("malformed") == len(FAKES)
    assert len(run.json["pages"]) == 1


def test_offline_the_defaults_fail_at_once(stair):
    run = stair("crawl", TOPIC, code=1)
    assert "wikipedia, mwmbl, hackernews, openalex: Not asked, since STAIR_OFFLINE" in run.err


def test_an_engine_s_own_words_are_not_stored(stair, serve):
    server = serve({"*": shore_page})
    hit = Hit(server.url("/cove"), "Tide pools, its-title", "Shore life, its-snippet")
    run, _ = crawl(stair, [answer(server, "brave", [[hit]])])
    assert [page["url"] for page in run.json["pages"]] == [hit.url]
    stored = b"".join(file.read_bytes() for file in Path("index").rglob("*") if file.is_file())
    assert b"its-title" not in stored and b"its-snippet" not in stored


@pytest.mark.parametrize("key", [f"“{KEY}”", f"{KEY}\nmore"])
def test_a_badly_pasted_key_is_named_and_not_shown(serve, key):
    (found,) = check_sources(Settings.load(brave_key=key), [f"brave={serve().url()}"])
    assert "Check STAIR_BRAVE_KEY" in found.detail and KEY not in found.detail


def test_keys_go_to_their_service_and_nowhere_else(stair, serve, seed):
    elsewhere = serve({"*": json_reply({"results": []})}, host="127.0.0.2")
    names = ("brave", "marginalia", "mwmbl", "openalex", "pinboard")
    servers = {n: serve({"*": lambda r: redirect(elsewhere.url(r.target))}) for n in names}
    echo = serve({"*": lambda r: Reply(f"Bad key: {r.target} {r.headers}", 401)})
    specs = [f"{name}={at.url()}" for name in names for at in (servers[name], echo)]
    sites = ("--site=127.0.0.1", "--site=127.0.0.2")  # so the address rule is not what stops it
    run, _ = crawl(stair, specs, seed, *sites, env=dict.fromkeys(KEYS, KEY))

    for server in servers.values():
        assert any(KEY in f"{r.target} {r.headers}" for r in server.requests)
    assert not any(KEY in f"{r.target} {r.headers}" for r in elsewhere.requests)
    assert KEY not in run.out + run.err
    assert "Check STAIR_BRAVE_KEY" in run.err
    assert not any(KEY.encode() in f.read_bytes() for f in Path("index").rglob("*") if f.is_file())


@pytest.mark.parametrize(
    ("name", "reply", "status", "words"),
    [
        ("wikipedia", json_reply({"error": {"code": "ratelimited"}}), "throttled", "STAIR_CONTACT"),
        ("wikipedia", json_reply({"error": {"info": "Log in first."}}), "failed", "Log in first"),
        ("searxng", Reply("", 403), "failed", "search.formats"),
        (
            "searxng",
            json_reply({"results": [], "unresponsive_engines": [["one", "CAPTCHA"]]}),
            "failed",
            "one: CAPTCHA",
        ),
        ("arxiv", Reply("Rate exceeded.", 429), "throttled", "Try again later"),
        (
            "arxiv",
            atom("<entry><id>https://a.example/api/errors#x</id><summary>bad</summary></entry>"),
            "failed",
            "refused the query: bad",
        ),
        ("brave", json_reply({"type": "ErrorResponse"}, 422), "failed", "Set STAIR_BRAVE_KEY"),
        ("mwmbl", Reply("", 503, headers={"Retry-After": 600}), "throttled", "10 minutes"),
        ("europepmc", json_reply({"errCode": 404, "errMsg": "No."}), "failed", "refused the query"),
        ("marginalia", Reply("QPM Limit Exceeded", 429), "throttled", "STAIR_MARGINALIA_KEY"),
        ("kiwix", Reply("", 404), "failed", "kiwix-serve's front page"),
        ("hackernews", Reply("", 500), "failed", "HTTP 500"),
        ("hackernews", json_reply({"message": "No."}), "failed", "no list of results"),
        ("wikipedia", Reply("<html>Main Page"), "failed", "ends in api.php"),
        ("searxng", Reply("", 401), "failed", "wants a log-in"),
        (
            "searxng",
            redirect("https://localhost/s?k=1"),
            "failed",
            "redirects to https://localhost.",
        ),
    ],
)
def test_each_service_s_own_way_of_failing_is_understood(serve, name, reply, status, words):
    (found,) = check_sources(Settings.load(), [f"{name}={serve({'*': reply}).url()}"])
    assert found.status == status
    assert words in found.detail


def test_openalex_s_doubtful_keywords_are_not_tags(serve):
    scores = {"Shore": 0.9, "Unscored": None, "Doubtful": 0.1, "Wrong": 0.0}
    work = {
        "display_name": "Tide pools",
        "best_oa_location": {"pdf_url": "https://a.example/a.pdf"},
        "keywords": [{"display_name": name, "score": score} for name, score in scores.items()],
    }
    server = serve({"*": json_reply({"results": [work]})})
    (found,) = seeder(f"openalex={server.url()}").ask(TOPIC, soon())
    assert [tag.name for tag in found.tags] == ["Shore", "Unscored"]


def test_a_source_that_is_not_set_up_says_how():
    details = [
        s.detail for s in check_sources(Settings.load(), ["brave", "searxng", "curlie", "ddgs"])
    ]
    cures = ("STAIR_BRAVE_KEY", "STAIR_SEARXNG_URL", "stair directory", "STAIR_OFFLINE")
    assert all(cure in detail for cure, detail in zip(cures, details, strict=True))


def test_the_doctor_checks_a_source(stair, serve):
    server = serve()
    good, bad = answer(server, "mwmbl", [hits(server, "a", 1)]), f"searxng={serve().url()}"
    out = stair("doctor", "--online", "--source", good, "--source", bad, code=None).out
    assert "mwmbl" in out and "HTTP 404" in out
    assert len(server.requests) == 1


def test_a_short_wait_is_sat_out(serve):
    server, times = serve(), []
    spec = answer(server, "hackernews", [hits(server, "a", 1)])
    real = server.routes["/api/v1/search"]

    def busy_at_first(request):
        times.append(time.monotonic())
        return real(request) if times[1:] else Reply("", 429, headers={"Retry-After": 1})

    server.routes["/api/v1/search"] = busy_at_first
    assert len(seeder(spec).ask(TOPIC, soon())) == 1
    assert times[1] - times[0] >= 1


def test_wikipedia_gives_the_topic_s_article_its_citations_and_its_other_names(serve):
    server = serve()
    wiki = [
        Hit(server.url("/wiki/Rock_pool"), "Rock pool", "Seawater <left> behind", ["Coasts"]),
        Hit(server.url("/wiki/Pool"), "Pool", "Tide pools, swimming pools"),
    ]
    more = {
        "redirects": ["Tide pools", "Tide pool", "Tidal pool (coast)", "Rock pools"],
        "cited": ["https://doi.org/10.1/x", "//a.example/other", "https://b.example/tide-pools"],
        "disambiguations": ["Pool"],
    }
    asker = seeder(answer(server, "wikipedia", [wiki], **more))
    seeds = asker.ask(TOPIC, soon())

    urls = [wiki[0].url, "https://b.example/tide-pools", "http://a.example/other"]
    assert [seed.url for seed in seeds] == urls
    assert [seed.tags for seed in seeds[:2]] == [
        (("Coasts", "wikipedia"),),
        (("Rock pool", "wikipedia"),),
    ]
    assert seeds[0].snippet.endswith("Seawater <left> behind")
    assert asker.other_names == ("Rock pool", "Tidal pool")


def test_a_crawl_knows_its_topic_by_the_other_names_even_once_the_wiki_is_down(stair, serve):
    def page(title, sentence):
        return article(title, *(f"{sentence} It was seen on day {day}." for day in range(8)))

    site = serve(
        {
            "/Kelp_basin": page("Kelp basin", "A kelp basin keeps seawater among the rocks."),
            "/Lido": page("Lido", "Some of these swimming pools are filled by the tide."),
        }
    )
    found = [Hit(site.url("/Kelp_basin"), "Kelp basin"), Hit(site.url("/Lido"), "Lido", TOPIC)]
    wiki = serve()
    spec = answer(wiki, "wikipedia", [found], redirects=["Tide pools"])
    seeds = [f"--seed={hit.url}" for hit in found]
    for status in ("ok", "failed"):
        run, sources = crawl(stair, [spec], *seeds)
        assert sources["wikipedia"]["status"] == status
        assert [page["title"] for page in run.json["pages"]] == ["Kelp basin", "Lido"]
        wiki.routes.clear()


def test_wikipedia_is_asked_in_the_user_s_language():
    settings = Settings.load(language="de")
    assert Wikipedia(settings, Client(settings)).url == "https://de.wikipedia.org/w/api.php"


def test_wikipedia_joins_a_page_s_continued_lists(serve):
    def route(request):
        last = request.query.get("clcontinue") == "next"
        page = {"title": "A", "categories": [{"title": f"Kategorie:{'Meer' if last else 'Küste'}"}]}
        more = {} if last else {"continue": {"clcontinue": "next"}}
        return json_reply({"query": {"pages": [page]}} | more)

    server = serve({"/api.php": route})
    url = server.url("/index.php?title=A")
    tags = seeder(f"wikipedia={server.url('/api.php')}").tags_for([url], soon())
    assert [tag.name for tag in tags[url]] == ["Küste", "Meer"]


def test_wikipedia_keeps_its_hits_when_it_is_throttled_half_way(serve):
    def route(request):
        found = {"query": {"search": [{"title": "Tide pool (Français)"}]}}
        return json_reply(found) if "list" in request.query else Reply("", 429)

    server = serve({"/w/api.php": route})
    asker = seeder(f"wikipedia={server.url('/w/api.php')}")
    assert [s.url for s in asker.ask(TOPIC, soon())] == [
        server.url("/wiki/Tide_pool_(Fran%C3%A7ais)")
    ]


def test_wikipedia_tags_its_own_articles_in_batches(serve):
    server = serve()
    wiki = [
        Hit(server.url(f"/wiki/C%2B%2B_{n}"), f"C++ {n}", tags=[f"Kind {n}"]) for n in range(60)
    ]
    asker = seeder(answer(server, "wikipedia", [wiki]))
    tags = asker.tags_for([*(hit.url for hit in wiki), "https://a.example/wiki/X"], soon())
    assert tags == {hit.url: ((hit.tags[0], "wikipedia"),) for hit in wiki}
    assert len(server.requests) == 2


def test_pinboard_tags_a_few_addresses_and_sees_through_its_stock_answer(serve):
    def suggest(request):
        stock = ["ifttt", "@codepo8"] if "unknown" in request.query["url"] else ["mine"]
        return json_reply([{"popular": ["ocean"]}, {"recommended": stock}])

    server = serve({"/v1/posts/suggest": suggest})
    urls = ["https://a.example/", "https://unknown.example/"]
    assert seeder(f"pinboard={server.url()}").tags_for(urls, soon()) == {}
    assert not server.requests
    tags = seeder(f"pinboard={server.url('/json')}", pinboard_token=KEY).tags_for(urls, soon())
    assert tags == {urls[0]: (("ocean", "pinboard"),)}
    assert len(server.requests) == 2


# ddgs makes its own requests, so a package of that name stands in for it.
FAKE_DDGS = """
import json, os
from ddgs.exceptions import *
class DDGS:
    def __init__(self, timeout): pass
    def text(self, query, region, backend, page, max_results):
        assert (backend, region) == ("one", "se-sv")
        reply = (json.loads(os.environ["REPLIES"]) + ["No results found."])[page - 1]
        if isinstance(reply, str):
            raise (TimeoutException if "timed out" in reply else DDGSException)(reply)
        return reply
"""


@pytest.mark.parametrize(
    ("replies", "status"),
    [([1, 2], "ok"), ([], "empty"), (["timed out"], "failed"), ([None], "failed")],
)
def test_ddgs(stair, serve, seed, replies, status):
    server, package = serve({"*": shore_page}), Path("packages/ddgs").absolute()
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(FAKE_DDGS)
    (package / "engines.py").write_text("ENGINES = {'text': {'one': 0, 'wikipedia': 0}}")
    errors = "class DDGSException(Exception): pass\nclass TimeoutException(DDGSException): pass"
    (package / "exceptions.py").write_text(errors)
    pages = [[{"href": server.url(f"/{r}"), "title": TOPIC}] if r in (1, 2) else r for r in replies]
    env = {"STAIR_OFFLINE": "0", "STAIR_LANGUAGE": "sv", "REPLIES": json.dumps(pages)}
    env |= importable(package.parent)
    run, statuses = crawl(stair, ["ddgs"], seed, "--site=127.0.0.1", env=env)
    assert statuses["ddgs"]["status"] == status
    assert len(run.json["pages"]) == (3 if status == "ok" else 1)


def test_the_real_ddgs_takes_our_call_and_hides_a_block(monkeypatch):
    http = pytest.importorskip("ddgs.http_client")
    asked = []

    def blocked(self, *args, **kwargs):
        asked.append(str((args, kwargs)))
        return SimpleNamespace(status_code=429, text="<p>Blocked</p>")

    monkeypatch.setattr(http.HttpClient, "request", blocked)
    (status,) = check_sources(Settings.load(offline=False), ["ddgs"])
    assert (status.status, "block" in status.detail) == ("empty", True)
    assert asked and not any("pedia" in request for request in asked)
