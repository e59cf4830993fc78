"""Which passages of some pages answer a question."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from stair.model import Ranked
from stair.model.passage import Passage, passage_at
from stair.relevance.asking import is_question
from stair.relevance.completion import completions
from stair.relevance.question import Question
from stair.relevance.sentence_scores import Sentence, rate
from stair.relevance.shortlist import Shortlist
from stair.text.analyser import analyser

__all__ = ["Scored", "answering", "chosen", "is_question", "scored", "sentences_for"]

BLOCKS = 60  # how many are scored for an answer
# A sentence whose log odds are this far below the best is padding. A book's opening is read as
# prose, so it is held closer than a list of answers.
MARGIN, OPENING_MARGIN = 6.0, 3.0
SPREAD = 5.0  # log odds for each factor of e in `Scored.score`
REPEAT = 0.8  # the part of a sentence's terms that an earlier passage has, if it says the same
FEWEST_WORDS = 8  # with less room left than this, the answer is full


class Scored(NamedTuple):
    passage: Passage
    score: float  # 1 for the best, and about a half for the last that `answering` would take


def answering(question: str, ranked: Sequence[Ranked], words: int) -> list[Passage]:
    """The passages that answer, the best first, within so many words."""
    sentences = sentences_for(_asked(question, ranked), ranked)
    pointed = [sentence for sentence in sentences if not sentence.digresses]
    return chosen(pointed or sentences, words, OPENING_MARGIN)


def scored(question: str, ranked: Sequence[Ranked], blocks: int = 5 * BLOCKS) -> list[Scored]:
    """The whole passages that hold the likeliest blocks, the best first."""
    sentences = sentences_for(_asked(question, ranked), ranked, blocks)
    found: dict[tuple[str, int], Scored] = {}
    for sentence in sentences:
        passage = passage_at(sentence.page, sentence.at)
        score = math.exp((sentence.score - sentences[0].score) / SPREAD)
        found.setdefault((passage.page.url, passage.places.start), Scored(passage, score))
    return list(found.values())


def sentences_for(
    question: Question, ranked: Sequence[Ranked], blocks: int = BLOCKS
) -> list[Sentence]:
    shortlist = Shortlist(question, ranked)
    return rate(shortlist, shortlist.best(shortlist.pages, blocks))


def chosen(sentences: Sequence[Sentence], words: int, margin: float = MARGIN) -> list[Passage]:
    """The best sentences that fit, each with what it needs. Those that touch become one passage."""
    answer: list[Passage] = []
    for sentence in sentences:
        if (words < FEWEST_WORDS and answer) or sentence.score < sentences[0].score - margin:
            break
        if _repeats(sentence, answer):
            continue
        for passage in completions(sentence.page, sentence.at, sentence.span, leads=not answer):
            touched = [at for at, other in enumerate(answer) if passage.touches(other)]
            for at in touched:
                passage = passage.joined(answer[at])
            added = passage.words - sum(answer[at].words for at in touched)
            if added <= words:
                words -= added
                answer = [other for at, other in enumerate(answer) if at not in touched]
                answer.insert(touched[0] if touched else len(answer), passage)
                break
    return answer


def _asked(question: str, ranked: Sequence[Ranked]) -> Question:
    return Question(question, ranked[0].page.language if ranked else "")


def _repeats(sentence: Sentence, answer: Sequence[Passage]) -> bool:
    terms_of = analyser(sentence.page.language).terms
    terms = set(terms_of(sentence.text))
    shared = (terms.intersection(terms_of(passage.text)) for passage in answer)
    return any(len(common) >= REPEAT * len(terms) for common in shared)
