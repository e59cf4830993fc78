"""Content that a browser or a script puts in its place: streamed parts, shadow trees, pictures."""

import re
from itertools import islice

from stair.extract.fields import printable
from stair.extract.html.dom import Element, Tree, blank, fill

MAX_FALLBACK = 100  # elements

# React's calls, which name a placeholder and the hidden part that is to replace it.
_SWAP = re.compile(r"""\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']""")


def place_streamed_parts(tree: Tree) -> None:
    elements = tree.by_id()
    calls = [call for script in tree.all("script") for call in _SWAP.findall(script.text or "")]
    pairs = [(two, one) if kind == "S" else (one, two) for kind, one, two in calls]
    # Where the calls are elsewhere, a part has the number of its placeholder.
    pairs += ((name, re.sub("[BP]:", "S:", name)) for name in elements if re.search("[BP]:", name))
    for place_name, part_name in pairs:
        place, part = elements.get(place_name), elements.get(part_name)
        if place is None or part is None or part in place.iterancestors():
            continue
        if place.tag == "template":  # and so not filled yet
            if "P:" not in place_name:
                _drop_fallback(place)
            fill(place, part)


def _drop_fallback(placeholder: Element) -> None:
    """What shows while the part loads lies between the placeholder and its boundary's end."""
    fallback, depth = [], 1
    for sibling in islice(placeholder.itersiblings(), MAX_FALLBACK):
        if edge := sibling.get("data-suspense"):
            depth += -1 if edge.startswith("/") else 1
        if depth == 0:
            break
        fallback.append(sibling)
    else:
        return
    placeholder.tail = None
    for element in fallback:
        blank(element)
        element.tail = None


def open_shadow_roots(tree: Tree) -> None:
    """A host shows its shadow tree, and its own children only where that has slots for them."""
    templates = reversed(tree.all("template"))
    shadows = (one for one in templates if one.get("shadowrootmode") or one.get("shadowroot"))
    for host, shadow in {next(one.iterancestors()): one for one in shadows}.items():
        slots = {slot.get("name", ""): slot for slot in reversed(list(shadow.iter("slot")))}
        given: dict[str, Element] = {"": host.makeelement("span")}
        for child in list(host):
            if child is not shadow:
                given.setdefault(child.get("slot", ""), host.makeelement("span")).append(child)
        given[""].text = printable(f"{host.text or ''}{shadow.tail or ''}")
        for name, slot in slots.items():
            if name in given and (len(given[name]) or (given[name].text or "").strip()):
                fill(slot, given[name])
            slot.tag = "span"
        host.text, shadow.tail, shadow.tag = None, None, "span"


def show_fallback_pictures(tree: Tree) -> None:
    """Put the picture from each <noscript> in place of the stand-in that a script would replace."""
    for noscript in tree.all("noscript"):
        images = list(islice(noscript.iter("img"), 2))
        if len(images) != 1 or noscript.find(".//p") is not None:
            continue
        figure = next(noscript.iterancestors("figure"), None)
        before = noscript.getprevious()
        if figure is not None and list(islice(figure.iter("noscript"), 2)) == [noscript]:
            stand_ins = [other for other in figure.iter("img") if other is not images[0]]
        else:
            stand_ins = [before] if before is not None and before.tag == "img" else []
        for stand_in in stand_ins:
            blank(stand_in)
        images[0].tail = None
        noscript.addprevious(images[0])
