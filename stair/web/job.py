"""A crawl or a report that runs in the background, as it is shown and as it is kept on disk."""

import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from stair.model import Notice, Progress
from stair.shapes import Shape
from stair.web.schemas import CrawlParams, ReportParams

MAX_NOTICES = 20
MAX_FILE_STEM = 50  # characters, of up to four bytes each
FILE_NAME = "job.json"
INTERRUPTED = "The server stopped while this crawl ran. The pages that it had stored are kept."

Kind = Literal["crawl", "report"]
State = Literal["queued", "running", "stopping", "done", "failed", "cancelled"]


class Job(BaseModel):
    """A job at one moment, so that a page never shows half of a change."""

    model_config = ConfigDict(frozen=True)

    id: str
    created: float
    crawling: CrawlParams | None = None  # a job has this or `printing`
    printing: ReportParams | None = None
    state: State = "queued"
    progress: Progress = Progress("Starting")
    notices: tuple[str, ...] = ()
    error: str = ""
    result: Shape | None = None  # as `stair crawl --json` or `stair report --json` gives it

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / FILE_NAME).read_bytes()).but(id=folder.name)

    def save(self, folder: Path) -> None:
        draft = folder / f"{FILE_NAME}.part"
        draft.write_text(self.model_dump_json(), "utf-8")
        draft.replace(folder / FILE_NAME)

    @property
    def params(self) -> CrawlParams | ReportParams:
        return self.crawling or self.printing or ReportParams.model_validate({})

    @property
    def kind(self) -> Kind:
        return "crawl" if self.crawling else "report"

    @property
    def subject(self) -> str:
        return (self.printing and self.printing.query) or self.params.topic or ""

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed", "cancelled")

    @property
    def crawl(self) -> Shape | None:
        return self.result if self.crawling else None

    @property
    def report(self) -> Shape | None:
        return self.crawl.get("report") if self.crawl else self.result

    @property
    def was_stopped(self) -> bool:
        return bool(self.crawl and self.crawl["stopped"] == "stopped")

    @property
    def was_interrupted(self) -> bool:
        return self.error == INTERRUPTED

    @property
    def file_name(self) -> str:
        """Of its report. Only a topic's words go into it, so it names no other folder."""
        stem = "-".join(re.findall(r"\w+", self.subject.lower()))[:MAX_FILE_STEM]
        return f"{stem or 'report'}.{self.params.format}"

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def after(self, event: Progress | Notice) -> Self:
        if isinstance(event, Notice):
            return self.but(notices=(*self.notices, event.text)[:MAX_NOTICES])
        # The stages after a crawl say nothing of what it found, which is still of interest.
        best, sources = event.best or self.progress.best, event.sources or self.progress.sources
        return self.but(progress=Progress(event.stage, event.done, event.total, best, sources))
