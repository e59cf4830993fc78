"""What the seeder makes of several sources: choosing them, fusing, judging and asking again."""

import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stair.errors import StairError, UsageError
from stair.sources.engines.pinboard import Pinboard
from stair.sources.service import Service
from tests.fake_sources import FAKES, TOPIC, Hit, answer, seeder, shore_page, soon
from tests.servers import Reply, json_reply

DEFAULTS = ["wikipedia", "mwmbl", "hackernews", "openalex"]
TAXES = [Hit(f"https://tax.example/{n}", f"Tax form {n}", "How to file a return") for n in range(9)]


def pools(*names):
    return [Hit(f"https://{name}.example/", "Tide pools", "Anemones and crabs") for name in names]


def urls(found):
    return [item.url for item in found]


def names(asker):
    return [status.name for status in asker.statuses]


def test_which_sources_are_asked():
    assert names(seeder()) == DEFAULTS
    assert names(seeder(seeds=["example.org"])) == []
    assert names(seeder("arXiv", "arxiv")) == ["arxiv"]
    assert names(seeder("+arxiv", seeds=["example.org"])) == [*DEFAULTS, "arxiv"]
    assert names(seeder("+wikipedia=localhost:1")) == [*DEFAULTS[1:], "wikipedia"]
    assert names(seeder(brave_key="k", searxng_url="localhost:1")) == [
        *DEFAULTS,
        "searxng",
        "brave",
    ]


def test_ddgs_is_asked_only_by_name(monkeypatch):
    Path("ddgs.py").touch()
    monkeypatch.syspath_prepend(Path.cwd())
    assert names(seeder(offline=False)) == DEFAULTS
    assert names(seeder("+ddgs")) == [*DEFAULTS, "ddgs"]


@pytest.mark.parametrize(
    "spec", ["google", "", "searxng=", "searxng=ftp://a.example", "curlie=a.example"]
)
def test_a_wrong_source_is_wrong_usage(spec):
    with pytest.raises(UsageError, match="source"):
        seeder(spec)


@pytest.mark.parametrize(
    "seed", ["links.txt", "Bookmarks.HTML", "saved/links", "./a.b", "~/x", "links"]
)
def test_a_missing_file_is_not_taken_for_a_host(seed):
    with pytest.raises(StairError, match="no file"):
        seeder(seeds=[seed])


def test_a_seed_needs_no_scheme():
    given = ["example.org/links.txt", "localhost:8000", "HTTP://Example.org", "http://example.org/"]
    expected = ["https://example.org/links.txt", "http://localhost:8000/", "http://example.org/"]
    assert urls(seeder(seeds=given).ask(TOPIC, soon())) == expected


def test_lists_are_fused_by_rank_and_copies_are_merged(serve):
    copy = Hit("http://www.both.example", "Tide pools", "", ["Shore"])
    own = Hit("https://own.example/", "Tide pools", "", ["Ocean"])
    asker = seeder(
        answer(serve(), "searxng", [pools("one", "both", "last")]),
        answer(serve(), "openalex", [[*pools("two"), copy, own]]),
        seeds=["own.example"],
    )
    seeds = asker.ask(TOPIC, soon())
    assert urls(seeds) == urls(pools("own", "both", "one", "two", "last"))
    assert (seeds[0].sources, seeds[0].tags) == (("user", "openalex"), (("Ocean", "openalex"),))
    assert (seeds[1].sources, seeds[1].tags) == (("searxng", "openalex"), (("Shore", "openalex"),))
    assert seeds[1].score == 1 > seeds[2].score > seeds[4].score > 0
    assert [status.seeds for status in asker.statuses] == [3, 3]


def test_a_source_with_nothing_on_the_topic_spends_no_budget(stair, serve):
    good, bad = serve({"*": shore_page}), serve({"*": shore_page})
    titles = ("Connection pools in Postgres", "A new text editor", "Why we left the cloud")
    stories = [Hit(bad.url(f"/{n}"), title) for n, title in enumerate(titles)]
    sources = (
        answer(good, "searxng", [[Hit(good.url("/cove"), "Tide pools", "Anemones")]]),
        answer(bad, "hackernews", [stories]),
    )
    run = stair("crawl", TOPIC, *(f"--source={spec}" for spec in sources), "--json")
    assert [source["status"] for source in run.json["sources"]] == ["ok", "empty"]
    assert {request.path for request in bad.requests} == {"/api/v1/search"}


def test_right_results_in_other_words_are_kept_behind_the_sure_ones(serve):
    unsaid = Hit("https://rocks.example/", "Life between the rocks")
    akin = Hit("https://crabs.example/", "Crabs", "The anemones that they live among")
    bare, joined = Hit("https://bare.example/", ""), Hit("https://tidepools.example/", "Welcome")
    asker = seeder(
        answer(serve(), "hackernews", [[unsaid, *pools("a"), joined]]),
        answer(serve(), "searxng", [[*TAXES, akin, bare, *pools("b")]]),
    )
    found = urls(asker.ask(TOPIC, soon()))
    assert set(found[:3]) == {*urls(pools("a", "b")), joined.url}
    assert set(found[3:]) == {unsaid.url, akin.url, bare.url}


def test_a_synonym_counts_as_the_topic_s_word(serve):
    doctors = Hit("https://a.example/", "Find a doctor", "Opening hours")
    asker = seeder(answer(serve(), "searxng", [[*TAXES, doctors]]))
    assert urls(asker.ask("physician", soon())) == [doctors.url]
    literal = seeder(answer(serve(), "searxng", [[*TAXES, doctors]]), synonyms=False)
    assert doctors.url not in urls(literal.ask("physician", soon()))


def test_with_nothing_better_a_few_unlikely_results_are_tried(serve):
    spec = answer(serve(), "searxng", [TAXES])
    seeds = seeder(spec).ask(TOPIC, soon())
    assert urls(seeds) == urls(TAXES[:5])
    assert max(seed.score for seed in seeds) <= 0.01
    assert len(seeder(spec, seeds=["own.example"]).ask(TOPIC, soon())) == 1


def test_an_endless_source_is_cut_short(serve):
    server = serve()
    pages = [pools(*(f"p{page}n{n}" for n in range(40))) for page in range(50)]
    assert len(seeder(answer(server, "searxng", pages)).ask(TOPIC, soon())) == 100
    assert len(server.requests) == 3


def test_sources_are_asked_at_once_and_a_silent_one_is_left_behind(serve):
    silent, quick, asked, over = serve(), serve(), threading.Event(), threading.Event()
    specs = f"mwmbl={silent.url()}", answer(quick, "searxng", [pools("a")])
    real = quick.routes["/search"]
    silent.routes["*"] = lambda request: asked.set() or (over.wait(30) and None)
    quick.routes["/search"] = lambda request: asked.wait(30) and real(request)
    asker = seeder(*specs)
    assert len(asker.ask(TOPIC, soon(2))) == 1
    over.set()
    assert [status.status for status in asker.statuses] == ["failed", "ok"]


def test_what_came_before_a_failure_is_kept(serve):
    server = serve()
    asker = seeder(answer(server, "searxng", [pools("a")]))
    first = server.routes["/search"]
    server.routes["/search"] = lambda r: first(r) if r.query["pageno"] == "1" else Reply("", 500)
    assert len(asker.ask(TOPIC, soon())) == 1
    assert (asker.statuses[0].status, "HTTP 500" in asker.statuses[0].detail) == ("ok", True)


def test_asking_again_gives_only_new_seeds_within_each_service_s_limits(serve):
    engine, paid, down = serve(), serve(), serve({"*": Reply("", 500)})
    specs = (
        answer(engine, "searxng", [pools("a")]),
        answer(paid, "brave", []),
        f"mwmbl={down.url()}",
    )
    asker = seeder(*specs)
    asker.ask(TOPIC, soon())
    limpets = Hit("https://limpets.example/", "Limpets and barnacles", "On wet rock")
    answer(engine, "searxng", [[*pools("a"), *TAXES, limpets]])

    assert urls(asker.ask_again(TOPIC, ["limpet", "barnacle", "kelp"], soon())) == [limpets.url]
    assert asker.ask_again(TOPIC, ["urchin"], soon()) == []
    queries = [r.query["q"] for r in engine.requests if r.query["pageno"] == "1"]
    assert queries == [TOPIC, "tide pools limpet barnacle", "limpet barnacle kelp"]
    assert (len(paid.requests), len(down.requests)) == (2, 1)
    assert asker.statuses[0].seeds == 2


def test_nothing_of_a_local_page_goes_to_an_outside_service(monkeypatch):
    sent = []
    monkeypatch.setattr(Service, "get_json", lambda self, params, *rest: sent.append(params) or [])
    monkeypatch.setattr(Pinboard, "searches", 3)
    asker = seeder("pinboard", seeds=["http://wiki.internal/plans"], pinboard_token="t")
    asker.ask("plans", soon())
    sent.clear()
    asker.ask_again("plans", ["merger"], soon())
    asker.tags_for(["http://wiki.internal/plans", "https://a.example/"], soon())
    assert [params.get("url") for params in sent] == ["https://a.example/"]


def test_of_more_bookmarks_than_pages_the_likeliest_come_first():
    links = [*urls(TAXES), "https://a.example/tide-pools"]
    Path("links").write_text("\n".join(links))
    assert urls(seeder(seeds=["links"]).ask(TOPIC, soon())) == links
    assert urls(seeder(seeds=["links"], pages=3).ask(TOPIC, soon())) == [links[-1], *links[:-1]]


FIELDS = [
    "results",
    "hits",
    "web",
    "query",
    "search",
    "url",
    "title",
    "content",
    "u",
    "d",
    "t",
    "best_oa_location",
    "keywords",
]
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["https://a.example/", "tide\0 pools\ud800\x1b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=12,
)
HITS = st.lists(
    st.dictionaries(st.sampled_from(FIELDS), VALUES).map(lambda d: {"url": "http://a.example"} | d)
)


@settings(suppress_health_check=list(HealthCheck), max_examples=30)
@given(reply=VALUES | HITS.map(lambda hits: {"results": hits, "hits": hits}))
def test_any_reply_gives_clean_seeds_or_a_status(serve, monkeypatch, reply):
    monkeypatch.setattr("stair.sources.service.time.sleep", lambda seconds: None)
    server = serve({"*": json_reply(reply)})
    asker = seeder(*(f"{name}={server.url()}" for name in FAKES))
    for seed in asker.ask(TOPIC, soon()):
        assert seed.url.startswith("http")
        assert f"{seed.title}{seed.snippet}".isprintable()
    assert all(status.seeds or status.detail for status in asker.statuses)
