"""What a page's own markup says of each element, by its tag, role, classes and id."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from itertools import islice
from operator import add

from lxml import etree

from stair.extract.html.dom import HEADINGS, Element, text_of


class Hint(IntEnum):  # which hashes faster than a plain Enum
    NONE = auto()
    ARTICLE = auto()  # says that it holds the article
    SECTION = auto()  # a section of a manual
    CONTENTS = auto()  # a table of contents
    CAPTION = auto()
    CLUTTER = auto()  # menus, adverts, bylines and the like
    COMMENTS = auto()
    PART = auto()  # content that may stand apart from the prose: an answer, or ingredients
    CONSENT = auto()  # a cookie banner
    HIDDEN = auto()  # not shown, or only a control or a mark, such as an edit link


BY_TAG = {
    **dict.fromkeys(("aside", "dialog", "footer", "form", "menu", "nav"), Hint.CLUTTER),
    **dict.fromkeys(("article", "main"), Hint.ARTICLE),
    **dict.fromkeys(("noframes", "noscript"), Hint.HIDDEN),
    "figcaption": Hint.CAPTION,
}
HINTED_TAGS = frozenset({*BY_TAG, "figure", "header"})
BY_ROLE = {
    **dict.fromkeys(("banner", "complementary", "contentinfo", "navigation"), Hint.CLUTTER),
    **dict.fromkeys(("alertdialog", "dialog", "menu", "menubar", "search"), Hint.CLUTTER),
    "main": Hint.ARTICLE,
    **dict.fromkeys(("doc-endnotes", "doc-footnote", "note"), Hint.NONE),
    "tabpanel": Hint.NONE,
    "tooltip": Hint.HIDDEN,
}

# Words of a class or id, or runs of them written as one. An earlier hint wins over a later one.
BY_NAME = {
    Hint.HIDDEN: """
        sronly screenreadertext visuallyhidden printonly editsection citebacklink mwjumplink
        headerlink hashlink anchorjs copybutton lineno linenos linenodiv viewcodelink
    """,
    Hint.ARTICLE: "mwparseroutput markdownbody",
    Hint.COMMENTS: "comment comments commentlist disqus respond replies",
    Hint.CONSENT: """
        cookie cookies cookiebanner cookiebar cookielaw cookienotice consent gdpr onetrust
    """,
    Hint.NONE: "admonition footnote footnotes socialembed socialmediaembed codetoolbar creditcard",
    Hint.CONTENTS: "toc tableofcontents",
    Hint.CAPTION: "caption thumbcaption figcaption cutline credit credits",
    Hint.CLUTTER: """
        nav navbar navigation navbox navheader navfooter subnav menu menubar breadcrumb
        breadcrumbs toolbar pager pagination skip masthead siteheader footer sidebar
        sphinxsidebar rail

        share shares sharing sharedaddy social follow like likes rating feedback
        related relatedposts recommended recommendation recommendations popular trending recirc
        readmore readnext morestories mostread outbrain taboola teaser

        ad ads advert adverts advertisement advertising sponsor sponsored promo banner cta
        newsletter subscribe subscription signup login donate paywall modal popup overlay tooltip

        byline author authors bio meta metadata dateline timestamp date tags catlinks copyright
        disclaimer disclosure noprint printfooter hatnote nocontent gallery slideshow pullquote
        videoplayer
    """,
    Hint.PART: """
        answer answers ingredient ingredients recipeinstructions recipedirections recipemethod
    """,
}
_HINTS = {word: hint for hint, words in BY_NAME.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]*[a-z\d]+|[A-Z]+")
_ARTICLE = re.compile(r"(?<!comment)(article|entry|post|story|blog|news)(body|content|text)$")
# These describe an element or its subject, as in "has-sidebar", "tag-cookies" and "md:hidden".
_DESCRIPTIVE = re.compile(r"^(tag|category|topic|is)-.*|^.*[\[:].*|\b(has|with|without|no|and)-.*")
# In a manual an id repeats the title, so "comments" may be a chapter on syntax.
_DOCBOOK_PART = re.compile(r"(ref)?sect\d|refentry|chapter|appendix|preface|part|glossary")
_DOCBOOK_OBJECTS = ("table", "informaltable", "example", "variablelist", "procedure", "note")
_NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)

FOLDED = re.compile(r"accordion|collaps|faq|answer|spoiler|tab.?(pane|content)", re.IGNORECASE)
_TELLING = frozenset({"hidden", "id", "itemprop", "role", "style"})
_ITEMS = re.compile(r"comment|\w+Answer|recipeI\w+")
_BESIDE_CAPTION = etree.XPath(
    ".//text()[not(ancestor::figcaption or ancestor::noscript or parent::script or parent::style"
    " or ancestor::svg or ancestor::*[contains(@class, 'caption') or contains(@class, 'credit')])]",
    smart_strings=False,
)

MAX_BESIDE_PICTURE = 400  # characters in a <figure>, apart from its caption
MAX_NAMES = 300  # characters
MAX_REMEMBERED = 20_000


def hint_of(element: Element, tag: str, attributes: dict[str, str]) -> Hint:
    if tag == "figure" and _is_picture(element):
        return Hint.CAPTION
    if tag == "header" and _is_banner(element):
        return Hint.CLUTTER
    names = attributes.get("class", "")
    if _TELLING.isdisjoint(attributes):  # the usual case, and the crawl's hot path
        return _hint_of_names(names[:MAX_NAMES], tag)
    return _hint_of_attributes(element, tag, attributes, names)


def _hint_of_attributes(element: Element, tag: str, attributes: dict[str, str], names: str) -> Hint:
    if attributes.get("role") in BY_ROLE:
        return BY_ROLE[attributes["role"]]
    if ("hidden" in attributes or "style" in attributes) and _is_hidden(element, attributes):
        return Hint.HIDDEN
    if item := attributes.get("itemprop"):
        if "articleBody" in item:
            return Hint.ARTICLE
        names = f"{item} {names}" if _ITEMS.match(item) else names
    if "id" in attributes and tag in ("div", "section", "ul", "ol", "td"):
        if _DOCBOOK_PART.fullmatch(names) or ((names or tag) == "section" and _is_titled(element)):
            return Hint.SECTION
        # The id of a manual's table names what is in it, which may well be timestamps.
        names = names if names in _DOCBOOK_OBJECTS else f"{names} {attributes['id']}"
    return _hint_of_names(names[:MAX_NAMES], tag)


def hint_in_discussion(element: Element) -> Hint:
    """That of a box named as a comment, on a page where comments are the content."""
    if element.get("itemprop") == "comment":
        return Hint.PART
    names = f"{element.get('class', '')} {element.get('id', '')}"[:MAX_NAMES]
    if re.search(r"form|respond|head\b|header|action|control|link", names, re.IGNORECASE):
        return Hint.CLUTTER
    hint = _hint_of_names(re.sub(r"(?i)comments?|replies", "", names), str(element.tag))
    return Hint.PART if hint in (Hint.NONE, Hint.ARTICLE) else hint


def _is_hidden(element: Element, attributes: dict[str, str]) -> bool:
    if "hidden" not in attributes and not _NOT_SHOWN.search(attributes["style"]):
        return False
    return element.tag not in ("dd", "div", "p", "section") or not _is_folded(element)


def _is_folded(panel: Element) -> bool:
    """Whether a hidden box is only waiting for the reader to ask for it."""
    if panel.get("hidden") == "until-found" or panel.get("role") == "region":
        return True
    title = panel.getprevious()
    tag = None if title is None else title.tag
    if tag == "dt" or (title is not None and tag in HEADINGS and text_of(title)[-1:] in "?？"):
        return True
    around = (panel, *islice(panel.iterancestors(), 0 if title is None else 2))
    return any(FOLDED.search(one.get("class", "")) for one in around)


def _is_picture(figure: Element) -> bool:
    """Some sites set a whole article in a <figure>."""
    inside = {element.tag for element in figure.iter("img", "svg", "table", "pre", "blockquote")}
    if not inside or not inside <= {"img", "svg"}:
        return False
    if len(text_of(figure)) <= MAX_BESIDE_PICTURE:
        return True
    return sum(len(text.strip()) for text in _BESIDE_CAPTION(figure)) <= MAX_BESIDE_PICTURE


def _is_titled(section: Element) -> bool:
    """Whether a section opens with a heading from which its id was made."""
    heading = next((child for child in section if child.tag not in ("a", "span")), None)
    if heading is None or heading.tag not in HEADINGS:
        return False
    name, title = section.get("id", "").lower(), text_of(heading).lower()
    return bool(re.fullmatch(r"id\d+", name)) or any(word in title for word in name.split("-"))


def _is_banner(header: Element) -> bool:
    """The site's header has links, and belongs to no part of the content."""
    in_content = next(header.iterancestors("article", "main", "section"), None) is not None
    return not in_content and header.find(".//a") is not None


@lru_cache(maxsize=MAX_REMEMBERED)
def _hint_of_names(names: str, tag: str) -> Hint:
    found = [hint for name in names.split() for hint in _hints_in(name)]
    hint = next(filter(found.__contains__, BY_NAME), own := BY_TAG.get(tag, Hint.NONE))
    return own if (hint, own) == (Hint.PART, Hint.CLUTTER) else hint  # such as a form to answer in


@lru_cache(maxsize=MAX_REMEMBERED)
def _hints_in(name: str) -> tuple[Hint, ...]:
    if name == "gutter":  # a listing's line numbers; within a longer name it is a margin
        return (Hint.HIDDEN,)
    words = [word.lower() for word in _WORD.findall(_DESCRIPTIVE.sub("", name.replace("_", "-")))]
    if _ARTICLE.search("".join(words)):
        return (Hint.ARTICLE,)
    pairs = list(map(add, words, words[1:]))
    runs = (*words, *pairs, *map(add, pairs, words[2:]))
    return tuple(_HINTS[run] for run in runs if run in _HINTS)
