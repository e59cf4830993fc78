"""A topic's own ranking, which rests on that topic's pages alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stair.model import Page, Ranked, Score
from stair.options import Ranking
from stair.relevance.breadth import TopicKind, kind_of
from stair.relevance.editions import in_one_language, one_edition_each
from stair.relevance.passages import scored
from stair.relevance.question import Question
from stair.relevance.rows import Floats
from stair.relevance.tfidf import Collection, page_counts
from stair.relevance.topic_model import (
    RELEVANT,
    TopicModel,
    best_mean,
    clipped,
    with_tags,
)
from stair.search.semantic import NEAR, vectors_of
from stair.settings import Settings
from stair.store.record import Record
from stair.store.topics import Member, Topic
from stair.text import embedding, wordnet
from stair.text.analyser import analyser
from stair.text.chatter import subject_of

MAX_RANKED = 2_000
MAX_READ = 150_000  # characters of each page

WITHOUT_PROSE = 0.5  # the share of its score that a bare list keeps
# Log odds. A page belongs to a broad topic by its likeness, and to a narrow one by naming it.
BROAD_LIKENESS, NARROW_NAMING = 2.0, 5.0
ALL_WORDS = 0.3  # mentions, which a page with only some of the words cannot reach
IN_PART = 0.02  # mentions × likeness, of a page that may have the subject by a shorter name
MEANING = 3.0  # for a page that the embedding model puts nearest to the topic
ANSWER = 20.0  # for the page with the best passage on a question
ANSWERS = 0.3  # the score of a passage that alone makes its page relevant
NAMED = 1.0
PAGES_ASKED, PASSAGES = 30, 8


class _Signal(NamedTuple):
    """Evidence beside the topic model's, with an entry for each page."""

    name: str
    weight: float
    values: Floats
    suffices: NDArray[np.bool_]  # to keep the page in the ranking


def rank_topic(
    record: Record,
    topic: Topic,
    ranking: Ranking,
    settings: Settings,
    interests: Sequence[str] = (),
) -> list[Ranked]:
    """Best first, after the pinned pages. Dropped and irrelevant pages are left out."""
    members = _shortlist(record.topics.members(topic.id), topic.name)
    choices = {member.url: member.choice for member in members}
    pages = list(record.pages.each(member.page_id for member in members).values())
    if not pages:
        return []
    subject = subject_of(topic.name)
    if ranking.scoring == "tfidf":
        scores = _as_published(pages, topic.name, ranking.k)
    else:
        names = [topic.name, *record.topics.other_names(topic.id)]
        model = TopicModel(names, wordnet.load(settings) if ranking.synonyms else None, interests)
        # A drop takes out that page and no other, so here it teaches nothing.
        for page in pages:
            model.add(page, "pin" if choices[page.url] == "pin" else "", MAX_READ)
        model.learn()
        kind = kind_of(subject, [reading.evidence for reading in model.readings])
        signals = [_answers(pages, subject)] if kind == "question" else []
        if settings.semantic:
            vectors = vectors_of((page.url for page in pages), record, settings)
            signals.append(_meaning(vectors, embedding.load(settings).embed([subject])[0], model))
        scores = _by_model(model, kind, signals, ranking.k, personal=bool(interests))
    ranked = [Ranked(page, score) for page, score in zip(pages, scores, strict=True)]
    ranked.sort(key=lambda item: (-item.score.value, item.page.url))
    pinned = [item for item in ranked if choices[item.page.url] == "pin"]
    others = [item for item in ranked if item.score.value and choices[item.page.url] != "pin"]
    others = in_one_language(others, subject, settings.language)
    editions = one_edition_each(others, subject, settings.language)
    return pinned + [item for item in editions if not choices[item.page.url]]


def _shortlist(members: list[Member], name: str) -> list[Member]:
    """Of a huge topic, the pages that the user judged and those best by crawl score and title."""
    if len(members) > MAX_RANKED:
        asked = set(analyser().terms(name))

        def claim(member: Member) -> tuple[bool, float]:
            in_title = len(asked.intersection(analyser().terms(member.title))) / (len(asked) or 1)
            return not member.choice, -member.score - in_title

        members = sorted(members, key=claim)[:MAX_RANKED]
    return sorted(members, key=lambda member: member.url)


def _as_published(pages: Sequence[Page], name: str, k: float) -> Iterator[Score]:
    collection, counts = Collection(), list(map(page_counts, pages))
    for terms in counts:
        collection.add(terms)
    for page, terms in zip(pages, counts, strict=True):
        yield collection.score(name, page, terms, k)


def _answers(pages: list[Page], asked: str) -> _Signal:
    """By each page's best passages, which is how the book judges it."""
    question = Question(asked, pages[0].language)
    # The page on seasons is likelier to say what causes them than one on a hurricane season.
    named = np.square([question.part_of(analyser(p.language).terms(p.title)) for p in pages])
    masks = [question.loose_masks(p.text.split("\n"), analyser(p.language)) for p in pages]
    share = question.shares(Counter(chain(*masks)))
    worded = np.sqrt([sum(share[mask] ** 3 for mask in row) for row in masks])
    priors = (worded / (worded.max() or 1) + NAMED * named) / (1 + NAMED)
    likely = np.argsort(-priors, kind="stable")[:PAGES_ASKED].tolist()
    ranked = [Ranked(pages[at], Score(priors[at], priors[at], None, 1)) for at in likely]
    scores = defaultdict(list)
    for passage, score in scored(asked, ranked):
        scores[passage.page.url].append(score)
    best = np.array([max(scores[page.url], default=0) for page in pages])
    values = best + named * best + [sum(scores[page.url][:PASSAGES]) / PASSAGES for page in pages]
    return _Signal("answer", ANSWER, values / (values.max() or 1), best >= ANSWERS)


def _meaning(vectors: NDArray[np.float32], name: NDArray[np.float32], model: TopicModel) -> _Signal:
    """How near the pages' embeddings are to that of the topic's name, and to its teachers'."""
    centred, contrast = vectors - vectors.mean(axis=0), model.contrast()
    to_name = centred @ name
    to_teachers = centred @ (contrast @ centred) - contrast * np.square(centred).sum(axis=1)
    nearness = np.mean([clipped(x / best_mean(x)) for x in (to_name, to_teachers)], 0)
    return _Signal("meaning", MEANING, nearness, vectors @ name >= NEAR)


def _by_model(
    model: TopicModel, kind: TopicKind, signals: list[_Signal], k: float, personal: bool
) -> Iterator[Score]:
    """The text score is in proportion to the log odds, since likelihoods bunch up near 1."""
    odds, relevant = model.odds(), model.relevance() >= RELEVANT
    evidence = [reading.evidence for reading in model.readings]
    if kind == "broad":
        odds += BROAD_LIKENESS * np.array(model.likeness)
    else:
        naming = np.array([one.phrase for one in evidence])
        mentions = np.array([one.mentions for one in evidence])
        odds = np.maximum(odds, mentions) + NARROW_NAMING * np.sqrt(naming)
        relevant |= (naming > 0) | (mentions > ALL_WORDS) | (mentions * model.likeness >= IN_PART)
    for signal in signals:
        odds, relevant = odds + signal.weight * signal.values, relevant | signal.suffices
    substance, honesty = np.array([(read.substance, read.honesty) for read in model.readings]).T
    relevant &= honesty >= RELEVANT
    texts = odds.clip(0) * relevant * honesty * (WITHOUT_PROSE + (1 - WITHOUT_PROSE) * substance)
    texts = (texts / (texts.max() or 1)).round(9)  # so that equal pages tie
    for at, reading in enumerate(model.readings):
        parts = reading.evidence._asdict() | {"likeness": model.likeness[at]}
        parts |= {signal.name: signal.values[at] for signal in signals}
        parts |= {"interests": reading.interests} if personal else {}
        parts |= {"substance": reading.substance, "honesty": reading.honesty}
        shown = tuple((name, min(1.0, max(0.0, float(value)))) for name, value in parts.items())
        yield with_tags(float(texts[at]), reading.tags, k)._replace(parts=shown)
