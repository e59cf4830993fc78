"""Whether this machine can set a PDF, and the cure where it cannot."""

import sys
from concurrent.futures import Future
from typing import NamedTuple

from stair.errors import StairError
from stair.processes import Pool
from stair.report.pdf import typeset
from stair.report.pdf.fonts import missing_fonts

PANGO_CURES = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-x86_64-pango, in MSYS2",
}
PANGO_CURE = "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
# A letter of Latin, Greek, Cyrillic, Hebrew, Arabic, Devanagari, Thai, Han, kana and Hangul.
SAMPLE = "a α ж א ع क ก 語 あ 한"


class Check(NamedTuple):
    ok: bool
    detail: str  # what was found, or the cause and the cure


def require_pango(loading: Future[None]) -> None:
    """`loading` is a worker's call of `typeset.load`."""
    if error := loading.exception():
        cause = str(error).partition("\n")[0].partition(":")[0]
        cure = PANGO_CURES.get(sys.platform, PANGO_CURE)
        raise StairError(
            f"A PDF needs the Pango library, and WeasyPrint did not load ({cause}).\n"
            f"Install it with `{cure}`, or write .html, .epub or .md, which do without."
        )


def check_pango(pool: Pool) -> Check:
    try:
        require_pango(pool.submit(typeset.load))
    except StairError as error:
        return Check(False, str(error))
    return Check(True, "WeasyPrint and Pango load.")


def check_fonts(pool: Pool) -> Check:
    """A lack only matters to reports that quote such scripts."""
    job = pool.submit(typeset.set_piece, SAMPLE, {})
    if job.exception():
        return Check(False, "Fonts cannot be tried until Pango is installed.")
    missing = missing_fonts(job.result().unprinted)
    return Check(not missing, "\n".join(missing) or "Every common script can be printed.")
