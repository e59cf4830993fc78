"""From the passages that earned a place to the articles that print them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from stair.model import Block, Document, Page, Passage, Ranked
from stair.model.book import Article, Quote
from stair.report.select.excerpt import Kept, Sentences, excerpt
from stair.report.select.repeats import Said


def articles_of(
    ranked: Sequence[Ranked], taken: Iterable[Passage], quoted: Sequence[Passage]
) -> list[Article]:
    """In the order of `ranked`, and none repeats a sentence of an earlier one."""
    spans: defaultdict[str, dict[int, list[tuple[int, int]]]] = defaultdict(dict)
    for passage in taken:
        blocks = passage.page.document.blocks
        for at in passage.places:
            part = passage.sentences if at == passage.places.start else None
            spans[passage.page.url].setdefault(at, []).append(part or (0, len(blocks[at].text)))
    said, articles = Said(), []
    for item in ranked:
        cited = _cited(item.page, quoted)
        kept = _unsaid(item.page, spans[item.page.url], said, cited)
        document = excerpt(_anchored(item.page.document, cited), kept)
        articles.append(Article(item.page, document, item.also_at))
    return articles


def whole_articles(ranked: Sequence[Ranked], quoted: Sequence[Passage]) -> list[Article]:
    return [
        Article(item.page, _anchored(item.page.document, _cited(item.page, quoted)), item.also_at)
        for item in ranked
    ]


def _cited(page: Page, quoted: Sequence[Passage]) -> set[int]:
    return {passage.places.start for passage in quoted if passage.page.url == page.url}


def _anchored(document: Document, places: set[int]) -> Document:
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


def _unsaid(page: Page, taken: Mapping[int, Sentences], said: Said, cited: set[int]) -> Kept:
    """A page may repeat itself, as a manual does from one function to the next."""
    kept: dict[int, Sentences | None] = {}
    printed: list[str] = []
    for at, spans in taken.items():
        block = page.document.blocks[at]
        if not block.is_prose and (0, len(block.text)) in spans:
            kept[at] = None
            continue
        own = [(a, b) for a, b in block.sentences if any(x <= a < y for x, y in spans)]
        if new := [(a, b) for a, b in own if at in cited or block.text[a:b] not in said]:
            kept[at] = new
            printed += (block.text[a:b] for a, b in new)
    for sentence in printed:
        said.add(sentence)
    return kept
