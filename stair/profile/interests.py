"""Suggests interests from the titles, searches and tags in a history or in bookmarks.

An interest is a short phrase that many pages share. All of it is worked out on this machine.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from stair.model import Listener, ignore
from stair.profile.history import read_visited
from stair.profile.title_words import BOILERPLATE, VAGUE
from stair.profile.titles import Visit, names_site, visits_of
from stair.text.analyser import Token, analyser

MAX_WORDS = 4
MAX_EXAMPLES = 3
MIN_PAGES, MIN_PAGES_OF_ONE_WORD = 2, 3

ONE_SITE = 0.7  # a phrase's strength = Σ over hosts of (its pages there) ** ONE_SITE
LONGER_WINS = 0.5  # "tide pools" replaces "pools" if it has this share of its pages
MIN_FRESH = 0.5  # of a suggestion's pages, the share that no earlier one explains

CLAUSE_END = re.compile(r"[,;:!?()\[\]|\"“”/&]|\.\s|\s-")
JOINERS = {"of", "the"}  # the stop words that a name may have inside it

Key = tuple[str, ...]  # a phrase's terms


@dataclass(frozen=True)
class Suggestion:
    name: str
    pages: int
    examples: tuple[str, ...]  # titles


def suggest_interests(
    paths: Iterable[Path],
    known: Sequence[str] = (),
    n: int = 15,
    *,
    language: str = "en",
    listener: Listener = ignore,
) -> list[Suggestion]:
    """The strongest first, leaving out what the `known` interests already cover."""
    visits = visits_of(page for path in paths for page in read_visited(Path(path), listener))
    phrases = _Phrases(visits, language)
    taken = [set(analyser(language).terms(name)) for name in known]
    explained = {page for terms in taken for page in phrases.pages_with(terms)}
    suggestions: list[Suggestion] = []
    for key in phrases.strongest():
        pages, terms = phrases.pages[key], set(key)
        repeats = any(terms <= other or other <= terms for other in taken if other)
        if len(suggestions) < n and not repeats and len(pages - explained) > MIN_FRESH * len(pages):
            titles = (" - ".join(visits[page].parts) for page in sorted(pages))
            examples = tuple(dict.fromkeys(filter(None, titles)))[:MAX_EXAMPLES]
            suggestions.append(Suggestion(phrases.name(key), len(pages), examples))
            taken.append(terms)
            explained |= pages
    return suggestions


class _Phrases:
    """Every phrase that could name an interest, with the pages that have it."""

    def __init__(self, visits: Sequence[Visit], language: str) -> None:
        self.pages: dict[Key, set[int]] = defaultdict(set)
        self._hosts = [visit.host for visit in visits]
        self._analyser = analyser(language)
        self._spellings: dict[Key, list[str]] = defaultdict(list)
        self._tags: dict[Key, str] = {}
        self._pages_of_term: dict[str, set[int]] = defaultdict(set)
        for page, visit in enumerate(visits):
            for term in self._analyser.terms(" ".join(visit.parts + visit.tags)):
                self._pages_of_term[term].add(page)
            for clause in CLAUSE_END.split("|".join(visit.parts)):
                for key, spelling in self._in_clause(clause):
                    self.pages[key].add(page)
                    self._spellings[key].append(spelling)
            for tag in visit.tags:
                name = re.sub("[-_]", " ", tag)
                if name.lower() not in VAGUE | BOILERPLATE and (
                    key := tuple(self._analyser.terms(name))
                ):
                    self.pages[key].add(page)
                    self._tags.setdefault(key, name)

    def pages_with(self, terms: set[str]) -> set[int]:
        return set.intersection(*(self._pages_of_term[term] for term in terms)) if terms else set()

    def strongest(self) -> list[Key]:
        common = [key for key, pages in self.pages.items() if len(pages) >= self._needed(key)]
        fragments = {
            part
            for key in common
            for part in (key[1:], key[:-1])
            if part not in self._tags and len(self.pages[key]) > LONGER_WINS * len(self.pages[part])
        }
        strengths = {key: self._strength(key) for key in common if key not in fragments}
        return sorted(filter(strengths.get, strengths), key=lambda key: (-strengths[key], key))

    def name(self, key: Key) -> str:
        """The user's own tag, or else the commonest spelling, with the fewest capitals seen."""
        if key in self._tags:
            return self._tags[key]
        spellings = self._spellings[key]
        ((usual, _),) = Counter(map(str.lower, spellings)).most_common(1)
        forms = (form for form in spellings if form.lower() == usual)
        return min(forms, key=lambda form: sum(map(str.isupper, form)))

    def _needed(self, key: Key) -> int:
        return MIN_PAGES if key[1:] or key in self._tags else MIN_PAGES_OF_ONE_WORD

    def _strength(self, key: Key) -> float:
        hosts, name = Counter(self._hosts[page] for page in self.pages[key]), self.name(key)
        return sum(count**ONE_SITE for host, count in hosts.items() if not names_site(name, host))

    def _in_clause(self, clause: str) -> Iterator[tuple[Key, str]]:
        tokens = list(self._analyser.tokens(clause))
        words = [clause[token.start : token.end].lower() for token in tokens]
        solid = list(map(_is_solid, tokens, words))
        for first in filter(solid.__getitem__, range(len(tokens))):
            for last in range(first, min(first + MAX_WORDS, len(tokens))):
                if not solid[last]:
                    if words[last] in JOINERS:
                        continue
                    break
                if not VAGUE.issuperset(set(words[first : last + 1]) - JOINERS):
                    key = tuple(token.term for token in tokens[first : last + 1] if not token.stop)
                    yield key, clause[tokens[first].start : tokens[last].end]


def _is_solid(token: Token, word: str) -> bool:
    """Whether a name may begin or end with a word."""
    return not token.stop and word not in BOILERPLATE and len(word) > 1 and not word.isdigit()
