"""Wikipedia, or any MediaWiki: articles, the pages they cite, categories and other names.

Without a contact, Wikimedia allows ten calls a minute. A crawl needs five: three for the topic and
one for each later search. Any other call is made only while the quota has some to spare.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from urllib.parse import quote, unquote, urljoin

from stair.model import Seed
from stair.net.client import Client
from stair.net.urls import normalise, on_site, origin_of
from stair.settings import Settings
from stair.sources.base import (
    Json,
    SourceError,
    plain,
    quoted,
    records,
    result,
    search_words,
    without_markup,
)
from stair.sources.quota import Quota
from stair.sources.service import Service
from stair.text.analyser import analyser

CALLS_A_MINUTE, CALLS_WITH_CONTACT = 10, 200
KEPT_BACK = 3  # calls, for this crawl's later searches or the start of the next crawl
WIKIMEDIA = (
    "mediawiki.org", "wikibooks.org", "wikidata.org", "wikimedia.org", "wikinews.org",
    "wikipedia.org", "wikiquote.org", "wikisource.org", "wikiversity.org", "wikivoyage.org",
    "wiktionary.org",
)  # fmt: skip

TITLES_A_CALL = 50
HITS_A_PAGE = TITLES_A_CALL - 1  # the topic's own name is looked up with them
MAX_CONTINUATIONS = 4
MAX_OTHER_NAMES = 12
CITING_ARTICLES = 3
CITED_AN_ARTICLE = 8
CITED_RANK = 10  # cited pages come after this many articles

CATEGORIES = {"clshow": "!hidden", "cllimit": "max"}
NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}]")
# Citation templates link to these for every book and paper. None has anything to read.
CATALOGUES = (
    "api.semanticscholar.org", "archive.org", "archive.ph", "archive.today", "bnf.fr",
    "books.google.com", "d-nb.info", "doi.org", "hdl.handle.net", "id.loc.gov", "isni.org",
    "jstor.org", "lccn.loc.gov", "ndl.go.jp", "nkp.cz", "nli.org.il", "toolforge.org",
    "ui.adsabs.harvard.edu", "viaf.org", "wikidata.org", "wikimedia.org", "worldcat.org",
)  # fmt: skip


class Wikipedia(Service):
    name = "wikipedia"
    url = "https://en.wikipedia.org/w/api.php"
    pause = 0.2
    quota: Quota
    when_throttled = "Set STAIR_CONTACT to your e-mail address for a higher limit."
    when_misdirected = "Check its address, which ends in api.php: see the wiki's Special:Version."

    def __init__(self, settings: Settings, client: Client, url: str = "") -> None:
        super().__init__(settings, client, url or f"https://{settings.language}.wikipedia.org/")
        self.quota = Quota(
            "wikimedia" if on_site(self.url, WIKIMEDIA) else origin_of(self.url),
            CALLS_WITH_CONTACT if settings.contact else CALLS_A_MINUTE,
        )
        if settings.contact:
            self.when_throttled = Service.when_throttled
        elif not client.rule.refusal(self.url):
            self.advice = (
                f"Set STAIR_CONTACT to your e-mail address, and Wikipedia may be asked "
                f"{CALLS_WITH_CONTACT} times a minute instead of {CALLS_A_MINUTE}: "
                "more tags, and no waiting between crawls."
            )
        self.other_names: tuple[str, ...] = ()  # of the first query, which is the topic
        self._searched = False
        self._described: dict[str, Seed] = {}  # by title
        self._untagged: dict[str, str] = {}  # the address of each title that awaits its call
        self._terms = analyser(settings.language).terms
        # What comes before the title in an article's address, until the wiki itself shows it.
        usual = "/wiki/" if self.url.endswith("/w/api.php") else "index.php?title="
        self._prefix, self._has_shown_prefix = urljoin(self.url, usual), False

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        is_topic, self._searched = not self._searched, True
        # Without srwhat, a wiki with MediaWiki's built-in search looks only at titles.
        params = {"list": "search", "srwhat": "text", "srlimit": HITS_A_PAGE}
        params["srsearch"] = search_words(query, self.language)
        for number, reply in enumerate(self._replies(params, deadline)):
            hits = {
                hit["title"]: without_markup(hit.get("snippet"))
                for hit in records(reply["search"])
                if plain(hit.get("title"))
            }
            seeds = [
                self._described.get(title)
                or result(self.name, self._prefix + _slug(title), title, snippet)
                for title, snippet in hits.items()
            ]
            try:
                if is_topic and number == 0:
                    seeds, main = self._articles(query, hits, deadline)
                    cited = self._cited(query, main, seeds[:CITING_ARTICLES], deadline)
                    seeds[CITED_RANK:CITED_RANK] = cited
                elif (is_topic or not self._has_shown_prefix) and self._can_spare_a_call():
                    seeds, _ = self._articles("", hits, deadline)
            except SourceError:
                yield seeds  # the hits are still worth having
                raise
            yield seeds

    def tags(self, urls: Sequence[str], deadline: float) -> Iterator[tuple[str, list[str]]]:
        """Those that must wait for the quota are given in answer to a later question."""
        for url in urls:
            title = self._title_at(url)
            if (seed := self._described.get(title)) and seed.tags:
                yield url, [tag.name for tag in seed.tags]
            elif title:
                self._untagged[title] = url
        while self._untagged and self._can_spare_a_call():
            batch = list(islice(self._untagged, TITLES_A_CALL))
            pages = self._pages(batch, {"prop": "categories", **CATEGORIES}, deadline)
            for title in batch:
                yield self._untagged.pop(title), _categories(pages.get(title, {}))

    def _can_spare_a_call(self) -> bool:
        return self.quota.left > KEPT_BACK

    def _articles(
        self, topic: str, hits: Mapping[str, str], deadline: float
    ) -> tuple[list[Seed], str]:
        """Seeds for the titles, and the title of the topic's own article if there is one."""
        # An article named as the topic is, or redirected to from it, is the best there is.
        named = [topic] if topic and not NOT_IN_TITLES.search(topic) else []
        params = {"prop": "info|categories|pageprops", "inprop": "url", "ppprop": "disambiguation"}
        pages = self._pages([*named, *hits], params | CATEGORIES, deadline)
        seeds: dict[str, Seed] = {}
        main = ""
        for asked in (*named, *hits):
            page = pages.get(asked, {"title": asked} if asked in hits else None)
            if not page or "disambiguation" in page.get("pageprops", ()) or page.get("ns"):
                continue
            title = page["title"]
            if named and "section" not in page and self._terms(asked) == self._terms(named[0]):
                main = main or title
            # A title that redirects here shows what the article is about, as a snippet would.
            snippet = f"{asked if asked != title else ''} {hits.get(title, '')}"
            seed = result(self.name, self._address(page), title, snippet, _categories(page))
            seeds.setdefault(title, seed)
        self._described |= seeds
        return sorted(seeds.values(), key=lambda seed: seed.title != main), main

    def _cited(self, query: str, main: str, articles: list[Seed], deadline: float) -> list[Seed]:
        """The outside pages that articles cite. The same call brings the topic's other names."""
        params = {"prop": "extlinks|redirects", "ellimit": "max", "rdlimit": "max"}
        params |= {"rdnamespace": "0", "rdshow": "!fragment"}
        pages = self._pages([article.title for article in articles], params, deadline)
        self.other_names = self._names(query, pages[main]) if main in pages else ()
        wanted = set(self._terms(query))
        seeds = []
        for article in articles:
            links = records(pages.get(article.title, {}).get("extlinks", []))
            urls = [normalise(plain(link.get("*") or link.get("url")), self.url) for link in links]
            kept = [url for url in urls if url and not on_site(url, CATALOGUES)]
            kept.sort(key=lambda url: -len(wanted.intersection(self._terms(unquote(url)))))
            # All that is known of such a page is what cites it.
            about = article.snippet, [article.title]
            seeds += [result(self.name, url, "", *about) for url in kept[:CITED_AN_ARTICLE]]
        return seeds

    def _names(self, query: str, page: Json) -> tuple[str, ...]:
        """One spelling of each name, oldest first: the later redirects are mostly oddities."""
        names: dict[frozenset[str], str] = {}
        redirects = sorted(records(page.get("redirects", [])), key=lambda r: r.get("pageid", 0))
        for title in (query, *(plain(entry.get("title")) for entry in (page, *redirects))):
            name = title.partition(" (")[0]
            names.setdefault(frozenset(self._terms(name)), name)
        return tuple(name for terms, name in names.items() if terms)[1 : MAX_OTHER_NAMES + 1]

    def _pages(self, titles: list[str], params: Json, deadline: float) -> dict[str, Json]:
        """The pages that exist, by the title asked for, with their continued lists joined."""
        if not titles:
            return {}
        pages: dict[str, Json] = {}
        moves: dict[str, Json] = {}
        for reply in self._replies({"titles": "|".join(titles), "redirects": 1} | params, deadline):
            for move in records(reply.get("normalized", [])) + records(reply.get("redirects", [])):
                moves[move["from"]] = move
            listed = reply.get("pages", [])
            for part in records(list(listed.values()) if isinstance(listed, dict) else listed):
                page = pages.setdefault(part.get("title", ""), {})
                for key, value in part.items():
                    page[key] = page.get(key, []) + value if isinstance(value, list) else value
        found = {title: _follow(title, moves, pages) for title in titles}
        return {t: p for t, p in found.items() if p and not p.keys() & {"missing", "invalid"}}

    def _replies(self, params: Json, deadline: float) -> Iterator[Json]:
        """A query's reply, and then the continuations that the quota can spare."""
        more: Json = {}
        for _ in range(MAX_CONTINUATIONS):
            reply = self.get_json({"action": "query", "format": "json"} | params | more, deadline)
            if error := reply.get("error"):  # these arrive with HTTP 200
                if error.get("code") in ("ratelimited", "maxlag", "cirrussearch-too-busy-error"):
                    raise self.throttled()
                said = quoted(error.get("info") or error.get("code"))
                raise SourceError(f"The wiki refused: {said}. Check that anyone may read it.")
            yield reply["query"]
            if not ((more := reply.get("continue")) and self._can_spare_a_call()):
                return

    def _address(self, page: Json) -> str:
        slug = _slug(page["title"])
        url = urljoin(self.url, page.get("fullurl") or self._prefix + slug)
        if url.endswith(slug):
            self._prefix, self._has_shown_prefix = url.removesuffix(slug), True
        return url

    def _title_at(self, url: str) -> str:
        if not url.startswith(self._prefix):
            return ""
        slug = url.removeprefix(self._prefix)
        title = unquote(slug).replace("_", " ")
        return "" if "?" in slug or NOT_IN_TITLES.search(title) else title


def _follow(title: str, moves: Mapping[str, Json], pages: Mapping[str, Json]) -> Json:
    """The page that a title leads to, marked if it leads to only one section of it."""
    mark = {}
    for _ in range(2):  # once to be normalised, and once to be redirected
        if move := moves.get(title):
            title, mark = move["to"], {"section": True} if "tofragment" in move else {}
    return pages[title] | mark if title in pages else {}


def _categories(page: Json) -> list[str]:
    """Their names, without the "Category:" that each language has its own word for."""
    return [plain(c.get("title")).partition(":")[2] for c in records(page.get("categories", []))]


def _slug(title: str) -> str:
    """A title as MediaWiki writes it in an address."""
    return quote(title.replace(" ", "_"), safe=";@$!*(),/~:")
