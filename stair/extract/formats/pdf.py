"""The text of a PDF, in paragraphs, without its running heads and page numbers."""

import re
from collections import Counter
from contextlib import closing

import pypdfium2

from stair.errors import DroppedError
from stair.extract.credits import iso_date, keyword_tags
from stair.extract.dom import printable
from stair.extract.formats.plain import paragraphs
from stair.extract.metadata import language_of, tidy
from stair.extract.title import opening_words
from stair.model import Page

MAX_PDF_PAGES = 5_000
MIN_REPEATS = 3  # of a page's first or last line, to be a running head

# What word processors put where the author gave no title.
_NO_TITLE = re.compile(r"untitled|^microsoft \w+ - |\.(docx?|dvi|indd|pdf|qxd|tex)$", re.IGNORECASE)
# PDFium's marks for a hyphen at the end of a line.
_BROKEN_WORD = re.compile(r"[\x02\ufffe]\s*")


def read_pdf(url: str, data: bytes) -> Page:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise DroppedError("too large", f"over {MAX_PDF_PAGES:,} pages")
            about = pdf.get_metadata_dict()
            pages = [_lines(page) for page in pdf]
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise DroppedError("unreadable PDF", str(error)) from None
    lines = _without_running_heads(pages)
    text = "\n".join(paragraphs(lines))
    title = "" if _NO_TITLE.search(about["Title"]) else tidy(about["Title"])
    return Page(
        url,
        title=title or opening_words("\n".join(lines[:1])),
        text=text,
        tags=keyword_tags([about["Keywords"]], []),
        language=language_of(text),
        author=tidy(about["Author"]),
        published=iso_date(about["CreationDate"]),
    )


def _lines(page: pypdfium2.PdfPage) -> list[str]:
    with closing(page), closing(page.get_textpage()) as text_page:
        text = printable(_BROKEN_WORD.sub("", text_page.get_text_bounded()))
    return [line.strip() for line in text.splitlines() if line.strip()]


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(shape(line) for lines in pages if lines[2:] for line in {lines[0], lines[-1]})
    repeated = {line for line, count in edges.items() if count >= MIN_REPEATS} | {"0"}
    return [
        line
        for lines in pages
        for at, line in enumerate(lines)
        if 0 < at < len(lines) - 1 or shape(line) not in repeated
    ]
