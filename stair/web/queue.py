"""The jobs of a server. Each has a folder in the index, so it outlives the tab and the server."""

import logging
import os
import secrets
import shutil
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from filelock import BaseFileLock, FileLock

from stair.errors import DroppedError, NotFoundError, StairError
from stair.processes import Pool
from stair.settings import Settings
from stair.web import work
from stair.web.job import INTERRUPTED, Job, Kind
from stair.web.messages import log_for_operator
from stair.web.schemas import MAX_SECONDS, CrawlParams, ReportParams

MAX_WAITING = 10  # of each kind
MAX_ENDED = 50  # older jobs are forgotten, and their files deleted

DIED = "The job's process died. What it had stored is kept."


class QueueFullError(StairError):
    """Too many jobs are waiting."""


class JobQueue:
    """One line for crawls, as an index has one writer, and one for reports, which only read."""

    def __init__(self, settings: Settings, sources: tuple[str, ...]) -> None:
        self._settings, self._sources = settings, sources
        self._folder = settings.index / "stair.jobs"
        if settings.index.exists() and not os.access(settings.index, os.W_OK):
            self._scratch = TemporaryDirectory()  # a read-only index can still be printed
            self._folder = Path(self._scratch.name)
        self._jobs: dict[str, Job] = {}
        self._claims: dict[str, BaseFileLock] = {}  # two servers may share an index
        self._pools: dict[str, Pool] = {}
        self._lines = {kind: ThreadPoolExecutor(1) for kind in get_args(Kind)}
        self._lock = threading.RLock()
        self._closed = False
        with self._lock:
            for job in sorted(self._saved(), key=lambda job: job.created):
                self._take_over(job)

    def add(self, params: CrawlParams | ReportParams) -> Job:
        job = Job(id=secrets.token_hex(8), created=time.time())
        job = job.but(**{"crawling" if isinstance(params, CrawlParams) else "printing": params})
        with self._lock:
            jobs = list(self._jobs.values())
            if sum(it.kind == job.kind and it.state == "queued" for it in jobs) >= MAX_WAITING:
                raise QueueFullError(f"{MAX_WAITING} {job.kind}s are waiting. Try again later.")
            for old in [it for it in jobs if it.ended][:-MAX_ENDED]:
                del self._jobs[old.id]
                shutil.rmtree(self._folder / old.id, ignore_errors=True)
            try:
                for folder in (self._folder.parent, self._folder, self._folder / job.id):
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._claim(job)
                job.save(self._folder / job.id)
            except OSError as error:
                raise StairError(f"Cannot write to the index folder: {error.strerror}.") from None
            self._enqueue(job)
        return job

    def get(self, job_id: str) -> Job:
        if not (job := self._jobs.get(job_id)):
            raise NotFoundError("There is no such job now. Its pages are kept under their topic.")
        if job.state in ("running", "stopping"):
            with suppress(OSError):
                return Job.load(self._folder / job_id).but(state=job.state)
        return job

    def newest_first(self) -> list[Job]:
        with self._lock:
            return list(map(self.get, reversed(self._jobs)))

    def file(self, job_id: str) -> Path:
        """The report, or the archive of it and its images."""
        job, folder = self.get(job_id), self._folder / job_id
        path = folder / "report" / job.file_name
        if not (job.report and path.is_file()):
            raise NotFoundError("This job has no report to give. Its page says how far it has got.")
        archive = folder / f"{path.stem}.zip"
        return archive if archive.is_file() else path

    def stop(self, job_id: str) -> Job:
        """A running crawl keeps its pages, and goes on to its report. Anything else just ends."""
        with self._lock:
            job, pool = self.get(job_id), self._pools.get(job_id)
            if pool and job.kind == "crawl":
                (self._folder / job_id / work.STOP_FILE).touch()
                self._jobs[job_id] = job.but(state="stopping")
            elif not job.ended:
                if pool:
                    pool.close()
                self._end(job.but(state="cancelled"))
            return self._jobs[job_id]

    def close(self) -> None:
        """Every job stays as it is on disk, for the next server to take over."""
        with self._lock:
            self._closed = True
            for pool in self._pools.values():
                pool.close()
        for line in self._lines.values():
            line.shutdown(cancel_futures=True)

    def _saved(self) -> list[Job]:
        jobs = []
        for folder in self._folder.glob("*"):
            with suppress(OSError, ValueError):  # it was cut short, or is another version's
                jobs.append(Job.load(folder))
        return jobs

    def _take_over(self, job: Job) -> None:
        """A crawl that was running waits for the user, who may have ended the server to stop it."""
        if job.ended:
            self._jobs[job.id] = job
            return
        with suppress(OSError):  # another server holds it
            self._claim(job)
            if job.kind == "crawl" and job.state != "queued":
                self._end(job.but(state="failed", error=INTERRUPTED))
            else:
                self._enqueue(job.but(state="queued"))

    def _claim(self, job: Job) -> None:
        claim = FileLock(self._folder / job.id / "lock", thread_local=False)
        claim.acquire(blocking=False)
        self._claims[job.id] = claim

    def _enqueue(self, job: Job) -> None:
        self._jobs[job.id] = job
        self._lines[job.kind].submit(self._run, job.id)

    def _run(self, job_id: str) -> None:
        with self._lock:
            if self._closed or not (job := self._jobs.get(job_id)) or job.ended:
                return
            pool = self._pools[job_id] = Pool()
            job = self._jobs[job_id] = job.but(state="running")
            call = (job, self._folder / job_id, self._settings, self._sources)
            running = pool.submit(work.run, *call, seconds=2 * MAX_SECONDS)
        with pool:
            try:
                job = running.result()
            except Exception as error:
                if not isinstance(error, DroppedError | CancelledError):
                    logging.getLogger(__name__).exception("A job failed.")
                job = job.but(state="failed", error=DIED)
        with self._lock:
            del self._pools[job_id]
            if job_id in self._claims and not (self._closed and job.error == DIED):
                self._end(job)

    def _end(self, job: Job) -> None:
        self._jobs[job.id] = job
        for message in (*job.notices, job.error):
            log_for_operator(message)
        with suppress(OSError):  # on a full disk, it is still shown until the server ends
            job.save(self._folder / job.id)
        self._claims.pop(job.id).release()
