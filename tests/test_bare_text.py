"""A row's text has no markup, and is given only the structure that is plain to see."""

from stair import Library
from tests.rows import row, write_rows

TEXT = """## Tides

Twice a day the sea draws back and leaves pools of salt water
in the hollows of the rock.
boots
net

# a comment
x = 1"""


def test_wrapped_lines_and_headings_are_told_and_the_text_stays_as_given():
    Library().add(write_rows([row("a", TEXT)]))
    page = Library().show("example.org/a").page
    assert page.text == TEXT
    assert page.document.headings(1) == ("Tides",)
    assert [block.text[-17:] for block in page.document.blocks[1:]] == [
        "lows of the rock.",
        *("boots", "net", "# a comment", "x = 1"),
    ]
