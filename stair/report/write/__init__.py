"""One writer for each output format."""

from stair.report.write.formats import check_writable as check_writable
from stair.report.write.formats import ready_to_write as ready_to_write
