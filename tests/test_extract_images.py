"""Fetched pictures are sniffed, scaled and made safe."""

import random
import struct
import zlib
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from stair.errors import DroppedError
from stair.extract.pictures.prepare import prepare_image

URL = "https://shore.example/picture"


def saved(picture, kind, **options):
    out = BytesIO()
    picture.save(out, kind, **options)
    return out.getvalue()


def photograph(width, height):
    return Image.frombytes("RGB", (width, height), random.Random(1).randbytes(3 * width * height))


def png_claiming(width, height):
    data = saved(Image.new("1", (100, 100)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def svg(inside, size='width="200" height="100"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {size}>{inside}</svg>".encode()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photograph_becomes_a_jpeg_of_printed_size(kind):
    image = prepare_image(URL, saved(photograph(2_000, 200), kind))
    assert (image.media_type, image.width, image.height) == ("image/jpeg", 1_000, 100)
    assert Image.open(BytesIO(image.data), formats=["JPEG"]).size == (1_000, 100)


@pytest.mark.parametrize(
    ("picture", "kind", "shade"),
    [
        (Image.new("RGBA", (200, 100), (0, 0, 0, 0)), "PNG", 255),
        (Image.new("P", (200, 100)), "GIF", 0),
        (Image.new("I;16", (200, 100), 128 * 256), "PNG", 128),
    ],
)
def test_a_diagram_stays_sharp_on_white(picture, kind, shade):
    image = prepare_image(URL, saved(picture, kind))
    assert Image.open(BytesIO(image.data), formats=["PNG"]).getpixel((0, 0)) == (shade,) * 3


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    image = prepare_image(URL, saved(photograph(200, 100), "JPEG", exif=exif))
    assert (image.width, image.height) == (100, 200)


REUSED = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (saved(Image.new("P", (1, 1)), "GIF"), "icon"),
        (saved(Image.new("RGB", (48, 48)), "PNG"), "icon"),
        (svg("", 'viewBox="0 0 24 24"'), "icon"),
        (png_claiming(6_000, 5_001), "image too large"),
        (png_claiming(40_000, 25_000), "image too large"),
        (svg(f'<path id="g0"/>{REUSED}'), "image too large"),
        (svg('<g id="a"><use href="#a"/></g>'), "image too large"),
        (saved(photograph(100, 100), "JPEG")[:100], "unreadable image"),
        (saved(photograph(100, 100), "TIFF"), "unreadable image"),
        (b"<html><p>Not found</p></html>", "unreadable image"),
        (b"", "unreadable image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_worth_printing_is_dropped(data, reason):
    with pytest.raises(DroppedError) as refusal:
        prepare_image(URL, data)
    assert refusal.value.reason == reason


def test_an_svg_keeps_its_drawing_and_refers_to_nothing_outside():
    inside = r"""<style>@import "outside.css";</style><script>outside()</script>
        <image href="file:///outside.png"/><use xlink:href="outside.svg#a"/>
        <foreignObject><p>outside</p></foreignObject><linearGradient id="sea"/>
        <rect fill="url(#sea)" onload="outside()" style="mask: u\72l(outside.svg)"/>
        <a href="https://outside.example/"><text>Low tide</text></a>"""
    image = prepare_image(URL, svg(inside, 'width="3in" viewBox="0 0 2 1"'))
    assert (image.media_type, image.width, image.height) == ("image/svg+xml", 288, 144)
    assert b"outside" not in image.data
    assert b'<rect fill="url(#sea)"/>' in image.data
    assert b"<text>Low tide</text>" in image.data


def test_an_svg_cannot_include_a_file(tmp_path):
    (tmp_path / "note.txt").write_text("private")
    doctype = f'<!DOCTYPE svg [<!ENTITY note SYSTEM "{(tmp_path / "note.txt").as_uri()}">]>'
    with pytest.raises(DroppedError):
        prepare_image(URL, doctype.encode() + svg("<text>&note;</text>"))


@given(st.sampled_from(["JPEG", "PNG", "GIF", "WEBP"]), st.integers(0, 200), st.binary(max_size=8))
def test_a_damaged_picture_is_printed_or_dropped(kind, at, damage):
    data = saved(photograph(80, 80), kind)
    try:
        image = prepare_image(URL, data[:at] + damage + data[at + len(damage) :])
    except DroppedError:
        return
    assert Image.open(BytesIO(image.data)).size == (image.width, image.height)
