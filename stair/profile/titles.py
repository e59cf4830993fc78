"""What the pages in a history are about, with mail, accounts and the sites' own names left out."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from stair.model import Seed
from stair.net.urls import host_of
from stair.sources.base import plain
from stair.text.headline import title_parts
from stair.text.tags import is_housekeeping

MAX_TITLE = 200

# Mail, accounts, money and shopping baskets: private, and no sign of an interest.
ACCOUNT_ADDRESS = re.compile(
    r"//(www\.)?(\w*mail|outlook|accounts?|login|auth|sso|secure|calendar|drive|meet|chat|web|app"
    r"|my|online|banking)\.[^/]+\.|//docs\.google\.|\.(slack\.com|zoom\.us|sharepoint\.com)/"
    r"|/(log-?(in|out)|sign[-_]?(in|up)|oauth2?|accounts?|settings|cart|checkout|orders?|inbox"
    r"|messages|notifications|dashboard|admin)([/?.]|$)",
    re.IGNORECASE,
)
ACCOUNT_TITLE = re.compile(
    r"\W*\d*\W*(log ?in|log ?out|sign[ -]?(in|up|out)|inbox|your (account|orders?|basket|cart)"
    r"|(page )?not found|just a moment|access denied|redirecting)\b|.*\w@\w+\.\w",
    re.IGNORECASE,
)
SEARCH_PARAMETERS = ("q", "query", "search", "search_query")
SITE_NAME_SHARE = 0.3  # of a host's titles that must begin or end with it


class Visit(NamedTuple):
    """One page: the parts of its title that are its own, or the words that were searched for."""

    host: str
    parts: tuple[str, ...]
    tags: tuple[str, ...]


def visits_of(pages: Iterable[Seed]) -> list[Visit]:
    """A title that a site gives to many addresses counts once."""
    distinct: dict[tuple[str, str], Visit] = {}
    for page in pages:
        title = _title(page)
        if ACCOUNT_ADDRESS.search(page.url) or ACCOUNT_TITLE.match(title):
            continue
        host = host_of(page.url).removeprefix("www.")
        key = host, title.lower() or page.url
        tags = [tag.name for tag in page.tags if not is_housekeeping(tag.name)]
        tags += distinct[key].tags if key in distinct else ()
        distinct[key] = Visit(host, tuple(filter(None, title_parts(title))), tuple(tags))
    visits = list(distinct.values())
    titles = Counter(visit.host for visit in visits)
    ends = Counter(
        (s.host, end) for s in visits if s.parts[1:] for end in (s.parts[0], s.parts[-1])
    )

    def is_site_name(host: str, part: str) -> bool:
        repeated = ends[host, part] >= max(2, SITE_NAME_SHARE * titles[host])
        return repeated or names_site(part, host)

    return [
        s._replace(parts=tuple(part for part in s.parts if not is_site_name(s.host, part)))
        for s in visits
    ]


def names_site(words: str, host: str) -> bool:
    """As "The Guardian" does theguardian.com. "Python" does not name python.example.org."""
    name = re.sub(r"\W", "", words.lower()).removeprefix("the")
    labels = [label.removeprefix("the") for label in host.replace("-", "").split(".")]
    owner = -3 if labels[2:] and len(labels[-2]) <= 3 and len(labels[-1]) == 2 else -2
    return name in (labels[owner:][0], "".join(labels[owner:]))


def _title(page: Seed) -> str:
    address = urlsplit(page.url)
    parameters = parse_qs(address.query)
    asked = next((parameters[name][0] for name in SEARCH_PARAMETERS if name in parameters), "")
    # A bare list of links has only their last steps, such as /wiki/Tide_pool, to go by.
    slug = re.sub(r"\.\w{3,4}$", "", unquote(address.path.rstrip("/").rpartition("/")[2]))
    title = asked or page.title or re.sub("[-_+]", " ", slug)
    return "" if "://" in title else plain(title)[:MAX_TITLE]
