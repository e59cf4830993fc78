"""What sort of answer an English question expects, and how a page shows that it gives one.

Each table maps a pattern for the question, in lower case, to a pattern for the answer. They are
compiled when first used, since a search for keywords needs none of them.
"""

import re
from typing import NamedTuple

_NUMERAL = r"(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand)"
_AMOUNT = r"\d\s?(?:thousand |[mb]illion )?"
_LENGTH = rf"{_AMOUNT}(?:[kcm]?m|\w*met(?:er|re)s?|miles?|mi|f(?:ee|oo)?t|inch\w*|light)\b"
_DURATION = rf"{_AMOUNT}(?:year|month|week|day|hour|minute|second)s?\b"
_WHY = r"\bwhy\b|\b(?:caus\w+|reasons?)\b|^what (?:makes|started|led to)\b"
_MADE_OF = r"\b(?:made (?:of|from)|consists? of|composed of)\W*$"

# The first that fits is the question's kind: "how do I find the size" asks for no number.
_KINDS = {
    "method": (
        r"^how (?:to|(?:do|can|should|would) (?:i|you|we|one))\b",
        r"\b(?:[Uu]se|you can|can be|[Ee]xample)\b|^To [a-z]|:$",
    ),
    "number": (
        r"\bhow (?:many|much|long|old|far|fast|tall|high|big|large|deep|wide|hot|cold|heavy)\b"
        r"|\b(?:percent\w*|population|proportion|number|rate|size|length|range|maximum|age)\b",
        rf"(?<![\w\[(-])\d[\d,.]*(?:\s?%|\s[a-z])|\b(?:{_NUMERAL}|[mb]illion)\b",
    ),
    "date": (
        r"^when\b|\b(?:what|which) (?:year|date|day|century)\b",
        r"\b(?:1\d|20)\d\d\b|\b(?:BC|AD)\b",
    ),
    "name": (r"^who\b|\bby whom\b", r"\b[A-Z][a-z]+ [A-Z][a-z]|\bby [A-Z]"),
    "place": (
        r"^where\b|\b(?:what|which) (?:country|city)\b",
        r"\b(?:in|at|from|of) (?:the )?[A-Z][a-z]",
    ),
    "cause": (
        _WHY,
        r"\b(?:because|due to|caus\w+|led to|triggered|theor\w+"
        r"|results? (?:from|of)|owing to|reasons?|expla\w+)\b",
    ),
    "definition": (
        r"^(?:what|who)(?: is| are| was| were|['’]s) (?:an? |the (?!.* (?:of|in) ))?(?!the )"
        r"\S+(?: \S+){0,2}$|\b(?:mean|stand for|do)\W*$",
        r"^(?:\S+ ){1,8}(?:is|are|was|were) (?:an?|the|defined)\b|\b(?:refers to|means|known as)\b",
    ),
    "makeup": (
        _MADE_OF,
        r"\b(?:made (?:up |\w+ly )?(?:of|from)|consist\w*|compos\w+|component"
        r"|ingredients?|contains?)\b",
    ),
}
_UNITS = {
    r"how fast|\bspeed\b": r"km/[hs]|m/s|mph|per (?:hour|second)|knots",
    r"how (?:tall|high|deep|wide|far|long is)|\b(?:height|depth|length|distance)\b": _LENGTH,
    r"how (?:big|large)|\b(?:size|area|diameter)\b": rf"{_LENGTH}|km²|square|sq\b",
    r"how old|\bage\b": rf"{_DURATION}|\d ?BC",
    r"how long (?!is)": _DURATION,
    r"how (?:hot|cold|warm)|temperature|(?:boil|melt|freez)ing point": (
        r"\d ?(?:°|º|K\b|degrees|kelvin)"
    ),
    r"how heavy|\bweigh|\bmass\b": rf"{_AMOUNT}(?:k?g|\w*grams?|lbs?|pounds|ton(?:ne)?s)\b",
    r"percent|proportion|\brate\b": r"\d ?(?:%|per ?cent)",
    r"population|how many people": r"\d,\d\d\d|\d [mb]illion",
}
# What is asked about a subject, and the words in which the subject's own page tells it.
_ASPECTS = {
    _WHY: r"caus(?:es|e of|ed by|ative)|^cause|explanation|reasons?|origins?$|background$",
    r"^(?:who|when|where)\b.* (?:invent|discover|found|creat|design|buil)\w+": (
        r"history|invent(?:ion|ed)|discover\w*|origins?|first|patent\w*|founded|construction"
    ),
    r"\b(?:comes? from|originate)\b|^where .* (?:begin|start)": (
        r"origin\w*|history|derive\w*|native to|source|rises"
    ),
    r"^how (?:is|are|was|were)\b.* (?:made|produced|manufactured)": (
        r"manufactur\w+|produc(?:tion|ed)|process\w*|extraction|synthesis|preparation"
    ),
    r"^how\b.* form(?:ed)?\W*$": r"formation|origins?|geology|form(?:s|ed)? (?:by|when)",
    _MADE_OF: r"composition|ingredients|structure|made (?:\w+ )?(?:of|from)|consist\w*|composed",
    r"\bused for\b|\buses of\b": r"applications?|uses|used (?:to|in|as|for)",
    r"^where\b.* (?:live|found|grow)\b": (
        r"habitats?|distribution|range|found (?:in|throughout|on)|native to|inhabit\w*|endemic"
    ),
    r"\b(?:eat|feed on)\b": r"diet|eats?|feeding|feeds? (?:\w+ )?on|prey|\w+ivor\w+",
    r"^how long .* live": r"life ?span|life expectancy|longevity|live (?:for|up to|to)",
    r"\b(?:died?|killed|assassinated|death)\b(?! out)": (
        r"death|assassinat\w+|execut(?:ed|ion)|killed|murder\w*|shot|suicide|died (?:of|from|in|at)"
    ),
    r"\b(?:spread|transmitted|catch)\b": r"transmi(?:ssion|tted)|spread (?:by|through)",
    r"\b(?:symptoms?|signs)\b": r"symptoms|signs",
    r"\b(?:treat|cure)": r"treatment|therapy|treated with|medication|management",
}
_NAME, _FIGURE = r"(?<=[a-z,] )[A-Z][a-z]{2,}", r"\b\d[\d,.]*\d"
_ENTITIES = {"name": _NAME, "place": _NAME, "date": _FIGURE, "number": _FIGURE}


class AnswerType(NamedTuple):
    """The patterns are "" where the question expects nothing of the sort."""

    kind: str = ""
    unit: str = ""
    aspect: str = ""
    entity: str = ""

    def shows_kind(self, sentence: str) -> bool:
        return bool(self.kind and re.search(_KINDS[self.kind][1], sentence))

    def shows_unit(self, sentence: str) -> bool:
        return bool(self.unit and re.search(self.unit, sentence))

    def shows_aspect(self, text: str) -> bool:
        return bool(self.aspect and re.search(rf"\b(?:{self.aspect})\b", text.lower()))

    def entities(self, sentence: str) -> set[str]:
        """The names or figures in it that could be the answer."""
        return set(re.findall(self.entity, sentence)) if self.entity else set()


def expected_by(question: str) -> AnswerType:
    asked = question.lower()
    kind = next((kind for kind, (asks, _) in _KINDS.items() if re.search(asks, asked)), "")
    if kind == "method":
        return AnswerType(kind)
    units, aspects = _wordings(_UNITS, asked), _wordings(_ASPECTS, asked)
    if counted := re.search(r"how many (\w+)\w", asked):
        units.append(rf"(?:\d|\b{_NUMERAL}|illion)\s(?:\w+ )?{counted[1]}")
    entity = _ENTITIES.get(kind, _NAME if asked.startswith("which") else "")
    return AnswerType(kind, "|".join(units), "|".join(aspects), entity)


def _wordings(table: dict[str, str], asked: str) -> list[str]:
    return [answer for asks, answer in table.items() if re.search(asks, asked)]
