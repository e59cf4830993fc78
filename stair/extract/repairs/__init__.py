"""Changes to a page's tree that show what a browser and the page's scripts would show."""

import re

from stair.extract.html.dom import Tree, parse
from stair.extract.repairs import formulas, panels, scripted, text

_SUSPENSE = re.compile(rb"<!--(/?\$[?!]?)-->")
_RUBY_PART = re.compile(rb"<r[bpt][\s>]")


def parse_as_shown(data: bytes) -> Tree:
    """An XPath over a whole page is slow, so each runs only where the source has a sign of need."""
    if is_streamed := b"<!--$?-->" in data:  # the parser drops comments
        data = _SUSPENSE.sub(rb'<template data-suspense="\1"></template>', data)
    if b"</ruby>" in data:  # the end tags of its parts are optional, which libxml2 does not know
        data = _RUBY_PART.sub(rb"</rp></rt></rb>\g<0>", data)
    tree = Tree(parse(data))
    if is_streamed:
        scripted.place_streamed_parts(tree)
    scripted.open_shadow_roots(tree)
    scripted.show_fallback_pictures(tree)
    if b"tablist" in data or b"tab-pane" in data or b"tabpanel" in data:
        panels.label_tabs(tree, panels.marked_tabs(tree))
    panels.label_tabs(tree, panels.plain_tabs(tree))
    panels.unfold(tree, has_controls=b"aria-controls" in data)
    text.close_up_ruby(tree)
    text.read_checklists(tree)
    if b"sidenote" in data or b"marginnote" in data:
        text.move_sidenotes(tree)
    formulas.expose_formulas(tree)
    return tree
