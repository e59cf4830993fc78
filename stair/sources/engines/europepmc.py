"""Europe PMC: the full text of open papers in medicine and biology, with their subjects as tags."""

from collections.abc import Iterator
from urllib.parse import urljoin

from stair.model import Seed
from stair.sources.base import Json, SourceError, key_words, quoted, records, result, without_markup
from stair.sources.service import Service

API = "https://www.ebi.ac.uk/europepmc/webservices/rest/search"
PAPERS_A_PAGE = 25


class EuropePMC(Service):
    name = "europepmc"
    url = API
    searches = 2
    pause = 1.0

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        # Plain words, since quotes, brackets and colons are operators here.
        wanted = f"{' '.join(key_words(query, 'en'))} AND OPEN_ACCESS:y"
        params = {"query": wanted, "format": "json", "resultType": "core"}
        cursor = "*"
        while True:
            page = {"pageSize": PAPERS_A_PAGE, "cursorMark": cursor}
            reply = self.get_json(params | page, deadline)
            if "errCode" in reply:  # these arrive with HTTP 200
                said = quoted(reply.get("errMsg"))
                raise SourceError(f"It refused the query: {said}. Try other words.")
            papers = records(reply["resultList"]["result"])
            yield [self._seed(p) for p in papers if p.get("pmcid") and p.get("isOpenAccess") == "Y"]
            if cursor == (cursor := reply.get("nextCursorMark") or cursor):
                return

    def _seed(self, paper: Json) -> Seed:
        headings = records((paper.get("meshHeadingList") or {}).get("meshHeading", []))
        # The minor headings are mostly "Humans", "Female" and the like.
        tags = [one.get("descriptorName") for one in headings if one.get("majorTopic_YN") == "Y"]
        tags += (paper.get("keywordList") or {}).get("keyword", [])
        title, abstract = (without_markup(paper.get(key)) for key in ("title", "abstractText"))
        return result(self.name, full_text(paper["pmcid"], self.url), title, abstract, tags)


def full_text(pmcid: str, api: str = API) -> str:
    """The paper as JATS XML. Its web page is drawn by a script, and is not meant for crawlers."""
    return urljoin(api, f"{pmcid}/fullTextXML")
