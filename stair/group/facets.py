"""What a page may truly be filed under: its tags, its title, what it is, and where."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, takewhile
from typing import Literal, NamedTuple

from stair.group.generic import BEFORE_NOUN
from stair.group.terms import PageTerms
from stair.relevance.definition import (
    ADJECTIVE,
    ARTICLE,
    TOKEN,
    definitions,
    is_word,
    kind_in,
    noun_phrase,
)
from stair.text.analyser import analyser
from stair.text.headline import title_parts
from stair.text.wordnet import WordNet

LEAD_BLOCKS, LEAD, DEFINITIONS = 3, 1_200, 3
TOO_BROAD = 5  # of WordNet's kinds, from "entity" down
MAX_WORDS = 3
STEM = 6  # letters by which "Theropods" is known for the title "Theropoda"

_PRONOUNS = ("It", "He", "She", "They")
_APPOSITION = re.compile(r"(An? [^,]+), (\w+)")  # "A soft metal, tin is ..."
_PART = re.compile(r"(?:The |An? )?[a-z]+ (?:of|from|in) |.*[’']s [a-z]+$")
_NAME = r"[A-Z][\w-]+(?: [A-Z][\w-]+)*"
_SETTING = re.compile(
    r"(?:\b(?:in|during|native to|from(?= the .{0,20} [Pp]eriod))"
    r"|(?:(?<=coast)|(?<=island)|(?<=state)|(?<=region)|(?<=part)|(?<=lands)) of)"
    rf" (?:the )?(?:Early |Late |Upper )?"
    rf"(?:([A-Za-z][a-z]+[th]ern|central) |[a-z-]+ )?({_NAME})(?![\w’'-])"
)
_DEGREE = re.compile(r"ly |ly$|est$")
_ASIDE = re.compile(r" (?:but|named|after|and|that is|which) |, (?!in )")


class Facet(NamedTuple):
    text: str
    # From WordNet come broader kinds and the regions around a setting.
    type: Literal["tag", "title", "kind", "broader", "setting", "region"]


def facets(terms: PageTerms, words: WordNet | None) -> Iterator[Facet]:
    page = terms.page
    language = page.language or "en"
    words = words if language == "en" else None
    yield from (Facet(name, "tag") for name in page.tag_names)
    yield from _of_title(terms, language, words)
    kinds = []
    for at, predicate in enumerate(islice(_predicates(terms, language), DEFINITIONS)):
        kinds += _kinds(predicate, language, terms.asked, words)
        if language == "en" and (not at or predicate.startswith(("located", "situated"))):
            yield from _settings(predicate, words)
    yield from (Facet(kind, "kind") for kind in kinds)
    if words:
        yield from (Facet(kind, "broader") for kind in _broader(terms, kinds, words))


def _of_title(terms: PageTerms, language: str, words: WordNet | None) -> Iterator[Facet]:
    """The Battle of Midway is a battle, and "Effects of global warming" is on global warming."""
    title = title_parts(terms.headline, at_colons=True)[0].partition(" (")[0]
    yield Facet(title, "title")
    tokens = groupby(TOKEN.findall(title), lambda token: is_word(token.lower(), language))
    for at, run in enumerate(list(run) for is_run, run in tokens if is_run):
        for tail in _tails(list(map(str.lower, run)), words):
            if f" {tail}" in terms.page.text and (not at or " " in tail):
                yield Facet(tail, "title")
        if len(run) > 1 or language != "en":
            yield Facet(" ".join(run), "title")


def _predicates(terms: PageTerms, language: str) -> Iterator[str]:
    """What the first sentences say that the page's own subject is."""
    prose = (block.text for block in terms.page.document.blocks if block.is_prose)
    analyse, tense = analyser(language).terms, ""
    title = {term[:STEM] for term in analyse(terms.headline.partition(" (")[0])}
    lead = "\n".join(islice(prose, LEAD_BLOCKS))[:LEAD]
    for subject, verb, predicate in definitions(lead, language):
        apposition = _APPOSITION.fullmatch(subject)
        name = {term[:STEM] for term in analyse(apposition[2] if apposition else subject)}
        # A first sentence may list other names. A later one may be on the puffin's beak or past.
        is_first = not tense and not title.isdisjoint(name) and not _PART.match(subject)
        if is_first or (verb == tense and (subject in _PRONOUNS or (name and name <= title))):
            tense = verb
            yield f"{apposition[1].lower()}, {predicate}" if apposition else predicate


def _kinds(
    predicate: str, language: str, asked: frozenset[str], words: WordNet | None
) -> list[str]:
    """From "a genus of small herbivorous dinosaur" come "herbivorous dinosaur" and more."""
    if language != "en":
        return _first_noun(predicate, language)
    phrase, rest = kind_in(predicate, words)
    if not phrase:
        return []
    head, analyse = phrase[-1], analyser().terms
    kinds = _tails(phrase, words)
    if rest[:1] == ["of"] and (complement := noun_phrase(rest[1:], words)[0]):
        kinds.append(f"{head} of {' '.join(complement)}")
    if asked.issuperset(analyse(head)):
        kinds += [f"{word} {head}" for word in phrase[:-2] if ADJECTIVE.fullmatch(word)]
    return kinds


def _first_noun(predicate: str, language: str) -> list[str]:
    """German gives its nouns capitals. French and Spanish put most adjectives after them."""
    article = ARTICLE.match(predicate)
    tokens = TOKEN.findall(predicate[article.end() :]) if article else []
    if language == "de":
        nouns = list(filter(str.istitle, takewhile(lambda t: is_word(t, language), tokens)))
    else:
        nouns = [token for token in tokens[:5] if is_word(token, language)]
    return [noun for noun in nouns if noun.lower() not in BEFORE_NOUN][:1]


def _settings(predicate: str, words: WordNet | None) -> Iterator[Facet]:
    """Where or when it is, and what that is part of. A volcano in Chile is in South America."""
    where = _SETTING.search(predicate)
    clause = _ASIDE.split(predicate[where.start() :])[0] if where else ""
    for spelt, name in _SETTING.findall(clause):
        side = spelt.lower().replace("eastern", "east").replace("western", "west").title()
        yield Facet(f"{side} {name}".strip().removesuffix(" Period"), "setting")
        if side:
            yield Facet(name, "setting")
        wholes = words.wholes(name) if words else []
        yield from (Facet(whole, "region") for whole in wholes if whole.istitle())


def _broader(terms: PageTerms, kinds: list[str], words: WordNet) -> Iterator[str]:
    """WordNet's kinds, for a sense that the topic or the page bears out."""
    analyse = analyser().terms
    said = {tuple(analyse(kind)) for kind in kinds}
    is_known = words.knows(terms.headline.partition(" (")[0])

    def is_said(kind: str) -> bool:
        # By its last word alone, WordNet would take Acorn Computers for a machine.
        is_used = f" {' '.join(analyse(kind))} " in terms.sequence
        return tuple(analyse(kind)) in said or (is_used and (is_known or " " in kind))

    for name in (terms.headline, *kinds):
        for chain in words.hypernyms(name):
            below = list(takewhile(lambda kind: not terms.asked >= set(analyse(kind)), chain))
            narrow = chain[:-TOO_BROAD]
            if below != chain or (name == terms.headline and any(map(is_said, narrow))):
                yield from below[: len(narrow)]
                break


def _tails(phrase: list[str], words: WordNet | None) -> list[str]:
    """Its noun, and then the noun with more and more of the words before it."""
    tails = [phrase[-1]]
    for at in reversed(range(len(phrase) - 1)[1 - MAX_WORDS :]):
        pair = " ".join(phrase[max(at - 1, 0) : at + 1])
        # "York company" and "earth metal" are no kinds, and nor is "densely populated country".
        is_cut = at and (pair.istitle() or (words and words.knows(pair)))
        if not is_cut and not _DEGREE.search(pair):
            tails.append(" ".join(phrase[at:]))
    return tails
