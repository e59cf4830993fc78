"""A formula's MathML, written anew from the elements and attributes that only lay it out."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element, ParseError, fromstring

from stair.model.mathml import MATH_ATTRIBUTES, MATH_TAGS

NAMESPACE = "http://www.w3.org/1998/Math/MathML"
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
    tag = tag if tag in MATH_TAGS else "mrow"
    kept = (item for item in node.items() if item[0] in MATH_ATTRIBUTES)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept)
    return f"<{tag}{attributes}>{_content(node)}</{tag}>"
