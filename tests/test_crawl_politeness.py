"""Where a crawl may go, and how it treats the hosts there."""

import gzip
import threading
import time
from itertools import pairwise

import pytest

from stair.errors import StairError, UsageError
from stair.model import Notice, Progress
from stair.net import pacing
from stair.settings import Settings
from tests.crawling import crawl, drip, kept, names, page, site, topics
from tests.servers import Reply, redirect


def text(body, status=200):
    return Reply(body, status, "text/plain")


def timed(routes, times):
    def answer(request):
        times.append(time.monotonic())
        reply = routes[request.path]
        return reply(request) if callable(reply) else reply

    return dict.fromkeys(routes, answer)


def test_robots_txt_holds_for_links_and_for_redirects(serve):
    rules = "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: Stair\nDisallow: /no\nAllow: /no/yes"
    server = serve(
        {
            "/robots.txt": redirect("/rules.txt"),
            "/rules.txt": text(rules + "\nDisallow: /*.cgi$\n" + "# padding\n" * 200_000),
            "/": page("front", "/no/a", "/no/yes", "/run.cgi", "/sly"),
            "/no/yes": page("yes"),
            "/sly": redirect("/no/b"),
        }
    )
    result = crawl(server.url())
    assert set(server.paths) == {"/rules.txt", "/", "/no/yes", "/sly"}
    assert result.skipped == {"robots.txt": 3}


@pytest.mark.parametrize(
    "rules",
    [
        "User-agent: *\r\nDisallow: /no".encode("utf-16"),
        "User-agent: stair/1.0\rDisallow: /no\r\rUser-agent: *\rAllow: /",
        "User-agent: st\nUser-agent: stairway\nDisallow: /\n\nUser-agent: *\nDisallow: /no",
    ],
)
def test_robots_txt_is_read_as_its_author_meant_it(serve, rules):
    server = serve({"/robots.txt": text(rules), "/": page("front", "/no")})
    assert crawl(server.url()).skipped == {"robots.txt": 1}


def test_a_robots_txt_that_redirects_out_of_reach_is_named_as_the_cause(serve):
    other = serve()
    server = serve({"/robots.txt": redirect(other.url("/robots.txt"))})
    with pytest.raises(StairError, match=r"robots\.txt unavailable: it redirects"):
        crawl(server.url())
    assert not other.requests


def test_a_site_is_one_whole_host(serve):
    server, heard = serve(site(1)), []
    crawl(server.url(), sites=[server.url("/docs/")], listener=heard.append)
    assert any(isinstance(event, Notice) and "whole host" in event.text for event in heard)
    with pytest.raises(UsageError, match="one host at a time"):
        crawl(server.url(), skip_sites=["a.example,b.example"])


def test_a_redirect_obeys_the_robots_txt_of_the_host_it_leads_to(serve):
    closed = serve({"/robots.txt": text("User-agent: *\nDisallow: /")}, host="127.0.0.2")
    server = serve({"/": page("front", "/out"), "/out": redirect(closed.url("/a"))})
    assert crawl(server.url(), sites=["127.0.0.1", "127.0.0.2"]).skipped == {"robots.txt": 1}
    assert closed.paths == []


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_missing_robots_txt_allows_everything(serve, status):
    server = serve(site(1) | {"/robots.txt": text("User-agent: *\nDisallow: /", status)})
    assert len(crawl(server.url()).pages) == 2


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/robots.txt": text("User-agent: *\nDisallow: /")}, "robots.txt. The site asks"),
        ({"/robots.txt": text("", 500)}, "robots.txt unavailable"),
        ({"/robots.txt": text("User-agent: *\nCrawl-delay: 3600")}, "asks for 3600 s"),
        ({"/": Reply("", 401)}, "needs a log-in"),
        ({}, "HTTP 404"),
        ({"/": Reply("", 429, headers={"Retry-After": 3600})}, "throttled"),
        (None, "connection refused"),
    ],
)
def test_no_page_at_all_is_an_error_that_names_the_cause(serve, routes, cause):
    server = serve(routes)
    if routes is None:
        server.close()
    with pytest.raises(StairError, match=cause):
        crawl(server.url())
    assert topics() == []


def test_offline_is_named_as_the_cause():
    with pytest.raises(StairError, match="STAIR_OFFLINE"):
        crawl("https://wiki.example/")
    with pytest.raises(StairError, match=r"(?i)offline"):
        crawl()
    with pytest.raises(UsageError, match="not a site"):
        crawl("https://wiki.example/", sites=["two words"])
    assert topics() == []


def test_crawl_delay_is_kept_even_on_loopback(serve):
    times = []
    server = serve(timed(site(3) | {"/robots.txt": text("User-agent: *\nCrawl-delay: 0.3")}, times))
    assert len(crawl(server.url()).pages) == 4
    assert min(b - a for a, b in pairwise(times)) >= 0.3


def test_other_machines_are_paced_each_by_itself(serve, monkeypatch):
    times = {"a.example": [], "b.example": []}

    def answer(request):
        times[request.headers["Host"]].append(time.monotonic())
        return page(request.target, *names(2))

    proxy = serve({"*": answer, "/robots.txt": text("")})
    monkeypatch.setenv("HTTP_PROXY", proxy.url())
    assert len(crawl("http://a.example/", "http://b.example/", settings=Settings()).pages) == 6
    first, second = times.values()
    assert min(b - a for host in (first, second) for a, b in pairwise(host)) >= 0.5
    assert max(first[0], second[0]) < min(first[-1], second[-1])


def test_a_host_that_is_always_busy_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_BACKOFF", 0.01)
    monkeypatch.setattr(pacing, "MAX_BACKOFF", 0.02)
    server = serve(site(60) | dict.fromkeys(names(60), Reply("", 503)))
    result = crawl(server.url(), strategy="breadth")
    assert result.skipped["throttled"] > 50
    assert len(server.paths) < 30


def test_a_crawl_delay_past_the_deadline_is_not_waited_for(serve):
    slow = serve(site(3) | {"/robots.txt": text("User-agent: *\nCrawl-delay: 9000")})
    result = crawl(slow.url(), serve(site(1)).url())
    assert (result.stopped, len(result.pages), slow.paths) == ("time limit", 2, [])


def test_a_resting_host_is_not_waited_for_once_the_budget_is_gone(serve):
    busy = serve({"/": Reply("", 429, headers={"Retry-After": 400})})
    events = []
    result = crawl(busy.url(), serve(site(9)).url(), pages=8, listener=events.append)
    assert (result.stopped, len(result.pages), busy.paths) == ("page limit", 7, ["/"])
    assert any("asks crawlers to wait" in e.text for e in events if isinstance(e, Notice))


@pytest.mark.parametrize("status", [429, 503])
def test_a_host_that_turns_us_away_is_left_for_as_long_as_it_asks(serve, status):
    times, replies = [], iter([Reply("", status, headers={"Retry-After": 1}), page("front")])
    server = serve(timed({"/": lambda _: next(replies)}, times))
    assert kept(crawl(server.url())) == {"/"}
    assert times[1] - times[0] >= 1


def test_a_host_that_hangs_holds_up_no_other_and_keeps_none_of_the_budget(serve):
    slow = serve({"/": page("slow", *names(40))} | dict.fromkeys(names(40), drip))
    quick, stop = serve(site(40), host="127.0.0.2"), threading.Event()
    result = crawl(
        slow.url(),
        quick.url(),
        pages=46,
        stop=stop,
        listener=lambda event: len(quick.paths) == 41 and stop.set(),
    )
    assert len(quick.paths) == 41
    assert len(slow.paths) == 5
    assert "too slow" not in result.skipped


def test_noindex_and_nofollow_in_markup_and_in_headers(serve):
    def meta(rule):
        return f'<meta name="robots" content="{rule}">'

    server = serve(
        {
            "/": page("front", "/a", "/b", "/c", "/d", "/e"),
            "/a": page("a", "/from-a", head=meta("noindex")),
            "/b": page("b", "/from-b", head=meta("nofollow")),
            "/c": Reply(page("c", "/from-c"), headers={"X-Robots-Tag": "stair: none"}),
            "/d": Reply(page("d"), headers={"X-Robots-Tag": "otherbot: noindex, nofollow"}),
            "/e": Reply(page("e"), headers={"X-Robots-Tag": "max-snippet: 5, noindex"}),
            "/from-a": page("from a"),
        }
    )
    result = crawl(server.url())
    assert kept(result) == {"/", "/b", "/d", "/from-a"}
    assert result.skipped == {"noindex": 3}


def test_a_seed_opens_its_own_port_and_no_other(serve):
    other = serve(site(1))
    links = [other.url(), "/out", "https://wiki.example/"]
    server = serve({"/": page("front", *links), "/out": redirect(other.url("/aaa"))})
    result = crawl(server.url(), settings=Settings())
    assert result.skipped == {"private address": 2, "outside a local crawl": 1}
    assert not other.requests


def test_site_and_skip_site_hold_for_seeds_links_and_redirects(serve):
    named, skipped = serve(site(0)), serve(site(0))
    outside = serve(site(0), host="127.0.0.2")
    links = [named.url(), skipped.url("/a"), outside.url("/a"), "/b", "/c"]
    routes = {"/b": redirect(skipped.url("/b")), "/c": redirect(outside.url("/c"))}
    server = serve(routes | {"/start": page("start", *links)})
    seeds = [server.url("/start"), skipped.url(), outside.url()]
    events = []
    result = crawl(
        *seeds,
        sites=["127.0.0.1"],
        skip_sites=[f"127.0.0.1:{skipped.port}"],
        listener=events.append,
    )
    assert kept(result) == {"/start", "/"}
    assert result.skipped == {"in --skip-site": 3, "outside --site": 3}
    assert skipped.requests == outside.requests == []
    assert sum("Skipped" in e.text for e in events if isinstance(e, Notice)) == 2
    assert [e for e in events if isinstance(e, Progress)][-1].best[0].startswith("Tide pools")


def test_sitemaps_find_unlinked_pages_of_a_named_site(serve):
    server = serve({"/": page("front"), "/pool?a=1&b=2": page("one"), "/tide": page("two")})
    index = "".join(f"<sitemap><loc>{server.url(p)}</loc></sitemap>" for p in ("/x.gz", "/t", "/i"))
    urls = f"<urlset><url><loc>\n{server.url('/pool?a=1&amp;b=2')}\n</loc></url></urlset>"
    server.routes |= {
        "/robots.txt": text(f"Sitemap: {server.url('/i')}"),
        "/i": text(f"<sitemapindex>{index}</sitemapindex>"),
        "/x.gz": Reply(gzip.compress(urls.encode()), content_type="application/gzip"),
        "/t": text(f"{server.url('/tide')}\r\n"),
    }
    result = crawl(server.url(), sites=["127.0.0.1"], pages=3)
    assert kept(result) == {"/", "/pool?a=1&b=2", "/tide"}
    assert server.paths.count("/i") == 1


def test_a_sitemap_may_have_prefixes_and_relative_addresses(serve):
    entry = "<s:url><s:loc>../tide</s:loc><image:loc>/a.png</image:loc></s:url>"
    server = serve(
        {
            "/": page("front"),
            "/tide": page("two"),
            "/sitemap.xml": text("<s:sitemapindex><s:loc>/maps/1</s:loc></s:sitemapindex>"),
            "/maps/1": text(f"<s:urlset>{entry}</s:urlset>"),
        }
    )
    assert kept(crawl(server.url(), sites=["127.0.0.1"])) == {"/", "/tide"}
    assert "/a.png" not in server.paths


def test_a_named_site_with_no_seed_is_entered_by_its_front_page(serve):
    server = serve(site(2))
    assert len(crawl(sites=[f"127.0.0.1:{server.port}"]).pages) == 3
