"""The user's own SearXNG, which asks many engines in turn."""

from collections.abc import Iterator
from itertools import count

from stair.model import Seed
from stair.net.client import Response
from stair.sources.base import SourceError, quoted, records, result
from stair.sources.service import Service


class SearXNG(Service):
    name = "searxng"
    when_throttled = "Turn its limiter off, or add this machine to pass_ip in its limiter.toml."

    def locate(self, given: str) -> str:
        base = given.partition("?")[0].rstrip("/").removesuffix("/search")
        return f"{base}/search" if base else ""

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        if not self.url:
            raise SourceError("It needs an address: set STAIR_SEARXNG_URL, or write searxng=URL.")
        params = {"q": query, "format": "json", "language": self.settings.language}
        for page in count(1):
            reply = self.get_json(params | {"pageno": page}, deadline)
            if not (hits := records(reply["results"])):
                break
            yield [result(self.name, h.get("url"), h.get("title"), h.get("content")) for h in hits]
        # When its engines fail, it still answers 200, with no results.
        if page == 1 and (silent := reply.get("unresponsive_engines")):
            causes = quoted("; ".join(": ".join(engine) for engine in silent))
            raise SourceError(f"Its engines did not answer ({causes}). Enable others, or wait.")

    def explain(self, response: Response) -> str:
        if response.status == 403:
            return "It refuses JSON (HTTP 403). Add json to search.formats in its settings.yml."
        return super().explain(response)
