"""A real `stair serve` process, and the sites that its tests crawl."""

import io
import mimetypes
import os
import re
import subprocess
import threading
import time
from contextlib import contextmanager

import requests
from PIL import Image

from stair.files import templates_folder
from tests.conftest import STAIR
from tests.servers import Reply, article

ENDED = ("done", "failed", "cancelled")
PATIENCE = 120


class Web:
    def __init__(self, process, index, environment):
        self.process, self.index, self.environment = process, index, environment
        self.base = re.search(r"(http://\S+)/", process.stdout.readline())[1]
        self.host = self.base.removeprefix("http://")
        self._session = requests.Session()
        self._session.trust_env = False

    def request(self, method, path, status=None, **more):
        response = self._session.request(method, self.base + path, timeout=PATIENCE, **more)
        assert status in (None, response.status_code), response.text
        return response

    def get(self, path, status=200, **params):
        return self.request("GET", path, status, params=params)

    def post(self, path, status=202, /, **body):
        return self.request("POST", path, status, json=body).json()

    def job(self, job):
        return self.get(f"/api/jobs/{job['id']}").json()

    def when(self, job, condition):
        """The job, as soon as it meets the condition or ends."""
        until(lambda: condition(now := self.job(job)) or now["state"] in ENDED)
        return self.job(job)

    def ended(self, job):
        return self.when(job, lambda _: False)

    def stop(self, job):
        return self.post(f"/api/jobs/{job['id']}/stop", 200)

    def crawl(self, topic, seed, **more):
        job = self.ended(self.post("/api/crawls", topic=topic, seeds=[seed], **more))
        assert job["state"] == "done", job["error"]
        return job


@contextmanager
def running(folder, *args, **variables):
    """It has an environment of its own, so that one server can last for a module's tests."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("STAIR_") or name.lower().endswith("_proxy"))
    }
    environment |= {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    environment |= {"XDG_CACHE_HOME": str(folder.parent / "cache"), "TMPDIR": str(folder)}
    environment |= {"STAIR_OFFLINE": "1", **variables}
    index, log = folder / "index", folder / "serve.log"
    command = [*STAIR, "serve", "--port", "0", "--index", str(index), *args]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment, cwd=folder
        ) as process,
    ):
        try:
            yield Web(process, index, environment)
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.05)


def png():
    Image.effect_noise((400, 300), 60).save(picture := io.BytesIO(), "PNG")
    return picture.getvalue()


def demo_routes():
    folder = templates_folder() / "demo"
    return {
        f"/{path.relative_to(folder).as_posix()}": Reply(
            path.read_bytes(), content_type=mimetypes.guess_type(path)[0]
        )
        for path in folder.rglob("*.*")
    }


@contextmanager
def stalling(serve, figure=""):
    """A site on which a crawl gets one page, and then waits until the block ends."""
    released = threading.Event()
    text = [f"Puffins dig burrow {n} in the turf, and puffins feed on sand eels." for n in range(9)]

    def late(request):
        request.raw.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        while not released.wait(0.2):
            request.raw.wfile.write(b" ")

    front = article(
        "Puffins at home", text[0] + figure, *text[1:], links=[("/more", "more on puffins")]
    )
    try:
        yield serve({"/": front, "/more": late})
    finally:
        released.set()
