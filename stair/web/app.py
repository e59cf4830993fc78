"""The application: its routes, its guard, and the answer to each kind of error."""

from collections.abc import Collection
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from stair.errors import BusyError, NotFoundError, StairError, UsageError
from stair.files import templates_folder
from stair.settings import VERSION
from stair.web import api, pages
from stair.web.guard import MAX_BODY, Guard
from stair.web.messages import log_for_operator
from stair.web.queue import QueueFullError
from stair.web.render import render
from stair.web.service import NotAllowedError, Service

STATUSES: dict[type[Exception], int] = {
    UsageError: 400,
    NotAllowedError: 403,
    NotFoundError: 404,
    QueueFullError: 429,
    BusyError: 503,
}


class _Static(StaticFiles):
    """Unlike a page, these may be kept, as long as the browser asks whether they have changed."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


def make_app(service: Service, names: Collection[str]) -> ASGIApp:
    """`names` are those that the server goes by, beside its own address and localhost."""
    app = FastAPI(
        title="stair",
        version=VERSION,
        description="Search the index, crawl a topic and print it, with the command line's JSON.",
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY,
    )
    app.state.service = service
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", _Static(directory=templates_folder() / "web" / "static"))
    for kind in (StairError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _answer_error)
    return Guard(app, names, service.library.settings.token)


async def _answer_error(request: Request, error: Exception) -> Response:
    status, detail = _explain(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": detail}, status)
    log_for_operator(detail)
    return render("problem", status, detail=detail)


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        is_missing = error.status_code == 404
        return (
            error.status_code,
            "Nothing is at this address." if is_missing else f"{error.detail}.",
        )
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = [part for part in fault["loc"] if isinstance(part, str)][-1]
        if field == "body":
            return 400, "Send one JSON object, with the header Content-Type: application/json."
        return 400, f"{field}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
    statuses = (status for kind, status in STATUSES.items() if isinstance(error, kind))
    return next(statuses, 500), str(error)
