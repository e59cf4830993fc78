"""The sizes of page."""

from typing import NamedTuple

from stair.options import Paper

POINTS_PER_MM = 72 / 25.4


class Sheet(NamedTuple):
    """Lengths are in millimetres, and sizes of type in points."""

    width: float
    height: float
    top: float
    right: float
    bottom: float
    left: float
    type_size: float
    margin_type_size: float

    @property
    def measure(self) -> float:
        """The width of the text, in ems."""
        return (self.width - self.left - self.right) * POINTS_PER_MM / self.type_size


SHEETS: dict[Paper, Sheet] = {
    "a4": Sheet(210, 297, 24, 32, 23, 35, 10.3, 7.2),
    "letter": Sheet(215.9, 279.4, 23, 35, 22, 38, 10.3, 7.2),
    "a5": Sheet(148, 210, 20, 17, 20, 19, 9.7, 6.6),
    "phone": Sheet(90, 160, 11, 6, 10, 6, 10, 5.3),  # a screen needs no margins for thumbs
}
