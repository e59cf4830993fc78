"""Cut a page's own tree down to its main content, so that print keeps all of its structure."""

from itertools import zip_longest

from lxml import etree

from stair.extract.code import code_text
from stair.extract.dom import Element, blank, printable
from stair.extract.embedded import promote_diagrams
from stair.extract.figures import make_figures
from stair.extract.hints import Hint
from stair.extract.layout import BOX_TAGS, UNREAD_TAGS, Block, Box
from stair.extract.parsed import ParsedPage
from stair.extract.pictures.addresses import promote_fallbacks, promote_objects, resolve_pictures


def prune(document: ParsedPage, embedded: bool = False) -> Element:
    """The content's element, with its pictures and their captions. This uses the document up."""
    layout, content = document.layout, document.content
    root = content.root.element
    unwanted = {block for block in layout.blocks if block.box in content.boxes}
    _erase(document, unwanted.difference(content.blocks))
    promote_fallbacks(root)
    captions, noise = _captions_and_noise(document)
    for element in (*layout.unread, *(box.element for box in noise)):
        blank(element)
    for box in content.boxes:
        if box.tag not in BOX_TAGS:
            box.element.tag = "div"  # a custom element that begins a line
    for pre in list(root.iter("pre")):
        text = printable(code_text(pre))
        pre[:], pre.text = [], text
    promote_objects(root)
    if embedded:
        promote_diagrams(root)
    etree.strip_elements(root, *UNREAD_TAGS, with_tail=False)
    resolve_pictures(root, document.base, embedded)
    make_figures(captions, content)
    return root


def _captions_and_noise(document: ParsedPage) -> tuple[list[Box], list[Box]]:
    """The outermost boxes that the text leaves out. Print keeps the captions among them."""
    quiet = document.content.boxes
    captions: list[Box] = []
    noise: list[Box] = []
    in_caption: set[Box] = set()
    for box in document.layout.boxes:
        if box.parent in in_caption:
            # A figure's buttons go, but its picture may lie under any name.
            is_control = box.hint in (Hint.CLUTTER, Hint.HIDDEN) and box.tag != "figcaption"
            if box.tag == "noscript" or (is_control and box.element.find(".//img") is None):
                noise.append(box)
            in_caption.add(box)
        elif box.parent in quiet and box not in quiet:
            (captions if box.hint is Hint.CAPTION else noise).append(box)
            if box.hint is Hint.CAPTION:
                in_caption.add(box)
    return captions, noise


def _erase(document: ParsedPage, unwanted: set[Block]) -> None:
    """Empty these blocks of their text and of linked pictures. The shells go later."""
    if not unwanted:
        return
    root = document.content.root
    blocks = document.layout.blocks[root.start : root.end]
    following = {
        (block.until, "end" if block.until is block.box.element else "start"): after
        for block, after in zip_longest(blocks, blocks[1:])
    }
    current: Block | None = blocks[0]
    thumbnails: list[Element] = []
    for event, element in etree.iterwalk(root.element, events=("start", "end")):
        current = following.get((element, event), current)
        if current is None or current not in unwanted:
            continue
        if event == "end":
            element.tail = None
        else:
            element.text = None
            thumbnails += element.iter("img") if element.tag == "a" and current.linked else ()
    for image in thumbnails:
        blank(image)
