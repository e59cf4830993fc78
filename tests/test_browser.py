"""Pages that a script draws, and what such a script can and cannot reach."""

import select
import shutil
import socket
from contextlib import ExitStack

import pytest

from stair.errors import DroppedError
from stair.model import Body
from stair.net import browser as browsers
from stair.net.browser_requests import MAX_REQUESTS
from stair.net.client import Client
from stair.net.polite import PoliteClient
from stair.settings import Settings
from tests.servers import Reply, article, redirect

pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(
    not any(map(shutil.which, browsers.PROGRAMS)), reason="needs Chromium"
)


def script(text):
    return Reply(text, content_type="text/javascript")


def shell(code):
    return f'<!doctype html><div id="app"></div><script type="module">{code}</script>'


@pytest.fixture(scope="module")
def render():
    """Draws a shell at the front page of `site`, with that and `named` as the user's seeds."""
    with ExitStack() as stack:
        client = stack.enter_context(Client(Settings(offline=True)))
        browser = browsers.Browser(PoliteClient(client))
        stack.callback(browser.close)

        def draw(site, code, *named):
            for server in (site, *named):
                client.allow(server.url())
            return browser.render(site.url(), Body(shell(code).encode())).data.decode()

        yield draw


def test_a_script_reaches_no_server_that_the_user_did_not_name(serve, render):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        port = tcp.getsockname()[1]
        udp.bind(("127.0.0.1", 0))
        other, stun = f"127.0.0.1:{port}", f"127.0.0.1:{udp.getsockname()[1]}"
        tries = f"""Promise.allSettled([
            fetch("http://{other}/"), fetch("http://localhost:{port}/", {{mode: "no-cors"}}),
            new Promise(done => new WebSocket("ws://{other}/").onclose = done)])"""
        site = serve(
            {
                "/away": redirect(f"http://{other}/"),
                "/worker.js": script(f"{tries}.then(() => postMessage(1))"),
            }
        )
        code = f"""
            const blob = text => URL.createObjectURL(new Blob([text], {{type: "text/javascript"}}));
            new SharedWorker(blob(`{tries}`));
            navigator.serviceWorker.register("/worker.js").catch(() => 0);
            new EventSource("http://{other}/");
            navigator.sendBeacon("http://{other}/");
            new WebTransport("https://{stun}/").ready.catch(() => 0);
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:{stun}"}},
                {{urls: "turn:{other}?transport=tcp", username: "a", credential: "b"}}]}});
            peer.createDataChannel("a");
            await peer.setLocalDescription();
            document.body.insertAdjacentHTML("beforeend", `<iframe src="http://{other}/"></iframe>
                <img src="http://{other}/"><link rel="preconnect" href="http://{other}/">`);
            open("http://{other}/");
            await {tries};
            await fetch("/away").catch(() => 0);
            await new Promise(done => new Worker("/worker.js").onmessage = done);
            app.textContent = "All " + "tried";
            location = "http://{other}/";
        """
        assert "All tried" in render(site, code)
        assert "/away" in site.paths
        assert select.select([tcp, udp], [], [], 0)[0] == []


def test_a_private_host_that_was_named_is_closed_to_other_sites_scripts(serve, render):
    private = serve({"/": "Plans"})
    site = serve({"/away": redirect(private.url())})
    code = f"""const got = await Promise.allSettled([fetch("{private.url()}"), fetch("/away")]);
        app.textContent = got.map(one => one.status).join()"""
    assert "rejected,rejected" in render(site, code, private)
    assert private.requests == []


def test_a_script_s_requests_are_stair_s_own(serve, render):
    site = serve(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /closed", content_type="text/plain"),
            "/moved": redirect("/open?sid=0123456789abcdef0123"),
            "*": "Kelp",
        }
    )
    code = """const text = (...how) => fetch(...how).then(got => got.text(), () => "refused");
        app.innerHTML = `<img src="/a.png"><link rel="stylesheet" href="/a.css">` + [
            await text("/moved"), await text("/closed"), await text("/open", {method: "POST"})]"""
    assert "Kelp,refused,refused" in render(site, code)
    assert [path.partition("?")[0] for path in site.paths] == ["/moved", "/open"]
    assert all(request.headers["User-Agent"].startswith("stair/") for request in site.requests)


def test_a_page_has_only_so_many_requests(serve, render):
    site = serve({"*": "more"})
    render(site, f"for (let n = 0; n < {MAX_REQUESTS + 50}; n++) fetch(`/${{n}}`).catch(() => 0)")
    assert len(site.paths) == MAX_REQUESTS


def test_a_script_that_never_ends_costs_only_its_page(serve, render, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(DroppedError, match="too slow"):
        patch.setattr(browsers, "MAX_BUSY_SECONDS", 1)
        render(serve(), "for (;;);")
    code = 'app.attachShadow({mode: "open"}).innerHTML = "<p>In the " + "shade</p>"'
    assert "<p>In the shade</p>" in render(serve(), code)


MANUAL = {
    "home": "The apple orchard is planted in rows, and its crop is stored in a frost-free loft.",
    "pruning": "Prune the apple orchard in winter, and take out the watershoots that crowd a tree.",
    "guide/grafting": "Cut a scion from the apple orchard in January, and keep it cold till March.",
}
ROUTER = """
const route = location.hash.slice(2).split("?")[0] || "home";
const text = await (await fetch(`/${route}.txt`)).text();
document.title = `Orchard: ${route}`;
app.innerHTML = `<nav><a href="#/pruning">Pruning the orchard</a>
    <a href="#/guide/grafting">Grafting in the orchard</a> <a href="/plain">The orchard shop</a>
    <a href="#/${route}?id=top">Top</a></nav><article><p id="top">${text}</p></article>`;
"""


@pytest.fixture
def manual(serve):
    shop = article("The orchard shop", "Apples from the orchard are sold here in autumn. " * 9)
    return serve(
        {
            "/": Reply('<div id="app"></div><script type="module" src="/app.js"></script>'),
            "/app.js": script(ROUTER),
            "/plain": shop + '<script src="/tracker.js"></script>',
        }
        | {f"/{route}.txt": text for route, text in MANUAL.items()}
    )


def test_a_manual_that_a_script_draws_is_crawled_route_by_route(stair, manual):
    command = "crawl", "apple orchard", "--seed", manual.url("/#/"), "--browser", "--json"
    urls = {page["url"] for page in stair(*command).json["pages"]}
    routes = ("/", "/#/pruning", "/#/guide/grafting", "/plain")
    assert urls - {manual.url("/#/home")} == set(map(manual.url, routes))
    assert manual.paths.count("/app.js") == 1 and "/tracker.js" not in manual.paths
    assert stair("show", manual.url("/#/pruning"), "--json").json["text"] == MANUAL["pruning"]

    manual.routes["/pruning.txt"] = MANUAL["pruning"].replace("winter", "February")
    stair(*command)
    assert stair("query", "february", "--json").json["hits"][0]["url"] == manual.url("/#/pruning")


def test_without_the_browser_a_crawl_says_that_it_would_help(stair, manual):
    assert "--browser" in stair("crawl", "apple orchard", "--seed", manual.url(), code=1).err


def test_a_crawl_ends_on_time_though_a_page_never_settles(stair, serve):
    busy = shell("setInterval(() => app.textContent += ' orchard', 50)")
    links = [(f"/busy{n}", "orchard") for n in range(4)]
    site = serve({"/": article("Orchard", *MANUAL.values(), links=links), "*": busy})
    run = stair("crawl", "orchard", "--seed", site.url(), "--browser", "--time=8s", "--json")
    assert [page["url"] for page in run.json["pages"]] == [site.url()]
    assert run.json["stopped"] == "time limit" and "Task" not in run.err
