"""The sentence that says what something is: "The puffin is a small seabird"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stair.text.analyser import analyser, is_stop_word
from stair.text.wordnet import WordNet

LONGEST_PHRASE = 100  # characters

TOKEN = re.compile(r"\w[\w’'-]*|[^\w\s]")
ADJECTIVE = re.compile(r"[a-z]+(?:ous|ed|ic|al|ive|ian|ant|ent|ar|ful|[ai]ble|ly|est|-[a-z]+)")

# "A species of raptor" is a raptor, whereas "a system of stars" is no star.
_RANK = re.compile(r"genus|genera|species|family|order|(?:class|group|kind|member|name|type)e?s?")
NOT_NOUN = re.compile(r"\w*(?:[^e]ed|[^fi]ly|ous|\d)|small|large|long|common|major|best|first")
_AFTER_NOUN = re.compile(r"\w+ing|native|endemic|found|known|built|made|near|east|west|north|south")

_IS = {
    "en": re.compile(" (?:is|are|was|were) "),
    "de": re.compile(" (?:ist|sind|war|waren) "),
    "es": re.compile(" (?:es|son|fue|fueron|era|eran) "),
    "fr": re.compile(" (?:est|sont|était|étaient|fut) "),
}
ARTICLE = re.compile(
    r"(?:also )?(?:(?:one|any) of (?:the |several )?|an? |the |any |eine? |der |die |das |"
    r"un[ae]? |des |les? |l[’']|el |las? |los )"
)
_BRACKETS = re.compile(r"\([^()]*(?:\([^()]*\)[^()]*)*\)")
_END = re.compile(r"[.!?;\n](?:(?<=\n)|(?<![A-Z]\.)(?<!\bSt\.)(?!\w))")


class Definition(NamedTuple):
    subject: str
    verb: str
    predicate: str


def definitions(lead: str, language: str) -> Iterator[Definition]:
    """One for each sentence that has a form of "is". What stands in brackets is left out."""
    verb = _IS.get(language, _IS["en"])
    rest = _BRACKETS.sub("", lead)
    while found := verb.search(rest):
        subject = _END.split(rest[: found.start()])[-1]
        predicate, rest, *_ = *_END.split(rest[found.end() :], maxsplit=1), ""
        yield Definition(subject.strip(), found[0], predicate)


def kind_in(predicate: str, words: WordNet | None) -> tuple[list[str], list[str]]:
    """The English noun phrase that names a kind, if there is one, and the tokens after it."""
    article = ARTICLE.match(predicate)
    start = article.end() if article else 0
    phrase, rest = noun_phrase(TOKEN.findall(predicate[start : start + LONGEST_PHRASE]), words)
    if not phrase or not (article or phrase[-1].endswith("s")):
        return [], []
    if not _RANK.fullmatch(phrase[-1]):
        return phrase, rest
    if rest[:1] == ["of"]:
        inner = " ".join(rest[1:])
        return kind_in(inner if ARTICLE.match(inner) else f"a {inner}", words)
    is_named = len(phrase) > 1 and not _is_adjective(phrase[-2], words)  # "the thrush family"
    return phrase[:-1] if is_named else [], []


def noun_phrase(tokens: list[str], words: WordNet | None) -> tuple[list[str], list[str]]:
    """The one that the tokens begin with, and the tokens after it. It ends with its noun."""
    start = end = 0
    for at, token in enumerate(tokens):
        is_pause = token in (",", "and", "very", "most")
        # "a genre combining jazz" ends before its participle, but not "a free operating system".
        is_past = at > start and _AFTER_NOUN.fullmatch(token)
        if is_pause and (at == start or _is_adjective(tokens[at - 1], words)):
            start = at + 1  # "a small, shy bird"
        elif not is_word(token, "en") or (is_past and not _is_noun(tokens[at : at + 2], words)):
            break
        elif not NOT_NOUN.fullmatch(token):
            end = at + 1
    return tokens[start:end], tokens[end:]


def is_word(token: str, language: str) -> bool:
    return token[:1].isalnum() and not is_stop_word(token, analyser(language).language)


def _is_noun(tokens: list[str], words: WordNet | None) -> bool:
    return words is not None and words.knows(" ".join(tokens))


def _is_adjective(word: str, words: WordNet | None) -> bool:
    """A mammal and an elephant only end like one."""
    if NOT_NOUN.fullmatch(word):
        return True
    if words and words.knows(word):
        return word.istitle() or word.endswith(("ic", "ive", "est"))
    return bool(words or ADJECTIVE.fullmatch(word))
