"""What reviews say for and against a thing, aspect by aspect, in their own sentences.

After Hu and Liu (2004): an aspect is a noun that many reviewers judge, and a sentence takes its
side from the opinion words near that noun. It reads English only.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import fmean
from typing import NamedTuple

from stair.model import Page
from stair.model.book import Opinions, Quote
from stair.model.document import Block, Document
from stair.relevance.sentiment import valences, words_of
from stair.text.analyser import analyser
from stair.text.stopwords import ENGLISH

QUOTES = 8  # on each side
ENOUGH = 5  # below this, an aspect may be quoted again
WORDS = range(4, 40)  # in a sentence that is worth quoting
REACH = 7  # an opinion word bears less on an aspect with each word between them
CLEAR = 0.5  # the least strength of a sentence that takes a side
INTEREST = 1.4  # the weight of how many reviewers judge an aspect, against a verdict's strength
ALSO = 0.5  # what a sentence's further aspects count for
REPEATED = 10.0  # the cost of an aspect that is quoted already
PERSONAL = 0.2  # in reviews, more of the sentences than this have a reviewer's words
OVERALL = "overall"  # the aspect of a sentence about the thing itself

_NAME = r"((?:[a-z][\w-]+ )?[a-z][\w-]+)"
_VERBS = "is are was were has works looks feels seems does lasts".split()
_JUDGED = re.compile(
    rf"(?:\b(?:the|its|this|their|and) |^|[,:] ){_NAME}(?= (?:{'|'.join(_VERBS)})\b)"
)
_NAMED = re.compile(r"\b(?:the|its|their) (?=(\S+))")
# What may be, what was hoped, and what is said of something else, is no verdict on the thing.
_NO_VERDICT = re.compile(
    r"\?|\b(?:if|unless|would|should|might|hope\w*|thought|expect\w*|heard|reviews?|said|she|he|some|people|friend|instead"
    r"|than|others?|another|previous|old|except|although|though|but|however|until)\b"
)
_REVIEWING = frozenset(
    "i my me we our love loved hate recommend recommended bought buy price pros cons great "
    "excellent nice awful terrible disappointing disappointed".split()
)
_THE_THING = "product item unit model machine device".split()
_NO_ASPECT = frozenset(
    "thing things time way reason fact rest point issue part people review reviews".split()
)

_Key = tuple[str, ...]  # a name's terms


class _Sentence(NamedTuple):
    page: Page
    block: Block
    words: list[str]
    valences: list[float]  # of each word
    tone: float  # of its review and the sentences beside it, from -1 to 1


class _Verdict(NamedTuple):
    aspect: str
    side: int  # 1 or -1
    strength: float
    sentence: _Sentence


def opinions(topic: str, pages: Sequence[Page]) -> Opinions:
    """On each side, one sentence for each aspect. What most reviewers say comes first."""
    read = [list(_sentences(page)) for page in pages if page.language in ("", "en")]
    sentences = list(chain(*read))
    if not _is_review(sentences):
        sentences = list(chain(*filter(_is_review, read)))
    aspects = _aspects(topic, sentences)
    verdicts = [verdict for sentence in sentences for verdict in _verdicts(sentence, aspects)]
    verdicts.sort(key=lambda verdict: (-verdict.strength, verdict.sentence.page.url))
    return Opinions(_side(1, verdicts), _side(-1, verdicts))


def _sentences(page: Page) -> Iterator[_Sentence]:
    blocks = [
        Block("paragraph", block.text, block.spans).part(*span)
        for block in page.document.blocks
        if block.kind in ("paragraph", "item")
        for span in block.sentences
    ]
    words = [words_of(block.text) for block in blocks]
    values = [valences(each) for each in words]
    tones = [math.tanh(sum(each) / 2) for each in values]
    review = (fmean(tones or [0]) + math.tanh(sum(valences(words_of(page.title))) / 2)) / 2
    for at, block in enumerate(blocks):
        beside = fmean([*tones[max(0, at - 1) : at], *tones[at + 1 : at + 2], review])
        yield _Sentence(page, block, words[at], values[at], (review + beside) / 2)


def _is_review(sentences: Sequence[_Sentence]) -> bool:
    """Other text has good and bad words too, but they are no one's verdict on a thing."""
    personal = sum(not _REVIEWING.isdisjoint(sentence.words) for sentence in sentences)
    return personal > PERSONAL * len(sentences)


def _key(words: Sequence[str]) -> _Key:
    return tuple(map(analyser().term, words))


def _aspects(topic: str, sentences: Sequence[_Sentence]) -> dict[_Key, str]:
    """The nouns that are the subject of a verdict ("the battery life is"), as most often spelt."""
    spellings: dict[_Key, Counter[str]] = defaultdict(Counter)
    named: Counter[_Key] = Counter()
    for sentence in sentences:
        text = " ".join(sentence.words)
        named.update(_key([word]) for word in _NAMED.findall(text))
        for name in map(str.split, _JUDGED.findall(text)):
            name = name[1:] if name[0] in ENGLISH or any(valences(name[:1])) else name
            if name and _may_be_aspect(name):
                spellings[_key(name)][" ".join(name)] += 1
    least = min(3, 1 + len(sentences) // 100)
    aspects = {
        key: seen.most_common(1)[0][0]
        for key, seen in spellings.items()
        if seen.total() + named[key] >= least
    }
    # "battery" and "battery life" are one aspect.
    aspects |= {key: aspects[key[:1]] for key in aspects if key[:1] in aspects}
    own = [word for word in words_of(topic) if word not in ENGLISH]
    return aspects | {_key(name): OVERALL for name in (*zip(own + _THE_THING), *pairwise(own))}


def _may_be_aspect(name: list[str]) -> bool:
    """A word with a digit in it names a model, most often a rival."""
    noun = name[-1]
    return noun.isalpha() and not (noun in ENGLISH or noun in _NO_ASPECT or any(valences(name)))


def _verdicts(sentence: _Sentence, aspects: dict[_Key, str]) -> Iterator[_Verdict]:
    words, values = sentence.words, sentence.valences
    if len(words) not in WORDS or not any(values):
        return
    side = 1 if sum(values) > 0 else -1
    against = sum(abs(value) for value in values if value * side < 0)
    doubts = len(_NO_VERDICT.findall(" ".join(words)))
    trust = 1.5 * side * sentence.tone - against / 2 - doubts - len(words) / 25
    for aspect, start, end in _mentions(words, aspects):
        near = sum(
            side * value * max(0, 1 - max(start - at - 1, at - end) / REACH)
            for at, value in enumerate(values)
        )
        is_subject = end < len(words) and words[end] in _VERBS
        if near > 0:
            yield _Verdict(aspect, side, min(near, 3) + is_subject + trust, sentence)


def _mentions(words: list[str], aspects: dict[_Key, str]) -> Iterator[tuple[str, int, int]]:
    terms, start = _key(words), 0
    while start < len(terms):
        end = start + 1 + (start + 1 < len(terms) and terms[start : start + 2] in aspects)
        if aspect := aspects.get(terms[start:end]):
            yield aspect, start, end
        start = end


def _side(side: int, verdicts: Sequence[_Verdict]) -> tuple[Quote, ...]:
    """Each next sentence is a clear one on what is most discussed and not yet quoted."""
    reviewers = Counter(aspect for aspect, _ in {(v.aspect, v.sentence.page.url) for v in verdicts})
    judging: dict[str, list[_Verdict]] = defaultdict(list)  # by sentence, the strongest first
    for verdict in verdicts:
        if verdict.side == side and verdict.strength >= CLEAR:
            judging[" ".join(verdict.sentence.words)].append(verdict)
    quotes: list[Quote] = []
    covered: set[str] = set()

    def worth(words: str) -> float:
        best = judging[words][0]
        others = {verdict.aspect for verdict in judging[words]} - covered - {best.aspect, OVERALL}
        interest = math.log(reviewers[best.aspect]) + ALSO * sum(
            math.log(reviewers[a]) for a in others
        )
        return best.strength + INTEREST * interest - REPEATED * (best.aspect in covered)

    while judging and len(quotes) < QUOTES:
        best, *others = judging.pop(max(judging, key=worth))
        if best.aspect in covered and len(quotes) >= ENOUGH:
            break
        covered.update(verdict.aspect for verdict in (best, *others))
        quotes.append(
            Quote(best.sentence.page, Document((best.sentence.block,)), aspect=best.aspect)
        )
    return tuple(quotes)
