"""Pages as references: CSL JSON for Zotero and pandoc, and BibTeX for LaTeX."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any, NamedTuple
from zlib import crc32

from stair.text.addresses import public_address, public_link, public_text

BIBTEX_HEAD = "% References exported by stair.\n"
BIBTEX_ENTRY = re.compile(r"@\w+\{\w+-[0-9a-f]{8},")
CSL_SOURCE = "stair"

_AUTHORS = re.compile(r"\s*;\s*|,?\s+(?:and|&)\s+")
_NAME_PART = re.compile(r"[^\W\d_][^\W\d_]*(?:[-'’.][^\W\d_]*)*")
_PARTICLES = {"da", "de", "del", "der", "di", "du", "la", "le", "van", "von"}
_BODIES = set(
    "the of for team staff editors editorial contributors project group news press university"
    " institute society foundation association department office agency service museum center"
    " centre company inc ltd".split()
)
_TEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}"}
)
_LONE_BRACES = str.maketrans({"{": r"\textbraceleft{}", "}": r"\textbraceright{}"})
# CSL reads these tags as formatting. A word joiner, which does not show, keeps them text.
_CSL_TAG = re.compile(r"<(?=/?(?:i|b|sub|sup|sc|span)\b)")


class Name(NamedTuple):
    family: str
    given: str = ""  # empty for an organisation, or a name that cannot be divided


class Reference(NamedTuple):
    key: str
    title: str
    authors: list[Name]
    site: str
    url: str  # empty for a local file
    published: str
    accessed: str
    language: str
    keywords: str


def as_bibtex(rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    yield BIBTEX_HEAD
    for one in map(_reference, rows):
        fields = {
            "title": f"{{{_tex(one.title)}}}",  # the braces keep its capitals
            "author": " and ".join(map(_tex_name, one.authors)),
            "organization": one.site and f"{{{_tex(one.site)}}}",
            "year": one.published[:4],
            "date": one.published,
            "url": one.url,
            "urldate": one.url and one.accessed,
            "keywords": _tex(one.keywords),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        yield f"\n@{'online' if one.url else 'misc'}{{{one.key},\n{lines}}}\n"


def as_csl_json(rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    yield "["
    for at, one in enumerate(map(_reference, rows)):
        item = {
            "id": one.key,
            "source": CSL_SOURCE,
            "type": "webpage" if one.url else "document",
            "title": _CSL_TAG.sub("<\u2060", one.title),
            "author": [n._asdict() if n.given else {"literal": n.family} for n in one.authors],
            "container-title": _CSL_TAG.sub("<\u2060", one.site),
            "issued": _date_parts(one.published),
            "URL": one.url,
            "accessed": one.url and _date_parts(one.accessed),
            "language": one.language,
            "keyword": one.keywords,
        }
        stated = {name: value for name, value in item.items() if value}
        yield f"{',' if at else ''}\n{json.dumps(stated, ensure_ascii=False)}"
    yield "\n]\n"


def _reference(row: Mapping[str, Any]) -> Reference:
    title = _plain(row["title"]) or _plain(public_address(row["url"]))
    authors, published = _authors(_plain(row["author"])), row["published"]
    return Reference(
        _key(authors[0].family if authors else title, published[:4], row["url"]),
        title,
        authors,
        _plain(row["site_name"]),
        public_link(row["url"]),
        published,
        row["fetched"][:10],
        row["language"],
        _plain(", ".join(row["tags"])),
    )


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", public_text(text)).split())


def _key(name: str, year: str, url: str) -> str:
    """It depends on this page alone, so that citations outlast a later export."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = re.findall("[a-z]+", plain.lower())
    word = next((word for word in words if word not in ("a", "an", "the")), "page")
    return f"{word[:20]}{year}-{crc32(url.encode()):08x}"


def _authors(text: str) -> list[Name]:
    """Divided only where every part reads as a person's name."""
    names: list[Name | None] = []
    for part in _AUTHORS.split(text):
        pieces = [piece.strip() for piece in part.split(",")]
        if len(pieces) == 2 and " " not in pieces[0] and _person(f"{pieces[1]} {pieces[0]}"):
            names.append(Name(*pieces))
        else:
            names += map(_person, pieces)
    if all(names):
        return list(filter(None, names))
    return [Name(text)] if text else []


def _person(text: str) -> Name | None:
    words = text.split()
    if not 2 <= len(words) <= 4 or _BODIES.intersection(text.lower().replace(".", "").split()):
        return None
    if not all(_NAME_PART.fullmatch(w) and (w[0].isupper() or w in _PARTICLES) for w in words):
        return None
    at = next((at for at, word in enumerate(words) if at and word in _PARTICLES), len(words) - 1)
    return Name(" ".join(words[at:]), " ".join(words[:at]))


def _tex(text: str) -> str:
    depths = list(accumulate((one == "{") - (one == "}") for one in f" {text}"))
    # BibTeX counts braces even after a backslash.
    escapes = _TEX if min(depths) == depths[-1] == 0 else _TEX | _LONE_BRACES
    return re.sub(r"([-'])(?=\1)", r"\1{}", text.translate(escapes))  # TeX would join -- and ''


def _tex_name(name: Name) -> str:
    return f"{_tex(name.family)}, {_tex(name.given)}" if name.given else f"{{{_tex(name.family)}}}"


def _date_parts(day: str) -> dict[str, list[list[int]]] | None:
    return {"date-parts": [[int(part) for part in day.split("-")]]} if day else None
