"""The few lines of a page that show why it was found: its best sentence, and what follows."""

from collections.abc import Iterator, Sequence
from itertools import compress

from stair.model import Page, Ranked
from stair.model.document import Block
from stair.model.passage import LABELS, Passage, pieces
from stair.relevance.question import Question
from stair.relevance.sentence_scores import Sentence, rate
from stair.relevance.shortlist import Candidate, Shortlist
from stair.search.results import Hit, Snippet
from stair.search.terms import Word
from stair.text.analyser import analyser

LENGTH = 220  # characters
LEAD = 70  # how far before the first match a snippet begins, if its sentence is too long
BLOCKS = 3  # of each page, that are scored
KEYWORDS = 5  # so few, if they ask nothing, need only the scorer's first pass


def hits(
    ranked: Sequence[Ranked], text: str, words: Sequence[Word], phrases: Sequence[str]
) -> tuple[Hit, ...]:
    if not ranked:
        return ()
    language = ranked[0].page.language
    question = Question(text, language, map(_terms, words))
    shortlist = Shortlist(question, ranked)
    return tuple(
        Hit(item.page, item.score, _snippet(shortlist, page, phrases), item.also_at)
        for item, page in zip(ranked, shortlist.pages, strict=True)
    )


def _terms(word: Word) -> tuple[str, ...]:
    return (*word.terms, f"{word.beginning}*") if word.beginning else word.terms


def _snippet(shortlist: Shortlist, page: Candidate, phrases: Sequence[str]) -> Snippet:
    lowered = page.page.text.lower() if phrases else ""
    phrase = next((one for one in map(str.lower, phrases) if one in lowered), "")
    if shortlist.question.asks or len(shortlist.question.words) > KEYWORDS:
        sentences = rate(shortlist, shortlist.best([page], BLOCKS, phrase))
    else:
        sentences = _likeliest(shortlist, page, phrase)
    if not sentences:
        return _without_sentence(shortlist, page)
    best = max(sentences, key=lambda one: (phrase in one.text.lower(), _shows(one, page)))
    label, start = _label_above(best, page), best.span[0]
    if not label and best.span[1] - start > LENGTH:
        start += _first_match(best.text, phrase, shortlist.question, page.page)
    shown = "…" * (start > best.span[0]) + _window(page.blocks, best.at - label, start)
    passage = Passage(page.page, range(best.at, best.at + 1), best.span)
    return Snippet(shown, _highlights(shown, shortlist.question, page.page), passage)


def _likeliest(shortlist: Shortlist, page: Candidate, phrase: str) -> list[Sentence]:
    """The sentences of one block, by their share of the words alone."""
    sentences = []
    for _, at in shortlist.best([page], 1, phrase):
        block = page.blocks[at]
        spans = pieces(block)
        masks = shortlist.question.loose_masks([block.text[a:b] for a, b in spans], page.reader)
        for span, mask in zip(spans, masks, strict=True):
            sentences.append(Sentence(shortlist.share[mask], page.page, at, span, mask, ()))
    return sorted(sentences, key=lambda sentence: -sentence.score)


def _shows(sentence: Sentence, page: Candidate) -> bool:
    return bool(sentence.mask) or _label_above(sentence, page)


def _label_above(sentence: Sentence, page: Candidate) -> bool:
    """Whether it directly follows a heading or a term that has words which it lacks."""
    above = sentence.at - 1
    follows = above >= 0 and not sentence.span[0] and page.blocks[above].kind in LABELS
    return follows and bool(page.masks[above] & ~sentence.mask)


def _without_sentence(shortlist: Shortlist, page: Candidate) -> Snippet:
    """A heading or a caption that has the words, or else the page's opening."""
    if not page.blocks:
        return Snippet("")
    at = max(
        range(len(page.blocks)),
        key=lambda at: (shortlist.share[page.masks[at]], page.blocks[at].is_prose),
    )
    shown = _window(page.blocks, at, 0)
    passage = Passage(page.page, range(at, at + 1))
    return Snippet(shown, _highlights(shown, shortlist.question, page.page), passage)


def _first_match(text: str, phrase: str, question: Question, page: Page) -> int:
    """Where to begin so that the phrase, or else the first word that was sought, is in view."""
    at = text.lower().find(phrase) if phrase else -1
    if at < 0:
        at = next((start for start, _ in _matches(text, question, page)), 0)
    return 0 if at < LENGTH - LEAD else text.find(" ", at - LEAD, at) + 1 or at - LEAD


def _window(blocks: Sequence[Block], at: int, start: int) -> str:
    """It runs on into later blocks, but not into the next section."""
    texts = [block.text[start : start + 2 * LENGTH] for block in blocks[at : at + 1]]
    for before, block in zip(blocks[at : at + LENGTH], blocks[at + 1 : at + LENGTH], strict=False):
        if sum(map(len, texts)) > LENGTH or (block.kind in LABELS and before.kind not in LABELS):
            break
        if block.kind != "figure":
            texts.append(block.text[:LENGTH])
    text = _one_line("\n".join(filter(None, texts)))
    if len(text) <= LENGTH:
        return text
    window = text[:LENGTH]
    return (window.rsplit(" ", 1)[0] if " " in window[-30:] else window) + "…"


def _one_line(text: str) -> str:
    """A heading or a table cell, which no stop ends, is parted from what follows by a dot."""
    *lines, last = text.strip().split("\n")
    parted = (f"{line} ·" if line[-1:].isalnum() else line for line in lines)
    return " ".join(" ".join([*parted, last]).split())


def _matches(text: str, question: Question, page: Page) -> Iterator[tuple[int, int]]:
    """Finding a word's place is dear, so it is done only for those that have a sought term."""
    reader, at = analyser(page.language), 0
    words = text.split()
    for word in compress(words, question.loose_masks(words, reader)):
        start = text.find(word, at)
        while start and not text[start - 1].isspace():  # it is also the end of another word
            start = text.find(word, start + 1)
        at = start + len(word)
        for token in reader.tokens(word):
            if token.term in question.bits or question.begins(word[token.start : token.end]):
                yield start + token.start, start + token.end


def _highlights(text: str, question: Question, page: Page) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for start, end in sorted(_matches(text.replace("…", " "), question, page)):
        if spans and start <= spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return tuple(spans)
