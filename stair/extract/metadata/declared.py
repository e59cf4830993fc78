"""What a page declares about itself, in <meta> elements, JSON-LD and microformats."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from typing import Any

from stair.extract.fields import tidy
from stair.extract.html.dom import Element, Tree, text_of

MAX_JSON = 3_000_000

_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Recipe|HowTo|Review|Book|VideoObject")
_DISCUSSION_TYPE = re.compile(r"DiscussionForumPosting|QAPage")
_ESCAPED = re.compile(r"&(#\d{1,6}|#x[\da-fA-F]{1,5}|amp|apos|quot|[lr][sd]quo|[mn]dash);")


class Metadata:
    """Each method gives "" where the page does not say."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._meta: dict[str, list[str]] = {}
        for meta in tree.all("meta"):
            name = meta.get("property") or meta.get("name") or meta.get("itemprop")
            name = name or meta.get("http-equiv")
            if name and (value := meta.get("content", "").strip()):
                self._meta.setdefault(name.lower(), []).append(value)
        self.things = things = [thing for thing in _json_ld(tree) if isinstance(thing, dict)]
        things += [main for one in things if isinstance(main := one.get("mainEntity"), dict)]
        articles = (thing for thing in things if _ARTICLE_TYPE.search(str(thing.get("@type"))))
        self._article: dict[str, Any] = next(articles, {})

    def all(self, *names: str) -> list[str]:
        """The values of these <meta> names, or of the article's JSON-LD keys after "ld:"."""
        values: list[str] = []
        for name in names:
            if name.startswith("ld:"):
                values += _names(self._article.get(name[3:]))
            else:
                values += self._meta.get(name, ())
        return values

    def first(self, *names: str) -> str:
        return tidy(next(iter(self.all(*names)), ""))

    @cached_property
    def titles(self) -> list[str]:
        """The best first: those meant for sharing seldom carry the site's name."""
        own = (text_of(title) for title in self.tree.root.iterfind("*/title"))
        shared, last = self.all("citation_title", "og:title"), self.all("ld:headline")
        titles = [*map(_unescape, shared), next(own, ""), *map(_unescape, last)]
        return [title for title in map(tidy, titles[:5]) if title]

    def is_article(self) -> bool:
        return bool(self._article) or self.first("og:type") == "article"

    def is_discussion(self) -> bool:
        types = [str(thing.get("@type")) for thing in self.things]
        types += self.tree.root.xpath("descendant::*/@itemtype")
        return any(map(_DISCUSSION_TYPE.search, types))

    def is_paid(self) -> bool:
        return str(self._article.get("isAccessibleForFree")).lower() == "false"

    def site_name(self) -> str:
        return self.first("og:site_name", "ld:publisher", "application-name")

    def language(self) -> str:
        declared = self.tree.root.get("lang") or self.first("content-language", "og:locale")
        match = re.match(r"([a-z]{2})(?![a-z])", declared.strip().lower())
        return match[1] if match else ""


def json_of(script: Element) -> Any:
    """The data in a script, or None."""
    try:
        return (
            json.loads(text, strict=False) if len(text := script.text or "") <= MAX_JSON else None
        )
    except (ValueError, RecursionError):
        return None


def _unescape(value: str) -> str:
    """Many sites escape a title's punctuation twice."""
    return _ESCAPED.sub(lambda found: unescape(found[0]), value)


def _json_ld(tree: Tree) -> Iterator[object]:
    for script in tree.all("script"):
        if script.get("type") == "application/ld+json":
            data = json_of(script)
            data = data.get("@graph", data) if isinstance(data, dict) else data
            yield from data if isinstance(data, list) else [data]


def _names(value: object) -> list[str]:
    """JSON-LD gives a value as text, as an object with a name, or as a list of either."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return [name for name in names if isinstance(name, str) and name.strip()]
