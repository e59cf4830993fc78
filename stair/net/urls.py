"""One spelling for each web address, and what its name alone says of where it is."""

import ipaddress
import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_letters, digits
from typing import NamedTuple

from ada_url import join_url, normalize_url

MAX_URL_LENGTH = 2_000
MAX_GIVEN_LENGTH = 10 * MAX_URL_LENGTH  # with the fragment and parameters that it will lose

LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
NAT64 = ipaddress.ip_network("64:ff9b::/96")

# Parameters that name the visitor and not the page. "sid" and "s" often number a story or hold a
# search, so they go only when their value looks like a random token.
_NOISE = re.compile(
    r"(utm_\w+|(fb|g|d|ms|y|tw|tt)clid|[gw]braid|gclsrc|gad_source|srsltid|igshid|mkt_tok|_ga|_gl"
    r"|mc_[ce]id|_hs(enc|mi)|(pk|mtm)_(campaign|kwd|source|medium)|ref_(src|url)|oly_\w+_id"
    r"|(php|j|asp)?sess(ion)?_?id|aspsessionid\w+|cfid|cftoken|oscsid|zenid)(=.*)?"
    r"|(s|sid|sess|session)=([0-9a-f-]{16,}|(?=.*\d)(?=.*[a-z])[0-9a-z]{20,})",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(jsessionid|phpsessid|sid)=[^/;]*", re.IGNORECASE)
_ROUTE = re.compile(r"!?/[^?]")  # a fragment by which a script chooses the page to draw
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?")
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")
# Reserved in theory, but sites link to one path with these escaped and not.
_PLAIN_IN_PATH = _UNRESERVED | frozenset("()'!*,")
_OTHER_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?!\d+(?:[/?#]|$))")
# Any other parameter may be a key, whatever it is called.
_UNLOGGED = re.compile(r"(?<=[?&;#])(?!(?:q|query|page|title)=)([\w.-]*=)?[^?&;#]+")

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Logged(NamedTuple):
    """An address for the log, which takes out its secrets only if the line is written."""

    url: str

    def __str__(self) -> str:
        bare = re.sub(r"(?<=://)[^/]*@", "", self.url, count=1)[:MAX_URL_LENGTH]
        return _UNLOGGED.sub(lambda found: f"{found[1] or ''}…", bare)


def normalise(url: str, base: str | None = None) -> str | None:
    """The address as it is stored, or None if it is not a web address.

    The user name, password, tracking parameters and session ids are gone. So is the fragment,
    unless it is a route such as "#/guide".
    """
    if len(url) > MAX_GIVEN_LENGTH:
        return None
    try:
        url = normalize_url(url) if base is None else join_url(base, url)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    url, _, fragment = url.partition("#")
    address, _, query = url.partition("?")
    scheme, _, authority, path = address.split("/", 3)
    if "@" in authority or ".:" in authority or authority.endswith("."):
        authority = re.sub(r"^.*@|(?<=[^.@])\.(?=:|$)", "", authority)
    if "%" in url:
        path, query = _unescape(path, _PLAIN_IN_PATH), _unescape(query, _UNRESERVED)
    if ";" in path and (bare := _PATH_SESSION.sub("", path)) != path:
        return normalise(f"{scheme}//{authority}/{bare}?{query}")  # ".." may have come to light
    if query:
        query = "&".join(part for part in query.split("&") if part and not _NOISE.fullmatch(part))
    url = f"{scheme}//{authority}/{path}?{query}" if query else f"{scheme}//{authority}/{path}"
    if fragment and _ROUTE.match(fragment):
        url += f"#{fragment}"
    return url if len(url) <= MAX_URL_LENGTH else None


def from_user(text: str) -> str | None:
    """An address as a person types it. With no scheme, a local one is http and others https."""
    text = text.strip()
    if _OTHER_SCHEME.match(text):
        return normalise(text)
    url = None if text.startswith(("/", ".", "\\", "~")) else normalise(f"http://{text}")
    return url if url is None or is_local(url) else normalise(f"https://{text}")


def origin_of(url: str) -> str:
    """The scheme, host and port of a normalised address, as in "http://localhost:8000"."""
    return "/".join(url.split("/", 3)[:3])


def host_of(url: str) -> str:
    """The host of a normalised address, without its port. A `file:` address has none."""
    return endpoint_of(url)[0]


def endpoint_of(url: str) -> tuple[str, int]:
    """The host and port of a normalised address."""
    return _endpoint(origin_of(url))


def same_site(a: str, b: str) -> bool:
    """Whether two addresses differ, before their paths, by no more than the scheme and "www."."""
    first, second = (origin_of(url).partition("//")[2].removeprefix("www.") for url in (a, b))
    return first == second


@lru_cache(maxsize=1024)
def parse_site(site: str) -> tuple[str, int | None] | None:
    """The host, and the port if there is one, of "example.org", "localhost:8000" or a URL."""
    site = site.strip().removeprefix("*").removeprefix(".")
    url = from_user(site)
    if url is None:
        return None
    host, port = endpoint_of(url)
    return host, port if f":{port}" in site else None


def on_site(url: str, sites: Iterable[str]) -> bool:
    """A site takes in its subdomains, and all ports unless it names one."""
    host, port = endpoint_of(url)
    return any(
        (host == name or host.endswith(f".{name}")) and wanted in (None, port)
        for name, wanted in filter(None, map(parse_site, sites))
    )


def is_local(url: str) -> bool:
    """Whether the name alone shows an address to be on this machine or a private network."""
    host = host_of(url)
    if address := address_of(host):
        return not is_public(address)
    return "." not in host or host.endswith(LOCAL_SUFFIXES)


def is_loopback(url: str) -> bool:
    host = host_of(url)
    address = address_of(host)
    return address.is_loopback if address else f".{host}".endswith(".localhost")


@lru_cache(maxsize=4096)
def address_of(host: str) -> Address | None:
    """The IP address that a host spells, or None for a name. IPv4 inside IPv6 is unwrapped."""
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in NAT64:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


@lru_cache(maxsize=4096)
def is_public(address: Address) -> bool:
    site_local = isinstance(address, ipaddress.IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)


@lru_cache(maxsize=4096)
def _endpoint(origin: str) -> tuple[str, int]:
    scheme, _, authority = origin.partition("://")
    host, colon, port = authority.rpartition("@")[2].lower().rpartition(":")
    if colon and port.isdecimal():
        return host, int(port)
    return host + colon + port, 443 if scheme == "https" else 80


def _unescape(text: str, plain: frozenset[str]) -> str:
    def spelling(escape: re.Match[str]) -> str:
        code = int(escape[1], 16) if escape[1] else ord("%")
        return chr(code) if chr(code) in plain else f"%{code:02X}"

    return _ESCAPE.sub(spelling, text)
