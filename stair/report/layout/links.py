"""Links between printed places jump within the book. Only those places get an id."""

from collections.abc import Mapping
from urllib.parse import unquote

from stair.report.layout.edition import Article


class Links:
    def __init__(self, articles: Mapping[str, Article]) -> None:
        """`articles` has each under all its addresses."""
        self._articles = articles
        self._places = {article: _places(article) for article in dict.fromkeys(articles.values())}

    def place(self, article: Article, anchor: str) -> str:
        """The id of the block that has this anchor, or "" if it is not printed."""
        if (at := self._places[article].get(anchor)) is None:
            return ""
        return article.ids.setdefault(anchor, f"place-{article.number}-{at}")

    def section(self, article: Article, anchor: str) -> str:
        """The nearest heading above the block that has this anchor, or ""."""
        at, document = self._places[article].get(anchor), article.document
        above = [] if at is None else [document.blocks[place] for place in document.outline[at]]
        return next((block.text for block in reversed(above) if block.kind == "heading"), "")

    def jump(self, url: str, origin: Article) -> str:
        """The id that a link in an article leads to, or "" if it leads out of the book."""
        address, _, fragment = url.partition("#")
        target = self._articles.get(address) if address else origin
        if not (target and target.document.blocks):
            return ""
        place = self.place(target, fragment) or self.place(target, unquote(fragment))
        return place or ("" if target is origin else target.id)


def _places(article: Article) -> dict[str, int]:
    blocks = reversed(list(enumerate(article.document.blocks)))
    return {anchor: at for at, block in blocks for anchor in block.anchors}
