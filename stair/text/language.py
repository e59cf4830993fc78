"""Which language a text is written in."""

from contextlib import suppress
from functools import cache
from typing import Any

from stair.errors import StairError
from stair.files import cache_folder, replacing
from stair.text.stopwords import ENGLISH

SAMPLE = 1_000  # characters
# Code, names and a few words look a little like every language, and much like none.
LEAST_LIKELY = 0.5
# English prose has one of its function words in every so many characters. Those of one or two
# letters do not count, since other languages have them too.
PLAINLY_ENGLISH = 50

TABLES = ("weights", "priors", "codes", "moves", "rows", "features")  # as py3langid gives them


def language_of(text: str) -> str:
    """Its ISO 639-1 code, or "" if the text is too short or too odd to tell."""
    sample = text[:SAMPLE]
    words = sample.lower().split()
    if not words:
        return ""
    # English prose can do without the model, and the time that it takes to load.
    if sum(len(word) > 2 and word in ENGLISH for word in words) > len(sample) / PLAINLY_ENGLISH:
        return "en"
    # Dialects have three letters, and share their likelihood with the language they belong to.
    ranked = [(code, likely) for code, likely in _model().rank(sample) if len(code) == 2]
    code, likely = ranked[0]
    return str(code) if likely >= LEAST_LIKELY * sum(other for _, other in ranked) else ""


@cache
def _model() -> Any:
    from py3langid.langid import LanguageIdentifier

    weights, priors, codes, moves, rows, features = _tables()
    return LanguageIdentifier(
        weights, priors, codes.tolist(), moves.data, features.data, True, tk_row=rows.data
    )


def _tables() -> list[Any]:
    """Mapped from the user's cache, since unpacking them costs each process 0.5 s and 100 MB."""
    import numpy as np
    from py3langid import __version__, langid, modelio

    paths = [cache_folder() / f"langid-{__version__}" / f"{name}.npy" for name in TABLES]
    with suppress(OSError, EOFError, ValueError):
        return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
    tables = list(map(np.asarray, modelio.load_model(langid.MODEL_DIR / langid.MODEL_FILE)))
    with suppress(OSError, StairError):
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        for path, table in zip(paths, tables, strict=True):
            with replacing(path) as draft, draft.open("wb") as file:
                np.save(file, table)
    return tables
