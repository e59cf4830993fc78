"""arXiv: papers, with their categories as words."""

from collections.abc import Iterator
from xml.etree import ElementTree

from stair.model import Seed
from stair.sources.base import SourceError, key_words, quoted, result
from stair.sources.engines.arxiv_subjects import subjects_of
from stair.sources.service import Service

ENTRIES_A_PAGE = 50
NAMESPACES = {"": "http://www.w3.org/2005/Atom", "os": "http://a9.com/-/spec/opensearch/1.1/"}


class Arxiv(Service):
    name = "arxiv"
    url = "https://export.arxiv.org/api/query"
    searches = 2
    pause = 3.0

    def headers(self) -> dict[str, str]:
        return {"Accept": "application/atom+xml"}

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        wanted = " AND ".join(f"all:{word}" for word in key_words(query, "en"))
        params = {"search_query": wanted, "sortBy": "relevance", "max_results": ENTRIES_A_PAGE}
        start = 0
        while True:
            feed = ElementTree.fromstring(self.get(params | {"start": start}, deadline))
            if not feed.tag.endswith("}feed"):
                raise ValueError("not an Atom feed")
            entries = feed.findall("entry", NAMESPACES)
            yield [self._seed(entry) for entry in entries]
            start += len(entries)
            if not entries or start >= int(feed.findtext("os:totalResults", 0, NAMESPACES)):
                return

    def _seed(self, entry: ElementTree.Element) -> Seed:
        address, title, summary = (
            entry.findtext(name, "", NAMESPACES) for name in ("id", "title", "summary")
        )
        if "/api/errors" in address:  # an error is a feed too, of one entry
            raise SourceError(f"It refused the query: {quoted(summary)}. Try other words.")
        link = entry.find("link[@rel='alternate']", NAMESPACES)
        codes = [category.get("term", "") for category in entry.findall("category", NAMESPACES)]
        tags = [subject for code in codes for subject in subjects_of(code)]
        return result(
            self.name, address if link is None else link.get("href"), title, summary, tags
        )
