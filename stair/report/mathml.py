"""A formula's MathML, written anew from the elements and attributes that only lay it out."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element, ParseError, fromstring

NAMESPACE = "http://www.w3.org/1998/Math/MathML"
TAGS = frozenset({
    "menclose", "merror", "mfenced", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded",
    "mphantom", "mprescripts", "mroot", "mrow", "ms", "mspace", "msqrt", "mstyle", "msub",
    "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover", "none",
})  # fmt: skip
ATTRIBUTES = frozenset({
    "accent", "accentunder", "close", "columnalign", "displaystyle", "fence", "form", "largeop",
    "linethickness", "mathvariant", "movablelimits", "notation", "open", "scriptlevel",
    "separators", "stretchy", "width",
})  # fmt: skip
_ALTTEXT = re.compile(r'<math[^<>]* alttext="([^"]*)"')


def safe_mathml(mathml: str, display: bool) -> str:
    """A `math` element, or "" if the source is not well-formed."""
    try:
        content = "" if "<!" in mathml else _content(fromstring(mathml))
    except (ParseError, RecursionError, ValueError):
        return ""
    shown = "block" if display else "inline"
    return content and f'<math xmlns="{NAMESPACE}" display="{shown}">{content}</math>'


def tex_of(mathml: str) -> str:
    """The TeX that the formula was made from, if the page gave it."""
    return unescape(found[1]) if (found := _ALTTEXT.match(mathml)) else ""


def _content(node: Element) -> str:
    return escape(node.text or "") + "".join(_child(one) + escape(one.tail or "") for one in node)


def _child(node: Element) -> str:
    tag = node.tag.rpartition("}")[2]
    if tag.startswith("annotation"):
        return ""
    tag = tag if tag in TAGS else "mrow"
    kept = "".join(f' {name}="{escape(one)}"' for name, one in node.items() if name in ATTRIBUTES)
    return f"<{tag}{kept}>{_content(node)}</{tag}>"
