"""What a crawl finds its way to, what it leaves, and when it stops."""

import re

import pytest

from stair import CrawlOptions, Library, Ranking, ReportOptions
from stair.model import Notice
from tests.crawling import INDEX, crawl, kept, names, page, stored
from tests.servers import Reply, article, redirect
from tests.shore import name, prose

TOPIC = "tide pools"


def about(subject, title, *links, head=""):
    return article(title, *prose(subject, title), links=links, head=head)


def endless(subject, anchor="More"):
    """A route for a site that has no end, whose pages are all on one subject."""

    def route(request):
        links = [(f"{request.path.rstrip('/')}/{name(n)}", anchor) for n in range(4)]
        return about(subject, f"Notes {request.path}", *links)

    return route


def notices(heard):
    return " ".join(event.text for event in heard if isinstance(event, Notice))


def test_a_narrow_subject_stops_early_unless_a_number_of_pages_is_given(serve):
    links = [(f"/{name(n)}", "More") for n in range(4)]
    server, heard = serve({"/own": about(TOPIC, "Tide pools", *links), "*": endless("taxes")}), []
    result = crawl(server.url("/own"), listener=heard.append)
    assert result.stopped == "frontier cold"
    assert 40 <= len(server.paths) <= 80
    assert "give a number of --pages" in notices(heard)

    again = crawl(server.url("/own"), pages=200)
    assert (again.stopped, len(again.pages)) == ("page limit", len(result.pages) + 200)


def test_a_broad_subject_spends_the_default_budget(serve):
    def route(request):
        return page(request.path, *(f"{request.path.rstrip('/')}{path}" for path in names(4)))

    result = crawl(serve({"*": route}).url("/a"))
    assert (result.stopped, len(result.pages)) == ("page limit", 200)


def test_a_crawl_that_stopped_early_follows_new_links_the_next_time(serve):
    links = [(f"/{name(n)}", "More") for n in range(4)]
    server = serve({"/own": about(TOPIC, "Tide pools", *links), "*": endless("taxes")})
    assert crawl(server.url("/own")).stopped == "frontier cold"
    server.routes["/own"] = about(TOPIC, "Tide pools", *links, ("/new", "New tide pools"))
    server.routes["/new"] = page("new")
    assert "/new" in kept(crawl(server.url("/own")))


def manual(serve, entrance, routes):
    """A site whose front page leads to endless other matter, and perhaps to its `entrance`."""
    links = [*((f"/news/{name(n)}", "News") for n in range(30)), *entrance]
    front = about("taxes", f"Welcome, in {len(links)} links", *links)
    server = serve({"/": front, "/ch/kq": page("the key"), "*": endless("taxes")} | routes)
    server.routes.setdefault("/robots.txt", Reply("", 404))
    return server


def test_each_named_site_is_searched_through_its_index_and_one_with_nothing_is_named(serve):
    rich = serve({"*": endless(TOPIC, "Life in tide pools")})
    entries = [(f"/ch/{name(n)}#a", "payroll") for n in range(100)]
    entries += [("/ch/kq#a", "ledger"), ("/ch/kq#b", "pools"), ("/ch/kq#c", "tide_table")]
    listed = "".join(f'<li><a href="{url}">{term}</a></li>' for url, term in entries)
    index = article("Index", f"The terms of this manual, in order.<ul>{listed}</ul>")
    indexed, barren = manual(serve, [("/terms", "Index")], {"/terms": index}), manual(serve, [], {})
    heard = []
    result = crawl(rich.url(), indexed.url(), barren.url(), pages=60, listener=heard.append)
    assert indexed.url("/ch/kq") in {one.url for one in result.pages}
    assert re.findall(r"(\S+) gave no page", notices(heard)) == [barren.url("")]


@pytest.mark.parametrize("announced", [True, False])
def test_a_seeds_site_is_searched_through_its_sitemap(serve, announced):
    listed = "".join(f"<url><loc>/{path}</loc></url>" for path in ("about", "x/tide-pools"))
    routes = {"/sitemap.xml": Reply(f"<urlset>{listed}</urlset>"), "/x/tide-pools": page("x")}
    routes |= {"/robots.txt": Reply("Sitemap: /sitemap.xml")} if announced else {}
    rich = serve({"*": endless(TOPIC, "Life in tide pools")})
    assert "/x/tide-pools" in kept(crawl(rich.url(), manual(serve, [], routes).url(), pages=80))


def test_a_list_of_pages_is_not_blamed_for_missing_the_topic(serve):
    heard = []
    crawl(manual(serve, [], {}).url(), depth=0, listener=heard.append)
    assert not notices(heard)


def feed(*paths):
    items = "".join(f"<item><title>A note</title><link>{path}</link></item>" for path in paths)
    xml = f'<rss version="2.0"><channel><title>Notes</title>{items}</channel></rss>'
    return Reply(xml, content_type="application/rss+xml")


def test_a_digest_follows_a_feed(serve):
    kelp = about(TOPIC, "Kelp in tide pools")
    server = serve({"/feed": feed("/a"), "/a": page("a"), "/b": kelp})
    library = Library(INDEX)
    library.add_interest(TOPIC, CrawlOptions(seeds=[server.url("/feed")]))

    def printed():
        (done,) = library.digest("reading", suffix=".html")
        assert not done.error
        return [one.url for one in done.report.articles] if done.report else []

    assert printed() == [server.url("/a")]
    assert printed() == []
    server.routes["/feed"] = feed("/b", "/a")
    assert printed() == [server.url("/b")]


def paged(serve):
    def part(number, subject):
        head = '<link rel="canonical" href="/story">'
        head += f'<link rel="next" href="/story?page={number + 1}">' * (number < 3)
        return article("Tide pools", *prose(subject, number), f"Page {number} of 3", head=head)

    parts = {"/story": part(1, TOPIC), "/story?page=2": part(2, "baking")}
    return serve(parts | {"/story?page=3": part(3, "taxes")})


@pytest.mark.parametrize("seeds", [["/story"], ["/story?page=2", "/story"]])
def test_later_pages_with_the_first_ones_title_and_canonical_are_kept(serve, seeds):
    server = paged(serve)
    assert kept(crawl(*map(server.url, seeds), depth=0)) == set(server.routes)


def test_adding_an_article_adds_its_later_pages(serve):
    server = paged(serve)
    assert Library(INDEX).add(server.url("/story")).pages == 3
    assert prose("taxes", 3)[0] in stored(server.url("/story?page=3")).text


def test_frames_and_script_redirects_lead_to_the_text(serve):
    server = serve(
        {
            "/": '<title>Moved</title><script>location.href = "/frames";</script>',
            "/frames": '<title>Guide</title><iframe src="/text" width="900" height="900"></iframe>',
            "/text": page("text"),
        }
    )
    assert "/text" in kept(crawl(server.url(), depth=0))


def versions(serve):
    names = ("v1", "v2", "latest")
    links = [(f"/docs/{one}/pools", f"Tide pools {one}") for one in names]
    routes = {url: page("pools", more=f"This is of {url}.") for url, _ in links}
    return serve(routes | {"/": about(TOPIC, "Manual", *links)})


def test_only_the_current_version_is_fetched(serve):
    server = versions(serve)
    result = crawl(server.url())
    assert set(server.paths) == {"/", "/docs/latest/pools"}
    assert result.skipped == {"other language or version": 2}


def test_another_version_is_fetched_if_it_was_asked_for_or_the_current_one_is_gone(serve):
    server = versions(serve)
    server.routes["/docs/v1/"] = server.routes["/"]
    assert kept(crawl(server.url("/docs/v1/"))) == {"/docs/v1/", "/docs/v1/pools"}
    server = versions(serve)
    del server.routes["/docs/latest/pools"]
    assert "/docs/v2/pools" in kept(crawl(server.url(), topic="pools"))


def test_numbered_lessons_are_not_versions(serve):
    texts = ["Limpets graze on algae at night.", "Crabs hide under weed.", "Kelp needs cold water."]
    routes = {f"/lessons/1.{n}/": article("Tide pools", text) for n, text in enumerate(texts)}
    server = serve(routes | {"/": about(TOPIC, "Course", *((url, "Lesson") for url in routes))})
    crawl(server.url())
    assert Library(INDEX).query("pools").total == 4


def test_stored_versions_are_one_hit_and_it_is_the_current_one(serve):
    server, library = versions(serve), Library(INDEX)
    library.add(*(server.url(path) for path in server.routes if "docs" in path))
    (hit,) = library.query("limpets").hits
    assert (hit.page.url, len(hit.also_at)) == (server.url("/docs/latest/pools"), 2)


SAID = {
    "en": "The tide pools of {} hold anemones and crabs, which feed when the sea comes in again.",
    "de": "Die Gezeitentümpel von {} sind voller Krebse, die bei der Flut auf die Jagd gehen.",
    "fr": "Les mares de {} abritent des crabes, qui se nourrissent quand la mer est de retour.",
}


def translated(language, place, links, head=""):
    text = article(f"{place} ({language})", *[SAID[language].format(place)] * 3, links=links)
    return text.replace('lang="en"', f'lang="{language}"').replace("</head>", f"{head}</head>")


@pytest.mark.parametrize(("topic", "language"), [(TOPIC, "en"), ("Gezeitentümpel", "de")])
def test_a_site_in_several_languages_is_read_in_the_topics(serve, topic, language):
    places = [name(n) for n in range(30)]

    def route(request):
        code, place = request.path.strip("/").split("/")
        links = [(f"/{other}/{place}", other) for other in SAID]
        return translated(code, place, [*links, *((f"/{code}/{one}", one) for one in places)])

    server, library = serve({"*": route, "/robots.txt": ""}), Library(INDEX)
    library.crawl(topic, CrawlOptions([server.url(f"/en/{places[0]}"), server.url("/de/start")]))
    assert {f"/{language}/{place}" for place in places} <= set(server.paths)
    assert len(server.paths) < 55
    report = library.report("book.html", ReportOptions(), topic=topic)
    assert {one.url.split("/")[3] for one in report.articles} == {language}


def test_a_translation_that_hreflang_names_takes_a_foreign_pages_place(serve):
    head = '<link rel="alternate" hreflang="en" href="/limpets">'
    server = serve(
        {
            "/": page("front", "/patelles"),
            "/patelles": translated("fr", "Brest", [], head),
            "/limpets": page("limpets"),
        }
    )
    assert kept(crawl(server.url())) == {"/", "/limpets"}


def test_no_synonyms_keeps_wordnet_out_of_the_crawl(serve):
    links = [("/a", "Anvil"), ("/z", "Physician")]
    server = serve({"/": about("baking", "Links", *links), "*": about("baking", "Other")})
    for index, synonyms, expected in (("with", True, "/z"), ("without", False, "/a")):
        options = CrawlOptions([server.url()], pages=2, ranking=Ranking(synonyms=synonyms))
        Library(index).crawl("doctor", options)
        assert server.paths[-1] == expected


def test_a_host_that_keeps_refusing_is_asked_no_more(serve):
    closed = serve({"*": Reply("", 403)}, host="127.0.0.2")
    resolver = serve({"*": lambda request: redirect(closed.url(request.path))}, host="127.0.0.3")
    links = [site.url(path) for site in (closed, resolver) for path in names(60)]
    server, heard = serve({"/": page("front", *links)}), []
    result = crawl(server.url(), sites=[f"127.0.0.{n}" for n in (1, 2, 3)], listener=heard.append)
    assert len(closed.paths) + len(resolver.paths) < 30
    assert result.skipped["host keeps refusing"] > 90
    assert f"Stopped asking {closed.url('')}, {resolver.url('')}" in notices(heard)


def test_script_only_pages_are_mentioned(serve):
    shell = '<title>App</title><div id="root"></div><script src="/app.js"></script>'
    server, heard = serve({"/": page("front", "/app"), "/app": shell}), []
    crawl(server.url(), listener=heard.append)
    assert "1 page had no text without scripts. Add --browser" in notices(heard)
