"""Headless browsers for the tests of the web page. A test skips if its browser is not installed."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import sync_playwright

from tests.web import PATIENCE, until

PHONE = {"width": 360, "height": 740}
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def _installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"There is no {names[0]} on PATH to drive.")


@contextmanager
def chromium():
    """With the back-forward cache on, as people have it. Playwright would turn it off."""
    path = _installed("chromium", "chromium-browser", "chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=QUIET, ignore_default_args=["--disable-back-forward-cache"]
        )


@contextmanager
def firefox(profile):
    """Playwright drives only its own build, so the system's is driven through Marionette."""
    path = _installed("firefox", "firefox-esr")
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
    }
    lines = (f"user_pref({json.dumps(n)}, {json.dumps(v)});" for n, v in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: port.exists() and port.read_text())
            with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE) as line:
                yield FirefoxTab(line.makefile("rwb"))
        finally:
            process.terminate()


class Tab:
    """The little that both browsers are asked to do."""

    def until(self, expression):
        """Wait until a script's expression is true, through any change of page."""

        def holds():
            with suppress(self.Error):
                return self.value(f"document.readyState === 'complete' && !!({expression})")

        until(holds)

    def go(self, steps):
        self.value(f"void setTimeout(() => history.go({steps}))")


class ChromiumTab(Tab):
    from playwright.sync_api import Error

    def __init__(self, page):
        self.open, self.value, self.click = page.goto, page.evaluate, page.click
        self._page = page

    def type(self, selector, text):
        self._page.focus(selector)
        self._page.keyboard.press("End")
        self._page.keyboard.type(text)


class FirefoxTab(Tab):
    class Error(Exception):
        pass

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._call("NewSession")
        self._call("SetWindowRect", **PHONE)

    def open(self, url):
        self._call("Navigate", url=url)

    def value(self, expression):
        return self._call("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def click(self, selector):
        self._call("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self._call("ElementSendKeys", id=self._find(selector), text=text)

    def _find(self, selector):
        (name,) = self._call("FindElement", using="css selector", value=selector)["value"].values()
        return name

    def _call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise self.Error(error["message"])
        return result

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in b":":
            length += byte
        return json.loads(self._stream.read(int(length)))
