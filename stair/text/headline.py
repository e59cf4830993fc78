"""The parts of a title, and a page's title without the name of its site."""

import html
import re
from collections import Counter
from collections.abc import Sequence

from stair.model import Page

MAX_TITLE = 300

_URL = re.compile(r"(?:[\w+.-]+://)?([^/?#]*)([^?#]*)")
_SEPARATOR = re.compile(r"(\s(?:[-–—·•»«/]+|::)\s|\s?[|｜]+\s?|\s?_(?=[\u3040-\u9fff]))")
_SEPARATOR_OR_COLON = re.compile(f"{_SEPARATOR.pattern[:-1]}|: )")
_NUMBERING = re.compile(r"^(?:(?:Chapter|Part|Appendix) \w+|\d+|[A-Z\d]\d*(?:\.\d+)+)\. ")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_HIGHLIGHT = re.compile(r"</?(?:b|em|strong|mark|span)\b[^<>]{0,80}>")


def split_url(url: str) -> tuple[str, str]:
    """The host and the path of whatever another engine gave as an address."""
    match = _URL.match(url)
    host, path = match.groups() if match else ("", "")
    return host.lower().removeprefix("www."), path


def unmarked(text: str) -> str:
    """Search engines mark the query's words in their results, and escape them once or twice."""
    if "&" not in text and "<" not in text:
        return text
    return html.unescape(html.unescape(_HIGHLIGHT.sub("", text)))


def split_title(title: str, *, at_colons: bool = False) -> list[str]:
    """Its parts, with the separator between each two. A colon mostly leads to a subtitle."""
    return (_SEPARATOR_OR_COLON if at_colons else _SEPARATOR).split(title)


def title_parts(title: str, *, at_colons: bool = False) -> list[str]:
    return split_title(title, at_colons=at_colons)[::2]


def without_site(title: str, names: set[str]) -> str:
    """A title less the ends that name its site. `names` are as `site_names` gives them."""
    parts = split_title(title)
    if len(parts) > 1 and squashed(parts[0]) in names:
        return "".join(parts[2:])
    # After a dash may come a subtitle, but after a bar comes the site.
    while len(parts) > 1 and (squashed(parts[-1]) in names or parts[-2].strip() in "|｜_"):
        del parts[-2:]
    return "".join(parts) or title


def headlines(pages: Sequence[Page]) -> list[str]:
    """Each title, less an end that spells its host, or that ends other titles on that host."""
    titles = [
        tuple(split_title(unmarked(page.title[:MAX_TITLE]), at_colons=True)) for page in pages
    ]
    hosts = [split_url(page.url)[0] for page in pages]
    endings = Counter((host, parts[-1]) for host, parts in set(zip(hosts, titles, strict=True)))
    found = []
    for page, host, parts in zip(pages, hosts, titles, strict=True):
        if len(parts) > 1:
            names = site_names(host, page.site_name)
            if endings[host, parts[-1]] > 1 or squashed(parts[-1]) in names:
                parts = parts[:-2]
            elif squashed(parts[0]) in names:
                parts = parts[2:]
        found.append(unnumbered("".join(parts)))
    return found


def unnumbered(title: str) -> str:
    return _NUMBERING.sub("", title)


def section_number(title: str) -> list[str]:
    """Of a page of a manual: "13.2. Transaction Isolation" gives 13 and 2."""
    found = _NUMBERING.match(title)
    return found[0].split()[-1].split(".")[:-1] if found else []


def squashed(name: str) -> str:
    """As a host would spell it."""
    return _NOT_A_LETTER.sub("", name.lower().removeprefix("the "))


def site_names(host: str, site_name: str) -> set[str]:
    """What a site may be called, squashed."""
    parts = host.removeprefix("www.").replace("-", "").split(".")
    names = {"".join(parts), *parts[:-1]}
    names |= {part[3:] for part in parts if part.startswith("the")}
    return (names | {squashed(site_name)} if site_name else names) - {""}
