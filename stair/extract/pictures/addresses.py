"""The address of each picture in a page, however lazily the page loads it."""

import re
from itertools import islice

from stair.extract.dom import Element, blank, is_alone, printable
from stair.net.urls import normalise

MAX_PICTURES = 60
WANTED_WIDTH = 1_000  # pixels: enough for the width of a printed page
MAX_ICON_SIDE = 40
MAX_VALUE = 20  # characters

MAX_SOURCES = 4
LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-url", "src")
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")

# An address may hold commas, so only one that ends a word parts the candidates.
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+(?:\.\d+)?)([wx]))?")
_PLACEHOLDER = re.compile(r"\b(blank|spacer|pixel|placeholder|transparent|1x1)\.(gif|png|svg)$")
_DECORATION = re.compile(r"\b(avatar|emoji|icon|logo|smiley)\b")


def promote_fallbacks(root: Element) -> None:
    """Put the picture from each <noscript> in place of the stand-in that a script would replace."""
    for noscript in list(root.iter("noscript")):
        if (image := noscript.find(".//img")) is None:
            continue
        figure = next(noscript.iterancestors("figure"), None)
        before = noscript.getprevious()
        if figure is not None and list(islice(figure.iter("noscript"), 2)) == [noscript]:
            stand_ins = [other for other in figure.iter("img") if other is not image]
        else:
            stand_ins = [before] if before is not None and before.tag == "img" else []
        for stand_in in stand_ins:
            blank(stand_in)
        image.tail = None
        noscript.addprevious(image)


def promote_objects(root: Element) -> None:
    """DocBook shows its diagrams by <object>."""
    for element in root.xpath(".//object[starts-with(@type, 'image/')][@data]"):
        address = printable(element.get("data"))
        element.clear(keep_tail=True)
        element.tag = "img"
        element.set("src", address)


def resolve_pictures(root: Element, base: str, embedded: bool) -> None:
    """Give each <img> its best absolute address, or take it out. `embedded` allows `data:` too."""
    urls: set[str] = set()
    for image in list(root.iter("img")):
        url = None if _is_decoration(image) else _best_address(image, base, embedded)
        alt = printable(image.get("alt", ""))
        if url and url not in urls and len(urls) < MAX_PICTURES:
            urls.add(url)
            image.clear(keep_tail=True)
            image.attrib.update({"src": url, "alt": alt})
        elif "emoji" in image.get("class", "") or _is_value(image):
            image.tag, image.text = "span", alt
        else:
            blank(image)


def _is_decoration(image: Element) -> bool:
    sides = (image.get(side, "").removesuffix("px") for side in ("width", "height"))
    is_lazy = any(name.startswith("data-") and "src" in name for name in image.attrib)
    is_small = any(len(s) < 3 and s.isdecimal() and int(s) <= MAX_ICON_SIDE for s in sides)
    # A lazy picture may declare the size of its stand-in.
    return (is_small and not is_lazy) or bool(_DECORATION.search(image.get("class", "")))


def _is_value(icon: Element) -> bool:
    """A tick or a cross may be all that a cell says."""
    holder = icon
    while holder.tag != "td" and is_alone(holder) and (parent := holder.getparent()) is not None:
        holder = parent
    return holder.tag == "td" and len(icon.get("alt", "")) <= MAX_VALUE


def _best_address(image: Element, base: str, embedded: bool) -> str | None:
    picture = next(image.iterancestors("picture"), None)
    sources = list(islice(picture.iter("source"), MAX_SOURCES)) if picture is not None else []
    candidates = [_pick(image.get(name, "")) for name in SOURCE_SETS]
    candidates += [image.get(name, "") for name in LAZY_SOURCES]
    candidates += [_pick(source.get(name, "")) for source in sources for name in SOURCE_SETS]
    urls = (normalise(candidate, base) for candidate in candidates if candidate.strip())
    # Beside another address, a picture in the page itself is only a stand-in.
    own = (one for one in candidates if embedded and one.startswith("data:image/"))
    fallback = next(map(printable, own), None)
    return next((url for url in urls if url and not _PLACEHOLDER.search(url)), fallback)


def _pick(srcset: str) -> str:
    """The smallest candidate that is wide enough, or else the widest. Twice the density will do."""
    if "data:" in srcset:
        return ""
    widths = {
        url: float(size or 1) * (1 if unit == "w" else WANTED_WIDTH / 2)
        for url, size, unit in _CANDIDATE.findall(srcset.strip(", \n\t"))
    }
    wide = [url for url, width in widths.items() if width >= WANTED_WIDTH]
    return (
        min(wide, key=widths.__getitem__)
        if wide
        else max(widths, key=widths.__getitem__, default="")
    )
