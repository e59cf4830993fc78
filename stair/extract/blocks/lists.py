"""The items of lists, with their numbers."""

import re
from itertools import islice

from stair.extract.blocks.roles import Role
from stair.extract.html.layout import Box
from stair.model import Block


class Items:
    def __init__(self, roles: dict[Box, Role]) -> None:
        self._roles = roles
        self._numbers = _numbers([box for box in roles if box.tag == "li"])
        self.opened: set[Box] = set()  # those that have a block

    def place(self, block: Block, item: Box) -> list[Block]:
        """The first block in an item opens it, or else follows an empty one that does."""
        if item in self.opened or block.kind in ("heading", "note"):
            return [block]
        self.opened.add(item)
        within = self._roles[item].within
        number = self._numbers.get(item, 0) if within[-1] == "numbers" else 0
        if block.kind == "paragraph" and block.within == within:
            return [Block("item", block.text, block.spans, block.anchors, within, number)]
        return [Block("item", "", within=within, number=number), block]


def _numbers(items: list[Box]) -> dict[Box, int]:
    numbers: dict[Box, int] = {}
    last: dict[Box, int] = {}
    for item in items:
        if numbered := next((box for box in islice(item.lineage(), 3) if box.tag == "ol"), None):
            start = "" if numbered in last else numbered.element.get("start", "")
            given = re.fullmatch(r"\d{1,9}", item.element.get("value", start))
            numbers[item] = last[numbered] = int(given[0]) if given else last.get(numbered, 0) + 1
    return numbers
