"""The JSON API. Each docstring here is shown on its OpenAPI page."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel

from stair import shapes
from stair.shapes import Shape
from stair.web.guard import FILE_POLICY
from stair.web.job import Job
from stair.web.schemas import AskParams, ChoiceParams, CrawlParams, ReportParams, SearchParams
from stair.web.service import Served

MEDIA_TYPES = {
    ".pdf": "application/pdf",
    ".html": "text/html",
    ".epub": "application/epub+zip",
    ".md": "text/markdown",
    ".zip": "application/zip",
}


class Problem(BaseModel):
    detail: str


router = APIRouter(
    prefix="/api", responses={"4XX": {"model": Problem, "description": "The cause and way out."}}
)


@router.get("/search")
async def search(service: Served, params: Annotated[SearchParams, Query()]) -> Response:
    """Search, as `stair query --json` does: `{query, total, hits}`.

    A topic with no `q` gives its own ranking.
    """
    return Response(await service.searchers.json(params), media_type="application/json")


@router.get("/ask")
async def ask(service: Served, params: Annotated[AskParams, Query()]) -> Shape:
    """The passages that answer a question, as `stair ask --json` gives them."""
    return await service.searchers.answer(params)


@router.get("/page")
def page(service: Served, url: Annotated[str, Query(description="Any of its addresses.")]) -> Shape:
    """A stored page, as `stair show --json` gives it: `{url, title, text, html, tags}`."""
    return shapes.shown_shape(service.library.show(url))


@router.get("/topics")
def topics(service: Served) -> Shape:
    """What the index holds, as `stair status --json` gives it: `{pages, size, topics}`."""
    return shapes.status_shape(service.status())


@router.delete("/topics")
def remove_topic(service: Served, name: Annotated[str, Query(description="Its name.")]) -> Shape:
    """Remove a topic, with the pages that nothing else holds: `{removed}` counts those."""
    return {"removed": service.library.remove(topics=[name])}


@router.get("/choices")
def choices(service: Served, topic: Annotated[str, Query(description="Its name.")]) -> Shape:
    """The pinned and dropped pages of a topic: `{choices: [{url, title, choice}]}`."""
    members = service.library.choices(topic)
    return {"choices": [{"url": m.url, "title": m.title, "choice": m.choice} for m in members]}


@router.post("/choices")
def choose(service: Served, params: ChoiceParams) -> Shape:
    """Pin or drop a page. The answer is the topic's choices."""
    return choices(
        service, service.library.choose(params.url, choice=params.choice, topic=params.topic)
    )


@router.post("/crawls", status_code=202)
def crawl(service: Served, params: CrawlParams) -> Shape:
    """Queue a crawl. The answer is its job, whose `result` will be that of `stair crawl --json`."""
    return _job_shape(service.crawl(params))


@router.post("/reports", status_code=202)
def report(service: Served, params: ReportParams) -> Shape:
    """Queue a report. Its job's `result` will be that of `stair report --json`."""
    return _job_shape(service.report(params))


@router.get("/jobs")
def jobs(service: Served) -> Shape:
    """The latest crawls and reports, newest first: `{jobs}`."""
    return {"jobs": [_job_summary(job) for job in service.jobs.newest_first()]}


@router.get("/jobs/{job_id}")
def job(service: Served, job_id: str) -> Shape:
    """A job: `{id, kind, topic, state, progress, notices, error, file, result}`.

    `state` is `queued`, `running` or `stopping`, and at last `done`, `failed` or `cancelled`.
    """
    return _job_shape(service.jobs.get(job_id))


@router.post("/jobs/{job_id}/stop")
def stop(service: Served, job_id: str) -> Shape:
    """Stop a job. A running crawl keeps its pages, and still writes its report."""
    return _job_shape(service.jobs.stop(job_id))


@router.get("/jobs/{job_id}/file", response_class=FileResponse)
def file(service: Served, job_id: str) -> FileResponse:
    """The report that a job wrote. Markdown that has images comes with them in a ZIP file."""
    path = service.jobs.file(job_id)
    return FileResponse(
        path,
        headers={"Content-Security-Policy": FILE_POLICY},
        media_type=MEDIA_TYPES[path.suffix],
        filename=path.name,
        content_disposition_type="inline",
    )


def _job_summary(job: Job) -> Shape:
    return {
        "id": job.id,
        "kind": job.kind,
        "topic": job.subject,
        "state": job.state,
        "progress": asdict(job.progress),
        "notices": job.notices,
        "error": job.error or None,
        "file": f"/api/jobs/{job.id}/file" if job.report else None,
    }


def _job_shape(job: Job) -> Shape:
    return _job_summary(job) | {"result": job.result}
