"""What a job does in its own process, where it holds neither the server's GIL nor its processor.

The two talk through the job's folder: progress is saved there, and a file there asks for a stop.
"""

import shutil
import threading
from contextlib import suppress
from pathlib import Path

from stair import shapes
from stair.errors import NotFoundError, StairError
from stair.library import Library
from stair.model import Notice, Progress
from stair.processes import be_nice
from stair.settings import Settings
from stair.web.job import Job
from stair.web.schemas import CrawlParams

NICENESS = 19
STOP_FILE = "stop"
STOP_CHECK_SECONDS = 0.1


def run(job: Job, folder: Path, settings: Settings, sources: tuple[str, ...]) -> Job:
    """The job as it ended."""
    be_nice(NICENESS)
    stop, saving = threading.Event(), threading.Lock()
    threading.Thread(target=_await_stop, args=(folder, stop), daemon=True).start()

    def note(event: Progress | Notice) -> None:
        nonlocal job
        with saving, suppress(OSError):  # the work goes on even if it cannot be shown
            job = job.after(event)
            job.save(folder)

    try:
        job.save(folder)
        result = _do(job, Library(settings=settings, listener=note), folder, sources, stop)
    except (StairError, OSError) as error:
        if stop.is_set() and isinstance(error, NotFoundError):  # too soon to have a book
            return job.but(state="cancelled")
        return job.but(state="failed", error=str(error))
    return job.but(state="done", result=result)


def _do(
    job: Job, library: Library, folder: Path, sources: tuple[str, ...], stop: threading.Event
) -> shapes.Shape:
    params, path = job.params, folder / "report" / job.file_name
    if isinstance(params, CrawlParams) and not params.format:
        return shapes.crawl_shape(library.crawl(params.topic, params.options(sources), stop=stop))
    path.parent.mkdir(exist_ok=True)
    if isinstance(params, CrawlParams):
        options = params.options(sources)
        both = library.crawl_and_report(params.topic, path, options, params.book(), stop=stop)
        result = shapes.crawl_shape(*both)
    else:
        report = library.report(
            path, params.book(), topic=params.topic, query=params.query, urls=params.urls
        )
        result = shapes.report_shape(report)
    if any(other.is_dir() for other in path.parent.iterdir()):  # Markdown's images
        shutil.make_archive(str(folder / path.stem), "zip", path.parent)
    return result


def _await_stop(folder: Path, stop: threading.Event) -> None:
    while not stop.wait(STOP_CHECK_SECONDS):
        if (folder / STOP_FILE).exists():
            stop.set()
