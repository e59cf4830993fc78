"""The key sentences that the overview quotes from each chapter."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest

from lxml.html import HtmlElement

from stair.model import Page
from stair.model.sentences import sentences
from stair.relevance.blend import cosine
from stair.report.book import Article, Book, Chapter, Quote
from stair.report.papers import Room
from stair.report.repeats import Said
from stair.report.trees import columns
from stair.report.worth import POINTS_BACK, Vocabulary
from stair.text.analyser import analyser

MAX_QUOTES = 4  # from a chapter
MAX_QUOTED = 6  # of its articles, the best first
MAX_CANDIDATES = 12  # from the top of a page, where it says what it is about
LENGTHS = range(40, 320)  # in columns
# A quote is a whole sentence of prose.
UNFIT = re.compile(r"^\W|[^.!。！।]$|[\\{}|]|\[\d|\d:|://")
# Worth = likeness to the chapter + NAMES_SUBJECT · share of the title's words + FIRST / place.
NAMES_SUBJECT = 0.3
FIRST = 0.4
MID_PARAGRAPH = 0.7  # such a sentence is apt to lean on the one before it

# The overview must fit its page even in the widest fallback font. All are in ems of body type.
TITLE_HEIGHT = 6.0
HEADING_HEIGHT = 2.9
LINE_HEIGHT = 1.28
QUOTE_GAP = 0.4
CHARACTER_WIDTH = 0.52
REFERENCE = 6  # columns
# With less than this for each chapter, its heading shares a line with its first quote.
ROOMY = 8.0


def choose_quotes(
    book: Book, trees: Mapping[Article, HtmlElement], vocabulary: Vocabulary, room: Room
) -> None:
    """Each chapter gets a quote in turn until the page is full, and none takes another's share."""
    left, said = room.height - TITLE_HEIGHT, Said()
    book.crowded = left / len(book.chapters) < ROOMY
    offers = {one: list(_best_quotes(one, trees, vocabulary)) for one in book.chapters}
    for turn in range(MAX_QUOTES):
        for served, (chapter, quotes) in enumerate(offers.items()):
            share = left if turn else max(left / (len(offers) - served), 3 * LINE_HEIGHT)
            for quote in quotes:
                height = _height(quote, chapter, book.crowded, room)
                is_new = quote not in chapter.quotes and quote.sentence not in said
                if is_new and height <= min(share, left):
                    left -= height
                    chapter.quotes.append(quote)
                    said.add(quote.sentence)
                    break


def _height(quote: Quote, chapter: Chapter, crowded: bool, room: Room) -> float:
    """With the chapter's heading, if this would be its first."""
    length, height = float(columns(quote.sentence) + REFERENCE), QUOTE_GAP
    if not chapter.quotes and crowded:
        length += columns(chapter.label) * 1.2 + 2
    elif not chapter.quotes:
        wrapped = columns(chapter.label) * CHARACTER_WIDTH * 1.3 // room.width
        height += HEADING_HEIGHT + wrapped * LINE_HEIGHT
    return height + (length * CHARACTER_WIDTH // room.width + 1) * LINE_HEIGHT


def _best_quotes(
    chapter: Chapter, trees: Mapping[Article, HtmlElement], vocabulary: Vocabulary
) -> Iterator[Quote]:
    """Every article's best sentence, and only then their second best, and so on."""
    gist = vocabulary.gist([article.page for article in chapter.articles])
    articles = chapter.articles[:MAX_QUOTED]
    ranked = [_ranked_sentences(one.page, trees[one], gist, vocabulary) for one in articles]
    for row in zip_longest(*ranked):
        yield from (Quote(text, one) for text, one in zip(row, articles, strict=True) if text)


def _ranked_sentences(
    page: Page, tree: HtmlElement, gist: dict[str, float], vocabulary: Vocabulary
) -> list[str]:
    words = analyser(page.language)
    subject = set(words.terms(page.title))
    worth: dict[str, float] = {}
    for place, (sentence, opens) in enumerate(islice(_quotable(tree), MAX_CANDIDATES), 1):
        counts = words.counts(sentence)
        named = len(subject & counts.keys()) / max(len(subject), 1)
        likeness = cosine(vocabulary.vector(counts), gist)
        merit = likeness + NAMES_SUBJECT * named + FIRST / place
        worth.setdefault(sentence, merit if opens else merit * MID_PARAGRAPH)
    return sorted(worth, key=worth.__getitem__, reverse=True)


def _quotable(tree: HtmlElement) -> Iterator[tuple[str, bool]]:
    """Sentences, and whether each opens its paragraph. A formula would not survive as text."""
    for paragraph in tree.xpath("p[not(.//img or .//sup or .//sub)]"):
        text = " ".join(paragraph.text_content().split())
        times = Counter(text[start:end] for start, end in sentences(text))
        for place, sentence in enumerate(times):
            is_fit = columns(sentence) in LENGTHS and not UNFIT.search(sentence)
            is_caption = times[sentence] > 1  # with its picture's alt text
            if is_fit and not is_caption and not POINTS_BACK.match(sentence):
                yield sentence, place == 0
