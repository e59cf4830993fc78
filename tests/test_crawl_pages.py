"""What a crawl spends its budget and time on, and what it keeps."""

import io
import os
import random
import shutil
import threading
import time

import pytest
from PIL import Image

from stair import CrawlOptions, Library
from stair.crawl.single import fetch_pages
from stair.errors import StairError
from stair.extract import workers
from stair.model import Body
from stair.net import transport
from stair.processes import Pool
from stair.settings import Settings
from stair.store import record
from stair.store.store import Store
from tests.crawling import INDEX, crawl, drip, kept, names, page, site, stored
from tests.servers import Reply, article, redirect


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


@pytest.mark.parametrize("pages", [1, 15, 40])
def test_the_page_limit_is_met_exactly(serve, pages):
    server = serve(site(60))
    result = crawl(server.url(), pages=pages)
    assert (result.stopped, len(result.pages), len(server.paths)) == ("page limit", pages, pages)


def test_redirects_and_retries_count_against_the_limit(serve):
    server = serve(site(60))
    for path in names(60)[::2]:
        server.routes |= {path: redirect(f"{path}/"), f"{path}/": page(path)}
    server.routes["/aab"] = lambda request: None  # hangs up
    result = crawl(server.url(), pages=30, strategy="breadth")
    assert len(server.paths) == 30
    assert server.paths.count("/aab") == 2
    assert len(result.pages) >= 18


def test_the_users_seeds_come_first_and_at_depth_0_are_all_kept(serve):
    notes = {path: article(f"Note {path}", f"Buy {path}.") for path in names(20)}
    server = serve(notes | {"/": page("front", "/more"), "/more": page("more")})
    seeds = [server.url(path) for path in ["/", *notes]]
    result = crawl(*seeds, depth=0)
    assert kept(result) == set(server.paths) == {"/", *notes}
    assert (result.stopped, result.skipped) == ("no links left", {"too deep": 1})

    second = serve(server.routes)
    crawl(*(second.url(path) for path in ["/", *notes]), topic="pools")
    assert second.paths[-1] == "/more"


def test_the_best_links_are_fetched_first_wherever_they_stand(serve):
    dull = [(path, "tax forms") for path in names(50)]
    front = article(
        "Links", "Some things that are worth a look.", links=[*dull, ("/z", "tide pools")]
    )
    server = serve({"/": front, "/z": page("z")})
    assert kept(crawl(server.url(), pages=2)) == {"/", "/z"}


def test_a_link_in_the_article_goes_before_one_in_the_menu(serve):
    menu = '<a href="/a">tide pools a</a>'
    front = page("front", "/z").replace("<body>", f"<body><nav>{menu}</nav>")
    server = serve({"/": front, "/a": page("a"), "/z": page("z")})
    assert kept(crawl(server.url(), pages=2)) == {"/", "/z"}


def test_the_same_web_gives_the_same_crawl_however_its_answers_are_timed(serve):
    paths, chance = names(80), random.Random(1)
    pages = {path: page(path, *chance.sample(paths, 6)) for path in paths}

    def answer(request):
        time.sleep(chance.random() / 50)
        return pages[request.path]

    server = serve(dict.fromkeys(paths, answer))
    first = crawl(server.url("/aaa"), pages=50)
    shutil.rmtree(INDEX)
    assert crawl(server.url("/aaa"), pages=50) == first


def test_plain_text_is_a_page(serve):
    notes = Reply(
        "Caf\xe9 by the tide pools.".encode("latin-1"), 200, "text/plain; charset=latin-1"
    )
    server = serve({"/": page("front", "/notes.txt"), "/notes.txt": notes})
    crawl(server.url())
    assert "Café" in stored(server.url("/notes.txt")).text


def test_a_crawl_goes_on_when_its_workers_die(serve):
    server = serve(site(20))
    with Pool() as pool:
        server.routes["/aae"] = lambda _: [pool.submit(os._exit, 1) for _ in range(4)] and page("e")
        assert len(crawl(server.url(), pool=pool).pages) == 21


def test_time_ends_a_crawl_whose_workers_hang(serve):
    with Pool() as pool:
        hung = [pool.submit(time.sleep, 600) for _ in range(pool.size)]
        with pytest.raises(StairError, match="more --time"):
            crawl(serve(site(1)).url(), pool=pool, seconds=1)
        assert not any(task.done() for task in hung)


def test_time_ends_a_crawl_whose_requests_never_finish(serve):
    server = serve({"/": page("front", "/a", "/b"), "/a": drip, "/b": drip})
    result = crawl(server.url(), seconds=4)
    assert (result.stopped, kept(result)) == ("time limit", {"/"})
    assert result.skipped == {"out of time": 2}


def test_each_bad_address_costs_one_page_and_has_its_reason(serve, monkeypatch):
    monkeypatch.setattr(transport, "FIRST_SECONDS", 2)
    bad = {
        "/huge": Reply("x", headers={"Content-Length": 300_000_000}),
        "/drip": drip,
        "/loop": redirect("/loop"),
        "/film": Reply(b"\0", content_type="video/mp4"),
        "/gone": Reply("", 410),
        "/soft": article("Page not found", "Sorry, the page that you asked for does not exist."),
    }
    server = serve(bad | {"/": page("front", *bad, "/setup.exe", "/a"), "/a": page("a")})
    result = crawl(server.url(), strategy="breadth")
    assert kept(result) == {"/", "/a"}
    assert sorted(server.paths) == sorted(["/", "/a", *bad])
    once = ["too large", "too slow", "redirect loop", "HTTP 410", "soft 404"]
    assert result.skipped == dict.fromkeys(once, 1) | {"unsupported type": 2}


def test_a_page_has_one_entry_and_is_found_by_all_its_addresses(serve):
    others = ["/old", "/copy", "/amp", "/refresh"]
    server = serve(
        {
            "/": page("front", "/old", "/a", "/a?utm_source=feed#top", *others),
            "/a": page("a"),
            "/old": redirect("/a", 301),
            "/copy": page("a"),
            "/amp": page("a", head=canonical("/a"), more="Read in our app."),
            "/refresh": '<meta http-equiv="refresh" content="0; url=/a">',
        }
    )
    result = crawl(server.url(), strategy="breadth")
    assert kept(result) == {"/", "/a"}
    assert result.skipped == {"duplicate": 4}
    assert server.paths.count("/a") == 1
    assert {stored(server.url(path)).url for path in others} == {server.url("/a")}
    assert "our app" not in stored(server.url("/a")).text


def test_a_copy_that_comes_first_is_stored_under_its_canonical_address(serve):
    server = serve({"/print": page("a", "/a", head=canonical("/a")), "/a": page("a")})
    assert kept(crawl(server.url("/print"))) == {"/a"}
    assert stored(server.url("/print")).url == server.url("/a")


def test_a_site_that_names_one_canonical_for_all_its_pages_keeps_them(serve):
    tides = article("Tides", "Moon and sun pull upon oceans.", head=canonical("/start"))
    server = serve({"/start": page("start", "/tides"), "/tides": tides})
    assert kept(crawl(server.url("/start"))) == {"/start", "/tides"}


def test_a_page_cannot_take_another_sites_address(serve):
    honest = serve({"/a": page("honest"), "/b": page("also honest")})
    claims = {
        path: page(f"forged {path}", head=canonical(honest.url(path))) for path in honest.routes
    }
    forger = serve(claims)
    result = crawl(honest.url("/a"), forger.url("/a"), forger.url("/b"))
    assert len(result.pages) == 3
    assert "forged" not in stored(honest.url("/a")).text
    assert stored(honest.url("/b")) is None


def test_a_redirect_that_only_adds_a_session_id_is_followed(serve):
    server = serve({"/": redirect("/?PHPSESSID=7"), "/?PHPSESSID=7": page("front")})
    assert kept(crawl(server.url())) == {"/"}


def test_two_pages_that_redirect_to_each_other_end(serve):
    server = serve({"/": page("front", "/a", "/b"), "/a": redirect("/b"), "/b": redirect("/a")})
    result = crawl(server.url())
    assert (kept(result), result.stopped) == ({"/"}, "no links left")
    assert result.skipped["redirect loop"] == 1


def picture():
    file = io.BytesIO()
    Image.effect_noise((400, 300), 40).save(file, "PNG")
    return file.getvalue()


def illustrated(serve):
    private = serve({"*": Reply(picture(), content_type="image/png")})
    sources = ["/photo", "/hidden/photo.png", private.url("/photo.png")]
    figures = "".join(f'<img src="{source}" alt="A crab">' for source in sources)

    def photo(request):
        return Reply(picture(), 200 if request.headers["Referer"] else 403, "text/plain")

    rules = Reply("User-agent: *\nDisallow: /hidden")
    return serve({"/": page("front", more=figures), "/photo": photo, "/robots.txt": rules}), private


def test_images_of_chosen_pages_are_fetched_by_the_same_rules_and_apart_from_the_budget(serve):
    server, private = illustrated(serve)
    result = Library(INDEX).crawl("tide pools", CrawlOptions([server.url()], pages=1))
    assert result.skipped == {"image: robots.txt": 1, "image: private address": 1}
    assert not private.requests
    Library(INDEX).crawl("tide pools", CrawlOptions([server.url()], pages=1))
    assert server.paths.count("/photo") == 1
    with record.reading(INDEX) as reader:
        assert [image.width for image in reader.images.of_page(1)] == [400]


def test_single_pages_are_fetched_with_their_images_and_no_links(serve):
    server, _ = illustrated(serve)
    server.routes |= {"/old": redirect("/"), "/note": article("Note", "Hi.", links=[("/x", "x")])}
    urls, settings = [server.url(p) for p in ("/old", "/note", "/gone")], Settings(offline=True)
    with Store.writing(INDEX, settings) as store:
        found = dict(fetch_pages(store, [*urls, "mailto:me"], settings))
        assert store.record.images.get(server.url("/photo"))
    assert [str(found[url]) for url in (urls[2], "mailto:me")] == ["HTTP 404", "bad address"]
    assert stored(urls[0]).url == server.url()
    assert stored(urls[1]).title == "Note"
    assert "/x" not in server.paths


def test_a_stream_is_extracted_in_order_and_a_bad_item_costs_only_itself():
    items = [(f"http://a.example{path}", Body(page(path).encode())) for path in names(40)]
    items[3] = (items[3][0], Body(b"%PDF-broken"))
    results = list(workers.extract_all(iter(items)))
    assert [(url, body) for url, body, _ in results] == items
    assert [n for n, (*_, result) in enumerate(results) if isinstance(result, Exception)] == [3]


def test_stopping_while_a_source_hangs_leaves_nothing_behind(serve):
    stop = threading.Event()
    engine = serve({"*": lambda request: stop.set() or drip(request)})
    result = crawl(sources=[f"searxng={engine.url()}"], stop=stop)
    assert (result.stopped, result.pages) == ("stopped", ())
