"""An article that its page holds only as data, for a script to draw: JSON-LD, or Next.js's."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

from stair.extract.fields import printable_bytes
from stair.extract.html.dom import Element, parse, text_of
from stair.extract.metadata.declared import Metadata, json_of

MAX_SHOWN = 1_500  # characters of content, past which a page has drawn its article itself
MAX_SHELL = 200  # of one whose data need not bear its title to be believed
MIN_BODY = 200
MAX_DATA_DEPTH = 30

# In the nodes that editors save: Contentful's, Sanity's, Lexical's, and a recipe's steps.
KIND_KEYS = ("nodeType", "type", "_type", "@type")
TEXT_KEYS = ("text", "value", "html")
CHILD_KEYS = ("content", "children", "blocks", "json", "root", "data", "itemListElement")

_BODY_KEY = re.compile(
    r"((article|post|story|page|raw|full|rich)_?)?(body|content|html|markdown|paragraphs|text)"
    r"(_?(html|text|markdown|raw))?",
    re.IGNORECASE,
)
_INTERFACE_KEY = re.compile(r"messages|translations|i18n|locale|footer|cookie|consent", re.I)
_TAG = re.compile(r"</(p|div|h\d|li)>|<br\b")
_INLINE_NODE = re.compile(r"text|span|link|hyperlink|a|strong|em|b|i|code")


def insert_body(about: Metadata, title: str, shown: str) -> Element | None:
    """Add the article to the page's tree, if its data holds much more than the page shows."""
    if about.is_paid():
        return None
    sources = [body for thing in about.things for body in _declared_bodies(thing)]
    if len(shown) <= MAX_SHOWN:
        sources += _app_bodies(about, title, shown)
    html = max(map(_markup, sources), key=len, default="")
    if len(html) < max(MIN_BODY, len(shown) / 2):
        return None
    text = text_of(body := parse(printable_bytes(html)))
    is_more = len(text) >= 2 * len(shown) and len(shown) <= MAX_SHOWN
    if len(text) < MIN_BODY or not (is_more or _is_unseen(text, shown)):
        return None
    body.tag = "div"
    about.tree.root.append(body)
    return body


def _is_unseen(text: str, shown: str) -> bool:
    """What was taken for the content may be only the teasers around an empty article."""
    words = text.split()
    shown = " ".join(shown.split())
    return len(words) > 30 and not any(
        " ".join(words[at : at + 5]) in shown for at in range(0, len(words) - 5, len(words) // 10)
    )


def _declared_bodies(thing: dict[str, Any]) -> Iterator[Any]:
    yield from filter(None, map(thing.get, ("articleBody", "reviewBody", "text")))
    if isinstance(ingredients := thing.get("recipeIngredient"), list):
        items = "".join(f"<li>{escape(unescape(str(one)))}</li>" for one in ingredients)
        yield f"<ul>{items}</ul>{_markup(thing.get('recipeInstructions'))}"


def _app_bodies(about: Metadata, title: str, shown: str) -> Iterator[Any]:
    for script in about.tree.all("script"):
        if script.get("type") == "application/json" and script.get("id", "").endswith("DATA__"):
            found = list(_bodies(json_of(script), title.casefold(), 0))
            titled = [body for body, is_titled in found if is_titled]
            yield from titled or [body for body, _ in found if len(shown) <= MAX_SHELL]


def _bodies(data: Any, title: str, depth: int) -> Iterator[tuple[Any, bool]]:
    """Each value that may be a body, and whether the page's title stands beside it."""
    if depth > MAX_DATA_DEPTH or not isinstance(data, dict | list):
        return
    fields = data if isinstance(data, dict) else dict(enumerate(data))
    is_titled = bool(title) and any(
        title in str(fields.get(key, "")).casefold() for key in ("title", "headline", "frontmatter")
    )
    for key, value in fields.items():
        is_prose = isinstance(value, str) and value.count(". ") + value.count("</p>") > 2
        if is_prose or _BODY_KEY.fullmatch(str(key)):
            yield value, is_titled
        if not _INTERFACE_KEY.search(str(key)):
            yield from _bodies(value, title, depth + 1)


def _markup(body: Any) -> str:
    """A body is HTML, Markdown, lines of text, or the tree of nodes that an editor saves."""
    if isinstance(body, dict) and isinstance(body.get("rendered"), str):  # from WordPress
        body = body["rendered"]
    if not isinstance(body, str):
        return _from_nodes(body, 0)
    if _TAG.search(html := unescape(body) if "&lt;/" in body else body):
        return html
    if re.search(r"^#+ |\]\(|\*\*\w", body, re.MULTILINE):
        from markdown_it import MarkdownIt

        return str(MarkdownIt("js-default").render(body))
    return "".join(f"<p>{escape(line)}</p>" for line in unescape(body).splitlines())


def _from_nodes(node: Any, depth: int) -> str:
    if isinstance(node, str) and depth == 1:  # a list of paragraphs
        return _markup(node)
    if depth > MAX_DATA_DEPTH or not isinstance(node, dict | list):
        return ""
    if isinstance(node, list):
        return "".join(_from_nodes(one, depth + 1) for one in node)
    own = next((node[key] for key in TEXT_KEYS if isinstance(node.get(key), str)), "")
    inside = [node.get(key) for key in CHILD_KEYS]
    html = (own if _TAG.search(own) else escape(own)) + _from_nodes(inside, depth + 1)
    kind = str(next(filter(None, map(node.get, KIND_KEYS)), "text"))
    if _INLINE_NODE.fullmatch(kind):
        return html
    is_heading = re.match(r"head|h[1-6]", f"{node.get('style') or kind}")
    return f"<h2>{html}</h2>" if is_heading else f"<div>{html}</div>"
