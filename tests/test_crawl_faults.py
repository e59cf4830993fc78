"""A crawl keeps going through passing faults, and a failed one loses nothing."""

import pytest

from stair import CrawlOptions, Library
from stair.errors import StairError
from stair.net import polite
from stair.net.urls import from_user, normalise
from tests.crawling import INDEX, crawl, kept, page, site, stored
from tests.servers import Reply, article, redirect
from tests.shore import prose

TOPIC = "tide pools"


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(polite, "FIRST_BACKOFF", 0.01)


@pytest.mark.parametrize("fault", [Reply("", 500), Reply("", 502), None])
@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_seed_and_a_robots_txt_are_tried_again(serve, path, fault):
    server, faults = serve(site(1) | {"/robots.txt": ""}), [fault] * 3
    good = server.routes[path]
    server.routes[path] = lambda _: faults.pop() if faults else good
    assert kept(crawl(server.url())) == {"/", "/aaa"}


def test_retries_end_with_the_time_and_name_the_fault(serve, monkeypatch):
    monkeypatch.setattr(polite, "FIRST_BACKOFF", 60)
    server = serve({"/": Reply("", 502)})
    with pytest.raises(StairError, match="HTTP 502"):
        crawl(server.url(), seconds=30)
    assert server.paths == ["/"]


@pytest.mark.parametrize("by_way_of", [None, "/consent"])
def test_a_cookie_wall_is_passed_and_the_cookie_stays_with_its_site(serve, by_way_of):
    other = serve({"/": page("other")}, host="127.0.0.2")
    pages = {"/": page("front", "/a", other.url()), "/a": page("a")}

    def wall(request):
        if request.headers["Cookie"] == "seen=1":
            return pages[request.path]
        if by_way_of and request.path != by_way_of:
            return redirect(by_way_of)
        return Reply("", 302, headers={"Location": "/", "Set-Cookie": "seen=1; Path=/"})

    server = serve(dict.fromkeys(["/", "/a", "/consent"], wall))
    result = crawl(server.url(), sites=["127.0.0.1", "127.0.0.2"])
    assert (len(result.pages), result.skipped) == (3, {})
    assert not any(request.headers["Cookie"] for request in other.requests)


@pytest.mark.parametrize(
    "wrong", [{"seeds": ["./missing.txt"]}, {"sources": ["nonesuch"]}, "dead seed"]
)
def test_a_failed_crawl_keeps_the_topics_seeds_and_options(serve, wrong):
    server, library = serve(site(2)), Library(INDEX)
    options = CrawlOptions(seeds=[server.url()], depth=3)
    library.crawl(TOPIC, options)
    if wrong == "dead seed":
        library.crawl(TOPIC, CrawlOptions(seeds=[server.url("/typo")]))
    else:
        with pytest.raises(StairError):
            library.crawl(TOPIC, CrawlOptions(**wrong))
    assert library.last_crawl(TOPIC) == options

    moved = CrawlOptions(seeds=[server.url("/aaa")])
    library.crawl(TOPIC, moved)
    assert library.last_crawl(TOPIC) == moved


@pytest.mark.parametrize(
    "answer",
    [article("Down for maintenance", "We will be back soon."), article("Hm", "Kaputt. Bis bald.")],
)
def test_a_worse_copy_is_counted_and_the_good_one_stays(serve, answer):
    server = serve({"/": article("Tide pools", *prose(TOPIC, 1, paragraphs=8))})
    crawl(server.url())
    before = stored(server.url())
    server.routes["/"] = answer
    result = crawl(server.url())
    assert (kept(result), sum(result.skipped.values())) == ({"/"}, 1)
    assert stored(server.url()) == before


def test_a_huge_address_is_refused_unread(monkeypatch):
    monkeypatch.setattr("stair.net.urls.normalize_url", pytest.fail)
    huge = "".join(chr(0x4E00 + n % 20_000) for n in range(1_000_000))
    assert normalise(f"http://{huge}.example/") is from_user(huge) is None


def test_verbose_shows_each_request_and_decision_and_no_secret(serve, stair):
    server = serve({"/": page("front", "/gone?sig=hunter2", "/a.zip")})
    seed = server.url("/?access_token=hunter2").replace("//", "//me:hunter2@")
    said = stair("crawl", TOPIC, "--seed", seed, "--verbose").err
    for line in (
        f"GET {server.url('/robots.txt')}: HTTP 404",
        f"Kept {server.url('/?access_token=…')}: score",
        f"Skipped {server.url('/gone?sig=…')}: HTTP 404",
        f"Skipped {server.url('/a.zip')}: unsupported type",
    ):
        assert line in said
    assert "hunter2" not in said
    assert "GET" not in stair("crawl", TOPIC, "--seed", seed).err
