"""From the whole page down to the one box that holds its content."""

from stair.extract.content.prose import Prose
from stair.extract.html.dom import HEADINGS
from stair.extract.html.hints import Hint
from stair.extract.html.layout import Box, Layout

# The search narrows to a child with this share of the prose, unless more of the same text, its
# kin, stands beside it.
DOMINANT, MAX_KIN = 0.75, 0.03
# A child that calls itself the article needs less.
DOMINANT_ARTICLE, MAX_KIN_OF_ARTICLE = 0.4, 0.25

# The parts of a text, as opposed to the boxes that hold one.
TEXT_TAGS = HEADINGS | {"blockquote", "dl", "ol", "p", "pre", "ul"}
KIN_TAGS = TEXT_TAGS - {"h1"} | {"table"}


def narrow(layout: Layout, prose: Prose) -> Box:
    articles = _boxes_with_articles(layout, prose)
    root = layout.boxes[0]
    while child := _dominant_child(root, prose, articles):
        root = child
    # A table is entered in case it lays out the page. If no one cell stood out, it holds data.
    return next(box for box in root.lineage() if box.tag not in ("table", "tbody", "thead", "tr"))


def _boxes_with_articles(layout: Layout, prose: Prose) -> set[Box]:
    """The boxes that say they hold the article, and those around them."""
    found: set[Box] = set()
    for box in layout.hinted(Hint.ARTICLE, Hint.SECTION):
        if box.size and box.tag != "p":
            for outer in box.lineage():
                if outer in found:
                    break
                found.add(outer)
                if outer in prose.discounts:
                    break
    return found


def _dominant_child(box: Box, prose: Prose, articles: set[Box]) -> Box | None:
    best = max(prose.children[box], key=prose.weight, default=None)
    if best is None or best.tag in TEXT_TAGS or box.hint is Hint.SECTION:
        return None
    others = [c for c in prose.children[box] if c is not best and c not in prose.discounts]
    kin = [child for child in others if _are_kin(child, best)]
    if any(child.tag == "section" or child.hint is Hint.SECTION for child in kin):
        return None
    weight, whole = prose.weight(best), prose.inner[box]
    is_article = best in articles
    least, most_kin = (DOMINANT_ARTICLE, MAX_KIN_OF_ARTICLE) if is_article else (DOMINANT, MAX_KIN)
    kin_weight = prose.own[box] + sum(map(prose.weight, kin))
    return best if weight >= least * whole and kin_weight <= most_kin * whole else None


def _are_kin(box: Box, best: Box) -> bool:
    if box.tag in KIN_TAGS:
        return True
    names = best.names
    alike = box.tag == best.tag != "article" and box.names == names
    return alike and (bool(names) or box.tag != "div")
