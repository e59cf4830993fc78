"""Which language a text is written in."""

from functools import cache
from typing import Any

from stair.text.stopwords import ENGLISH

SAMPLE = 1_000  # characters
# Code, names and a few words look a little like every language, and much like none.
LEAST_LIKELY = 0.5
# English prose has one of its function words in every so many characters. Those of one or two
# letters do not count, since other languages have them too.
PLAINLY_ENGLISH = 50


def language_of(text: str) -> str:
    """Its ISO 639-1 code, or "" if the text is too short or too odd to tell."""
    sample = text[:SAMPLE]
    words = sample.lower().split()
    if not words:
        return ""
    # The model takes half a second and 100 MB to load, which English prose can do without.
    if sum(len(word) > 2 and word in ENGLISH for word in words) > len(sample) / PLAINLY_ENGLISH:
        return "en"
    # Dialects have three letters, and share their likelihood with the language they belong to.
    ranked = [(code, likely) for code, likely in _model().rank(sample) if len(code) == 2]
    code, likely = ranked[0]
    return str(code) if likely >= LEAST_LIKELY * sum(other for _, other in ranked) else ""


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
