"""Interests: how they tilt a search, and the digests that follow them."""

import base64
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from stair import CrawlOptions, Library, Ranking, ReportOptions, SearchOptions
from tests.fake_sources import photograph
from tests.rows import filler, names, row, write_rows
from tests.servers import article

KELP = {
    "forests": "Kelp forests shelter young fish among their tall brown fronds near cold coasts.",
    "farming": "Kelp farming needs only ropes and seawater, and the crop is cut in late spring.",
    "urchins": "Urchins graze kelp down to bare rock wherever otters no longer keep them in check.",
}
PLACES = "Arran Barra Coll Eigg Gigha Harris Iona Jura Lewis Mull Rum Skye Tiree Uist".split()
NEWS = (
    "A warm current has now killed most of the kelp along the northern headland. Divers who "
    "surveyed the bay last week counted fewer plants than in any earlier year, and are planting "
    "seedlings on gravel in the hope that some will take hold before winter."
)


def test_interests_are_added_listed_and_removed(stair):
    assert stair("profile", "list", "--json").json == {"interests": []}
    assert not Path("index").exists()
    stair("profile", "add", "Tide pools", "chess", "tide  POOLS")
    assert stair("profile").out == "chess\nTide pools\n"
    stair("profile", "remove", "CHESS")
    assert "not an interest" in stair("profile", "remove", "chess", code=1).err
    assert stair("profile", "--json").json == {"interests": ["Tide pools"]}


def test_a_suggestion_is_not_an_interest_until_it_is_accepted(stair):
    titles = ["Sourdough starter care", "My sourdough starter", "A rye sourdough starter"]
    links = (f'<DT><A HREF="https://s{n}.example/">{title}</A>' for n, title in enumerate(titles))
    Path("marks.html").write_text("<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>" + "\n".join(links))
    suggestions = stair("profile", "suggest", "marks.html", "--json").json["suggestions"]
    assert suggestions[0]["name"].lower() == "sourdough starter"
    assert Library().interests() == []


@pytest.mark.parametrize("interest, best", [("programming", "language"), ("travel", "island")])
def test_java_means_what_the_user_cares_for(interest, best):
    library = Library()
    pages = [
        row("language", "Java is a programming language that runs on a virtual machine."),
        row("island", "Java is an island, and travel across it is easiest by the slow train."),
        row("coffee", "Java is coffee. Strong java."),
    ]
    library.add(write_rows([*pages, *filler(10)]))
    library.add_interest(interest)
    assert names(library.query("java"))[0] == "coffee"
    results = library.query("java", SearchOptions(ranking=Ranking(personal=True)))
    assert names(results)[0] == best
    assert dict(results.hits[0].score.parts)["interests"] == 1


def publish(site, pages):
    links = [(f"/{name}", f"kelp {name}") for name in pages]
    site.routes = {f"/{name}": article(f"Kelp {name}", *[text] * 3) for name, text in pages.items()}
    site.routes["/"] = article("Pages", links=links, head='<meta name="robots" content="noindex">')


def digested(stair, code=0):
    """The paths in each interest's report."""
    return {
        done["interest"]: done["report"]
        and {entry["url"].rpartition("/")[2] for entry in done["report"]["articles"]}
        for done in stair("digest", "out", "--format", "html", "--json", code=code).json["digests"]
    }


def test_a_digest_holds_exactly_what_is_new(stair, serve):
    site = serve()
    publish(site, KELP)
    stair("profile", "add", "kelp", "--seed", site.url())
    stair("profile", "add", "kelp", "--depth", "2")  # which keeps the seed
    stair("profile", "add", "kelp", "--source", "nosuch", code=2)
    assert digested(stair) == {"kelp": set(KELP)}

    quiet = stair("digest", "out")
    assert (quiet.out, quiet.err) == ('Nothing new on "kelp".\n', "")
    assert len(list(Path("out").iterdir())) == 1

    changed = {
        "forests": KELP["forests"] + " " + NEWS,
        "farming": KELP["farming"].replace("late", "early") + " Visitors: 1042.",
        "recipes": "Dried kelp makes a clear and savoury stock for soups of every kind.",
    }
    publish(site, KELP | changed)
    assert digested(stair) == {"kelp": {"forests", "recipes"}}
    assert digested(stair) == {"kelp": None}
    assert len(list(Path("out").iterdir())) == 2


def test_one_failure_does_not_stop_the_rest(stair, serve):
    site = serve()
    publish(site, KELP)
    Library().crawl("kelp", CrawlOptions(seeds=[site.url()]))
    stair("profile", "add", "kelp")
    stair("profile", "add", "amber", "--seed", site.url("/gone"))
    assert digested(stair, code=1) == {"amber": None, "kelp": set(KELP)}


def test_a_site_that_has_gone_is_a_failure_and_not_a_quiet_week(stair, serve):
    site = serve()
    publish(site, KELP)
    stair("profile", "add", "kelp", "--seed", site.url())
    digested(stair)
    site.close()
    assert '"kelp" failed' in stair("digest", "out", code=1).err


def test_pages_are_seen_only_once_their_report_is_written(stair, serve):
    site = serve()
    publish(site, KELP)
    stair("profile", "add", "kelp", "--seed", site.url())
    Path("broken.html").write_text("{{ 1 // 0 }}")
    stair("digest", "out", "--format", "html", "--template", "broken.html", code=1)
    assert digested(stair) == {"kelp": set(KELP)}


def test_of_a_long_page_that_changed_the_change_is_printed(stair, serve):
    site = serve()
    old = [f"{text} So it is at {place}." for place in PLACES for text in KELP.values()]
    news = (
        "The harbour school has begun to count what grows back after the storm. Volunteers meet "
        "on Saturday mornings beside the slipway, and lend boots to anyone who comes without them."
    )

    def printed(*paragraphs, options=()):
        site.routes = {"/": article("Kelp", *paragraphs)}
        (done,) = stair("digest", "--format", "html", "--json", *options).json["digests"]
        return Path(done["report"]["path"]).read_text("utf-8")

    stair("profile", "add", "kelp", "--seed", site.url())
    printed(*old)
    excerpt = printed(*old[:20], news, *old[20:])
    assert news in excerpt and "[…]" in excerpt and "So it is" not in excerpt
    whole = printed(*old[:20], news, *old[20:], NEWS, options=["--full"])
    assert NEWS in whole and old[0] in whole


def test_a_changed_figure_or_a_not_is_printed_in_its_place(stair, serve):
    site = serve()
    old = [f"{text} So it is at {place}." for place in PLACES[:4] for text in KELP.values()]

    def digest(limit, verb, day):
        rules = (
            f"<h2>Rules</h2><p>The quotas are:</p><ul><li>Arran: <b>{limit}</b> tonnes</li></ul>"
        )
        page = article("Kelp", *old, f"Cutting {verb} allowed.", f"Last updated {day} May 2027.")
        site.routes = {"/": page.replace("</article>", f"{rules}</article>")}
        (done,) = Library().digest(suffix=".html")
        assert not done.error
        return done.report and done.report.path.read_text("utf-8")

    Library().add_interest("kelp", CrawlOptions(seeds=[site.url()]))
    digest(40, "is", 1)
    assert digest(40, "is", 2) is None
    figure = digest(25, "is", 3)
    assert re.search(r"<h\d[^>]*>Rules<.*The quotas are:.*<li.*<strong>25</strong>", figure, re.S)
    assert "So it is" not in figure and "Cutting" not in figure
    denial = digest(25, "is not", 3)
    assert "Cutting is not allowed." in denial and "quotas" not in denial


def test_pages_beyond_the_limit_are_printed_later_and_once(stair, serve):
    site = serve()
    publish(site, KELP)
    stair("profile", "add", "kelp", "--seed", site.url())
    digests = [Library().digest(report=ReportOptions(n=2), suffix=".html")[0] for _ in range(3)]
    printed = [[one.url.rpartition("/")[2] for one in d.report.articles] for d in digests[:2]]
    assert [len(urls) for urls in printed] == [2, 1]
    assert {*printed[0], *printed[1]} == set(KELP)
    assert not (digests[2].report or digests[2].error)


def test_an_old_page_that_enters_the_ranking_is_not_news(stair, serve):
    site = serve()
    publish(site, KELP)
    site.routes["/chess"] = article("Openings", *["A gambit gives up a pawn for quick play."] * 9)
    stair("profile", "add", "kelp", "--seed", site.url(), "--seed", site.url("/chess"))
    assert digested(stair) == {"kelp": set(KELP)}
    stair("pin", site.url("/chess"))
    assert site.url("/chess") in stair("query", "--topic", "kelp").out
    assert digested(stair) == {"kelp": None}


def test_a_pinned_page_comes_first_among_the_news(stair, serve):
    site = serve()
    publish(site, KELP)
    library = Library()
    library.crawl("kelp", CrawlOptions(seeds=[site.url()]))
    last = library.query(topic="kelp").hits[-1].page.url
    library.choose(last, choice="pin")
    library.add_interest("kelp")
    (done,) = stair("digest", "--format", "html", "-n", "1", "--json").json["digests"]
    assert [entry["url"] for entry in done["report"]["articles"]] == [last]


def test_a_digest_in_the_wrong_folder_says_where_it_looked(stair):
    assert f"no interests in {Path('index').absolute()}" in stair("digest", code=1).err


def test_what_the_first_format_had_digested_is_not_news_but_a_later_change_is(serve):
    site = serve({"/shop": article("Shop", "Buy nets and buckets for tide pools here.")})
    dump = (Path(__file__).parent / "data" / "format-1.sql").read_text("utf-8")
    Path("index").mkdir()
    with closing(sqlite3.connect("index/stair.sqlite")) as db:
        db.executescript(dump.replace("127.0.0.1:8431", f"127.0.0.1:{site.port}"))
    library = Library()
    for page in library.export():
        if page["url"].startswith(site.url()):
            html = base64.b64decode(page["stair"]["body"]["data"]).decode()
            site.routes[page["url"].removeprefix(site.url(""))] = f"{html}<!-- read again -->"
    (done,) = library.digest(suffix=".html")
    assert not (done.report or done.error)

    site.routes["/limpets"] = site.routes["/limpets"].replace("shell grows", "shell never grows")
    (done,) = library.digest(suffix=".html")
    assert [one.url for one in done.report.articles] == [site.url("/limpets")]


def test_a_digest_fetches_the_pictures_of_its_own_book(serve):
    site = serve()
    publish(site, KELP)
    for name in KELP:
        figure = f'<figure><img src="/{name}.jpg"><figcaption>Kelp {name}</figcaption></figure>'
        site.routes[f"/{name}"] = site.routes[f"/{name}"].replace("</p>", f"</p>{figure}", 1)
        site.routes[f"/{name}.jpg"] = photograph
    library = Library()
    library.add_interest("kelp", CrawlOptions(seeds=[site.url()]))
    for _ in range(2):
        (done,) = library.digest(report=ReportOptions(n=1, opinions=True), suffix=".html")
        assert 'src="data:image/jpeg' in done.report.path.read_text("utf-8")
