"""How people word a question, and the words that pages use instead. Most is for English only.

The patterns are compiled when first used, since a search for keywords needs few of them.
"""

import re
from functools import cache

from stair.text.analyser import analyser

_ASKING = (
    r"(?:(?:in|at|for|to|from|by) )?(?:who[ms]?e?|what|which|when|where|why|how)\b\S* \S+ \S"
    r"|(?:is|are|was|were|do|does|did|can|could|should) \S+ \S+ \S"
    r"|(?:wer|wie|wo|wann|warum|welche\w?|qui|quand|où|pourquoi|quel\w*|qu['’]est-ce) \S+ \S|¿"
)
# A stemmer cannot tell that "who wrote it?" is answered by "it was written by".
_FORMS = """
begin began begun, born birth, break broke broken, bring brought, build built, buy bought,
catch caught, choose chose chosen, come came, die death dead, draw drew drawn,
eat ate eaten feed fed food, fall fell fallen, fight fought, fly flew flown,
freeze froze frozen, grow grew grown, hold held, keep kept, know knew known, lead led,
lose lost, make made, mean meant, meet met, pay paid, rise rose risen, run ran, say said,
see saw seen, sell sold, send sent, shoot shot, sing sang sung, sink sank sunk, sleep slept,
speak spoke spoken, take took taken, teach taught, think thought, win won, write wrote written,
child children, mouse mice, tooth teeth, foot feet, woman women, moon lunar, sun solar,
star stellar, tide tidal, heart cardiac, kidney renal
"""

# People ask in everyday words, and pages answer in formal ones.
_ASKED_AS = {
    "how fast": "speed", "how tall": "height", "how high": "height", "how far": "distance",
    "how long is": "length", "how old": "age", "how deep": "depth", "how hot": "temperature",
    "how cold": "temperature", "how heavy": "weigh", "how big": "size", "how large": "size",
    "how wide": "width", "die out": "extinct", "died out": "extinct", "get rid of": "remove",
    "delete": "remove", "biggest": "largest", "tallest": "highest", "begin": "start",
}  # fmt: skip
# These say what is asked about the subject, and an answer seldom repeats them.
_FRAME = (
    r"(?i)\b(?:stand for|(?:mean|work|made (?:of|from)|comes? from)(?=\W*$)"
    r"|differences? between|(?:best )?way to|(?:kinds?|sorts?) of"
    r"|go(?= \w+\W*$)|(?<=^what )(?:makes|happens|happened|causes|caused))\b"
)


def is_question(text: str) -> bool:
    words = text.lower().split()
    asks = len(words) > 2 and re.match(_ASKING, " ".join(words))
    return bool(asks) or text.rstrip().endswith(("?", "？", "؟"))


def bare(question: str) -> str:
    """Without the words that are only the manner of asking."""
    from stair.text.chatter import subject_of

    rest = re.sub(_FRAME, "", subject_of(question))
    return rest if analyser().terms(rest) else question


def formal_words(question: str) -> dict[str, str]:
    """For each everyday phrase in it, the word that a page would use."""
    spaced = f" {question.lower().rstrip('?')} ".replace(" so ", " how ")  # "why is it so hot"
    return {asked: word for asked, word in _ASKED_AS.items() if f" {asked} " in spaced}


@cache
def irregular_forms() -> dict[str, tuple[str, ...]]:
    groups = (tuple(analyser().all_terms(forms)) for forms in _FORMS.split(","))
    return {term: group for group in groups for term in group}
