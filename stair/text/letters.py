"""The spellings of a letter that count as one."""

import re
import unicodedata
from functools import cache

import tantivy

# Arabic, Persian and Urdu keyboards each have their own kaf, yeh and heh. Soft hyphens, the stroke
# that stretches an Arabic word, and the dot that case folding leaves of "İ" mean nothing.
_VARIANTS = str.maketrans("کیىېہھۀة", "كيييهههه", "\xad\u0640\u0307 ")
_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}  # for each hiragana

# Those that writers may leave out. The vowel signs of Indian scripts are not among them.
ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670"


def normalised(word: str) -> str:
    """In lower case, with one form for each letter and digit. Accents stay, for the stemmer."""
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFKC", word).casefold()
    word = word.translate(_VARIANTS).translate(_KATAKANA)
    return re.sub(r"\d", lambda digit: str(int(digit[0])), word)


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    bare = re.sub(f"[{ACCENTS}]", "", unicodedata.normalize("NFD", word))
    return "".join(_to_ascii().analyze(bare))


@cache
def _to_ascii() -> tantivy.TextAnalyzer:
    """For the letters that Unicode does not take apart, such as ø, ł and ı."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw())
    return builder.filter(tantivy.Filter.ascii_fold()).build()
