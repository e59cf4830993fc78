"""The date stamps and counters of a page, which change by themselves and say nothing new."""

import re

from stair.text.stopwords import ENGLISH

MAX_STAMP = 200  # characters

_NAMES = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|(?:s|nes|rs|ur)?day)?"
)
# A month of any language is known by standing between a day and a year.
_PIECE = (
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}T?|\d\d?\.? (?:de )?[^\W\d]{{3,10}}\.? (?:de )?\d{{4}}"
    rf"|\d\d?(?::\d\d){{1,2}}(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d| ?[ap]\.?m\b)?|\b{_NAMES}\b\.?"
    r"|(?:\d+|an?|one) (?:second|minute|hour|day|week|month|year)s? ago|today|yesterday)"
)
_FILLING = r"(?:[\s,()]|\d+(?:st|nd|rd|th)?\b(?![-/.:]\d)|\b(?:at|of|utc|gmt|[ecmp][sd]t|ces?t)\b)"
_DATE = rf"(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?{_PIECE}(?:{_FILLING}{{0,6}}{_PIECE}){{0,5}}"
_YEAR = r"(?:,? \d\d?(?:st|nd|rd|th)?\b(?! \w))?(?:,? \d{4}\b)?"
_ANY_DATE = re.compile(_DATE + _YEAR, re.IGNORECASE)
_STAMPED = re.compile(
    r"(?:\b(?:updated|modified|edited|revised|reviewed|checked|generated|retrieved|accessed|as of)"
    rf"\W{{1,3}}(?:(?:on|at) )?){_DATE}{_YEAR}|(?:©|\(c\)|copyright)[\d\s©,–-]{{4,20}}",
    re.IGNORECASE,
)

# A short sentence with one of these, and hardly any other word, is a stamp or a counter.
_TELLING = frozenset(
    "updated update modified edited revised reviewed generated rendered published posted "
    "visitor visitors visits visited views viewed pageviews hits counter readers read reads "
    "online likes shares comments replies votes downloads downloaded followers subscribers "
    "aktualisiert geändert bearbeitet besucher aufrufe jour modifié modification visiteurs vues "
    "actualizado actualización visitas visitantes".split()
)
_ATTENDING = frozenset(
    "page site article post last latest number total times time date today now far currently "
    "people users guests seconds ms min minutes utc gmt stand zuletzt letzte seite diese wurde "
    "am um uhr mise à dernière le última".split()
)
_BYLINE = re.compile(r"\bby(?: [A-Z][\w.'’-]*){1,3}")


def without_stamps(sentence: str) -> str:
    """Nothing is left of "Visitors: 1,042", and "12 cases" of "As of 5 May, 12 cases"."""
    if len(sentence) <= MAX_STAMP and _is_stamp(sentence):
        return ""
    return _STAMPED.sub("", sentence)


def _is_stamp(sentence: str) -> bool:
    undated, dates = _ANY_DATE.subn("", _BYLINE.sub("", sentence))
    words = set(re.findall(r"[^\W\d_]{2,}", undated.casefold())) - _ATTENDING - ENGLISH
    if words & _TELLING:
        return len(words - _TELLING) <= 1 and bool(dates or re.search(r"\d", undated))
    return bool(dates) and not words and not re.search(r"\d", undated)
