"""The book as a PDF. It is set in `report/pdf/`."""

from pathlib import Path

from stair.files import replacing
from stair.model import Notice
from stair.report.layout.articles import write_markup
from stair.report.layout.compose import Job
from stair.report.pdf.fonts import missing_fonts
from stair.report.pdf.markup import PdfWriter
from stair.report.pdf.typeset import CREATOR


def write(path: Path, job: Job) -> int:
    from stair.report.pdf.pieces import set_book

    write_markup(job, PdfWriter)
    bound = set_book(job)
    for text in missing_fonts(bound.unprinted):
        job.listener(Notice(text))
    with replacing(path) as draft:
        draft.write_bytes(bound.pdf)
    return bound.pages


def is_ours(path: Path) -> bool:
    """A reader that saves someone's notes in a PDF signs it as its producer, or appends to it."""
    from pypdfium2 import PdfDocument

    with PdfDocument(path) as pdf:
        facts = pdf.get_metadata_dict()
    is_made = facts["Creator"] == CREATOR and facts["Producer"].startswith("WeasyPrint")
    return is_made and path.read_bytes().count(b"\nstartxref") == 1
