"""Chromium, for the pages that come as an empty shell and are drawn by a script.

The browser has no network of its own: no name or address resolves in it. What a page asks for is
fetched by the crawl's client, under the crawl's rules, and handed in. Whatever cannot be handed in
that way, such as a WebSocket, goes nowhere.
"""

import asyncio
import os
import shutil
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from stair.errors import DroppedError, StairError
from stair.model import Body
from stair.net.browser_requests import PageRequests, Resources
from stair.net.client import MAX_BODY, TOO_LARGE, TOO_SLOW
from stair.net.polite import PoliteClient

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

MAX_RENDER_SECONDS = 60
MAX_BUSY_SECONDS = 10  # for which a script may keep its page from answering
PAGES_AT_ONCE = 2

# A page is drawn once it has asked for nothing, and its text has not changed, for so many ticks.
TICK = 0.2
QUIET_TICKS, QUIET_TICKS_IF_BARE = 2, 10
BARE = 200  # characters

BROWSER_FAILED = "browser failed"

PROGRAMS = (
    "chromium", "chromium-browser", "google-chrome", "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)  # fmt: skip
FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # which holds for bare IP addresses too
    "--no-proxy-server",
    "--disable-quic",
    # WebRTC sends UDP without asking the resolver. Chromium's two builds spell this differently.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=1024",
)

TEXT_LENGTH = "document.body?.innerText.length ?? 0"
# The page as it stands, with its shadow trees. A link to a heading of the same route, which
# Docsify writes as "#/guide?id=setup", must not be taken for another page.
SNAPSHOT = """limit => {
    const rootsIn = tree => [...tree.querySelectorAll("*")]
        .flatMap(({ shadowRoot }) => shadowRoot ? [shadowRoot, ...rootsIn(shadowRoot)] : []);
    for (const link of document.querySelectorAll('a[href*="#/"][href*="?id="]')) {
        const [route, id] = link.hash.split("?id=");
        const isHere = route === (location.hash.split("?")[0] || "#/");
        if (isHere && document.getElementById(decodeURIComponent(id))) link.hash = id;
    }
    for (const element of document.querySelectorAll("noscript")) element.remove();
    const root = document.documentElement;
    const tag = root.cloneNode().outerHTML.replace("</html>", "");
    return `<!doctype html>${tag}${root.getHTML({ shadowRoots: rootsIn(root) })}`.slice(0, limit);
}"""


class Browser:
    """Safe to share between threads. Playwright is not, so it has a thread of its own."""

    def __init__(self, polite: PoliteClient, skip_sites: Sequence[str] = ()) -> None:
        if not find_spec("playwright"):
            raise StairError("The browser needs Playwright. Run: pip install 'playwright>=1.48'")
        self._resources = Resources(polite, skip_sites)
        self._open = AsyncExitStack()
        self._closed = False
        self._renders: WeakSet[asyncio.Task[str]] = WeakSet()
        self._lock = threading.Lock()  # so that no work is handed to a loop that has stopped
        self._places = asyncio.Semaphore(PAGES_AT_ONCE)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._serve, daemon=True).start()
        try:
            asyncio.run_coroutine_threadsafe(self._launch(), self._loop).result()
        except BaseException:
            self.close()
            raise

    def render(self, url: str, shell: Body) -> Body:
        """The HTML that the scripts of `shell` make of it. `url` may end in a route: "#/guide"."""
        with self._lock:
            if self._closed:
                raise DroppedError("stopped")
            drawn = asyncio.run_coroutine_threadsafe(self._render(url, shell), self._loop)
        try:
            html = drawn.result().encode(errors="replace")
        except CancelledError:
            raise DroppedError("stopped") from None
        if len(html) > MAX_BODY:
            raise DroppedError(TOO_LARGE, f"over {MAX_BODY / 1e6:g} MB")
        return Body(html, "text/html; charset=utf-8")

    def close(self) -> None:
        """Pages that are being drawn are given up."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _serve(self) -> None:
        self._loop.run_forever()
        self._loop.close()

    async def _shut_down(self) -> None:
        renders = list(self._renders)
        for task in renders:
            task.cancel()
        await asyncio.gather(*renders, return_exceptions=True)
        await self._open.aclose()

    async def _launch(self) -> None:
        from playwright.async_api import Error, async_playwright

        playwright = await self._open.enter_async_context(async_playwright())
        try:
            self._chromium = await playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, PROGRAMS)), None),
                args=FLAGS,
                # Playwright's default is no sandbox, and as root Chromium cannot have one.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,
            )
        except Error as error:
            cause = error.message.splitlines()[0].removeprefix("BrowserType.launch: ")
            cure = "Install your system's Chromium, or run `playwright install chromium`."
            raise StairError(f"Chromium would not start: {cause}. {cure}") from None
        self._open.push_async_callback(self._chromium.close)

    async def _render(self, url: str, shell: Body) -> str:
        from playwright.async_api import Error

        if task := asyncio.current_task():
            self._renders.add(task)
        try:
            async with self._places, AsyncExitStack() as stack:
                requests = PageRequests(self._resources, url)
                stack.callback(requests.end)
                context = await self._chromium.new_context(
                    service_workers="block", accept_downloads=False
                )
                stack.push_async_callback(context.close)
                await context.route("**", partial(_answer, requests, [shell]))
                page = await context.new_page()
                await page.goto(url, wait_until="commit")
                await _settle(page, requests)
                return str(await _evaluate(page, SNAPSHOT, MAX_BODY + 1))
        except TimeoutError:
            raise DroppedError(TOO_SLOW, "a script kept the page busy") from None
        except Error:
            raise DroppedError(BROWSER_FAILED) from None


async def _answer(requests: PageRequests, unsent: list[Body], route: "Route") -> None:
    from playwright.async_api import Error

    request = route.request
    with suppress(Error):  # the page may have closed meanwhile
        if request.is_navigation_request() and unsent:
            shell = unsent.pop()
            await route.fulfill(body=shell.data, content_type=shell.content_type or "text/html")
        elif request.is_navigation_request():
            await route.fulfill(status=204)  # on which a browser stays where it is
        elif request.resource_type == "stylesheet":
            await route.fulfill(content_type="text/css")  # some scripts wait for theirs to load
        elif request.resource_type in ("script", "fetch", "xhr") and request.method == "GET":
            accept = request.headers.get("accept", "*/*")
            if response := await asyncio.to_thread(requests.get, request.url, accept):
                kind = response.headers.get("Content-Type")
                await route.fulfill(status=response.status, body=response.body, content_type=kind)
            else:
                await route.abort()
        else:
            await route.abort()


async def _settle(page: "Page", requests: PageRequests) -> None:
    end = time.monotonic() + MAX_RENDER_SECONDS
    before, quiet = None, 0
    while time.monotonic() < end:
        await asyncio.sleep(TICK)
        length = await _evaluate(page, TEXT_LENGTH)
        state = length, requests.made
        quiet = quiet + 1 if state == before and not requests.under_way else 0
        before = state
        if quiet >= (QUIET_TICKS if length > BARE else QUIET_TICKS_IF_BARE):
            return


async def _evaluate(page: "Page", script: str, argument: object = None) -> Any:
    return await asyncio.wait_for(page.evaluate(script, argument), MAX_BUSY_SECONDS)
