"""A fetched picture, checked and scaled for print."""

import warnings
from base64 import b64decode
from io import BytesIO
from urllib.parse import unquote_to_bytes

from PIL import Image as Pillow
from PIL import ImageOps

from stair.errors import DroppedError
from stair.extract.pictures.svg import clean_svg, is_stand_in
from stair.model import Image

MAX_PIXELS = 30_000_000
PRINT_SIZE = (1_000, 1_400)  # about 180 dpi across a page's text
MAX_ICON = 64  # pixels, on its longer side
MAX_RULE = 8  # on its shorter side
JPEG_QUALITY = 75
# Diagrams and screenshots blur as JPEG. They pack this well as PNG, and photographs do not.
MAX_PNG_BYTES_A_PIXEL = 0.25

# Only what browsers show: some of Pillow's other readers run outside programs.
RASTER_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP")


def prepare_image(url: str, data: bytes) -> Image:
    """A JPEG, PNG or safe SVG, whatever the address says that it is, or DroppedError."""
    if data[:1_000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        svg, width, height = clean_svg(data)
        _refuse_icon(width, height)
        return Image(url, "image/svg+xml", svg, width, height)
    try:
        # Pillow warns of odd metadata, and of sizes that we refuse in any case.
        with warnings.catch_warnings(action="ignore"):
            source = Pillow.open(BytesIO(data), formats=RASTER_FORMATS)
            picture = _for_print(source)
    except Pillow.DecompressionBombError:
        raise _too_large() from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise DroppedError("unreadable image") from None
    if source.format != "JPEG":
        png = _encode(picture, "PNG", compress_level=3)
        if len(png) <= MAX_PNG_BYTES_A_PIXEL * picture.width * picture.height:
            return Image(url, "image/png", png, *picture.size)
    return Image(url, "image/jpeg", _encode(picture, "JPEG", quality=JPEG_QUALITY), *picture.size)


def embedded_image(address: str) -> Image:
    """The picture in a `data:` address, as `prepare_image` gives it, or DroppedError."""
    kind, _, payload = address.partition(",")
    try:
        data = unquote_to_bytes(payload)
        data = b64decode(data + b"==") if kind.endswith(";base64") else data
    except ValueError:
        raise DroppedError("unreadable image") from None
    image = prepare_image(address, data)
    if image.media_type == "image/svg+xml" and is_stand_in(image.data):
        raise DroppedError("icon")
    return image


def _for_print(picture: Pillow.Image) -> Pillow.Image:
    """Scaled, upright and on white. Only the header has been read so far."""
    if picture.width * picture.height > MAX_PIXELS:
        raise _too_large()
    _refuse_icon(*picture.size)
    if picture.mode == "I;16":
        picture = picture.point(lambda level: level / 256)
    if picture.mode not in ("RGB", "RGBA", "CMYK") or "transparency" in picture.info:
        picture = picture.convert("RGBA")  # a palette cannot be scaled smoothly
    picture.thumbnail(PRINT_SIZE, reducing_gap=1.5)
    upright = ImageOps.exif_transpose(picture).convert("RGBA")
    paper = Pillow.new("RGB", upright.size, "white")
    paper.paste(upright, mask=upright)
    return paper


def _refuse_icon(width: int, height: int) -> None:
    if max(width, height) <= MAX_ICON or min(width, height) <= MAX_RULE:
        raise DroppedError("icon")


def _too_large() -> DroppedError:
    return DroppedError("image too large", f"over {MAX_PIXELS:,} pixels")


def _encode(picture: Pillow.Image, kind: str, **options: int) -> bytes:
    out = BytesIO()
    picture.save(out, kind, **options)
    return out.getvalue()
