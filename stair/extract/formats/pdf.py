"""A PDF as a page: its runs of text, less the running heads, in reading order, as blocks."""

import re
from collections import Counter
from contextlib import closing
from itertools import groupby

import pypdfium2

from stair.errors import DroppedError
from stair.extract.fields import iso_date, keyword_tags, opening_words, tidy
from stair.extract.formats.pdf_blocks import Typescript
from stair.extract.formats.pdf_margins import without_margins
from stair.extract.formats.pdf_order import lines_of
from stair.extract.formats.pdf_runs import Run, runs_of
from stair.extract.result import Extracted
from stair.model import Body, Page
from stair.model.document import Document
from stair.text.language import language_of

MAX_PDF_PAGES = 5_000
STAMPS = 2  # the different lines that a scanner may print on its pictures: its name and a number

# What programs put where the author gave no title: a file's name, a default, or an address.
_NO_TITLE = re.compile(
    r"^(microsoft \w+ - |[a-z]:\\|\w+:/|about:|/)|\.[a-z][a-z\d]{1,4}$|^[\W\d]*$|^\S*[_\d]\S*$"
    r"|^\W*(untitled|no title|unknown|unbenannt|sans titre|sin título|powerpoint presentation)\b"
    r"|^(new |word )?(document|dokument|title|slide|layout|print|presentation|book|draft) ?\d*$",
    re.IGNORECASE,
)


def read(url: str, body: Body) -> Extracted:
    return Extracted(read_pdf(url, body.data))


def read_pdf(url: str, data: bytes) -> Page:
    about, pages, pictured = _contents(data)
    sizes = Counter[float]()
    for run in (run for runs in pages for run in runs):
        sizes[run.size] += len(run.text) * (1 if run.monospace else 10)  # code is set smaller
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    level = without_margins([_level(runs) for runs in pages], body_size)
    if (
        pictured
        and len({run.text.strip("0123456789 ") for runs in pages for run in runs}) <= STAMPS
    ):
        raise DroppedError(
            "scanned PDF", "its pages are pictures; add text by OCR, as ocrmypdf does"
        )
    if not any(level):
        raise DroppedError("no text", "if it is a scan, add text by OCR")
    lines = [
        line
        for number, (runs, kept) in enumerate(zip(pages, level, strict=True), 1)
        for part in (kept, *_turned(runs))
        for line in lines_of(part, number)
    ]
    script = Typescript(lines, body_size)
    title = tidy(script.headline if _NO_TITLE.search(about["Title"].strip()) else about["Title"])
    document = Document(tuple(script.blocks(title)))
    page = Page(
        url,
        title=title or opening_words(document.text),
        tags=keyword_tags([about["Keywords"]], []),
        language=language_of(document.text),
        author=tidy(about["Author"]),
        published=iso_date(about["CreationDate"]),
    )
    return page.with_document(document)


def _contents(data: bytes) -> tuple[dict[str, str], list[list[Run]], bool]:
    """Its metadata, each page's runs, and whether the first page is a picture."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise DroppedError("too large", f"over {MAX_PDF_PAGES:,} pages")
            return pdf.get_metadata_dict(), [_runs(page) for page in pdf], _is_picture(pdf[0])
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise DroppedError("unreadable PDF", str(error)) from None


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(2 * area > page.get_width() * page.get_height())


def _runs(page: pypdfium2.PdfPage) -> list[Run]:
    with closing(page), closing(page.get_textpage()) as text_page:
        return [run for run in runs_of(text_page) if run.text.strip()]


def _level(runs: list[Run]) -> list[Run]:
    """Those that run the way most of the page's text does."""
    turns = Counter[int]()
    for run in runs:
        turns[run.turn] += len(run.text)
    usual = max(turns, key=turns.__getitem__, default=0)
    return [run for run in runs if run.turn == usual]


def _turned(runs: list[Run]) -> list[list[Run]]:
    """The rest, such as a stamp up the margin, which is no heading however large."""
    usual = _level(runs)[:1]
    others = sorted((run for run in runs if run.turn != usual[0].turn), key=lambda run: run.turn)
    return [
        [run._replace(size=min(run.size, 8), bold=False) for run in same]
        for _, same in groupby(others, lambda run: run.turn)
    ]
