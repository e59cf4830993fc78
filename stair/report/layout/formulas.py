"""Formulas as SVG pictures, since neither WeasyPrint nor many e-readers lay out MathML."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, fromstring

from stair.errors import DroppedError
from stair.model import Document, Image
from stair.processes import Pool

SIZE = 16  # pixels to the em, as drawn
SCALE = 1.04  # the formulas' font has smaller letters than the text's
SPACE = 0.25  # ems
PER_JOB = 40

# ziamath would leave these bars one letter wide, whatever they stand over.
BARS = {"¯", "‾", "_"}
RULE = "―"
# Each pair of brackets within another doubles ziamath's time.
MAX_BRACKETS = 8
BRACKETS = set("([{|")


class Drawn(NamedTuple):
    """Measures are in ems."""

    image: Image
    width: float
    depth: float  # below the baseline


def formulas_in(document: Document) -> Iterator[str]:
    """The MathML of each."""
    for block in document.blocks:
        if block.kind == "formula":
            yield block.source
        yield from (span.target for span in block.spans if span.mark == "formula")


def draw_all(formulas: Iterable[str], pool: Pool) -> dict[str, Drawn]:
    """By their MathML. What cannot be drawn is left out."""
    wanted = list(filter(None, dict.fromkeys(formulas)))
    jobs = [pool.submit(_draw, wanted[at : at + PER_JOB]) for at in range(0, len(wanted), PER_JOB)]
    drawn: dict[str, Drawn] = {}
    for job in jobs:
        with suppress(DroppedError):
            drawn |= job.result()
    return drawn


def _draw(formulas: Sequence[str]) -> dict[str, Drawn]:
    from ziamath.config import config
    from ziamath.zmath import Math

    config.svg2 = False  # plain paths, which every reader can show
    config.precision = 2
    drawn = {}
    for mathml in formulas:
        with suppress(Exception):  # ziamath has no errors of its own, and fails in many ways
            if _brackets(math := fromstring(mathml)) <= MAX_BRACKETS:
                drawn[mathml] = _measured(Math(_adapted(math), size=SIZE, margin=0.5).svg())
    return drawn


def _measured(svg: str) -> Drawn:
    _, top, width, height = map(float, fromstring(svg).attrib["viewBox"].split())
    image = Image("", "image/svg+xml", svg.encode(), round(width), round(height))
    return Drawn(image, width * SCALE / SIZE, (top + height) * SCALE / SIZE)


def _brackets(node: Element) -> int:
    """How deep they nest."""
    opens = node.tag == "mfenced" or any(mark.text in BRACKETS for mark in node.findall("mo"))
    return opens + max(map(_brackets, node), default=0)


def _adapted(math: Element) -> Element:
    for accented in (*math.iter("mover"), *math.iter("munder")):
        if len(accented) == 2 and accented[1].text in BARS:
            accented[1].text = RULE
    # ziamath trims text, and would set "A Hermitian" as one word.
    for text in [one for one in math.iter("mtext") if one.text and one.text != one.text.strip()]:
        words, text.tag, text.text = text.text or "", "mrow", None
        SubElement(text, "mspace", width=f"{SPACE * words[0].isspace()}em")
        SubElement(text, "mtext").text = words
        SubElement(text, "mspace", width=f"{SPACE * words[-1].isspace()}em")
    return math
