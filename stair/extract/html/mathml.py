"""A <math> element as text that can be searched, and as MathML that is safe to print."""

import re
from functools import lru_cache
from html import escape

from lxml import etree

from stair.extract.fields import printable
from stair.extract.html.dom import Element, text_of
from stair.model.mathml import MATH_ATTRIBUTES, MATH_TAGS

MAX_TEX = 5_000  # characters
MAX_FORMULA_DEPTH = 60

# What stands between an element's parts when they are written on one line.
SIGNS = {"mfrac": "/", "msub": "_", "msup": "^", "msubsup": "_^", "munderover": "_^"}

_NUMBERING = re.compile(r"\\(label|tag)\{[^{}]*\}|\\nonumber|\\(begin|end)\{equation\*?\}")
_STYLED = re.compile(r"\{\\(?:display|text)style (.*)\}")  # as MediaWiki wraps each formula


def tex_of(math: Element) -> str:
    tex = " ".join(printable(math.get("alttext", "")).split())
    return styled[1].strip() if (styled := _STYLED.fullmatch(tex)) else tex


def formula_text(math: Element) -> str:
    """Its symbols on one line, or its TeX if that is all that the page gives."""
    return _symbols(math, 0) if len(math) else tex_of(math) or text_of(math)


def mathml_of(math: Element, displayed: bool) -> str:
    """Only listed elements and attributes. TeX that cannot be converted gives ""."""
    tex = tex_of(math)
    inside = _content(math, 0) if len(math) else _converted(tex)
    attributes = ' display="block"' * displayed + f' alttext="{escape(tex)}"' * bool(tex)
    return f"<math{attributes}>{inside}</math>" if inside else ""


def _symbols(element: Element, depth: int) -> str:
    if not len(element) or depth > MAX_FORMULA_DEPTH:
        return text_of(element)
    parts = [_symbols(child, depth + 1) for child in element]
    if signs := SIGNS.get(str(element.tag)):
        first, *rest = (f"({part})" if re.search(r".[-+−/]", part) else part for part in parts)
        return first + "".join(map(str.__add__, signs, rest))
    return {"msqrt": "√({})", "mtd": "{} "}.get(str(element.tag), "{}").format("".join(parts))


def _content(element: Element, depth: int) -> str:
    if not len(element) or depth > MAX_FORMULA_DEPTH:
        return escape(printable(text_of(element)), quote=False)
    return "".join(_markup(child, depth + 1) for child in element)


def _markup(element: Element, depth: int) -> str:
    if (tag := element.tag) not in MATH_TAGS:
        return _content(element, depth)
    kept = (item for item in element.items() if item[0] in MATH_ATTRIBUTES)
    attributes = "".join(f' {name}="{escape(printable(value))}"' for name, value in kept)
    return f"<{tag}{attributes}>{_content(element, depth)}</{tag}>"


@lru_cache(maxsize=1_000)
def _converted(tex: str) -> str:
    from latex2mathml.converter import convert

    if not 0 < len(tex) <= MAX_TEX:
        return ""
    # The converter knows `align*` but not its kin, and its numbers would not be the page's.
    source = re.sub(r"\{(aligned|align|eqnarray|gather)\*?\}", "{align*}", _NUMBERING.sub("", tex))
    try:
        return _content(next(etree.HTML(convert(source)).iter("math")), 0)
    except Exception:  # it has a dozen kinds of error with no common base, and bugs besides
        return ""
