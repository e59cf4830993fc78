"""The book's two drawings: the cover's staircase and the overview's map of the chapters."""

import math
import textwrap
from typing import NamedTuple

from stair.model import Image
from stair.report.book import Book, Chapter
from stair.report.papers import Room
from stair.report.templating import render
from stair.report.trees import WIDE

# The map's units. It is drawn as wide as the text.
UNITS_PER_EM = 14
DOT = 8.5  # an article's radius, in a chapter small enough for their numbers to be shown
SPACING = 1.42  # between dots in a sunflower, in radii
MAX_RADIUS = 38
MAX_HEIGHT = 170  # of the bubbles on one side
LABEL_HEIGHT = 34
MAX_BUBBLES = 10
GAP = 7
HUB = 27
CHARACTER = 6.4
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
MAX_RING = 7


class Bubble(NamedTuple):
    """A chapter on the map. The hub is at (0, 0)."""

    chapter: Chapter
    x: float
    y: float
    radius: float
    dot: float
    dots: list[tuple[float, float]]
    label: list[str]


def draw_pictures(book: Book, room: Room) -> float:
    """Add them to the book, and return the map's height in ems."""
    width = max(room.width, 28) * (UNITS_PER_EM if len(book.chapters) > 4 else UNITS_PER_EM * 0.86)
    chapters = book.chapters[:MAX_BUBBLES]
    half = math.ceil(len(chapters) / 2)
    bubbles = _column(chapters[:half], -1, width) + _column(chapters[half:], 1, width)
    height = 2 * max(HUB, *(abs(bubble.y) + bubble.radius for bubble in bubbles)) + GAP
    drawings = {
        "map": render("map.svg", book=book, bubbles=bubbles, width=width, height=height, hub=HUB),
        "stair": render("stair.svg", book=book),
    }
    for name, svg in drawings.items():
        book.pictures[f"images/{name}.svg"] = Image("", "image/svg+xml", svg.encode(), 0, 0)
    return height * room.width / width


def _column(chapters: list[Chapter], side: int, width: float) -> list[Bubble]:
    """One above the other on an arc around the hub, with their labels on the outside."""
    most = min(MAX_RADIUS, MAX_HEIGHT / max(len(chapters), 1) / 2)
    packs = [_pack(len(chapter.articles)) for chapter in chapters]
    radii = [max(math.hypot(*dot) for dot in pack) + DOT + 4 for pack in packs]
    rows = [max(2 * min(radius, most), LABEL_HEIGHT) + GAP for radius in radii]
    bubbles, top = [], -sum(rows) / 2
    for chapter, pack, radius, row in zip(chapters, packs, radii, rows, strict=True):
        scale, y = min(most / radius, 1), top + row / 2
        x = width * 0.2 * math.sqrt(1 - (y / sum(rows) * 1.6) ** 2)
        label = _wrap(chapter.label, width / 2 - x - radius * scale - GAP)
        dots = [(dx * scale, dy * scale) for dx, dy in pack]
        bubbles.append(Bubble(chapter, side * x, y, radius * scale, DOT * scale, dots, label))
        top += row
    return bubbles


def _wrap(label: str, width: float) -> list[str]:
    letters = int(width / CHARACTER / (2 if WIDE.search(label) else 1))
    return textwrap.wrap(label, letters, max_lines=2, placeholder="…")


def _pack(count: int) -> list[tuple[float, float]]:
    """The centres of that many dots: a ring for a few, a sunflower for more."""
    if count == 1:
        polar = [(0.0, 0.0)]
    elif count <= MAX_RING + 1:
        ring = count if count < 6 else count - 1
        reach = max((DOT + 1) / math.sin(math.pi / ring), 2 * (DOT + 1) * (count - ring))
        polar = [(0.0, 0.0)] * (count - ring)
        polar += [(reach, 2 * math.pi * at / ring - math.pi * 0.75) for at in range(ring)]
    else:
        polar = [(DOT * SPACING * math.sqrt(at + 0.5), at * GOLDEN_ANGLE) for at in range(count)]
    return [(reach * math.cos(angle), reach * math.sin(angle)) for reach, angle in polar]
