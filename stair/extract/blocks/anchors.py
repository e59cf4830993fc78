"""The fragments that lead to each block."""

import re
from collections import defaultdict

from stair.extract.content.selection import Content
from stair.extract.fields import tidy
from stair.extract.html.dom import HEADINGS
from stair.extract.html.layout import Box, Layout, Line, Picture, Target

MAX_ANCHORS = 20  # of a block

# Numbered by the tool that made the page, so that they name another place after its next run.
_GENERATED = re.compile(r"(id|index|idm|idp)-?[\d.]+|mw[\w-]{2,4}|(cite_|fn|footnote-?)(ref|anc).*")


class Anchors:
    def __init__(self, layout: Layout, content: Content) -> None:
        self._by_line: dict[int, list[Target]] = defaultdict(list)
        for target in layout.targets:
            is_of_all = target.piece is None and target.box is content.root
            if target.box in content.boxes and not is_of_all:
                self._by_line[target.line + _ends_line(target, layout)].append(target)

    def of(self, lines: list[Line], box: Box) -> tuple[str, ...]:
        """The best first: the block's own id, then those of the sections that it opens."""
        if len(lines) == 1 and lines[0].at not in self._by_line:
            return ()
        found = [target for line in lines for target in self._by_line.get(line.at, ())]
        rank = {outer: at for at, outer in enumerate(box.lineage())} if found[1:] else {}

        def order(target: Target) -> tuple[bool, int]:
            place = rank.get(target.box, len(rank))
            is_before = target.piece is not None and target.box is not box
            return bool(_GENERATED.fullmatch(target.name)), len(rank) if is_before else place

        names = (target.name for target in sorted(found, key=order))
        if box.tag not in HEADINGS:
            names = (name for name in names if not _GENERATED.fullmatch(name))
        return tuple(dict.fromkeys(filter(None, map(tidy, names))))[:MAX_ANCHORS]

    @staticmethod
    def of_figure(picture: Picture) -> tuple[str, ...]:
        figures = (box for box in picture.box.lineage() if box.tag == "figure")
        name = tidy(next((box.element.get("id", "") for box in figures), ""))
        return (name,) if name and not _GENERATED.fullmatch(name) else ()


def _ends_line(target: Target, layout: Layout) -> bool:
    """An empty anchor after a line's last word is meant for what follows."""
    if target.piece is None or target.line == len(layout.lines):
        return False
    rest = range(target.piece, layout.lines[target.line].pieces.stop)
    return len(rest) <= MAX_ANCHORS and not any(layout.pieces[at].strip() for at in rest)
