"""Each formula becomes one <math> element, in whichever way the page had set it.

Its TeX, if known, is its `alttext`. One that has nothing else is converted when it is kept.
"""

import re
from itertools import islice

from lxml import etree

from stair.extract.fields import printable
from stair.extract.html.dom import Element, Tree, blank, raw_text

# MediaWiki, KaTeX and MathJax hide the MathML inside these, beside a picture of it.
_WRAPPER = re.compile(r"mwe-math-element|katex(-display)?(?!\S)|MathJax(?!_Preview)|mjx-chtml")
_DISPLAYED = re.compile(r"display(?!style)|block", re.IGNORECASE)
_TEX_IMAGE = re.compile(r"(?<!\S)(tex|latex|math|mwe-math-fallback-image-\w+)(?!\S)")
WRAPPER_DEPTH = 4

# The body of a formula holds no opening mark, so that unclosed ones cost linear time.
_DELIMITED = (
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)"
    r"|\\\[(?P<block>(?:(?!(?<!\\)\\\[).)+?)\\\]"
    r"|\$\$(?P<dollars>[^$]+)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|eqnarray)\*?)\}"
    r"(?:(?!\\begin\{(?P=name)).)+?\\end\{(?P=name)\})"
)
_SINGLE_DOLLARS = r"|(?<![\w$\\])\$(?P<dollar>[^\s$](?:[^$]*[^\s$])?)\$(?![\w$])"
_ALLOWS_DOLLARS = re.compile(rb"""\[\s*['"]\$['"]\s*,|left:\s*['"]\$['"]""")
_MATH_CLASS = re.compile(r"\b(math|arithmatex|tex|latex)\b")
TYPESETTERS = (b"mathjax", b"MathJax", b"katex", b"KaTeX")
OPENINGS = ("\\(", "\\[", "$$", "\\begin{")
_WITH_MARKS = (
    "descendant::text()[contains(., '\\') or contains(., '$')]/parent::*"
    "[not(ancestor-or-self::*[self::pre|self::code|self::math|self::script|self::style])]"
)


def expose_formulas(tree: Tree) -> None:
    for element in tree.all("math", "script", "img"):
        if element.tag == "math":
            _unwrap(element)
        elif element.tag == "script":
            if element.get("type", "").startswith("math/tex"):
                _from_script(element)
        elif _TEX_IMAGE.search(names := element.get("class", "")) and element.get("alt"):
            _make_formula(element, element.get("alt", ""), "display" in names)


def mark_delimited_tex(tree: Tree, source: bytes, text: str) -> bool:
    """Whether any was found. Marks such as \\( \\) count only where the page says that they do."""
    if "\\" not in text and "$" not in text:
        return False
    has_openings = any(opening in text for opening in OPENINGS)
    everywhere = (has_openings or "$" in text) and any(name in source for name in TYPESETTERS)
    if not (everywhere or has_openings):
        return False
    dollars = everywhere and _ALLOWS_DOLLARS.search(source)
    marks = re.compile(_DELIMITED + (_SINGLE_DOLLARS if dollars else ""), re.DOTALL)
    count = len(tree.root.findall(".//math"))
    for element in tree.root.xpath(_WITH_MARKS):
        if everywhere or _MATH_CLASS.search(element.get("class", "")):
            children = list(element)
            element.text, element[:0] = _formulas_in(element.text, marks)
            for child in children:
                child.tail, formulas = _formulas_in(child.tail, marks)
                for math in reversed(formulas):
                    child.addnext(math)
    return len(tree.root.findall(".//math")) > count


def _unwrap(math: Element) -> None:
    for annotation in math.iter("annotation"):
        if "tex" in annotation.get("encoding", "").lower():
            math.set("alttext", printable(raw_text(annotation)))
    etree.strip_elements(math, "annotation", "annotation-xml", with_tail=False)
    wrapper = None
    for outer in islice(math.iterancestors(), WRAPPER_DEPTH):
        if outer.tag == "mjx-container" or _WRAPPER.search(outer.get("class", "")):
            wrapper = outer
    if wrapper is None or (parent := wrapper.getparent()) is None:
        return
    if _DISPLAYED.search(wrapper.get("class", "")) or wrapper.get("display") == "true":
        math.set("display", "block")
    math.tail = printable(wrapper.tail or "")
    parent.replace(wrapper, math)


def _from_script(script: Element) -> None:
    """MathJax 2 keeps the source in a script, after whatever it has made of it."""
    for before in script.itersiblings(preceding=True):
        if (before.tail or "").strip():
            break
        if before.tag == "math" and len(before):
            return
        if not before.get("class", "").startswith(("MathJax", "mjx")):
            break
        blank(before)
    _make_formula(script, raw_text(script), "display" in script.get("type", ""))


def _formulas_in(text: str | None, marks: re.Pattern[str]) -> tuple[str, list[Element]]:
    """The text before the first formula, and the formulas with the rest as their tails."""
    text = printable(text or "")
    formulas, end = [], len(text)
    for match in reversed(list(marks.finditer(text))):
        kind, math = match.lastgroup or "", etree.Element("math")
        _make_formula(math, match[kind], kind not in ("inline", "dollar"))
        math.tail, end = text[match.end() : end], match.start()
        formulas.append(math)
    return text[:end], formulas[::-1]


def _make_formula(element: Element, tex: str, displayed: bool) -> None:
    element.clear(keep_tail=True)
    element.tag = "math"
    # A comment would take in the rest of the formula, once its lines are joined.
    element.set("alttext", re.sub(r"(?<!\\)%.*\n", "", printable(tex)))
    if displayed:
        element.set("display", "block")
