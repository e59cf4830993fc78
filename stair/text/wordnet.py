"""WordNet, compiled once into the user's cache so that using it costs milliseconds."""

import re
import sqlite3
import threading
import zlib
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from stair.errors import StairError
from stair.files import cache_folder, replacing
from stair.settings import Settings
from stair.text.analyser import FINGERPRINT, analyser
from stair.text.letters import words_of
from stair.text.stopwords import ENGLISH

FORMAT = 4

HOW_TO_GET = (
    "Run `python -m nltk.downloader wordnet` or install Debian's wordnet-base, "
    "or set STAIR_WORDNET to a folder that holds its files."
)

MAX_REMEMBERED = 10_000

# How much each step weakens a description: to a broader kind, to a name's second meaning, and
# from a name to its last words ("Common Raven" is known only as a raven).
BROADER = 0.95
SECOND_SENSE = 0.5
SHORTENED = 0.6
WHOLES = 2  # steps outwards: Nairobi, Kenya, East Africa

# Pointers in WordNet's data files: to the kinds that a noun is of, and to what it is a part or a
# member of, with the field and the region in which it is used.
_KINDS = re.compile(r" @i? (\d{8}) n")
_WHOLES = re.compile(r" (?:#[pm]|;[cr]) (\d{8}) n")
_ASIDE = re.compile(r"[(,:]")
_AFTER_HEAD = re.compile(r" (?:of|in|the) ")

PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))

_COMPILING = threading.Lock()

Description = Mapping[str, float]


class _Sense(NamedTuple):
    names: list[str]
    kinds: list[str]
    wholes: list[str]
    gloss: str
    spelling: str  # of its first name


class WordNet:
    """English only. Words come out as the analyser's terms."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        remember = lru_cache(MAX_REMEMBERED)
        self.kinds = remember(self._kinds)
        self._noun = remember(self._read_noun)
        self._sense = remember(self._read_sense)
        self._lineage = remember(self._trace_lineage)

    def synonyms(self, term: str) -> tuple[str, ...]:
        """The other terms whose commonest meaning is this one's."""
        return tuple(self._get("SELECT others FROM synonyms WHERE term = ?", term).split())

    def describe(self, name: str) -> Description:
        """What a title or an anchor stands for: "Kenya" gives african, country and republic."""
        senses, trust = self._senses_of(_ASIDE.split(name)[0])
        description: dict[str, float] = {}
        for sense in senses:
            gloss = dict.fromkeys(analyser().terms(self._sense(sense).gloss), 1.0)
            description = _scaled(self._lineage(sense) | gloss, trust) | description
            trust *= SECOND_SENSE
        return description

    def hypernyms(self, name: str) -> list[list[str]]:
        """For each sense of a name, the ever broader kinds that it is of, as they are spelt."""
        senses, _ = self._senses_of(_ASIDE.split(name)[0])
        return [self._hypernyms(sense) for sense in senses]

    def knows(self, noun: str) -> bool:
        return bool(self._look_up(words_of(noun)))

    def wholes(self, name: str) -> list[str]:
        """What something is a part of, whichever thing of that name is meant."""
        senses = map(self._sense, self._look_up(words_of(name)))
        found = [{self._sense(whole).spelling for whole in sense.wholes} for sense in senses]
        return sorted(set.intersection(*found)) if found else []

    def _hypernyms(self, offset: str) -> list[str]:
        kinds = self._sense(offset).kinds
        return [self._sense(kinds[0]).spelling, *self._hypernyms(kinds[0])] if kinds else []

    def _kinds(self, word: str) -> Description:
        """What one word is a kind or a part of, in its commonest meaning."""
        # The singular comes first here: "leaders" is also a noun of its own, a leadership.
        senses = self._look_up(words_of(word.removesuffix("s"))) or self._look_up(words_of(word))
        return self._lineage(senses[0]) if senses else {}

    def _senses_of(self, name: str) -> tuple[list[str], float]:
        if senses := self._look_up(words_of(name)):
            return senses, 1.0
        head = words_of(_AFTER_HEAD.split(name)[0])[-3:]
        shorter = (self._look_up(head[start:]) for start in range(len(head)))
        return next(filter(None, shorter), []), SHORTENED

    def _look_up(self, words: list[str]) -> list[str]:
        """Up to two senses. Not by stem, which would take an exploration for an explorer."""
        name = " ".join(words)
        if name in ENGLISH:
            return []
        forms = [name] + [name[: -len(end)] + new for end, new in PLURALS if name.endswith(end)]
        return " ".join(map(self._noun, forms)).split()[:2]

    def _read_noun(self, name: str) -> str:
        return self._get("SELECT senses FROM nouns WHERE name = ?", name)

    def _trace_lineage(self, offset: str) -> dict[str, float]:
        """The names of a sense, of its wholes and of its kinds, right up to "entity"."""
        sense = self._sense(offset)
        lineage: dict[str, float] = {}
        for kind in sense.kinds:
            lineage |= _scaled(self._lineage(kind), BROADER)
        near = [sense]
        for _ in range(1 + WHOLES):
            lineage |= {name: 1.0 for part in near for name in part.names}
            near = [self._sense(whole) for part in near for whole in part.wholes]
        return lineage

    def _read_sense(self, offset: str) -> _Sense:
        line = self._get("SELECT line FROM senses WHERE offset = ?", offset)
        facts, _, gloss = line.partition("|")
        fields = facts.split()
        names = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        return _Sense(
            analyser().terms(" ".join(names)),
            _KINDS.findall(facts),
            _WHOLES.findall(facts),
            gloss.partition('"')[0],  # examples follow
            names[0].replace("_", " "),
        )

    def _get(self, query: str, key: str) -> str:
        row = self._db.execute(query, (key,)).fetchone()
        return row[0] if row else ""


def _scaled(description: Description, factor: float) -> dict[str, float]:
    return {term: weight * factor for term, weight in description.items()}


def load(settings: Settings) -> WordNet | None:
    """None when WordNet cannot be had. `HOW_TO_GET` says what to do then."""
    made_from = zlib.crc32(ascii((FORMAT, FINGERPRINT, settings.wordnet)).encode())
    path = cache_folder() / f"wordnet-{made_from:08x}.sqlite"
    with _COMPILING:
        try:
            return WordNet(_open(path))
        except sqlite3.DatabaseError:
            return _compile(settings, path)


def _compile(settings: Settings, path: Path) -> WordNet | None:
    from stair.text.wordnet_source import compile_wordnet

    db = compile_wordnet(settings)
    if db is None:
        return None
    # A cache that cannot be written only costs the next run the same few seconds.
    with suppress(OSError, StairError, sqlite3.Error):
        _save(db, path)
    return WordNet(db)


def _open(path: Path) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    db = sqlite3.connect(address, uri=True, check_same_thread=False)
    db.execute("SELECT 1 FROM synonyms LIMIT 1")  # fails on a damaged file
    return db


def _save(db: sqlite3.Connection, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, closing(sqlite3.connect(draft)) as copy:
        db.backup(copy)
