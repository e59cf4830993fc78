"""How much a passage is worth printing, and how much room it takes."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from stair.model import Page
from stair.relevance.blend import cosine
from stair.relevance.tfidf import Collection
from stair.report.passages import LINE, Passage
from stair.report.trees import columns
from stair.text.analyser import analyser

# Worth = (CENTRAL · likeness to its page + TOPICAL · share of the topic's words + place) × form
# × substance.
CENTRAL = 0.5
TOPICAL = 0.5
OPENING = 1.0  # the first proper paragraph, which says what the page is about
SECTION_OPENING = 0.3  # the first one under each heading
EARLY = 0.25  # for the top of the page, and half of it EARLY_SPAN passages down
EARLY_SPAN = 8
FIRST_FIGURE = 0.6

FORM = {"prose": 1.0, "pre": 0.6, "figure": 0.7, "table": 0.55}
ITEM = 0.7  # of a list, which reads poorly away from the others
FRAGMENT = 0.3  # prose that is not sentences: a label, a credit, an entry in a list
BACK_MATTER = 0.02
BACK_HEADING = re.compile(
    r"\W*((foot|end)?notes|references?|citations|sources|bibliography|see also|further reading"
    r"|external links?|related \w+|acknowledge?ments|comments)( and \w+)?\W*",
    re.IGNORECASE,
)
SENTENCE_END = re.compile(r"""[.!?:。！？：؟।]["'”’»)\]」\s]*$""")
LEANING = 0.6  # prose that opens by pointing back, perhaps at something that is cut
POINTS_BACK = re.compile(
    r"(Its?|Th(is|at|ese|ose|ey|eir)|S?[Hh]e|His|Her|But|And|However|Also|Such|Here|See"
    r"|For example)\b(?! (article|chapter|document|guide|module|page|section))"
)
PROPER_PARAGRAPH = 50  # columns
SUBSTANTIAL = 220  # a shorter passage is worth less in proportion

FIGURE_LINES = 11
SMALL_LINE = {"pre": 0.8, "table": 1.2}  # the height of a line of code, and of a row


class Vocabulary:
    """Weighs words by how few of the book's pages use them."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self._collection = Collection()
        self._counts = {page.url: analyser(page.language).counts(page.text) for page in pages}
        for counts in self._counts.values():
            self._collection.add(counts)

    def vector(self, counts: Counter[str]) -> dict[str, float]:
        idf = self._collection.idf
        return {term: (1 + math.log(count)) * idf(term) for term, count in counts.items()}

    def gist(self, pages: Sequence[Page], terms: int = 60) -> dict[str, float]:
        """The words that these pages are most about."""
        counts: Counter[str] = Counter()
        for page in pages:
            counts.update(self._counts[page.url])
            counts.update(analyser(page.language).terms(page.title) * 3)
        return dict(Counter(self.vector(counts)).most_common(terms))


def weigh(
    passages: list[Passage], page: Page, topic: str, vocabulary: Vocabulary
) -> dict[Passage, float]:
    """Headings are left out: they are printed for the sake of what is under them."""
    words = analyser(page.language)
    gist, asked = vocabulary.gist([page]), set(words.terms(topic))
    counts = {p: words.counts(p.text) for p in passages if p.kind in FORM}
    likeness = {p: cosine(vocabulary.vector(terms), gist) for p, terms in counts.items()}
    best = max(likeness.values(), default=0) or 1
    place = _places(passages)
    worth = {}
    for passage, terms in counts.items():
        topical = len(asked & terms.keys()) / max(len(asked), 1)
        merit = CENTRAL * likeness[passage] / best + TOPICAL * topical + place[passage]
        worth[passage] = merit * _form(passage) * _substance(passage)
    if opening := next(filter(_is_proper_paragraph, passages), None):
        worth[opening] += OPENING
    return worth


def _places(passages: list[Passage]) -> dict[Passage, float]:
    place = {p: EARLY * EARLY_SPAN / (EARLY_SPAN + at) for at, p in enumerate(passages)}
    for _, section in groupby(passages, _heading):
        if opening := next(filter(_is_proper_paragraph, section), None):
            place[opening] += SECTION_OPENING
    if figure := next((p for p in passages if p.kind == "figure"), None):
        place[figure] += FIRST_FIGURE
    return place


def _heading(passage: Passage) -> Passage | None:
    return next((one for one in reversed(passage.under) if one.block.tag != "dt"), None)


def _is_proper_paragraph(passage: Passage) -> bool:
    is_long = columns(passage.text) >= PROPER_PARAGRAPH
    return passage.block.tag == "p" and is_long and _form(passage) > FRAGMENT


def _substance(passage: Passage) -> float:
    if passage.kind == "figure":
        return 1.0
    share = min(columns(passage.text) / SUBSTANTIAL, 1)
    return share * (LEANING if POINTS_BACK.match(passage.text) else 1)


def _form(passage: Passage) -> float:
    if any(BACK_HEADING.fullmatch(label.text) for label in passage.under):
        return BACK_MATTER
    block, form = passage.block, FORM[passage.kind]
    is_fragment = passage.kind == "prose" and not SENTENCE_END.search(passage.text)
    is_box = passage.kind == "table" and not block.xpath(".//tr[*[2]]")
    if is_fragment or is_box:
        form *= FRAGMENT
    elif block.xpath("ancestor-or-self::li"):
        form *= ITEM
    linked = sum(len(link.text_content()) for link in block.iter("a"))
    return form * (1 - (linked / max(len(block.text_content()), 1)) ** 2)


def lines(passage: Passage) -> float:
    """With the space that follows it."""
    block, text = passage.block, passage.text
    pictures = FIGURE_LINES * len(block.xpath(".//img[not(@data-mathml)]"))
    if passage.kind in SMALL_LINE:
        return SMALL_LINE[passage.kind] * sum(map(_lines_of, text.split("\n"))) + pictures + 2
    formulas = 2 * len(block.xpath(".//img[@class='formula display']"))
    space = 1.2 if passage.kind == "label" else 0.5
    return _lines_of(" ".join(text.split())) + pictures + formulas + space


def _lines_of(text: str) -> int:
    return math.ceil(columns(text) / LINE) or 1
