"""The query language. Whatever is typed parses: what is not an operator is a word."""

import re
from collections.abc import Container
from datetime import date
from typing import NamedTuple

from stair.errors import UsageError

MAX_QUERY = 10_000
# With this many loose words a query is prose, whose quotes are preferred but not required.
PROSE = 12

_QUOTE = '"“”„«»'
_PIECE = re.compile(
    rf"(?P<minus>-(?=[^\W\d]|\d{{4}}\b|[{_QUOTE}])|NOT +)?"
    rf"(?:(?P<field>(?ai:site|tag|title|after|before)):(?=\S))?"
    rf"(?:[{_QUOTE}](?P<phrase>[^{_QUOTE}]*)[{_QUOTE}]|(?P<word>\S+))"
)
_DATE = r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?"


class Clause(NamedTuple):
    kind: str  # word, phrase, site, tag, title, after or before
    text: str  # for a date, YYYYMMDD
    typed: str  # with its operator


class Query(NamedTuple):
    """A page needs one clause of each of `required`, and none of `excluded`.

    It needs one of `words` too, unless a required phrase has already found it.
    """

    words: tuple[str, ...]
    required: tuple[tuple[Clause, ...], ...]
    excluded: tuple[Clause, ...]

    @property
    def demanded(self) -> list[str]:
        """The text of `required` that is scored and highlighted, as `words` are."""
        wanted = (clause for choices in self.required for clause in choices)
        return [clause.text for clause in wanted if clause.kind not in ("site", "after", "before")]

    @property
    def sought(self) -> str:
        return " ".join([*self.words, *self.demanded])


def parse(text: str, literal: Container[str] = ()) -> Query:
    """What is typed as one of `literal` is a word, whichever operator it looks like."""
    if len(text) > MAX_QUERY:
        raise UsageError(f"A query has at most {MAX_QUERY:,} characters. Search for less.")
    runs: list[list[Clause]] = []
    excluded = []
    joining = False
    for piece in _PIECE.finditer(text.encode(errors="replace").decode()):
        if piece[0] == "OR" and runs and not joining:
            joining = True
        elif clause := _clause(piece):
            if piece[0] in literal:
                runs.append([Clause("word", piece[0], piece[0])])
            elif piece["minus"]:
                excluded.append(clause)
            elif joining:
                runs[-1].append(clause)
            else:
                runs.append([clause])
            joining = False
    return _gather(runs, excluded)


def as_begun(text: str) -> str:
    """The query with a * after its last word, if that may still be being typed."""
    last = [None, *_PIECE.finditer(text)][-1]
    is_loose = last and last["word"] and not (last["minus"] or last["field"] or last[0] == "OR")
    return f"{text}*" if is_loose and text[-1].isalnum() else text


def _clause(piece: re.Match[str]) -> Clause | None:
    text = piece["word"] or piece["phrase"]
    kind = (piece["field"] or ("word" if piece["word"] else "phrase")).lower()
    if not any(character.isalnum() for character in text):
        return None
    if kind in ("after", "before"):
        kind, text = (kind, day) if (day := _day(text)) else ("word", piece[0])
    return Clause(kind, text, piece[0])


def _day(text: str) -> str:
    """A year or a month stands for its first day."""
    match = re.fullmatch(_DATE, text)
    try:
        return f"{date(*(int(part or 1) for part in match.groups())):%Y%m%d}" if match else ""
    except ValueError:
        return ""


def _gather(runs: list[list[Clause]], excluded: list[Clause]) -> Query:
    words, sites, required = [], [], []
    for run in runs:
        kinds = {clause.kind for clause in run}
        if kinds == {"word"}:
            words += [clause.text for clause in run]
        elif kinds == {"site"}:
            sites += run  # no page is on two sites, so several mean any of them
        else:
            required.append(tuple(run))
    if len(words) >= PROSE:
        quoted = [run for run in required if {clause.kind for clause in run} == {"phrase"}]
        words += [clause.text for run in quoted for clause in run]
        required = [run for run in required if run not in quoted]
    # A part of a site narrows it, as when it is chosen among the site's facets.
    sites = [site for site in sites if not any(s.text.endswith(f".{site.text}") for s in sites)]
    return Query(tuple(words), (*required, *([tuple(sites)] if sites else [])), tuple(excluded))
