"""JATS, the XML in which Europe PMC and publishers give a paper's full text.

The abstract and the body are read by way of HTML. The list of references is left out, and a figure
gives only its caption, since the XML does not say where its picture is.
"""

from collections.abc import Iterator
from html import escape

from lxml import etree

from stair.errors import DroppedError
from stair.extract.formats.html import read_markup
from stair.extract.html.dom import Element
from stair.extract.result import Extracted
from stair.model import Body

HREF = "{http://www.w3.org/1999/xlink}href"
MATHML = "{http://www.w3.org/1998/Math/MathML}"

HTML_TAGS = {
    "sec": "section", "italic": "em", "bold": "strong", "monospace": "code", "strike": "s",
    "list-item": "li", "def-list": "dl", "term": "dt", "def": "dd", "disp-quote": "blockquote",
    "boxed-text": "blockquote", "preformat": "pre", "code": "pre", "break": "br", "fig": "div",
    "table-wrap": "div", "disp-formula": "div", "fn": "div",
    **{tag: tag for tag in ("p", "sub", "sup", "table", "thead", "tbody", "tr", "th", "td")},
}  # fmt: skip
LEFT_OUT = frozenset({
    "label", "object-id", "alt-text", "tex-math", "ref-list", "supplementary-material", "media",
    "permissions", "sec-meta", "kwd-group",
})  # fmt: skip


def read(url: str, body: Body) -> Extracted:
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_pis=True)
    paper = etree.fromstring(body.data.lstrip(), parser)
    if paper is None or (about := paper.find("front/article-meta")) is None:
        raise DroppedError("unsupported type", "XML that is not a paper")
    parts = [*about.findall("abstract")[:1], *paper.findall("body"), *paper.findall("floats-group")]
    language = paper.get("{http://www.w3.org/XML/1998/namespace}lang", "")
    head = "".join(
        f'<meta name="{name}" content="{escape(value)}">' for name, value in _fields(paper, about)
    )
    text = "".join(f"<section>{_inside(part)}</section>" for part in parts)
    return read_markup(url, f'<html lang="{escape(language)}"><head>{head}</head><body>{text}')


def _fields(paper: Element, about: Element) -> Iterator[tuple[str, str]]:
    yield "citation_title", _text(about.find("title-group/article-title"))
    yield "og:site_name", _text(paper.find("front/journal-meta//journal-title"))
    for name in about.iterfind("contrib-group/contrib/name"):
        yield "citation_author", f"{_text(name.find('given-names'))} {_text(name.find('surname'))}"
    for keyword in about.iterfind("kwd-group/kwd"):
        yield "citation_keywords", _text(keyword)
    for date in about.iterfind("pub-date[day]"):
        year, month, day = (_text(date.find(part)).zfill(2) for part in ("year", "month", "day"))
        yield "citation_publication_date", f"{year}-{month}-{day}"
    for terms in about.iterfind("permissions/license"):
        links = (part.get(HREF, "") for part in terms.iter(etree.Element))
        yield "dcterms.license", " ".join([*filter(None, links), _text(terms)])


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _inside(element: Element) -> str:
    parts = (_html(child) + escape(child.tail or "") for child in element)
    return escape(element.text or "") + "".join(parts)


def _html(element: Element) -> str:
    name, parent = element.tag, element.getparent()
    if not isinstance(name, str) or parent is None or name in LEFT_OUT or _is_citation(element):
        return ""
    attributes = {key: element.get(key) for key in ("id", "colspan", "rowspan")}
    if name.startswith(MATHML):
        tag, attributes = name.removeprefix(MATHML), dict(element.items())
        if tag == "math" and next(element.iterancestors("disp-formula"), None) is not None:
            attributes["display"] = "block"
    elif name == "title":
        level = min(6, 1 + max(1, sum(1 for _ in element.iterancestors("sec", "abstract"))))
        tag = f"h{level}" if parent.tag in ("sec", "abstract") else "p"
    elif name == "list":
        tag = "ol" if element.get("list-type") == "order" else "ul"
    elif name in ("ext-link", "uri") and element.get(HREF, "").startswith("http"):
        tag, attributes = "a", {"href": element.get(HREF)}
    elif name == "caption":  # it follows a label, such as "Table 2", by which the text names it
        words = " ".join([_text(parent.find("label")), *map(_text, element)])
        return f"<p>{escape(words)}</p>"
    elif not (tag := HTML_TAGS.get(name, "")):
        return _inside(element)
    written = "".join(
        f' {key}="{escape(value)}"' for key, value in attributes.items() if value and key.isalpha()
    )
    return "<br>" if tag == "br" else f"<{tag}{written}>{_inside(element)}</{tag}>"


def _is_citation(element: Element) -> bool:
    """A raised number that points to the references, and would read as an exponent."""
    if element.tag == "sup":
        return element.find("xref[@ref-type='bibr']") is not None
    return element.get("ref-type") == "bibr" and element.find("sup") is not None
