"""A question's answer: the best passages of the best pages, if any bears on it."""

import math
from collections import Counter
from collections.abc import Sequence

from stair.errors import UsageError
from stair.model import Ranked
from stair.model.passage import Passage
from stair.relevance import asking
from stair.relevance.passages import chosen, sentences_for
from stair.relevance.question import Question, Shares, with_kin
from stair.relevance.sentence_scores import Sentence
from stair.search.syntax import parse
from stair.search.terms import idf, weigh
from stair.settings import Settings
from stair.store.index import Index
from stair.text.analyser import analyser

PAGES = 15
JUDGED = 10  # of the best sentences, one must bear on the question
AROUND = 250  # characters on either side of a sentence that count as its context
# The shares of a question that are enough, by where its words stand.
TOGETHER = 0.55  # two of them near one sentence
IN_TITLE = 0.3
DWELT_ON, IN_PAGE = 0.45, 0.7  # some that the page dwells on, if it has most of the rest too
DWELLS = 4  # uses of a word
RERANKED = 20  # sentences that the optional model reads
MEANING = 5.0  # log odds for each unit of its cosine


def search_text(question: str) -> str:
    """What to look for in the index. Quoted words are preferred by the scorer, not required."""
    unquoted = (
        question if ":" in question else question.translate(dict.fromkeys(map(ord, '"“”„«»')))
    )
    return " ".join([asking.bare(unquoted), *asking.formal_words(question).values()])


def answer(
    text: str, ranked: Sequence[Ranked], words: int, index: Index, settings: Settings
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
    if settings.semantic:
        sentences = _by_meaning(sought, sentences, settings)
    if passages := chosen(sentences, words):
        return passages
    raise UsageError(f"No whole sentence of the answer fits in {words} words. Allow more words.")


def _by_meaning(question: str, sentences: list[Sentence], settings: Settings) -> list[Sentence]:
    from stair.text import embedding

    best = sentences[:RERANKED]
    vectors = embedding.load(settings).embed([question, *(sentence.text for sentence in best)])
    cosines = vectors[1:] @ vectors[0]
    raised = [
        sentence._replace(score=sentence.score + MEANING * float(lead))
        for sentence, lead in zip(best, cosines - cosines.min(), strict=True)
    ]
    return sorted(raised, key=lambda sentence: -sentence.score) + sentences[RERANKED:]


def _bears_on(question: Question, share: Shares, sentence: Sentence) -> bool:
    """The question's words stand together here, or some of them are what the page is about."""
    page, (start, end) = sentence.page, sentence.span
    reader, wanted = analyser(page.language), len(question.words)
    near = page.document.blocks[sentence.at].text[max(0, start - AROUND) : end + AROUND]
    above = page.document.headings(sentence.at)
    found = question.mask(reader.all_terms(" ".join([page.title, *above, near])))
    if found.bit_count() >= min(wanted, 3) or (found.bit_count() == 2 and share[found] >= TOGETHER):
        return True
    title = reader.terms(page.title)
    named = question.mask(title) if question.part_of(title) >= 1 / 2 else 0
    if named.bit_count() >= wanted / 2 and share[named] >= IN_TITLE:
        return True
    if share[found] < DWELT_ON:
        return False
    uses = Counter(question.bits[t] for t in reader.all_terms(page.text) if t in question.bits)
    dwells = all(count >= DWELLS for bit, count in uses.items() if bit & found)
    return dwells and share[sum(uses)] >= IN_PAGE
