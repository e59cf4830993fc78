"""The library as requests may use it. The pages and the API both go through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, Request

from stair.errors import NotFoundError, StairError, UsageError
from stair.jobs.outcomes import Status
from stair.library import Library
from stair.net import urls
from stair.settings import Settings
from stair.store.topics import topic_key
from stair.web.job import Job
from stair.web.queue import JobQueue
from stair.web.schemas import CrawlParams, ReportParams
from stair.web.searchers import Searchers


class NotAllowedError(StairError):
    """A request named a private host that the operator has not opened."""


class Service:
    """`allowed` are the private sites that a request may name, and `sources` what crawls params."""

    def __init__(self, settings: Settings, allowed: Sequence[str], sources: Sequence[str]) -> None:
        self._allowed = tuple(allowed)
        addresses = [settings.searxng_url, *(source.partition("=")[2] for source in sources)]
        endpoints = map(urls.endpoint_of, filter(None, map(urls.from_user, addresses)))
        opened = [*allowed, *(f"{host}:{port}" for host, port in endpoints)]
        self.library = Library(settings=replace(settings, private_hosts=" ".join(opened)))
        self.jobs = JobQueue(self.library.settings, tuple(sources))
        self.searchers = Searchers(self.library)

    def close(self) -> None:
        self.searchers.close()
        self.jobs.close()

    def status(self) -> Status:
        """The first visit comes before the first crawl, and is no error."""
        try:
            return self.library.status()
        except NotFoundError:
            return Status(self.library.settings.index, 0, 0, "", ())

    def last_crawl(self, topic: str) -> dict[str, Any]:
        """The form's fields as they were for a topic's last crawl, if it ever had one."""
        jobs = (job for job in self.jobs.newest_first() if job.kind == "crawl")
        job = next((job for job in jobs if topic_key(job.subject) == topic_key(topic)), None)
        fields = job.params.model_dump() if job else {}
        if any(stored.name == topic for stored in self.status().topics):
            crawl = self.library.last_crawl(topic)
            # The command line may have been given files as seeds, which a request cannot name.
            fields["seeds"] = [seed for seed in crawl.seeds if urls.from_user(seed)]
            fields |= {"sites": crawl.sites, "skip_sites": crawl.skip_sites, "depth": crawl.depth}
        return fields | {"topic": topic}

    def crawl(self, params: CrawlParams) -> Job:
        for url in (*params.seeds, *filter(None, map(urls.from_user, params.sites))):
            self._check_allowed(url)
        return self.jobs.add(params)

    def report(self, params: ReportParams) -> Job:
        query = (params.query or "").strip() or None
        if not (query or params.topic):
            raise UsageError("Name a topic or a query to report on.")
        if params.topic:
            self.library.last_crawl(params.topic)  # a wrong name is told now, not after the queue
        return self.jobs.add(params.model_copy(update={"query": query}))

    def _check_allowed(self, url: str) -> None:
        """This is for a quick, clear answer. The crawl judges each address that it connects to."""
        if urls.is_local(url) and not urls.on_site(url, self._allowed):
            site = urls.origin_of(url).partition("//")[2]
            raise NotAllowedError(
                f"{site} is a private host, which this server may not crawl. Give a public address."
                f" To allow this one, start with `stair serve --allow {site}`."
            )


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
