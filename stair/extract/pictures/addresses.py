"""The address of each picture in a page, however lazily the page loads it."""

import re
from itertools import islice

from stair.extract.fields import printable, tidy
from stair.extract.html.addresses import Resolver
from stair.extract.html.dom import Element
from stair.extract.pictures.diagrams import diagram_address

WANTED_WIDTH = 750  # pixels: about 140 to the inch, across a page's text
MAX_ICON_SIDE = 40

MAX_SOURCES = 4
LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-url", "src")
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")

# An address may hold commas, so only one that ends a word parts the candidates.
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+(?:\.\d+)?)([wx]))?")
_PLACEHOLDER = re.compile(r"\b(blank|spacer|pixel|placeholder|transparent|1x1)\.(gif|png|svg)$")
_DECORATION = re.compile(r"\b(avatar|emoji|icon|logo|smiley)\b")


def address_of(picture: Element, resolve: Resolver) -> str:
    """That of an <img>, <object> or <svg>, or "" if it is only a decoration."""
    if _is_decoration(picture):
        return ""
    if picture.tag == "svg":
        return diagram_address(picture)
    if picture.tag == "object":  # as DocBook shows its diagrams
        is_image = picture.get("type", "").startswith("image/") and picture.get("data")
        return resolve.whole(picture.get("data", "")) if is_image else ""
    candidates = [one for one in map(str.strip, _candidates(picture)) if one]
    # Beside another address, a picture in the page itself is only a stand-in.
    own = next((printable(one) for one in candidates if one.startswith("data:image/")), "")
    urls = (resolve.whole(one) for one in candidates if not one.startswith("data:"))
    return next((url for url in urls if url and not _PLACEHOLDER.search(url)), own)


def label_of(picture: Element) -> str:
    return tidy(picture.get("alt") or picture.get("aria-label") or picture.findtext("title") or "")


def _is_decoration(image: Element) -> bool:
    sides = (image.get(side, "").removesuffix("px") for side in ("width", "height"))
    is_lazy = any(name.startswith("data-") and "src" in name for name in image.attrib)
    is_small = any(len(s) < 3 and s.isdecimal() and int(s) <= MAX_ICON_SIDE for s in sides)
    # A lazy picture may declare the size of its stand-in.
    return (is_small and not is_lazy) or bool(_DECORATION.search(image.get("class", "")))


def _candidates(image: Element) -> list[str]:
    """The best first."""
    picture = next(image.iterancestors("picture"), None)
    sources = list(islice(picture.iter("source"), MAX_SOURCES)) if picture is not None else []
    width = image.get("width", "")
    shown = int(width) if width.isdecimal() and len(width) < 6 else WANTED_WIDTH // 2
    own = [image.get(name, "") for name in LAZY_SOURCES]
    sets = [_pick(one.get(name, ""), shown) for one in (image, *sources) for name in SOURCE_SETS]
    best = len(SOURCE_SETS)
    # A set of densities leaves out the plain picture, which may be wide enough.
    if shown >= WANTED_WIDTH and image.get("srcset", "").rstrip().endswith("x"):
        best = 0
    return sets[:best] + own + sets[best:]


def _pick(srcset: str, shown: int) -> str:
    """The smallest candidate that is wide enough, or else the widest."""
    if not srcset or "data:" in srcset:
        return ""
    widths: dict[str, float] = {
        url: float(size or 1) * (1 if unit == "w" else shown)
        for url, size, unit in _CANDIDATE.findall(srcset.strip(", \n\t"))
    }
    if wide := [url for url, width in widths.items() if width >= WANTED_WIDTH]:
        return min(wide, key=widths.__getitem__)
    return max(widths, key=widths.__getitem__, default="")
