"""Markdown, with its front matter, and the anchors that GitHub gives its headings."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from stair.extract.encoding import decode
from stair.extract.formats.html import read_markup
from stair.extract.html.layout import BOX_TAGS, MARKS
from stair.extract.result import Extracted
from stair.model import Body

# The fields of front matter that are read, and the <meta> that each stands for.
META_NAMES = {
    "title": "og:title", "author": "author", "authors": "author", "date": "date",
    "tags": "keywords", "keywords": "keywords", "categories": "keywords",
}  # fmt: skip
VOID_TAGS = frozenset({"br", "hr", "img", "source"})
TEXT_TAGS = BOX_TAGS | VOID_TAGS | {*MARKS, "a", "abbr", "ins", "mark", "small", "span", "u"}

# YAML or TOML, told from text between two rules by the form of its lines.
_KEY = r"""["']?(\w[\w.-]*+(?: \w+)?)["']? *+(?::(?!\S)|=)"""
_FRONT_MATTER = re.compile(
    rf"\s*(?:---|\+\+\+) *\n(?P<fields>(?:#.*\n|\s*?\n)*+{_KEY}.*\n"
    rf"(?:(?>{_KEY}.*|[ \t#\[\]].*|- .*|)\n)*+)(?:---|\.\.\.|\+\+\+) *(?:\n|\Z)"
)
_FIELD = re.compile(rf"^{_KEY}(.*(?:\n+[ \t\]-].*)*)", re.MULTILINE)
_ITEM = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^,\s][^,]*)""")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_OWN_ANCHOR = re.compile(r" *\{:? *#([\w.:-]+) *\}$")
# All that follows one of these is lost, up to its end tag.
_ENCLOSING = re.compile(
    r"<(script|style|title|textarea|pre|xmp|plaintext|iframe|noembed|noframes|noscript|template"
    r"|select|button|object|svg|video|audio|canvas|head)\b[^<>]{0,500}>|<!--|<\?|<!\[CDATA\[",
    re.IGNORECASE,
)
_ENDS = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}
MAX_ENCLOSED = 50_000  # characters, in which an end tag is sought


def read(url: str, body: Body) -> Extracted:
    text, head = re.sub(r"\r\n?", "\n", decode(url, body)), ""
    if front := _FRONT_MATTER.match(text):
        text, head = text[front.end() :], "".join(_meta_elements(front["fields"]))
    parser = MarkdownIt().enable(["table", "strikethrough"])
    parser.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "blockquote"]})
    tokens = parser.parse(text)
    _give_anchors(tokens)
    for token in tokens:
        _escape_mentions(token)
    return read_markup(url, head + parser.renderer.render(tokens, parser.options, {}))


def _meta_elements(fields: str) -> Iterator[str]:
    for key, value in _FIELD.findall(fields):
        if name := META_NAMES.get(key.lower()):
            for item in _items(value.strip(), may_be_list=name != "og:title"):
                yield f'<meta name="{name}" content="{escape(_unquoted(item))}">'


def _items(value: str, may_be_list: bool) -> list[str]:
    if may_be_list and value.startswith("["):
        return _ITEM.findall(value.strip("[]"))
    if may_be_list and value.startswith("- "):
        return re.findall(r"^\s*- +(?:name: )?(.*)", value, re.MULTILINE)
    return [re.sub(r"^[>|][+-]?\s", "", value)]


def _unquoted(value: str) -> str:
    value = " ".join(value.split())
    if quoted := re.fullmatch(r"""(["'])(.*)\1(?: #.*)?""", value):
        return quoted[2].replace('\\"', '"').replace("''", "'")
    return value


def _html_block(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """CommonMark's rule, except for a line of prose that begins by naming a tag."""
    start, end = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if opening := _ENCLOSING.match(state.src, start):
        rest = state.src[opening.end() : opening.end() + MAX_ENCLOSED]
        if opening[1] and re.match(r"[ ,]+\w", state.src[opening.end() : end]):
            rest = rest.partition("\n")[0]
        if not _is_closed(opening, rest):
            return False
    elif (tag := _TAG.match(state.src, start)) and tag[2].lower() not in TEXT_TAGS:
        return False
    return html_block(state, line, last, silent)


def _is_closed(opening: re.Match[str], rest: str) -> bool:
    return (f"</{opening[1].lower()}" if opening[1] else _ENDS[opening[0].lower()]) in rest.lower()


def _escape_mentions(token: Token) -> None:
    """A tag that prose only names, as in "the <title> element" or "List<String>", is text."""
    if token.type == "html_block":
        html = token.content

        def shown(opening: re.Match[str]) -> str:
            rest = html[opening.end() : opening.end() + MAX_ENCLOSED]
            return opening[0] if _is_closed(opening, rest) else escape(opening[0])

        token.content = _ENCLOSING.sub(shown, html)
    tags = [child for child in token.children or () if child.type == "html_inline"]
    closed = {child.content.lower().strip("</> ") for child in tags if child.content[1] == "/"}
    for child in tags:
        tag = _TAG.match(child.content)
        name = tag[2].lower() if tag else ""
        is_used = name in closed or name in VOID_TAGS or "=" in child.content
        if not (child.content.startswith("<!--") or (name in TEXT_TAGS and is_used)):
            child.type = "text"


def _give_anchors(tokens: list[Token]) -> None:
    taken: Counter[str] = Counter()
    for opening, inline in pairwise(tokens):
        if opening.type != "heading_open" or not inline.children:
            continue
        words = (
            child.content for child in inline.children if child.type in ("text", "code_inline")
        )
        name = re.sub(r"[^\w -]", "", "".join(words).lower()).strip().replace(" ", "-")
        if own := _OWN_ANCHOR.search((last := inline.children[-1]).content):
            name, last.content = own[1], last.content[: own.start()]
        opening.attrSet("id", f"{name}-{taken[name]}" if taken[name] else name)
        taken[name] += 1
