"""How much each word of a review praises or blames."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

NEGATED = 4  # words after a negation that it turns round

# VADER's words were rated in social media. These mean something else when a thing is reviewed.
_IN_REVIEWS = {
    0.0: "like play plays played playing player players please well pretty sure want wish hope "
    "definitely original support care number credit share save charge charged charges thanks "
    "thank yes no lol special straight hand friend friends help matter alarm block drop cut "
    "battle party free active energy security secure safety value hard low lower limited shit",
    1.8: "reliable sturdy durable fast quick crisp sleek compact lightweight intuitive accurate "
    "responsive affordable convenient handy simple flawless flawlessly stylish quiet roomy "
    "delicious tasty spacious",
    -1.8: "slow sluggish flimsy unreliable bulky heavy noisy overpriced expensive pricey defective "
    "faulty buggy clunky cumbersome blurry grainy junk crap crashes freezes froze leaks leaked "
    "downside drawback stopped quit unusable unresponsive tiny "
    "cheaply bland cramped returned refund lacks",
}
# These say little alone, and blame when they are denied: "it does not work".
_EXPECTED = frozenset(
    "work works worked working play read recognize recognise fit last hold connect load respond "
    "open start buy".split()
)
_NEGATIONS = frozenset("no not never cannot without hardly barely neither nor nothing".split())
_WORD = re.compile(r"n ?'t|\w+(?=n ?'t)|\w+(?:-\w+)*|[,;:?()]")


def words_of(text: str) -> list[str]:
    """In lower case, with the marks that end a clause."""
    return [
        "not" if "'" in word else word for word in _WORD.findall(text.lower().replace("’", "'"))
    ]


def valences(words: Sequence[str]) -> list[float]:
    """From -4 to 4 for each word."""
    lexicon, values, negated = _lexicon(), [], 0
    for before, word in pairwise(["", *words]):
        value = lexicon.get(word, 0.0)
        if (before == "too" and word.isalpha()) or (before, word) == ("hard", "to"):
            value = -1.8
        if negated > 0:
            value = -1.8 if word in _EXPECTED else -0.7 * value
        values.append(value)
        negated = NEGATED if word in _NEGATIONS else (negated - 1) * word[0].isalnum()
    return values


@cache
def _lexicon() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = {word: float(value) for word, value, *_ in (line.split("\t") for line in lines)}
    return {word: value for word, value in rated.items() if word.isalpha()} | {
        word: value for value, words in _IN_REVIEWS.items() for word in words.split()
    }
