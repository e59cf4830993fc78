"""Who may ask, and what a browser may do with the answer."""

import base64
import secrets
from collections.abc import Collection
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stair.net import urls

MAX_QUERY_STRING = 16_000  # bytes
MAX_BODY = 64_000

# Only our own static files can be scripts: nothing inline, and nothing else is served as one.
PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# For what is made of strangers' pages: reports, and pictures, since an SVG is a document too.
FILE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Cache-Control": "no-store",  # or Back would show a page as it was before a pin
    "Content-Security-Policy": PAGE_POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


class Guard:
    """Middleware that every request passes first, and every answer last."""

    def __init__(self, app: ASGIApp, names: Collection[str], token: str) -> None:
        self._app = app
        self._names = {*LOOPBACK_NAMES, *names}
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if not self._is_ours(headers.get("host", ""), scope["server"][0]):
            return PlainTextResponse("Unknown Host. `stair serve --name HOST` adds one.\n", 400)
        if scope["method"] not in ("GET", "HEAD") and _is_cross_site(headers):
            return PlainTextResponse("Another site may not change anything here.\n", 403)
        if self._token and not secrets.compare_digest(_token_in(headers), self._token):
            message = "Give the token as a bearer token, or as the password of any user.\n"
            return PlainTextResponse(message, 401, {"WWW-Authenticate": 'Basic realm="stair"'})
        if len(scope["query_string"]) > MAX_QUERY_STRING:
            return PlainTextResponse(f"The query is over {MAX_QUERY_STRING:,} bytes.\n", 414)
        return None

    def _is_ours(self, host: str, own_address: str) -> bool:
        """A stranger can point a name of theirs at this machine, and so pass for our own pages."""
        name = urls.host_of(f"http://{host}")
        if any(mark in host for mark in "/@\\?#"):
            return False
        return name in self._names or name.strip("[]") == own_address


def _is_cross_site(headers: Headers) -> bool:
    """Browsers say where a write comes from in one header or the other. Scripts send neither."""
    if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    return "origin" in headers and headers["origin"].partition("://")[2] != headers["host"]


def _token_in(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.encode("latin-1")
