"""The one analyser: it turns pages, queries and tags alike into terms.

A term is a word in lower case, stemmed for its language and then stripped of accents. Scripts
written without spaces give overlapping pairs of characters instead.

It runs in Python, since looking a spelling up costs less than tantivy's stemming it again.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeVar

import tantivy

from stair.text.letters import ACCENTS, normalised, unaccented
from stair.text.stopwords import ASKING, ENGLISH

# An index made under another fingerprint would miss words silently, so it is rebuilt.
FINGERPRINT = f"3 {tantivy.tantivy.__version__}"

LANGUAGES = {
    "en": "english", "da": "danish", "de": "german", "es": "spanish", "fi": "finnish",
    "fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch", "no": "norwegian",
    "pt": "portuguese", "ru": "russian", "sv": "swedish",
    "ar": "arabic", "el": "greek", "ro": "romanian", "ta": "tamil", "tr": "turkish",
}  # fmt: skip
WITHOUT_STOP_LIST = {"ar", "el", "ro", "ta", "tr", "vi"}
# Its words have no endings, and are so short that their accents are needed to tell them apart.
VIETNAMESE = "vi"

MAX_WORD = 60
MAX_REMEMBERED = 150_000

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul; then the marks that they put on a letter.
_UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
    "\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uff66-\uff9f"
)
_CHARACTER = ".[\u3099\u309a\uff9e\uff9f\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]*"
_MARKS = f"\xad{ACCENTS}\u0900-\u0963\u0981-\u0dff"  # which \w leaves out
# c++, f# and __init__ are not c, f and init, nor is 3.10 the same as 10.3.
_NAME = r"[vV]?\d+(?:\.\d+)+|[A-Za-z]+(?:\+\+|#(?![A-Za-z0-9])|(?=\d+\.\d))|__[A-Za-z]+__"
_ASCII_WORD = rf"{_NAME}|[A-Za-z0-9]+"
_SPACED_WORD = rf"{_NAME}|(?:[^\W_]|[{_MARKS}])+"
_ANY_WORD = rf"([{_UNSPACED}]+)|{_NAME}|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"

# What the stemmers leave on: Arabic's "and", "the" and prepositions, and Hindi's vowel endings.
_AFFIXES = "^[وف]?(?:[بك]?ال|لل)(?=..)|^و(?=...)|(?<=..)(?:[ाि]?[यएओ])?[ा-ौ]?ं?$"

# Lower-cases ASCII and blanks its punctuation in one pass, so that "Word," is "word".
_PLAIN = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"+#_." else 32 for byte in range(256)
).lower()

_Key = TypeVar("_Key", str, bytes)
_Value = TypeVar("_Value")


class Token(NamedTuple):
    """A word's place in a text, its term, and whether it is a stop word."""

    start: int
    end: int
    term: str
    stop: bool


class _Memo(dict[_Key, _Value]):
    """A bounded cache whose hits cost one dict look-up, half the price of lru_cache's."""

    def __init__(self, compute: Callable[[_Key], _Value]) -> None:
        self._compute: Callable[[_Key], _Value] = compute

    def __missing__(self, key: _Key) -> _Value:
        value = self._compute(key)
        if len(self) >= MAX_REMEMBERED:
            self.clear()
        if len(key) <= MAX_WORD:
            self[key] = value
        return value


class Analyser:
    """Analyses one language. Text is mostly repeats, so each spelling is worked out once."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._stemmer = _pipeline(tantivy.Filter.stemmer(LANGUAGES.get(language, "english")))
        self._words = _Memo(self._analyse_word)
        self._all = _Memo(self._analyse_chunk)
        self._content = _Memo(self._sift_chunk)
        self._bare = _Memo(self._unaccent_chunk)

    def terms(self, text: str) -> list[str]:
        """The terms that carry meaning, in order."""
        return list(chain.from_iterable(map(self._content.__getitem__, _chunks(text))))

    def counts(self, text: str) -> Counter[str]:
        return Counter(chain.from_iterable(map(self._content.__getitem__, _chunks(text))))

    def indexed(self, text: str) -> str:
        """The terms with spaces between. Stop words stay, so that any phrase can be found."""
        return " ".join(map(self._all.__getitem__, _chunks(text)))

    def term(self, word: str) -> str:
        return self._words[word][0]

    def all_terms(self, text: str) -> list[str]:
        return self.indexed(text).split()

    def tokens(self, text: str) -> Iterator[Token]:
        """Every word with its place. Several times slower than `terms`."""
        for match in _word_pattern(text).finditer(text):
            start, end = match.span()
            if match.lastindex:
                yield from _pairs(text, start, end)
            elif end - start <= MAX_WORD:
                term, stop = self._words[match[0]]
                if term:
                    yield Token(start, end, term, stop)

    def unaccented_term(self, word: str) -> str:
        """The term of the word typed without its accents, which a stemmer may cut otherwise."""
        return self.term(unaccented(normalised(word)))

    def accented(self, text: str) -> set[tuple[str, str]]:
        """The `unaccented_term` and the term of each word for which they differ."""
        if self.language == "en":
            return set()
        return set().union(*map(self._bare.__getitem__, set(_chunks(text))))

    def _analyse_chunk(self, chunk: bytes) -> str:
        if chunk.isalnum() and len(chunk) <= MAX_WORD:
            return self._stemmer.analyze(chunk.decode())[0]
        return " ".join(token.term for token in self.tokens(chunk.decode()))

    def _sift_chunk(self, chunk: bytes) -> tuple[str, ...]:
        if chunk.isalnum() and len(chunk) <= MAX_WORD:
            word = chunk.decode()
            return () if is_stop_word(word, self.language) else tuple(self._stemmer.analyze(word))
        return tuple(token.term for token in self.tokens(chunk.decode()) if not token.stop)

    def _unaccent_chunk(self, chunk: bytes) -> tuple[tuple[str, str], ...]:
        text = "" if chunk.isascii() else chunk.decode()
        pairs = ((self.unaccented_term(text[t.start : t.end]), t.term) for t in self.tokens(text))
        return tuple((bare, term) for bare, term in pairs if bare != term)

    def _analyse_word(self, word: str) -> tuple[str, bool]:
        word = normalised(word)
        if "." in word:
            return word.removeprefix("v"), False
        if self.language == VIETNAMESE and not word.isascii():
            return word, is_stop_word(word, self.language)
        # The English stemmer alone does not expect accents: "résumés" must end as "resumes" does.
        bare = word if word.isascii() else re.sub(_AFFIXES, "", word)
        stems = self._stemmer.analyze(unaccented(bare) if self.language == "en" else bare)
        return unaccented("".join(stems)), is_stop_word(word, self.language)


def analyser(language: str = "en") -> Analyser:
    """The analyser for a page's language. One that has no stemmer gets the English rules."""
    return _analyser(language if language in LANGUAGES or language == VIETNAMESE else "en")


def is_stop_word(word: str, language: str) -> bool:
    """`word` is in lower case."""
    if language == "en":
        return word in ENGLISH or word in ASKING["hi"]
    if word in ASKING.get(language, ()):
        return True
    return language not in WITHOUT_STOP_LIST and not _stop_filter(language).analyze(word)


@cache
def stop_terms() -> frozenset[str]:
    """The English stop words, for sifting text that is already analysed."""
    return frozenset(analyser().all_terms(" ".join(ENGLISH)))


def is_unspaced(character: str) -> bool:
    """Whether it belongs to a script that is indexed in pairs."""
    match = _word_pattern(character).match(character)
    return bool(match and match.lastindex)


_analyser = cache(Analyser)
_compiled = cache(re.compile)
_pair_terms = _Memo(normalised)


def _chunks(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_PLAIN).replace(b". ", b"  ").split()


def _word_pattern(text: str) -> re.Pattern[str]:
    """The least that will do: the full one takes as long to compile as a search takes to run."""
    if text.isascii():
        return _compiled(_ASCII_WORD)
    unspaced = any(character >= _UNSPACED[0] and character.isalpha() for character in set(text))
    return _compiled(_ANY_WORD if unspaced else _SPACED_WORD)


@cache
def _stop_filter(language: str) -> tantivy.TextAnalyzer:
    return _pipeline(tantivy.Filter.stopword(LANGUAGES[language]))


def _pipeline(*filters: tantivy.Filter) -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    for step in filters:
        builder = builder.filter(step)
    return builder.build()


def _pairs(text: str, start: int, end: int) -> Iterator[Token]:
    """Each character begins a term. The last of a run has no partner, and only fills its place."""
    edges = [start, *(match.end() for match in _compiled(_CHARACTER).finditer(text, start, end))]
    for at, beyond in zip(edges[:-1], [*edges[2:], end], strict=True):
        yield Token(at, beyond, _pair_terms[text[at:beyond]], stop=start < at == edges[-2])
