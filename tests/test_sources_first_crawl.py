"""A new user's first command, against strict stand-ins for all the default sources at once."""

import random
import re
from pathlib import Path

from tests.fake_sources import FAKES, TOPIC, Hit, answer, copy_at, photograph
from tests.servers import Reply, article, redirect

CREATURES = (
    "anemone barnacle blenny chiton crab dogwhelk goby isopod kelp limpet mussel nudibranch "
    "periwinkle prawn sculpin seastar sponge urchin wrack wrasse"
).split()
PLACES = "Arran Barra Coll Eigg Gigha Harris Iona Jura Lewis Mull Rum Skye Tiree Uist".split()
DOINGS = (
    "shelters under weed", "feeds at high water", "bears the summer heat", "breeds in spring",
    "hides from gulls", "clings through storms", "competes for bare rock", "survives fresh rain",
)  # fmt: skip


def page(title, links=(), picture=""):
    chance = random.Random(title)

    def sentence():
        who, what, where = map(chance.choice, (CREATURES, DOINGS, PLACES))
        return f"In the tide pools of {where} the {who} {what} for {chance.randint(2, 90)} days."

    html = article(title, *(" ".join(sentence() for _ in range(4)) for _ in range(5)), links=links)
    figure = f'<figure><img src="{picture}" alt=""><figcaption>{title} at low water</figcaption>'
    return html.replace("</p>", f"</p>{figure}</figure>", 1) if picture else html


def test_a_default_crawl_is_never_throttled_and_prints_pictures_and_tags(stair, serve):
    services = {name: serve() for name in ("wikipedia", "mwmbl", "hackernews", "openalex")}
    wiki, images = services["wikipedia"], serve({"*": photograph})
    sites = serve({"*": lambda request: page(f"Tide pools: {request.path[1:]}")})
    publishers = [serve({"/robots.txt": Reply("", 404), "*": Reply("", 403)}) for _ in range(6)]
    doi = serve({"*": lambda r: redirect(publishers[int(r.path[-1]) % 6].url(r.path))})
    doi.routes["/robots.txt"] = Reply("", 404)

    titles = ["Tide pool", *(f"{who.title()} of {at}" for at in PLACES for who in CREATURES[:9])]
    articles = [
        Hit(wiki.url(f"/wiki/{title.replace(' ', '_')}"), title, "Tide pools", ["Littoral zone"])
        for title in titles
    ]
    for at, hit in enumerate(articles):
        links = [(other.url, f"tide pools: {other.title}") for other in articles[at + 1 :: 25]]
        wiki.routes[hit.url.removeprefix(wiki.url(""))] = page(
            hit.title, links, images.url(f"/{at}.jpg")
        )
    wiki.routes["/robots.txt"] = Reply("User-agent: *\nDisallow: /w/", content_type="text/plain")

    def found(kind, count):
        return [
            Hit(sites.url(f"/{kind}{n}"), f"Tide pools {n}", "", ["Ecology"]) for n in range(count)
        ]

    def copies(hit):
        """Every paper is best at its publisher, and one in three is in a repository too."""
        number = int(hit.title.split()[-1])
        published = copy_at(doi.url(f"/10.1000/{number}"), "journal")
        return [published] if number % 3 else [published, copy_at(hit.url)]

    typos = [Hit(publishers[0].url(f"/tidy-tools{n}"), "Tidy tools") for n in range(9)]
    answer(wiki, "wikipedia", [articles[:49], articles[49:98], articles[98:]])
    answer(services["mwmbl"], "mwmbl", [found("site", 15)])
    answer(services["hackernews"], "hackernews", [found("story", 8)], near_misses=typos)
    answer(services["openalex"], "openalex", [found("paper", 50)], copies=copies)

    # The addresses of the defaults, and leave to reach the other hosts on loopback.
    env = {f"STAIR_{name.upper()}_URL": server.url() for name, server in services.items()}
    run = stair("crawl", TOPIC, "--site=127.0.0.1", "--report=book.html", "--json", env=env)

    assert [(one["name"], one["status"], one["detail"]) for one in run.json["sources"]] == [
        (name, "ok", "") for name in services
    ]
    for name in ("wikipedia", "mwmbl", "openalex"):
        assert services[name].routes[FAKES[name][1][0]].throttled == []
    assert run.err.count("STAIR_CONTACT") == 1
    wasted = sum(len(server.paths) for server in (doi, *publishers))
    pages = wasted + len(sites.paths) + sum(path.startswith("/wiki/") for path in wiki.paths)
    assert 0 < wasted < pages / 10
    book = Path("book.html").read_text("utf-8")
    assert len(re.findall('<img[^>]+src="data:image/jpeg', book)) == len(images.paths) > 0
    assert "Littoral zone" in book
