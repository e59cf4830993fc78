"""What a browser asks for: the pages, and the forms that they send."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import ValidationError

from stair.errors import NotFoundError
from stair.store.topics import topic_key
from stair.web.api_reference import operations
from stair.web.guard import FILE_POLICY
from stair.web.reader import contents, page_markup
from stair.web.render import address, fill, render
from stair.web.schemas import (
    ChoiceParams,
    CrawlParams,
    ReportParams,
    SearchPageParams,
    TopicPageParams,
)
from stair.web.service import Served
from stair.web.topic_page import topic_html

router = APIRouter()


@router.get("/")
def home(service: Served, topic: str = "", job: str = "") -> HTMLResponse:
    """The form is filled in as it was for a `job`, or for the last crawl of a `topic`."""
    crawling = service.jobs.get(job).crawling if job else None
    form = crawling or CrawlParams.model_construct(**service.last_crawl(topic))
    return render("home", form=form, status=service.status(), jobs=service.jobs.newest_first())


@router.get("/search")
async def search(service: Served, request: Request) -> HTMLResponse:
    # It is asked for at each keystroke, and FastAPI takes half a millisecond over so many fields.
    try:
        params = SearchPageParams.model_validate(dict(request.query_params))
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    return HTMLResponse(await service.searchers.html(params))


@router.post("/crawls")
def crawl(service: Served, params: Annotated[CrawlParams, Form()]) -> Response:
    return _see(f"/jobs/{service.crawl(params).id}")


@router.post("/reports")
def report(service: Served, params: Annotated[ReportParams, Form()]) -> Response:
    return _see(f"/jobs/{service.report(params).id}")


@router.get("/jobs/{job_id}")
def job(service: Served, job_id: str) -> HTMLResponse:
    job = service.jobs.get(job_id)
    topics = service.status().topics if job.ended and job.params.topic else ()
    topic = next(
        (it for it in topics if topic_key(it.name) == topic_key(job.params.topic or "")), None
    )
    return render("job", job=job, topic=topic)


@router.post("/jobs/{job_id}/stop")
def stop(service: Served, job_id: str) -> Response:
    service.jobs.stop(job_id)
    return _see(f"/jobs/{job_id}")


@router.get("/topic")
def topic(service: Served, params: Annotated[TopicPageParams, Query()]) -> HTMLResponse:
    return HTMLResponse(topic_html(service.library, params))


@router.post("/topic/remove")
def remove_topic(service: Served, name: Annotated[str, Form()]) -> Response:
    service.library.remove(topics=[name])
    return _see("/")


@router.post("/choices")
def choose(service: Served, params: Annotated[ChoiceParams, Form()], request: Request) -> Response:
    """It leads back to the page that sent it."""
    name = service.library.choose(params.url, choice=params.choice, topic=params.topic)
    sender = re.fullmatch(r"https?://[^/]+(/\w.*)", request.headers.get("referer", ""))
    return _see(sender[1] if sender else address("/topic", name=name))


@router.get("/read")
def read(service: Served, url: str) -> HTMLResponse:
    library = service.library
    page, _, topics = library.show(url)
    choices = {
        topic: next((it.choice for it in library.choices(topic) if it.url == page.url), "")
        for topic in topics
    }
    others = [topic.name for topic in service.status().topics if topic.name not in choices]
    return render(
        "read",
        page=page,
        markup=page_markup(page.document, library),
        contents=contents(page.document),
        choices=choices,
        other_topics=others,
    )


@router.get("/image")
def image(service: Served, url: str) -> Response:
    if not (stored := service.library.image(url)):
        raise NotFoundError("The index has no such image.")
    headers = {"Content-Security-Policy": FILE_POLICY, "Cache-Control": "private, max-age=3600"}
    return Response(stored.data, headers=headers, media_type=stored.media_type)


@router.get("/opensearch.xml")
def opensearch(request: Request) -> Response:
    description = fill("opensearch.xml", base=request.base_url)
    return Response(description, media_type="application/opensearchdescription+xml")


@router.get("/docs")
def manual(request: Request) -> HTMLResponse:
    schema = request.app.openapi()
    return render("api", info=schema["info"], operations=operations(schema), base=request.base_url)


def _see(path: str) -> Response:
    """After a form, so that reloading the page does not send it again."""
    return RedirectResponse(path, 303)
