"""A question's answer: the best passages of the best pages, if any bears on it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from stair.errors import UsageError
from stair.model import Ranked
from stair.model.passage import Passage
from stair.relevance import asking
from stair.relevance.passages import chosen, sentences_for
from stair.relevance.question import Question, Shares, with_kin
from stair.relevance.sentence_scores import Sentence
from stair.search.syntax import parse
from stair.search.terms import idf, weigh
from stair.store.index import Index
from stair.text.analyser import analyser

PAGES = 15
JUDGED = 10  # of the best sentences, one must bear on the question
AROUND = 250  # characters on either side of a sentence that count as its context
ENOUGH_SHARE = 0.55
ENOUGH_WORDS = 3
LEAST_SHARE = 0.3
DWELT_SHARE = 0.45
DWELLS = 3  # uses of a word

Reranker = Callable[[str, Sequence[Sentence]], list[Sentence]]


def search_text(question: str) -> str:
    """What to look for in the index. Quoted words are preferred by the scorer, not required."""
    unquoted = (
        question if ":" in question else question.translate(dict.fromkeys(map(ord, '"“”„«»')))
    )
    return " ".join([asking.bare(unquoted), *asking.formal_words(question).values()])


def answer(
    text: str, ranked: Sequence[Ranked], words: int, index: Index, rerank: Reranker | None = None
) -> list[Passage]:
    if not ranked:
        return []
    sought = parse(text).sought
    own = (word.terms for word in weigh(asking.bare(sought), index))
    question = Question(sought, ranked[0].page.language, with_kin(sought, own))
    sentences = sentences_for(question, ranked)
    # The root keeps one rare word, found by chance, from outweighing the rest.
    share = Shares([math.sqrt(idf(terms, index)) for terms in question.words])
    if not any(_bears_on(question, share, sentence) for sentence in sentences[:JUDGED]):
        return []
    if passages := chosen(rerank(text, sentences) if rerank else sentences, words):
        return passages
    raise UsageError(f"No whole sentence of the answer fits in {words} words. Allow more words.")


def _bears_on(question: Question, share: Shares, sentence: Sentence) -> bool:
    """The question's words stand together, or some of them are what the page is about."""
    page, (start, end) = sentence.page, sentence.span
    reader = analyser(page.language)
    names = [reader.terms(name) for name in (page.title, *page.document.headings(sentence.at))]
    near = page.document.blocks[sentence.at].text[max(0, start - AROUND) : end + AROUND]
    found = question.mask([*reader.all_terms(near), *chain(*names)])
    count, wanted = found.bit_count(), len(question.words)
    if count >= min(wanted, ENOUGH_WORDS) or (count > 1 and share[found] >= ENOUGH_SHARE):
        return True
    if count < wanted / 2 or share[found] < LEAST_SHARE:
        return False
    uses = Counter(map(question.bits.get, reader.all_terms(page.text)))
    dwells = all(uses[bit] >= DWELLS for bit in question.bits.values() if bit & found)
    is_named = any(question.part_of(name) >= 1 / 2 for name in names)
    return is_named or (dwells and share[found] >= DWELT_SHARE)
