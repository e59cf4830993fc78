"""A question's answer: the best passages of the best pages, if any bears on it."""

import math
from collections.abc import Callable, Sequence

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
ENOUGH_WORDS = 4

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
    """Most of the question's words stand together, or half of them name the section or page."""
    page, (start, end) = sentence.page, sentence.span
    terms = analyser(page.language).all_terms
    names = [terms(name) for name in (page.title, *page.document.headings(sentence.at))]
    near = page.document.blocks[sentence.at].text[max(0, start - AROUND) : end + AROUND]
    found = question.mask([*terms(near), *(term for name in names for term in name)])
    count, wanted = found.bit_count(), len(question.words)
    if count >= min(wanted, ENOUGH_WORDS) or (count > 1 and share[found] >= ENOUGH_SHARE):
        return True
    return count >= wanted / 2 and any(question.part_of(name) >= 1 / 2 for name in names)
