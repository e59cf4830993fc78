"""Formulas as SVG pictures, since neither WeasyPrint nor many e-readers lay out MathML."""

from concurrent.futures import Future
from typing import NamedTuple
from xml.etree import ElementTree

from lxml import etree
from lxml.html import HtmlElement

from stair.model import Image
from stair.processes import Pool
from stair.report.images import name_of
from stair.report.trees import new, parent_of

SIZE = 16  # pixels to the em, as drawn
SCALE = 1.04  # the formulas' font has smaller letters than the text's

# ziamath would leave these bars one letter wide, whatever they stand over.
BARS = {"¯", "‾", "_"}
RULE = "―"
# Each pair of brackets within another doubles ziamath's time.
MAX_BRACKETS = 8
TOO_DEEP = f".//*[count(ancestor::*[self::mfenced or mo[contains('([{{|', .)]]) > {MAX_BRACKETS}]"


class Drawn(NamedTuple):
    """Measures are in ems."""

    image: Image
    width: float
    depth: float  # below the baseline


def set_aside(tree: HtmlElement) -> None:
    """Make each formula one element without text, which cutting keeps or drops whole."""
    for math in tree.xpath(".//math[not(ancestor::math)]"):
        source = math.get("alttext") or math.findtext(".//annotation") or math.text_content()
        etree.strip_elements(math, "annotation", "annotation-xml", with_tail=False)
        for bar in math.xpath("(.//mover | .//munder)/*[2][self::mo]"):
            bar.text = RULE if bar.text in BARS else bar.text
        image = new("img", alt=" ".join(source.split()))
        image.set("class", "formula display" if _is_displayed(math) else "formula")
        mathml = etree.tostring(math, encoding="unicode", with_tail=False)
        image.set("data-mathml", "" if math.xpath(TOO_DEEP) else mathml)
        image.tail = math.tail
        math.getparent().replace(math, image)


def _is_displayed(math: HtmlElement) -> bool:
    parent = parent_of(math)
    is_alone = len(parent) == 1 and not f"{parent.text or ''}{math.tail or ''}".strip()
    return math.get("display") == "block" or (is_alone and parent.tag in ("p", "dd"))


def start_drawing(tree: HtmlElement, pool: Pool) -> Future[dict[str, Drawn]] | None:
    formulas = set(map(str, tree.xpath(".//img/@data-mathml"))) - {""}
    return pool.submit(draw, formulas) if formulas else None


def draw(formulas: set[str]) -> dict[str, Drawn]:
    """Runs in a worker. What ziamath cannot draw is left out."""
    from ziamath.config import config
    from ziamath.zmath import Math

    config.svg2 = False  # plain paths, which every reader can show
    config.precision = 2
    drawn = {}
    for mathml in formulas:
        try:
            svg = Math(ElementTree.fromstring(mathml), size=SIZE, margin=0.5).svg()
        except Exception:  # it has no errors of its own, and fails in many ways
            continue
        _, top, width, height = map(float, etree.fromstring(svg).attrib["viewBox"].split())
        image = Image("", "image/svg+xml", svg.encode(), round(width), round(height))
        drawn[mathml] = Drawn(image, width * SCALE / SIZE, (top + height) * SCALE / SIZE)
    return drawn


def put_back(tree: HtmlElement, drawn: dict[str, Drawn]) -> dict[str, Image]:
    """A formula that was not drawn is printed as its source."""
    images = {}
    for element in tree.xpath(".//img[@data-mathml]"):
        if formula := drawn.get(element.attrib.pop("data-mathml")):
            images[name := name_of(formula.image)] = formula.image
            element.set("src", name)
            element.set(
                "style", f"width:{formula.width:.2f}em;vertical-align:{-formula.depth:.2f}em"
            )
        else:
            element.tag, element.text = "code", element.get("alt")
            element.attrib.clear()
    return images
