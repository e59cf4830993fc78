"""Words that markup would part from their sentence, or run into it."""

from stair.extract.fields import printable
from stair.extract.html.dom import Tree, blank, fill, raw_text

_SIDENOTES = "//p//*[self::span or self::small][@class='sidenote' or @class='marginnote']"


def close_up_ruby(tree: Tree) -> None:
    """The spaces that indent a ruby's parts would split its word."""
    for ruby in tree.all("ruby"):
        ruby.text = printable(ruby.text or "").strip()
        for part in ruby.iterdescendants():
            part.tail = printable(part.tail or "").strip()


def read_checklists(tree: Tree) -> None:
    """Labels are not read, but recipes and task lists set each item as one."""
    boxes = (one for one in tree.all("input") if one.get("type") == "checkbox")
    for item in {next(box.iterancestors("li"), None) for box in boxes}:
        for label in () if item is None else list(item.iter("label")):
            if any(map(str.isalnum, raw_text(label))):
                label.tag = "span"


def move_sidenotes(tree: Tree) -> None:
    """A note that is written in the middle of its sentence becomes a footnote."""
    for number, sidenote in reversed(list(enumerate(tree.root.xpath(_SIDENOTES), 1))):
        note, name = tree.root.makeelement("div"), f"sidenote-{number}"
        fill(note, sidenote)
        note.tag = "div"
        note.set("id", name)
        next(sidenote.iterancestors("p")).addnext(note)
        blank(sidenote)
        sidenote.tag, sidenote.text = "a", f"[{number}]"
        sidenote.set("href", f"#{name}")
