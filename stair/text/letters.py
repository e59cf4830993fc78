"""The spellings of a letter that count as one."""

import re
import unicodedata
from functools import cache

import tantivy

# Arabic, Persian and Urdu keyboards each have their own kaf, yeh and heh, and Hindi has two nasal
# signs. Left out are the soft hyphen, the stroke that stretches an Arabic word, the dot that case
# folding leaves of "İ", and Hindi's nukta.
_VARIANTS = str.maketrans("کیىېہھۀة\u0901", "كيييهههه\u0902", "\xad\u0640\u0307\u093c ")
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


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def words_of(name: str) -> list[str]:
    """In lower case, and neither stemmed nor sifted."""
    return re.findall(r"[^\W_]+", name.lower())


@cache
def _to_ascii() -> tantivy.TextAnalyzer:
    """For the letters that Unicode does not take apart, such as ø, ł and ı."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw())
    return builder.filter(tantivy.Filter.ascii_fold()).build()
