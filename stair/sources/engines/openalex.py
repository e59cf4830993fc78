"""OpenAlex: open-access papers, with their keywords and topics as tags."""

import re
from collections.abc import Iterator
from itertools import count

from stair.model import Seed
from stair.sources.base import Json, key_words, plain, records, result, without_markup
from stair.sources.engines.europepmc import full_text
from stair.sources.service import Service

WORKS_A_PAGE = 50
FIELDS = "display_name,abstract_inverted_index,best_oa_location,locations,keywords,topics"
MIN_TAG_SCORE = 0.3  # its tags are given by a model, which says how sure it is
# Most publishers turn crawlers away even from open papers, so a crawl tries only the best few.
MAX_AT_PUBLISHERS = 3

DOI_LINK = re.compile(r"https?://[^/]+/10\.\d+/")
PUBMED_CENTRAL = re.compile(
    r"https?://(?:[\w.]+\.nih\.gov|europepmc\.org)/(?:pmc/)?articles/(?:pmc)?(\d+)", re.IGNORECASE
)
# OpenAlex calls these repositories, but they list papers and hold none.
CATALOGUE = re.compile(r"https?://(?:doaj\.org|pubmed\.ncbi\.nlm\.nih\.gov)/")


class OpenAlex(Service):
    name = "openalex"
    url = "https://api.openalex.org/works"
    searches = 2  # a day's allowance without a key is about 100
    key_setting = "openalex_key"
    when_throttled = "Set STAIR_OPENALEX_KEY to a free key from openalex.org/settings/api."
    _at_publishers = 0

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        # Plain words, since quotes, brackets, "?" and "*" are operators here.
        words = " ".join(key_words(query, self.language))
        params = {"search": words, "filter": f"is_oa:true,language:{self.language}"}
        params |= {"select": FIELDS} | ({"api_key": self.key} if self.key else {})
        given = 0
        for page in count(1):
            reply = self.get_json(params | {"per-page": WORKS_A_PAGE, "page": page}, deadline)
            works = records(reply["results"])
            yield [self._seed(work, url) for work in works if (url := self._address(work))]
            given += len(works)
            if not works or given >= reply.get("meta", {}).get("count", 0):
                return

    def _address(self, work: Json) -> str:
        """The copy that is likeliest to let a crawler in, or "" if none is worth a request."""
        listed = records(work.get("locations") or [])
        copies = [work.get("best_oa_location") or {}, *(c for c in listed if c.get("is_oa"))]
        addresses = [
            (url, (copy.get("source") or {}).get("type"))
            for field in (
                "pdf_url",
                "landing_page_url",
            )  # a landing page may have only the abstract
            for copy in copies
            if (url := plain(copy.get(field))) and not CATALOGUE.match(url)
        ]
        # PubMed Central's own pages refuse crawlers. Europe PMC serves those with an open licence.
        numbers = [match[1] for url, _ in addresses if (match := PUBMED_CENTRAL.match(url))]
        others = [(url, kind) for url, kind in addresses if not PUBMED_CENTRAL.match(url)]
        direct = [(url, kind) for url, kind in others if not DOI_LINK.match(url)]
        if held := [url for url, kind in direct if kind == "repository"]:
            return held[0]
        if numbers and any(plain(copy.get("license")).startswith("cc") for copy in copies):
            return full_text(f"PMC{numbers[0]}")
        if elsewhere := [url for url, kind in direct if not kind]:
            return elsewhere[0]
        self._at_publishers += bool(others)
        return (
            (direct or others)[0][0] if others and self._at_publishers <= MAX_AT_PUBLISHERS else ""
        )

    def _seed(self, work: Json, url: str) -> Seed:
        subjects = records(work.get("keywords") or []) + records(work.get("topics") or [])
        return result(
            self.name,
            url,
            without_markup(work.get("display_name")),
            _abstract(work.get("abstract_inverted_index") or {}),
            [s.get("display_name") for s in subjects if _is_sure(s.get("score"))],
        )


def _is_sure(score: float | None) -> bool:
    return score is None or score >= MIN_TAG_SCORE


def _abstract(places: dict[str, list[int]]) -> str:
    """An abstract comes as each word with the places where it stands."""
    return " ".join(word for _, word in sorted((at, w) for w in places for at in places[w]))
