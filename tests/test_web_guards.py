"""What the service refuses: foreign hosts, other sites' writes, files and private hosts."""

from contextlib import closing
from dataclasses import replace

import pytest

from stair import Settings
from stair.errors import DroppedError
from stair.net.client import Client
from stair.web.guard import MAX_BODY, MAX_QUERY_STRING
from stair.web.schemas import MAX_ADDRESSES, MAX_ARTICLES, MAX_PAGES, MAX_SECONDS
from stair.web.service import Service
from tests.servers import Server, article, redirect
from tests.web import running

TOKEN = "correct-horse-battery"
TEXT = [f"Otters hold hands on raft {n}, and otters crack clams on a stone." for n in range(9)]


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with (
        closing(Server()) as allowed,
        running(tmp_path_factory.mktemp("web"), "--allow", allowed.url()) as web,
    ):
        web.allowed = allowed
        web.ask = {"topic": "otters", "seeds": [allowed.url()]}
        yield web


def job_count(web):
    return len(web.get("/api/jobs").json()["jobs"])


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("example.org", 400),
        ("localhost.example.org", 400),
        ("example.org@localhost", 400),
        ("localhost/example.org", 400),
        ("", 400),
    ],
)
def test_only_our_own_names_are_answered(web, host, status):
    web.request("GET", "/api/jobs", status, headers={"Host": host})


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_write(web, headers):
    before = job_count(web)
    web.request("POST", "/crawls", 403, data=web.ask, headers=headers)
    web.request("POST", "/api/reports", 403, json={"topic": "otters"}, headers=headers)
    assert job_count(web) == before


@pytest.mark.parametrize("path", ["/", "/docs", "/static/live.js", "/api/jobs", "/nowhere"])
def test_every_answer_carries_the_policy(web, path):
    headers = web.get(path, None).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_request_can_name_no_file(web, tmp_path):
    listed = tmp_path / "links.txt"
    listed.write_text(web.allowed.url("/from-a-file"))
    before = job_count(web)
    for seed in (str(listed), listed.as_uri(), "../links.txt", "~/links.txt"):
        answer = web.post("/api/crawls", 400, topic="otters", seeds=[seed])
        assert "not a web address" in answer["detail"]
    for field in ("css", "template", "path", "index", "sources"):
        extra = {field: str(listed)}
        assert field in web.post("/api/crawls", 400, **web.ask | extra)["detail"]
        assert field in web.post("/api/reports", 400, topic="otters", **extra)["detail"]
    web.post("/api/reports", 400, topic="otters", format="pdf/../../otters.pdf")
    for url in (str(listed), listed.as_uri()):
        for path in ("/read", "/image", "/api/page"):
            web.get(path, 404, url=url)
    assert job_count(web) == before


def test_a_seed_that_is_also_a_files_name_is_an_address(web):
    name = f"{web.allowed.host}:{web.allowed.port}"
    (web.index.parent / name).write_text(web.allowed.url("/from-a-file"))
    web.ended(web.post("/api/crawls", topic="seals", seeds=[name], format=None))
    assert "/" in web.allowed.paths and "/from-a-file" not in web.allowed.paths


def test_a_private_host_is_refused_unless_allowed_at_start(web, serve):
    for other in (serve({"/": "secret"}), serve({"/": "secret"}, host="127.0.0.2")):
        for ask in ({"seeds": [other.url()]}, {"sites": [other.host]}, {"sites": [other.url()]}):
            assert "--allow" in web.post("/api/crawls", 403, **web.ask | ask)["detail"]
        assert not other.requests


def test_an_allowed_host_leads_to_no_other_and_a_topic_names_no_path(web, serve):
    other = serve({"*": article("Secret otters", *TEXT)})
    links = [(other.url("/linked"), "otters"), ("/moved", "more otters")]
    front = article("Otters", *TEXT, f'<img src="{other.url("/a.png")}" alt="otters">', links=links)
    web.allowed.routes = {"/": front, "/moved": redirect(other.url("/target"))}
    job = web.crawl("../../otters", web.allowed.url(), format="html")
    assert job["result"]["report"]["path"].endswith(f"{job['id']}/report/otters.html")
    assert "/moved" in web.allowed.paths and not other.requests


def test_a_public_name_with_a_private_address_is_not_opened_by_naming_it():
    """The rule alone is asked, so nothing is looked up or connected to."""
    with closing(Service(Settings(offline=True), ["wiki.example.org"], [])) as service:
        settings = replace(service.library.settings, offline=False)
    with Client(settings) as client:
        client.allow("https://wiki.example.org/")
        client.allow("https://other.example.org/")
        assert client.rule.usable("https://wiki.example.org/", ["127.0.0.2"])
        with pytest.raises(DroppedError, match="private"):
            client.rule.usable("https://other.example.org/", ["127.0.0.2"])


@pytest.mark.parametrize(
    "ask",
    [
        {"topic": " "},
        {"topic": "\ud800 otters"},
        {"\ud800": 1},
        {"pages": MAX_PAGES + 1},
        {"seconds": MAX_SECONDS + 1},
        {"n": MAX_ARTICLES + 1},
        {"depth": -1},
        {"skip_sites": ["example.org"] * (MAX_ADDRESSES + 1)},
        {"skip_sites": ["example.org/\ud800"]},
        {"skip_sites": ["/no/site"]},
    ],
)
def test_a_wrong_crawl_is_refused_before_it_queues(web, ask):
    assert web.post("/api/crawls", 400, **web.ask | ask)["detail"]


def test_requests_past_the_size_limits_are_refused(web):
    body, headers = b" " * (MAX_BODY + 1), {"Content-Type": "application/json"}
    web.request("POST", "/api/crawls", 413, data=body, headers=headers)
    web.request("POST", "/api/crawls", 413, data=iter([body]), headers=headers)
    web.get("/api/search", 414, q="x" * MAX_QUERY_STRING)


def test_with_a_token_nothing_is_answered_without_it(tmp_path):
    with running(tmp_path, "--name", "stair.example.org", STAIR_TOKEN=TOKEN) as web:
        for path in ("/", "/api/topics", "/static/style.css", "/openapi.json"):
            assert "Basic" in web.get(path, 401).headers["WWW-Authenticate"]
        for wrong in ("Bearer guess", "Bearer ", "Basic ???", "Basic é", "Bearer é"):
            web.request("GET", "/", 401, headers={"Authorization": wrong})
        web.request("GET", "/", 200, auth=("anyone", TOKEN))
        headers = {"Authorization": f"Bearer {TOKEN}", "Host": "stair.example.org"}
        web.request("GET", "/api/topics", 200, headers=headers)


@pytest.mark.parametrize(
    ("args", "token", "cause"),
    [
        (["--host", "0.0.0.0"], "", "STAIR_TOKEN"),
        (["--host", "::"], "short", "16 characters"),
        (["--name", "stair.example.org"], "", "STAIR_TOKEN"),
        (["--port", "70000"], "", "--port"),
        (["--allow", "/etc"], "", "not a host"),
        (["--source", "altavista"], "", "no source"),
    ],
)
def test_a_wrong_start_is_told_why(stair, args, token, cause):
    assert cause in stair("serve", *args, env={"STAIR_TOKEN": token}, code=2).err


def test_a_port_in_use_is_told(stair, serve):
    assert "another --port" in stair("serve", "--port", serve().port, code=1).err
