"""Addresses as they may be shown to someone else: no credentials, and no path on this machine."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from stair.model.document import CUT_MARK

# An address among other words. One with no scheme is known by the query after its host or path.
_IN_TEXT = re.compile(
    r"(?:://|\bfile:/|(?<=[\w/])\?(?=[\w.\[\]%-]{1,99}=))"
    r"""(?:(?![,;(\[|']\w{1,20}://)[^\s<>"])++""",
    re.IGNORECASE,
)
# A short name with no password, as in ssh://git@host, is no secret. A long one may be a token.
_USER = re.compile(r"://((?=[^/?#@]*:|[^/?#@]{9})[^/?#]*)@")
_FOLDERS = re.compile(r"file:/*+([^?#]*)/", re.IGNORECASE)
# What a manual writes where the reader's own secret would go.
_PLACEHOLDER = re.compile(r"\$?\{\w*\}|\$[A-Z_]+|YOUR_[A-Z_]+|value\d?")
_PARAMETER = re.compile(r"[?&#;](?P<name>[^?&#;=/]+)=(?P<value>[^&#;]*)")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_WORD = re.compile(
    r"\w*(token|secret|passw(or)?d|passphrase|passcode|signature|credential|sess(ion)?(id)?)s?"
    r"|(api|app|access|auth|secret|private|client|user|rl|resource)?key"
    r"|o?auth([nz]|ori[sz]ation|code)?|pass|pwd?|sig|hmac|jwt|otp|bearer|[cx]srf|saml\w*"
)
# These often number a story or hold a search, so they go only with a value that looks random.
_DOUBTFUL_WORDS = {"code", "hash", "k", "nonce", "policy", "s", "sid", "state", "t", "ticket", "tk"}
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w.~=/-]{12,}")
_WEB_TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.")
_MAX_NESTING = 3  # of addresses in each other's queries


def public_address(url: str) -> str:
    """A local file's name, or a web address without its user, password, tokens and keys."""
    if url[:5].lower() == "file:":
        return unquote(re.split("[?#]", url)[0]).replace("\\", "/").rstrip("/").rpartition("/")[2]
    scheme, slashes, rest = url.partition("://")
    url = scheme + slashes + re.sub(r"\A[^/?#]*@", "", rest)
    for found in reversed(list(_secret_parameters(url))):
        start, end = found.span()
        # The parameter after it takes over the "?" or "#" that it began with.
        url = (
            url[: start + 1] + url[end + 1 :]
            if url[end : end + 1] == "&"
            else url[:start] + url[end:]
        )
    return url


def public_link(url: str) -> str:
    """The public address as strict readers want it written, or "" if it is not on the web."""
    if not url.startswith(("http://", "https://")):
        return ""
    address, _, fragment = public_address(url).partition("#")
    scheme, _, rest = address.partition("//")
    site, slash, path = rest.partition("/")
    escaped = f"{scheme}//{quote(site, safe='[]:@%', errors='ignore')}{slash}{_escape(path)}"
    return f"{escaped}#{_escape(fragment)}" if fragment else escaped


def public_text(text: str) -> str:
    """Text with a cut mark for each private part of the addresses in it."""
    edges = [0, *(edge for part in private_parts(text) for edge in part), len(text)]
    return CUT_MARK.join(
        text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )


def private_parts(text: str) -> list[tuple[int, int]]:
    """The spans of the passwords, tokens and local folders in a text's addresses, in order."""
    if "=" not in text and ":/" not in text:
        return []
    return [
        (address.start() + start, address.start() + end)
        for address in _IN_TEXT.finditer(text)
        for start, end in _private_parts(address[0].rstrip(".,:;!?)'”’"))
        if start < end
    ]


def _private_parts(address: str, nesting: int = 0) -> Iterator[tuple[int, int]]:
    at = 0
    if before := _FOLDERS.match(address) or _USER.match(address):
        yield before.span(1)
        at = before.end()
    for found in _secret_parameters(address, at, nesting):
        if not _PLACEHOLDER.fullmatch(found["value"]):
            yield found.span("value")


def _secret_parameters(url: str, at: int = 0, nesting: int = 0) -> Iterator[re.Match[str]]:
    for found in _PARAMETER.finditer(url, at):
        if _is_secret(unquote(found["name"]), unquote(found["value"]), nesting):
            yield found


def _is_secret(name: str, value: str, nesting: int) -> bool:
    words = [word.lower() for word in _NAME_WORD.findall(name[:100])]
    if any(map(_SECRET_WORD.fullmatch, words)) or _WEB_TOKEN.match(value):
        return True
    if _DOUBTFUL_WORDS.intersection(words) and _RANDOM.fullmatch(value):
        return True
    # An address to come back to, as a login page is given, may have secrets of its own.
    inner = _IN_TEXT.search(value)
    return bool(inner and (nesting == _MAX_NESTING or any(_private_parts(inner[0], nesting + 1))))


def _escape(text: str) -> str:
    escaped = quote(text, safe="%/?:@!$&'()*+,;=", errors="ignore")
    return re.sub("%(?![0-9A-Fa-f]{2})", "%25", escaped)
