"""How much prose each box of a page holds, and which boxes are noise."""

from collections import defaultdict

from stair.extract.html.hints import Hint
from stair.extract.html.layout import Box, Layout, Line

FULL_LINE = 80  # characters; shorter lines are more often labels, and count for less
LINK_SHARE = 0.08  # enough to tell where the links of a contents page are

# Noise counts for a little, in case its hint is wrong, if it is large enough to be an article.
MIN_ARTICLE = 400
DISCOUNT, DISCOUNT_IF_SMALL = 0.1, 0.005
# Sites put "sidebar" or "ad" on wrappers too, so a box with this share of the prose is no noise.
WRAPPER_SHARE = 0.6
# Nor is one around a box that calls itself the article, and has this share.
DECLARED_SHARE = 0.3
# Nor is a long text with no more than a lead between it and the headline.
MIN_BODY, MAX_LEAD = 1_000, 500
# These often outweigh the article, so their size does not clear them. Each has its own discount.
BULKY = {Hint.COMMENTS: 0.03, Hint.CONSENT: 0.001}
NOISY = (Hint.CAPTION, Hint.CLUTTER, Hint.HIDDEN, *BULKY)

TEASER_DISCOUNT = 0.2
TEASER_TAGS = frozenset({"article", "div", "li", "section"})
MAX_TEASER = 500
MIN_TEASER_LINK = 20


def _prose_in(line: Line) -> float:
    size = len(line.text)
    if 2 * line.linked > size:
        return LINK_SHARE * size
    free = size - line.linked
    if not line.text.isascii() and 15 * line.text.count(" ") < size:
        free *= 2  # Chinese and Japanese say as much in half the characters
    if free >= FULL_LINE or line.box.tag == "pre":
        return free
    return free * free / FULL_LINE


class Prose:
    """The weights of one page's boxes.

    A box's `own` weight is that of the lines directly in it. `raw` adds the boxes inside it,
    and `inner` does so with their `discounts`. The `trusted` boxes are never `noise`.
    """

    def __init__(self, layout: Layout, headline: Box | None) -> None:
        self._layout = layout
        self.children: dict[Box | None, list[Box]] = defaultdict(list)
        for box in layout.boxes:
            if box.size:
                self.children[box.parent].append(box)
        self.own: dict[Box, float] = defaultdict(float)
        for line in layout.lines:
            line.prose = _prose_in(line)
            self.own[line.box] += line.prose

        self.trusted = set(headline.lineage() if headline else ())
        suspects = [box for box in layout.hinted(*NOISY) if box.tag != "body"]
        bulky = (box for box in suspects if box.hint in BULKY and box not in self.trusted)
        self.raw = self._sum({box: BULKY[box.hint] for box in bulky})
        self.trusted.update(self._declared_article().lineage())
        if headline:
            self.trusted.update(box for box in suspects if self._follows(headline, box))
        self.noise = set(filter(self._is_noise, suspects))
        self.teasers = self._teasers()
        self.discounts = dict.fromkeys(self.teasers, TEASER_DISCOUNT)
        self.discounts |= {box: self._discount(box) for box in self.noise}
        self.inner = self._sum(self.discounts) if self.discounts else self.raw

    def weight(self, box: Box) -> float:
        """The prose in a box, as its parent counts it."""
        return self.inner[box] * self.discounts.get(box, 1)

    def _discount(self, box: Box) -> float:
        discount = DISCOUNT if self.raw[box] > MIN_ARTICLE else DISCOUNT_IF_SMALL
        return min(discount, BULKY.get(box.hint, 1))

    def _sum(self, discounts: dict[Box, float]) -> dict[Box, float]:
        sums = self.own.copy()
        for box in reversed(self._layout.boxes):
            if box.size and box.parent:
                sums[box.parent] += sums[box] * discounts.get(box, 1)
        return sums

    def _declared_article(self) -> Box:
        """The innermost box that calls itself the article, and is heavy enough to be believed."""
        page = self._layout.boxes[0]
        least = DECLARED_SHARE * self.raw[page]
        claims = [b for b in self._layout.hinted(Hint.ARTICLE) if self.raw[b] > least]
        claims = [b for b in claims if not any(outer.hint in BULKY for outer in b.lineage())]
        return claims[-1] if claims else page

    def _follows(self, headline: Box, box: Box) -> bool:
        """Whether a box is a long text that begins soon after the headline."""
        if self.raw[box] < MIN_BODY or box.hint in BULKY or 5 * box.linked > box.size:
            return False
        between = self._layout.lines[headline.end : box.start]
        return headline.end <= box.start and sum(line.prose for line in between) < MAX_LEAD

    def _is_noise(self, box: Box) -> bool:
        if box in self.trusted:
            return False
        if box.hint in BULKY or box.is_links:
            return True
        return self.raw[box] <= max(MIN_ARTICLE, WRAPPER_SHARE * self.raw[self._layout.boxes[0]])

    def _teasers(self) -> set[Box]:
        """Rows of small boxes that each begin with a link: summaries of other pages."""
        teasers: set[Box] = set()
        for row in self.children.values():
            if len(row) > 1:
                found = [box for box in row if box.linked and self._is_teaser(box)]
                if len(found) > 1 and 2 * len(found) >= len(row):
                    teasers.update(found)
        return teasers

    def _is_teaser(self, box: Box) -> bool:
        if box.tag not in TEASER_TAGS or box.size > MAX_TEASER:
            return False
        first = self._layout.lines[box.start : min(box.end - 1, box.start + 3)]
        return any(line.is_link and line.linked >= MIN_TEASER_LINK for line in first)
