"""From the passages that earned a place to the articles that print them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from stair.model import Document, Page, Passage, Ranked
from stair.model.book import Article, Quote
from stair.report.select.excerpt import Sentences, excerpt
from stair.report.select.references import Exhibits
from stair.report.select.repeats import Said


def articles_of(
    ranked: Sequence[Ranked], taken: Iterable[Passage], quoted: Sequence[Passage]
) -> list[Article]:
    """In the order of `ranked`, and none repeats a sentence of an earlier one."""
    places: defaultdict[str, set[int]] = defaultdict(set)
    for passage in taken:
        places[passage.page.url].update(passage.places)
    exhibits = Exhibits(item.page for item in ranked)
    for item in ranked:
        for url, at in list(exhibits.wanted_by(item.page, places[item.page.url])):
            places[url].add(at)
    said, articles = Said(), []
    for item in ranked:
        page = item.page
        cited = {passage.places.start for passage in quoted if passage.page.url == page.url}
        kept = dict.fromkeys(cited & places[page.url])
        new = _unsaid(page, places[page.url], said) | kept
        articles.append(Article(page, excerpt(anchored(page.document, cited), new), item.also_at))
    return articles


def anchored(document: Document, places: set[int]) -> Document:
    """With an anchor at each of these places, for the summary to link to."""
    return Document(
        tuple(
            block._replace(anchors=(*block.anchors, _anchor(at))) if at in places else block
            for at, block in enumerate(document.blocks)
        )
    )


def quote_of(passage: Passage, articles: Iterable[Article]) -> Quote:
    anchor = _anchor(passage.places.start)
    blocks = (
        b for one in articles if one.page.url == passage.page.url for b in one.document.blocks
    )
    is_printed = any(anchor in block.anchors for block in blocks)
    depth = len(passage.blocks[0].within)
    alone = (one._replace(within=one.within[depth:], anchors=()) for one in passage.blocks)
    return Quote(passage.page, Document(tuple(alone)), anchor if is_printed else "")


def _anchor(at: int) -> str:
    return f"quoted-{at}"


def _unsaid(page: Page, places: set[int], said: Said) -> dict[int, Sentences | None]:
    """A page may repeat itself, as a manual does from one function to the next."""
    blocks = page.document.blocks
    kept: dict[int, Sentences | None] = dict.fromkeys(places)
    prose = [at for at in sorted(places) if blocks[at].is_prose]
    for at in prose:
        text, spans = blocks[at].text, blocks[at].sentences
        new = [(start, end) for start, end in spans if text[start:end] not in said]
        if not new:
            del kept[at]
        elif new != spans:
            kept[at] = new
    for at in prose:
        said.add_all(blocks[at])
    return kept
