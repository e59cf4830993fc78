"""From the passages that earned a place to the articles that print them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from stair.model import Block, Document, Page, Passage, Ranked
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


def quotes_of(passages: Iterable[Passage], articles: Iterable[Article]) -> Iterator[Quote]:
    """A definition comes with its term, unless the quote before has just given that."""
    printed = {
        (article.page.url, anchor)
        for article in articles
        for block in article.document.blocks
        for anchor in block.anchors
    }
    last: list[Block] = []
    for passage in passages:
        page, anchor = passage.page, _anchor(passage.places.start)
        above = [
            page.document.blocks[at] for at in page.document.outline[passage.places.start][-1:]
        ]
        shown = [*(one for one in above if one.kind == "term" and above != last), *passage.blocks]
        depth, last = len(shown[0].within), above
        alone = (one._replace(within=one.within[depth:], anchors=()) for one in shown)
        yield Quote(page, Document(tuple(alone)), anchor if (page.url, anchor) in printed else "")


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
