"""What a caller learns of a book that has been written. It is light to import."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ReportedArticle:
    url: str
    title: str
    group: str
    words: int = 0  # as printed; none for a page that is only quoted


@dataclass(frozen=True)
class ReportedPassage:
    text: str
    url: str


@dataclass(frozen=True)
class ReportedOpinion(ReportedPassage):
    aspect: str


@dataclass(frozen=True)
class ReportedOpinions:
    """The best first."""

    favourable: tuple[ReportedOpinion, ...]
    critical: tuple[ReportedOpinion, ...]


@dataclass(frozen=True)
class Report:
    """The articles are in the book's order."""

    path: Path
    topic: str
    articles: tuple[ReportedArticle, ...]
    pages: int | None = None  # of a PDF
    summary: tuple[ReportedPassage, ...] = ()
    opinions: ReportedOpinions | None = None  # if they were asked for
