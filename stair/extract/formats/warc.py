"""The pages in a WARC file, as other crawlers and `wget --warc-file` write them."""

from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from warcio.archiveiterator import ArchiveIterator

from stair.errors import DroppedError
from stair.extract.formats.rows_fields import utc_time
from stair.model import Body


class Capture(NamedTuple):
    """One response. `body` is the reason instead when it holds no page."""

    url: str
    body: Body | DroppedError
    fetched: str = ""


def read_warc(file: IO[bytes], max_bytes: int) -> Iterator[Capture]:
    """Where the file itself is broken, the last capture says so, and has no address."""
    try:
        for record in ArchiveIterator(file):
            url = record.rec_headers.get_header("WARC-Target-URI") or ""
            if record.rec_type in ("response", "resource") and url.startswith("http"):
                yield _capture(url, record, max_bytes)
    except Exception as error:  # warcio's errors share no narrower base
        yield Capture("", DroppedError("not a whole WARC file", str(error)[:80]))


def _capture(url: str, record: Any, max_bytes: int) -> Capture:
    headers = record.http_headers or record.rec_headers
    status = record.http_headers.get_statuscode() if record.http_headers else "200"
    if status != "200":
        return Capture(url, DroppedError(f"HTTP {status}"))
    data = record.content_stream().read(max_bytes + 1)
    if len(data) > max_bytes:
        return Capture(url, DroppedError("too large"))
    record.raw_stream.read()
    if record.length and record.raw_stream.tell() < record.length:
        return Capture(url, DroppedError("cut short"))
    names = ("Content-Type", "ETag", "Last-Modified")
    body = Body(data, *(headers.get_header(name, "") for name in names))
    return Capture(url, body, utc_time(record.rec_headers.get_header("WARC-Date", "")))
