"""The three strategies, on made-up webs: first in memory, then on several loopback hosts."""

import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stair import Library
from stair.crawl.strategies.choose import make_strategy
from stair.crawl.strategies.values import Visit
from stair.model import Link, Page, Seed, Tag
from stair.options import CrawlOptions
from stair.settings import Settings
from stair.text import wordnet
from tests.servers import article
from tests.shore import name, prose

TOPIC = "tide pools"
STRATEGIES = ["focused", "stair", "breadth"]


def url(path):
    return path if "//" in path else f"http://a.test/{path}"


def visit(path, subject=TOPIC, links=(), depth=0, **fields):
    links = [Link(url(link)) if isinstance(link, str) else link for link in links]
    return Visit(Page(url(path), text="\n".join(prose(subject, path)), **fields), links, depth)


def start(strategy="focused", seeds=("seed",), topic=TOPIC, words=None, interests=(), **options):
    options = CrawlOptions(strategy=strategy, **options)
    made = make_strategy(topic, options, Settings(), wordnet=words, interests=interests)
    made.add_seeds(Seed(url(seed), sources=("user",)) for seed in seeds)
    return made


def take(strategy, count=1000):
    return [c.url.removeprefix("http://a.test/") for c in strategy.take(count, lambda url: True)]


def explore(strategy, web, budget=200):
    """Crawl, four pages at a time. `web` gives a path's subject and links."""
    fetched = []
    while taken := strategy.take(min(4, budget - len(fetched)), lambda url: True):
        for address, depth in taken:
            fetched.append(address.removeprefix("http://a.test/"))
            strategy.visit(visit(fetched[-1], *web(fetched[-1]), depth))
    return fetched


@pytest.mark.parametrize("kind", STRATEGIES)
def test_the_users_seeds_come_first_and_in_order(kind):
    strategy = start(kind, seeds=[])
    strategy.add_seeds([Seed(url("found"), TOPIC, sources=("wikipedia",))])
    strategy.add_seeds(Seed(url(seed), sources=("user",)) for seed in ("z", "http://b.test/", "a"))
    assert take(strategy) == ["z", "http://b.test/", "a", "found"]
    assert strategy.state == "waiting"


@pytest.mark.parametrize("kind", STRATEGIES)
def test_depth_is_limited_and_what_lies_beyond_is_counted(kind):
    strategy = start(kind, depth=2)
    assert explore(strategy, lambda path: (TOPIC, [path + "x"])) == ["seed", "seedx", "seedxx"]
    assert (strategy.state, strategy.skipped) == ("empty", {"too deep": 1})


@pytest.mark.parametrize("kind", STRATEGIES)
def test_a_busy_host_is_passed_over_and_not_forgotten(kind):
    strategy = start(kind, seeds=["one", "two", "http://b.test/"])
    assert [c.url for c in strategy.take(9, lambda url: "b.test" in url)] == ["http://b.test/"]
    assert take(strategy) == ["one", "two"]


@pytest.mark.parametrize("kind", STRATEGIES)
@given(links=st.lists(st.lists(st.integers(0, 11), max_size=6), min_size=12, max_size=12))
def test_on_any_graph_no_page_is_given_twice_and_the_crawl_ends(kind, links):
    web = {name(n): (TOPIC, list(map(name, targets))) for n, targets in enumerate(links)}
    strategy = start(kind, seeds=[name(0)])
    fetched = explore(strategy, web.get)
    assert len(fetched) == len(set(fetched))
    assert strategy.state == "empty"
    if kind != "stair":
        assert {link for path in fetched for link in web[path][1]} <= set(fetched)


def test_breadth_first_goes_level_by_level_as_links_were_found():
    web = {"seed": ["z", "a"], "z": ["y"], "a": ["b"], "y": [], "b": []}
    fetched = explore(start("breadth"), lambda path: ("taxes", web[path]))
    assert fetched == ["seed", "z", "a", "y", "b"]


def test_stair_waits_for_a_level_then_takes_the_quarter_with_the_best_parents():
    strategy = start("stair", seeds=["good", "poor"])
    take(strategy)
    strategy.visit(visit("poor", "taxes", "abcdef"))
    assert (take(strategy), strategy.state) == ([], "waiting")
    strategy.visit(visit("good", TOPIC, "yz"))
    assert take(strategy) == ["y", "z"]
    assert strategy.skipped == {"not in the best quarter": 6}


def test_stair_resumes_within_the_same_quarter():
    strategy = start("stair")
    strategy.visit(visit("seed", TOPIC, "abcdefgh"))
    strategy.visit(visit("a", depth=1))
    assert take(strategy) == ["b"]


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (Link(url("z"), "Tide pools"), Link(url("a"), "Elsewhere")),
        (Link(url("z"), "Limpet and anemone"), Link(url("a"), "Payroll and ledger")),
        (Link(url("z"), "more", "on kelp and mussel"), Link(url("a"), "more", "on a tax refund")),
        (Link(url("tide-pools.html")), Link(url("about-us.html"))),
        (Link(url("z"), "More"), Link(url("a"), "More", in_body=False)),
    ],
)
def test_focused_judges_a_link_by_its_anchor_context_address_and_place(better, worse):
    strategy = start()
    strategy.visit(visit("other", "taxes"))
    strategy.visit(visit("more", TOPIC))
    strategy.visit(visit("seed", TOPIC, [worse, better]))
    assert url(take(strategy)[0]) == better.url


def test_focused_judges_a_link_by_its_parents_text_and_tags():
    strategy = start(seeds=[])
    strategy.visit(visit("off", "taxes", "a"))
    strategy.visit(visit("off-tagged", "taxes", "b", tags=(Tag(TOPIC, "page"),)))
    strategy.visit(visit("on", TOPIC, "c"))
    assert take(strategy)[-1] == "a"


def test_wordnet_leads_from_birds_to_a_heron():
    strategy = start(topic="birds", words=wordnet.load(Settings(offline=True)))
    strategy.visit(visit("seed", "baking", ["Anvil", "Heron", "Violin"]))
    assert take(strategy)[0] == "Heron"


def test_interests_tilt_the_crawl():
    for interest in ("sketching", "photography"):
        strategy = start(interests=[interest])
        strategy.visit(visit("seed", TOPIC, ["photography", "sketching"]))
        assert take(strategy)[0] == interest


def test_a_sitemaps_links_go_by_their_addresses():
    strategy = start(seeds=[])
    links = [Link(url(path)) for path in ("about", "guide/tide-pools", "contact")]
    assert strategy.visit(Visit(Page(url("sitemap.xml")), links, 0)) == 0
    assert take(strategy)[0] == "guide/tide-pools"


def test_a_sources_doubtful_seeds_do_not_spend_the_budget():
    strategy = start(seeds=[])
    strategy.add_seeds(Seed(url(f"tax/{name(n)}"), "Tax news", score=0.1) for n in range(50))
    strategy.add_seeds([Seed(url("pool"), "Tide pools", score=0.9)])

    def web(path):
        return ("taxes", []) if "tax" in path else (TOPIC, [f"{path}a", f"{path}b", f"{path}c"])

    assert not [path for path in explore(strategy, web, 40) if "tax" in path]


def test_doubtful_seeds_are_tried_when_there_is_nothing_else():
    strategy = start(seeds=[])
    strategy.add_seeds([Seed(url("maybe"), score=0.01)])
    assert take(strategy) == ["maybe"]


def test_a_frontier_goes_cold_and_a_new_seed_warms_it():
    strategy = start(pages=120)
    fetched = explore(strategy, lambda path: ("taxes", [path + "a", path + "b"]), 120)
    assert len(fetched) < 60
    assert strategy.state == "cold"
    strategy.add_seeds([Seed(url("fresh"), TOPIC)])
    assert take(strategy, 1) == ["fresh"]


def test_topic_words_are_real_words_that_set_the_topic_apart():
    strategy = start()
    assert strategy.topic_words() == []
    for number, subject in enumerate([TOPIC, "taxes", "baking"] * 5):
        strategy.visit(visit(name(number), subject))
    words = strategy.topic_words()
    assert len(words) >= 5
    assert all(word in " ".join(prose(TOPIC, 0, named=False, paragraphs=30)) for word in words)


@pytest.mark.parametrize("kind", STRATEGIES)
@pytest.mark.parametrize("pattern", ["list?page={}", "calendar/2031/{}", "home?t=9f3a77c1d2e4b{}"])
def test_a_series_is_followed_only_while_it_says_something_new(kind, pattern):
    def length(text):
        strategy = start(kind, seeds=[pattern.format(0)])
        for step in range(60):
            if not (taken := take(strategy)):
                return step
            links = [Link(url(pattern.format(step + 1)), "Next")]
            strategy.visit(Visit(Page(url(taken[0]), text=text(step)), links, step))
        return 60

    assert length(lambda step: f"Nothing is on in the tide pools on day {step}.") < 16
    assert length(lambda step: " ".join(prose(TOPIC, step))) == 60


def test_numbered_articles_are_no_series_and_a_wikis_tools_are_no_pages():
    tools = ["w?title=A&action=edit", "w?title=A&oldid=7", "wiki/Special:Random", "w/User_talk:B"]
    strategy = start()
    for step in range(30):
        links = [*tools, "a/b/" * 4, Link(url(f"story/{step}"), name(step))]
        strategy.visit(visit(take(strategy)[0], TOPIC, links, step))
    assert strategy.skipped == {"site machinery": 4, "endless series": 1}


def test_a_web_of_hosts_with_menus_spam_and_traps(serve):
    big, small, spam, diary = (serve(host=f"127.0.0.{n}") for n in range(1, 5))
    menu = "".join(f'<a href="/shop/{name(n)}">Offer {name(n)}</a> ' for n in range(25))
    counter = itertools.count(1)

    def dressed(title, paragraphs, links):
        return article(title, *paragraphs, links=links).replace(
            "<body>", f"<body><nav>{menu}</nav>"
        )

    def shore(size):
        def route(request):
            if request.path.startswith("/shop"):
                return dressed("Offers", prose("taxes", request.path), [])
            links = [(f"/{name(next(counter) % size)}", "Life in tide pools") for _ in range(5)]
            links += [(small.url("/"), "Tide pools of the north"), (spam.url("/"), "Tide pools")]
            links += [(diary.url("/events?month=1"), "Events at the tide pools")]
            return dressed(request.path, prose(TOPIC, (size, request.path)), links)

        return route

    def stuffed(request):
        links = [(f"/{name(next(counter))}", "best tide pools") for _ in range(20)]
        text = f"Tide pools, cheap tide pools, buy tide pools at {request.path}. " * 40
        return article("Tide pools", text, links=links)

    def calendar(request):
        month = int(request.query["month"])
        links = [(f"/events?month={month + step}&day={step}", "Next") for step in (-1, 1, 12)]
        text = f"Nothing is planned at the tide pools for {request.target}, so come back later. "
        return dressed("Events", [text * 3], links)

    big.routes["*"], small.routes["*"] = shore(500), shore(20)
    spam.routes["*"], diary.routes["*"] = stuffed, calendar
    sites = [server.host for server in (big, small, spam, diary)]
    library = Library("index")
    library.crawl(TOPIC, CrawlOptions(seeds=[big.url("/")], sites=sites, pages=120))

    def requests(server):
        return Counter("shop" in path for path in server.paths if "sitemap" not in path)

    assert requests(small)[False] >= 15
    assert requests(big)[False] + requests(small)[False] >= 95
    hits = library.query(topic=TOPIC).hits
    assert all(hit.page.url.startswith((big.url(), small.url())) for hit in hits)
