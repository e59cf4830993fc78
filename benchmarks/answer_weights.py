"""Fit the weights in stair/relevance/sentence_scores.py: python -m benchmarks.answer_weights DATA

It makes a softmax over each tuning question's sentences likeliest to choose one with the answer.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.answers import Asked, libraries, questions
from stair import Library, SearchOptions
from stair.model import Ranked
from stair.relevance.passages import sentences_for
from stair.relevance.question import Question
from stair.relevance.sentence_scores import Features, Sentence
from stair.search.answers import PAGES, search_text

EVERYDAY = 2  # an everyday question counts as so many of COVID-QA's, which are more numerous
PRIOR = 1.0
STEPS = (0.3, 0.3, *[0.8] * 8)

Example = tuple[np.ndarray, np.ndarray, float]  # the features, which rows answer, and a weight


def as_read(sentence: Sentence) -> str:
    """With the term above it and the code below it, which are printed with it."""
    blocks, at, (start, end) = sentence.page.document.blocks, sentence.at, sentence.span
    above = [b for b in blocks[max(0, at - 1) : at] if b.kind == "term" and not start]
    below = [b for b in blocks[at + 1 : at + 2] if b.kind == "code" and end == len(blocks[at].text)]
    return " ".join([sentence.text, *(block.text for block in above + below)])


def examples(everything: Iterable[Asked], made: dict[str, Library]) -> Iterator[Example]:
    for asked in (one for one in everything if one.is_tuned and one.answer):
        hits = made[asked.collection].query(search_text(asked.question), SearchOptions(PAGES)).hits
        found = sentences_for(Question(asked.question), [Ranked(*hit[:2]) for hit in hits])
        right = np.array([bool(asked.place_in(as_read(one), one.page.url)) for one in found])
        if right.any():
            features = np.array([one.features for one in found], float)
            yield features, right, 1 if asked.url else EVERYDAY


def fit(training: list[Example]) -> np.ndarray:
    """Newton's method, with the softmax's covariance for the Hessian."""
    weights = np.zeros(len(Features._fields))
    for step in STEPS:
        gradient, hessian = PRIOR * weights, PRIOR * np.eye(len(weights))
        for features, right, count in training:
            odds = np.exp(features @ weights)
            chance, wanted = odds / odds.sum(), odds * right / odds[right].sum()
            centred = features - chance @ features
            gradient += count * (chance - wanted) @ features
            hessian += count * (centred.T * chance) @ centred
        weights = weights - step * np.linalg.solve(hessian, gradient)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    data = parser.parse_args().data.resolve()
    with libraries(data) as made:
        print(Features(*fit(list(examples(questions(data), made))).round(1).tolist()))
