from stair.report.pdf.checks import check_fonts as check_fonts
from stair.report.pdf.checks import check_pango as check_pango
