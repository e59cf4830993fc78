"""Stand-ins for the services, which answer, refuse and throttle as the real ones document.

Each takes `pages`, a list of pages of hits, and gives a route for the `serve` fixture.
"""

import io
import os
import random
import re
import sys
import time
from collections import namedtuple
from html import escape

from PIL import Image

from stair.net.client import Client
from stair.options import CrawlOptions, Ranking
from stair.settings import Settings
from stair.sources.seeding import Seeder
from tests.servers import Reply, article, json_reply

Hit = namedtuple("Hit", "url title snippet tags", defaults=("", ()))

TOPIC = "tide pools"


def seeder(*sources, seeds=(), pages=200, synonyms=True, listener=lambda event: None, **settings):
    settings = Settings.load(**settings)
    options = CrawlOptions(
        seeds=seeds, sources=sources, pages=pages, ranking=Ranking(synonyms=synonyms)
    )
    return Seeder(options, settings, Client(settings), listener)


def soon(seconds=20):
    return time.monotonic() + seconds


def importable(folder):
    """The environment in which a command can import from `folder` too."""
    return {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}


def limited(route, calls, seconds, refusal, exempt=lambda request: False):
    """At most so many calls in so many seconds. `route.throttled` holds those that were not."""
    times = []

    def counting(request):
        now = time.monotonic()
        times[:] = [at for at in times if at > now - seconds]
        if len(times) < calls or exempt(request):
            times.append(now)
            return route(request)
        counting.throttled.append(request.target)
        return refusal(times[0] + seconds - now)

    counting.throttled = []
    return counting


def _retry_after(seconds):
    return Reply("Too many requests", 429, headers={"Retry-After": int(seconds) + 1})


def _has_contact(request):
    return "@" in request.headers["User-Agent"] or "://" in request.headers["User-Agent"]


def photograph(request):
    noise = random.Random(request.path).randbytes(330 * 220 * 3)
    Image.frombytes("RGB", (330, 220), noise).save(data := io.BytesIO(), "JPEG")
    return Reply(data.getvalue(), content_type="image/jpeg")


def shore_page(request):
    name = request.path.strip("/")
    sentences = (f"Tide pools near {name}{n} shelter anemones{name} and crabs." for n in range(40))
    return article(f"Tide pools at {name}", " ".join(sentences))


def _page(pages, number):
    return pages[number] if number < len(pages) else []


def _page_from(pages, offset):
    starts = [sum(map(len, pages[:number])) for number in range(len(pages) + 1)]
    return starts.index(int(offset))


def wikipedia(pages, redirects=(), cited=(), disambiguations=()):
    """`redirects` lead to the first hit, which also cites `cited`."""
    hits = {hit.title: hit for page in pages for hit in page}
    main = next(iter(hits), "")

    def search(query):
        number = _page_from(pages, query.get("sroffset", 0))
        found = [
            {"ns": 0, "title": hit.title, "snippet": f"<span>{escape(hit.snippet)}</span>"}
            for hit in _page(pages, number)
        ]
        offset = int(query.get("sroffset", 0)) + len(found)
        more = {"continue": {"sroffset": offset, "continue": "-||"}} if pages[number + 1 :] else {}
        return {"query": {"search": found}} | more

    def describe(title, query):
        if title not in hits:
            return {"ns": 0, "title": title, "missing": ""}
        page = {"ns": 0, "title": title}
        if "info" in query["prop"]:
            page["fullurl"] = hits[title].url
        if "pageprops" in query["prop"] and title in disambiguations:
            page["pageprops"] = {"disambiguation": ""}
        if "categories" in query["prop"]:
            names = [*hits[title].tags, *(() if query.get("clshow") == "!hidden" else ["Upkeep"])]
            page["categories"] = [{"ns": 14, "title": f"Category:{name}"} for name in names]
        if "extlinks" in query["prop"] and title == main:
            page["extlinks"] = [{"*": url} for url in cited]
            page["redirects"] = [{"ns": 0, "title": name} for name in redirects]
        return page

    def route(request):
        query = request.query
        if query.get("list") == "search":
            return json_reply(search(query))
        asked = query["titles"].split("|")
        titles = [title[0].upper() + title[1:] for title in asked]
        reply = {
            "normalized": [
                {"from": a, "to": b} for a, b in zip(asked, titles, strict=True) if a != b
            ],
            "redirects": [{"from": title, "to": main} for title in titles if title in redirects],
        }
        ends = dict.fromkeys(main if title in redirects else title for title in titles)
        reply["pages"] = {str(n): describe(title, query) for n, title in enumerate(ends)}
        refusal = {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        return json_reply(refusal if len(asked) > 50 else {"batchcomplete": "", "query": reply})

    return limited(route, 10, 60, _retry_after, _has_contact)


def mwmbl(pages):
    hits = [hit for page in pages for hit in page]  # it has no paging
    results = [{"url": h.url, "title": h.title, "content": h.snippet} for h in hits]

    def route(request):
        return json_reply({"query": request.query["q"], "results": results})

    return limited(route, 1, 1, lambda seconds: json_reply({"detail": "Too many requests."}, 429))


def hackernews(pages, near_misses=()):
    """`near_misses` match by a typo or by the start of a word."""

    def route(request):
        hits = _page(pages, int(request.query["page"]))
        query = request.query
        if (query.get("typoTolerance"), query.get("queryType")) != ("false", "prefixNone"):
            hits = [*near_misses, *hits]
        stories = [{"url": h.url, "title": h.title, "_tags": ["story", "author_a"]} for h in hits]
        question = [{"title": "Ask HN: Tide pools?", "url": None}] if hits else []
        return json_reply({"hits": question + stories, "nbPages": len(pages)})

    return route


def copy_at(url, kind="repository", **more):
    """One of a work's locations."""
    return {
        "is_oa": True,
        "landing_page_url": url,
        "pdf_url": None,
        "source": {"type": kind},
    } | more


def openalex(pages, copies=lambda hit: [copy_at(hit.url)]):
    """The first of a work's `copies` is the one that it calls best."""

    def work(hit):
        return {
            "display_name": hit.title,
            "abstract_inverted_index": {w: [n] for n, w in enumerate(hit.snippet.split())} or None,
            "best_oa_location": copies(hit)[0],
            "locations": copies(hit),
            "keywords": [{"display_name": tag, "score": 0.6} for tag in hit.tags],
            "topics": [{"display_name": "A wild guess", "score": 0.05}],
        }

    def route(request):
        query = request.query
        if int(query["per-page"]) > 200 or re.search(r"[?*|]", query["search"]):
            return json_reply({"error": "Invalid query parameters error."}, 400)
        works = [
            {field: work(hit)[field] for field in query["select"].split(",")}
            for hit in _page(pages, int(query["page"]) - 1)
        ]
        return json_reply({"meta": {"count": sum(map(len, pages))}, "results": works})

    return limited(route, 100, 86400, _retry_after)


def europepmc(pages):
    """A hit's address must end in /PMC.../fullTextXML, beside the search."""

    def paper(hit):
        headings = [(tag, "Y") for tag in hit.tags] + [("Humans", "N")]
        return {
            "pmcid": hit.url.split("/")[-2],
            "isOpenAccess": "Y",
            "title": hit.title,
            "abstractText": f"<i>{hit.snippet}</i>",
            "meshHeadingList": {
                "meshHeading": [{"descriptorName": n, "majorTopic_YN": m} for n, m in headings]
            },
        }

    def route(request):
        query = request.query
        if query.get("format") != "json":
            return Reply("<responseWrapper/>", content_type="application/xml")
        number = int(query["cursorMark"].replace("*", "0"))
        papers = [paper(hit) for hit in _page(pages, number)]
        if query.get("resultType") != "core":
            papers = [{"pmcid": one["pmcid"], "title": one["title"]} for one in papers]
        closed = [{"pmcid": "PMC0", "isOpenAccess": "N", "title": TOPIC}] if papers else []
        cursor = str(number + 1) if pages[number + 1 :] else query["cursorMark"]
        return json_reply({"nextCursorMark": cursor, "resultList": {"result": papers + closed}})

    return route


def marginalia(pages):
    def route(request):
        if "API-Key" not in request.headers or not 1 <= int(request.query["count"]) <= 100:
            return Reply("Bad request", 400, "text/plain")
        hits = _page(pages, int(request.query["page"]) - 1)
        results = [{"url": h.url, "title": h.title, "description": h.snippet} for h in hits]
        return json_reply({"pages": len(pages), "results": results})

    return route


def searxng(pages):
    def route(request):
        if request.query["format"] != "json":
            return Reply("Forbidden", 403)
        hits = _page(pages, int(request.query["pageno"]) - 1)
        results = [{"url": h.url, "title": h.title, "content": h.snippet} for h in hits]
        return json_reply({"results": results, "unresponsive_engines": []})

    return route


def brave(pages):
    def route(request):
        number, language = int(request.query["offset"]), request.query.get("search_lang", "en")
        if number > 9 or int(request.query["count"]) > 20 or language in ("ja", "no", "pt", "id"):
            return json_reply({"type": "ErrorResponse", "error": {"code": "VALIDATION"}}, 422)
        reply = {"type": "search", "query": {"more_results_available": bool(pages[number + 1 :])}}
        results = [
            {"url": h.url, "title": h.title, "description": f"<strong>{h.snippet}</strong>"}
            for h in _page(pages, number)
        ]
        return json_reply(reply | ({"web": {"results": results}} if results else {}))

    return route


def atom(entries, total=0):
    return Reply(
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">'
        f"<o:totalResults>{total}</o:totalResults>{entries}</feed>",
        content_type="application/atom+xml",
    )


def arxiv(pages):
    def route(request):
        entries = "".join(
            f"<entry><id>http://arxiv.example/abs/1</id><title>{hit.title}</title>"
            f'<link href="{hit.url}.pdf" rel="related"/><link href="{hit.url}" rel="alternate"/>'
            f'<summary>{hit.snippet}</summary><category term="q-bio.PE"/><category term="I.2.7"/>'
            "</entry>"
            for hit in _page(pages, _page_from(pages, request.query["start"]))
        )
        return atom(entries, sum(map(len, pages)))

    return route


def pinboard(pages):
    """Its pages are the feeds of a phrase's spellings."""
    feeds = dict(zip(("t:tidepools/", "t:tide/t:pools/"), pages, strict=False))

    def route(request):
        hits = feeds.get(request.path.partition("/json/")[2], [])
        return json_reply(
            [{"u": h.url, "d": h.title, "n": h.snippet, "t": [*h.tags, "", ".mine"]} for h in hits]
        )

    return route


# Each stand-in, with the paths at which the real service answers.
FAKES = {
    "wikipedia": (wikipedia, ["/w/api.php"]),
    "mwmbl": (mwmbl, ["/api/v2/search/"]),
    "hackernews": (hackernews, ["/api/v1/search"]),
    "openalex": (openalex, ["/works"]),
    "searxng": (searxng, ["/search"]),
    "brave": (brave, ["/res/v1/web/search"]),
    "marginalia": (marginalia, ["/search"]),
    "europepmc": (europepmc, ["/europepmc/webservices/rest/search"]),
    "arxiv": (arxiv, ["/api/query"]),
    "pinboard": (pinboard, ["/json/t:tidepools/", "/json/t:tide-pools/", "/json/t:tide/t:pools/"]),
}


def answer(server, name, pages, **more):
    """Make `server` the service `name`, and return the `--source` that points to it."""
    fake, paths = FAKES[name]
    server.routes |= dict.fromkeys(paths, fake(pages, **more))
    return f"{name}={server.url('')}"
