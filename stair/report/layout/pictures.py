"""The pictures that a book prints: their names, their size on the page and their weight."""

import hashlib
import io
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from stair.errors import DroppedError
from stair.model import Image
from stair.processes import Pool

SUFFIXES = {"image/jpeg": "jpg", "image/png": "png", "image/svg+xml": "svg"}
PIXELS_PER_EM = 18  # about 120 to the inch
# In ems. A figure that is too tall for the rest of a page leaves that much blank.
MAX_HEIGHT = 18
# Twenty articles and their fonts stay under 10 MB.
BYTES_PER_ARTICLE = 350_000
MIN_BYTES = 20 * BYTES_PER_ARTICLE
JPEG_QUALITY = 72


def name_of(image: Image) -> str:
    return f"images/{hashlib.sha256(image.data).hexdigest()[:20]}.{SUFFIXES[image.media_type]}"


def width_of(image: Image) -> float:
    """In ems."""
    return min(image.width / PIXELS_PER_EM, MAX_HEIGHT * image.width / max(image.height, 1))


def gather(
    urls: Iterable[str], stored: Callable[[str], Image | None], articles: int, pool: Pool
) -> dict[str, Image]:
    """By address, those that are stored or held in the address, within the book's allowance."""
    urls = list(dict.fromkeys(urls))
    decoding = {url: pool.submit(_decode, url) for url in urls if url.startswith("data:")}
    found = {url: image for url in urls if url not in decoding and (image := stored(url))}
    for url, job in decoding.items():
        with suppress(DroppedError):
            found[url] = job.result()
    weights = [_weight(image) for image in found.values()]
    most = _fair_share(weights, max(BYTES_PER_ARTICLE * articles, MIN_BYTES))
    return {url: _lighten(image, most) for url, image in found.items()}


def _decode(url: str) -> Image:
    from stair.extract.pictures.prepare import embedded_image

    return embedded_image(url)


def _fair_share(needs: Sequence[float], total: float) -> float:
    """The most that one may have, when what the modest leave over goes to the others."""
    for served, need in enumerate(sorted(needs)):
        if need > (share := total / (len(needs) - served)):
            return share
        total -= need
    return math.inf


def _weight(image: Image) -> int:
    """WeasyPrint copies a JPEG, but unpacks a PNG's palette, which can double it."""
    return len(image.data) * {"image/jpeg": 1, "image/png": 2}.get(image.media_type, 0)


def _lighten(image: Image, most: float) -> Image:
    """It has fewer pixels, but keeps its size on the page."""
    if _weight(image) <= most:
        return image
    import PIL.Image

    stored = PIL.Image.open(io.BytesIO(image.data))
    source, scale = stored.convert("RGBA" if stored.has_transparency_data else "RGB"), 1.0
    while _weight(image) > most and scale * min(source.size) > 1:
        scale *= 0.95 * math.sqrt(most / _weight(image))
        size = math.ceil(source.width * scale), math.ceil(source.height * scale)
        source.resize(size).save(data := io.BytesIO(), stored.format, quality=JPEG_QUALITY)
        image = image._replace(data=data.getvalue())
    return image
