"""Crawls in the background: progress, the queue, stopping, and the end of the server."""

import signal

import pytest

from stair import BusyError, Library, Settings
from stair.web.queue import MAX_ENDED, MAX_WAITING
from tests.servers import json_reply
from tests.web import running, stalling, until


@pytest.fixture
def web(tmp_path):
    with running(tmp_path, "--allow", "127.0.0.1") as web:
        yield web


def start(web, site, status=202, **more):
    return web.post("/api/crawls", status, topic="puffins", seeds=[site.url()], **more)


def has_a_page(job):
    return job["progress"]["best"]


def test_before_the_first_crawl_there_is_a_form_and_no_index(web):
    assert "None yet" in web.get("/").text
    assert web.get("/api/topics").json()["topics"] == []
    assert "no index" in web.get("/api/search", 404, q="puffin").json()["detail"]
    assert "Crawl this topic" in web.get("/search", q="puffin").text
    assert not web.index.exists()


def test_a_crawl_shows_progress_queues_others_and_prints_when_stopped(web, serve):
    with stalling(serve) as site:
        first = web.when(start(web, site, format="html"), has_a_page)
        assert (first["state"], first["progress"]["best"]) == ("running", ["Puffins at home"])
        waiting = [start(web, site) for _ in range(MAX_WAITING)]
        assert {web.job(job)["state"] for job in waiting} == {"queued"}
        assert "waiting" in start(web, site, 429)["detail"]
        assert {web.stop(job)["state"] for job in waiting} == {"cancelled"}

        until(lambda: web.get("/api/search", q="burrow").json()["total"])
        web.post("/api/choices", 200, topic="puffins", url=site.url(), choice="pin")
        report = web.ended(web.post("/api/reports", topic="puffins", format="html"))
        assert (report["state"], web.job(first)["state"]) == ("done", "running")

        web.stop(first)
        first = web.ended(first)
    assert (first["state"], first["result"]["stopped"]) == ("done", "stopped")
    assert "sand eels" in web.get(first["file"]).text
    assert site.paths.count("/") == 1


def test_a_failed_crawl_gives_its_cause_and_the_next_one_runs(web, serve):
    failing = start(web, serve({}), format=None)
    with stalling(serve) as site:
        following = start(web, site, pages=1, format=None)
        assert web.ended(following)["result"]["stopped"] == "page limit"
    failing = web.job(failing)
    assert failing["state"] == "failed" and "404" in failing["error"]
    assert "404" in web.get(f"/jobs/{failing['id']}").text
    web.get(f"/api/jobs/{failing['id']}/file", 404)


def test_a_crawl_stopped_before_its_first_page_is_cancelled(web, serve):
    with stalling(serve) as site:
        job = web.post("/api/crawls", topic="puffins", seeds=[site.url("/more")])
        until(lambda: site.paths)
        web.stop(job)
        assert web.ended(job)["state"] == "cancelled"


def test_old_jobs_are_forgotten(web, serve):
    with stalling(serve) as site:
        running_job = start(web, site)
        cancelled = [web.stop(start(web, site)) for _ in range(MAX_ENDED + 2)]
        listed = [job["id"] for job in web.get("/api/jobs").json()["jobs"]]
    assert listed == [job["id"] for job in [*cancelled[:0:-1], running_job]]


def test_the_operators_source_seeds_a_crawl_and_shows_its_status(tmp_path, serve):
    with stalling(serve) as site:
        found = {"url": site.url(), "title": "Puffins", "content": "All about puffins"}
        engine = serve({"*": json_reply({"results": [found]})})
        args = ("--source", f"searxng={engine.url()}", "--allow", site.url())
        with running(tmp_path, *args) as web:
            ask = {"topic": "puffins", "sites": [site.url()]}
            job = web.when(web.post("/api/crawls", **ask), has_a_page)
            (source,) = job["progress"]["sources"]
            assert (source["name"], source["status"]) == ("searxng", "ok")
            assert "searxng" in web.get(f"/jobs/{job['id']}").text


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_server_ends_its_crawl_and_keeps_the_pages(web, serve, tmp_path, ending):
    library = Library(settings=Settings(index=web.index, offline=True))

    def is_free():
        try:
            return library.reindex()
        except BusyError:
            return False

    with stalling(serve) as site:
        web.when(start(web, site, format=None), has_a_page)
        web.process.send_signal(ending)
        web.process.wait()
        until(is_free)
    assert library.query("burrow").total == 1


def test_jobs_and_reports_outlive_a_killed_server(tmp_path, serve):
    with stalling(serve) as site:
        with running(tmp_path, "--allow", "127.0.0.1") as web:
            done = web.ended(start(web, site, pages=1, format="html"))
            stalled = web.post("/api/crawls", topic="auks", seeds=[site.url("/more")])
            queued, cancelled = start(web, site, pages=1, format=None), web.stop(start(web, site))
            until(lambda: "/more" in site.paths)
            web.process.kill()
        with running(tmp_path, "--allow", "127.0.0.1") as web:
            states = [web.ended(job)["state"] for job in (done, stalled, queued, cancelled)]
            assert states == ["done", "failed", "done", "cancelled"]
            assert web.job(done) == done and "sand eels" in web.get(done["file"]).text
    assert not (web.index / "stair.jobs").stat().st_mode & 0o077


def test_a_second_server_leaves_the_jobs_of_the_first_alone(web, serve, tmp_path):
    with stalling(serve) as site:
        jobs = web.when(start(web, site), has_a_page), start(web, site)
        with running(tmp_path) as second:
            assert second.get("/api/jobs").json() == {"jobs": []}
        assert [web.job(job)["state"] for job in jobs] == ["running", "queued"]
