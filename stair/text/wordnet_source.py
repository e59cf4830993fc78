"""Finds WordNet's own files, reads them through nltk, and boils them down to SQLite tables."""

import io
import sqlite3
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from stair.errors import StairError
from stair.files import user_path
from stair.net.client import Client
from stair.settings import Settings
from stair.text.analyser import analyser
from stair.text.letters import words_of

DEBIAN_FOLDER = Path("/usr/share/wordnet")
DOWNLOAD = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"

SCHEMA = """
CREATE TABLE synonyms (term TEXT PRIMARY KEY, others TEXT) WITHOUT ROWID;
CREATE TABLE nouns (name TEXT PRIMARY KEY, senses TEXT) WITHOUT ROWID;
CREATE TABLE senses (offset INTEGER PRIMARY KEY, line TEXT);
"""


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    """nltk's reader, less the parts that are slow or need files which Debian leaves out."""

    def open(self, file: str) -> Any:
        # nltk's own stream decodes in Python, and takes several times as long.
        if file == "lexnames":
            return io.StringIO()
        return io.TextIOWrapper(self.root.join(file).open(), encoding="utf-8")

    def map_wn(self, version: str = "wordnet") -> None:
        return None

    def synset_from_pos_and_offset(self, pos: str, offset: int) -> str:
        """So `synsets` gives only their offsets. Parsing every sense would take many seconds."""
        return f"{offset:08}"


def compile_wordnet(settings: Settings) -> sqlite3.Connection | None:
    """A database in memory, made from the first copy of WordNet that can be read."""
    for place in _places(settings):
        try:
            return _compile(_read(place))
        except (OSError, ValueError, StopIteration, WordNetError, zipfile.BadZipFile):
            continue
    return None


def _places(settings: Settings) -> Iterator[Path]:
    folders = [settings.wordnet] if settings.wordnet else [*nltk.data.path, DEBIAN_FOLDER]
    for name in folders:
        folder = user_path(name).resolve()
        yield from (file.parent for file in folder.glob("index.noun"))
        yield from sorted(folder.glob("corpora/wordnet*"))  # as nltk keeps it, perhaps zipped
    if not (settings.wordnet or settings.offline):
        yield from _downloaded(settings)


def _downloaded(settings: Settings) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "wordnet.zip")
        try:
            Client(settings).download(DOWNLOAD, archive)
        except StairError:
            return
        yield archive


def _read(place: Path) -> _Reader:
    nltk.data.path.append(str(place.parent if place.is_file() else place))  # or nltk refuses it
    if place.is_file():
        root = nltk.data.ZipFilePathPointer(str(place), f"{place.stem}/")
    else:
        root = nltk.data.FileSystemPathPointer(str(place))
    return _Reader(root, omw_reader=False)


def _compile(reader: _Reader) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    with db:
        db.executescript(SCHEMA)
        db.executemany("INSERT INTO synonyms VALUES (?, ?)", _synonyms(reader))
        db.executemany("INSERT OR IGNORE INTO nouns VALUES (?, ?)", _nouns(reader))
        with reader.open("data.noun") as lines:
            senses = ((line[:8], line) for line in lines if not line.startswith(" "))
            db.executemany("INSERT INTO senses VALUES (?, ?)", senses)
    return db


def _synonyms(reader: _Reader) -> Iterator[tuple[str, str]]:
    """Words that share their first sense. Later senses would make "car" a synonym of "machine"."""
    known, by_sense = set(reader.all_lemma_names()), defaultdict(list)
    for part_of_speech in "nva":
        for lemma in reader.all_lemma_names(part_of_speech):
            # "Watering" would lend its synonym "tearing" to "water".
            if lemma.isalpha() and not (lemma.endswith("ing") and lemma[:-3] in known):
                by_sense[part_of_speech, reader.synsets(lemma, part_of_speech)[0]].append(lemma)
    others: dict[str, set[str]] = defaultdict(set)
    for lemmas in by_sense.values():
        terms = set(analyser().terms(" ".join(lemmas))) if len(lemmas) > 1 else set()
        for term in terms:
            others[term] |= terms - {term}
    return ((term, " ".join(sorted(others[term]))) for term in sorted(others) if others[term])


def _nouns(reader: _Reader) -> Iterator[tuple[str, str]]:
    """Each noun's first two senses, then those of the plurals that follow no rule."""
    with reader.open("noun.exc") as lines:
        plurals = [line.split()[0] for line in lines]
    for name in (*reader.all_lemma_names("n"), *plurals):
        if senses := list(dict.fromkeys(reader.synsets(name, "n"))):
            yield " ".join(words_of(name)), " ".join(senses[:2])
