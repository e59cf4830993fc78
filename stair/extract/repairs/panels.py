"""Tabs and accordions: each panel is shown, under its label as a <summary>."""

import re
from collections import defaultdict
from itertools import islice

from stair.extract.fields import printable, tidy
from stair.extract.html.dom import HEADINGS, Element, Tree, blank, text_of
from stair.extract.html.hints import FOLDED

MAX_PANELS = 500
REACH = 3  # levels, from a control out to the box that stands beside its panel

_TABS = "descendant::*/@*[.='tab' or .='pill'][name()='role' or contains(name(), 'toggle')]/.."
_TAB_NAME = re.compile(r"(?<![a-z])tab(?:s|links?)?(?![a-z])")
_PANEL_NAMES = ("aria-controls", "data-bs-target", "data-target", "href")
_NO_LABEL = re.compile(r"(show|read|see|view|load) (more|less|all)|expand|collapse|toggle", re.I)


def marked_tabs(tree: Tree) -> list[Element]:
    """As ARIA and Bootstrap mark them."""
    return list(tree.root.xpath(_TABS))


def plain_tabs(tree: Tree) -> list[Element]:
    """The labels of hidden radio buttons, and buttons that are only named as tabs."""
    radios = {one.get("id") for one in tree.all("input") if one.get("type") == "radio"} - {None}
    labels = [label for label in tree.all("label") if label.get("for") in radios]
    return labels + list(filter(_is_named_as_tab, tree.all("button")))


def label_tabs(tree: Tree, all_tabs: list[Element]) -> None:
    rows: dict[Element, list[Element]] = defaultdict(list)
    for tab in all_tabs[:MAX_PANELS]:
        around = islice(tab.iterancestors(), REACH)
        lists = (one for one in around if one.get("role") == "tablist" or one.tag == "ul")
        rows[next(lists, next(tab.iterancestors(), tab))].append(tab)
    elements = tree.by_id() if rows else {}
    for row, tabs in rows.items():
        named = [_named_panel(tab, elements) for tab in tabs]
        panels = _panels_in_order(row, tabs) if all(one is None for one in named) else named
        for tab, panel in zip(tabs, panels, strict=False):
            if panel is not None and _show(panel, tab):
                label = tree.root.makeelement("summary")
                label.text, label.tail, panel.text = tidy(text_of(tab)), _own_text(panel), None
                panel.insert(0, label)
                blank(tab)


def unfold(tree: Tree, has_controls: bool) -> None:
    buttons = tree.all("button")
    toggles = [
        button
        for button in buttons
        if button.get("aria-expanded") or any(map(FOLDED.search, button.values()))
    ]
    if has_controls:
        toggles += tree.root.xpath("descendant::*/@aria-controls/parent::*[not(@role='tab')]")
    toggles = list(dict.fromkeys(toggles))[:MAX_PANELS]
    elements = tree.by_id() if toggles else {}
    for toggle in toggles:
        panel = _named_panel(toggle, elements)
        panel = _next_box(toggle) if panel is None else panel
        if panel is None or not _show(panel, toggle) or toggle.tag not in ("a", "button"):
            continue
        if _is_title(toggle) or toggle.find(".//p") is not None:
            toggle.tag = "span"
        elif _NO_LABEL.search(text_of(toggle)):
            blank(toggle)
        elif not (toggle.tail or "").strip():
            toggle.tag = "summary"
    # A heading's words may lie in a button that says nothing of what it opens.
    titles = {next(one.iterancestors(*HEADINGS, "dt"), None): one for one in reversed(buttons)}
    for heading, button in titles.items():
        if heading is not None and text_of(heading) == text_of(button):
            button.tag = "span"


def _is_named_as_tab(button: Element) -> bool:
    around = (button, *islice(button.iterancestors(), 1))
    return any(_TAB_NAME.search(element.get("class", "")) for element in around)


def _named_panel(control: Element, elements: dict[str, Element]) -> Element | None:
    names = (control.get(name, "").removeprefix("#") for name in _PANEL_NAMES)
    return next((elements[name] for name in names if name and name in elements), None)


def _panels_in_order(row: Element, tabs: list[Element]) -> list[Element]:
    """One for each tab: each right after its own, or all in a box after the row of tabs."""
    choices = [[after for tab in tabs if (after := tab.getnext()) is not None]]
    if (box := _next_box(row)) is not None:
        choices += [list(box), [box, *islice(box.itersiblings(), len(tabs) - 1)]]
    for choice in choices:
        panels = [one for one in choice if one.tag in ("div", "section") and one not in tabs]
        if len(panels) == len(tabs) > 1:
            return panels
    return []


def _next_box(control: Element) -> Element | None:
    following = (one.getnext() for one in (control, *islice(control.iterancestors(), REACH - 1)))
    return next((one for one in following if one is not None), None)


def _show(panel: Element, control: Element) -> bool:
    """Unless it is a menu, a dialog or a form, which such controls open as often."""
    if control.get("aria-haspopup", "false") != "false" or panel in control.iterancestors():
        return False
    if panel.tag not in ("div", "section", "dd", "p", "ul", "ol") or panel.xpath(
        ".//form|.//select"
    ):
        return False
    size = len(text_of(panel))
    if not size or 2 * sum(len(text_of(one)) for one in panel.iter("a", "button", "label")) > size:
        return False
    for name in ("hidden", "style"):
        panel.attrib.pop(name, None)
    return True


def _is_title(toggle: Element) -> bool:
    return (
        next(toggle.iterancestors(*HEADINGS, "dt"), next(toggle.iter(*HEADINGS), None)) is not None
    )


def _own_text(element: Element) -> str:
    return printable(element.text or "")
