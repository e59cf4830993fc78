"""Which edits to a page are news."""

import pytest

from stair.model import Page
from stair.profile.changes import changed_places, text_of

PLACES = "Arran Barra Coll Eigg Gigha Harris Iona Jura Lewis Mull Rum Skye Tiree Uist".split()
REST = "\n".join(f"Kelp grows well off {place}, where the water is cold." for place in PLACES)


def changed(before, after):
    old, new = (Page("https://a.example/", "Kelp", f"{text}\n{REST}") for text in (before, after))
    return changed_places(new, text_of(old))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("The safe dose is 5 mg a day.", "The safe dose is 50 mg a day."),
        ("It costs $1,200.", "It costs $1,250."),
        ("The water is 4 degrees.", "The water is -4 degrees."),
        ("Three farms remain.", "Two farms remain."),
        ("Arran | 40 | 12", "Arran | 12 | 40"),
        ("2027-01-05 | 12", "2027-01-05 | 13"),
        ("Cutting is allowed.", "Cutting is not allowed."),
        ("The ferry doesn't run in winter.", "The ferry runs in winter."),
        ("You can eat it raw.", "You cannot eat it raw."),
        ("Das Schneiden ist erlaubt.", "Das Schneiden ist nicht erlaubt."),
        ("Applications close on 5 March 2027.", "Applications close on 12 March 2027."),
        (
            "The marine park had 3,000 visitors in 2020.",
            "The marine park had 4,000 visitors in 2020.",
        ),
        ("As of 5 May, 12 cases are known.", "As of 6 May, 15 cases are known."),
        ("As of 5 May 2027, 12 cases are known.", "As of 5 May 2027, 15 cases are known."),
        ("Fees apply.", "Fees apply. A permit costs 30 pounds."),
        ("It may be 12.", "It may be 15."),
    ],
)
def test_a_figure_or_a_not_is_news(before, after):
    assert changed(before, after) == {0}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Visitors: 1041.", "Visitors: 1042."),
        ("You are visitor number 9,999!", "You are visitor number 10,000!"),
        ("This page has been viewed 12 times.", "This page has been viewed 13 times."),
        ("120 views · 3 comments", "131 views · 4 comments"),
        ("Last updated: 2027-01-05", "Last updated: 2027-01-12"),
        ("Updated January 5, 2027 by Ann Lee", "Updated February 2, 2027 by Ann Lee"),
        (
            "This page was last edited on 31 December 2026, at 09:15 (UTC).",
            "This page was last edited on 2 January 2027, at 18:02 (UTC).",
        ),
        (
            "The kelp growers' handbook, last revised 3rd March 2026",
            "The kelp growers' handbook, last revised 1st April 2027",
        ),
        ("Tuesday, 5 January 2027 16:20", "Wednesday, 6 January 2027 08:01"),
        ("Posted 3 days ago", "Posted 2 weeks ago"),
        ("© 2026 The Kelp Growers' Union", "© 2027 The Kelp Growers' Union"),
        ("Page generated in 0.031 seconds.", "Page generated in 0.044 seconds."),
        ("Zuletzt aktualisiert am 5. Januar 2027", "Zuletzt aktualisiert am 1. März 2027"),
        ("Fees apply.", "Fees apply. Visitors: 1042."),
        ("It grows 50 cm a day.[3]", "It grows 50 cm a day.[4]"),
        ("It growz 50 cm a day.", "It grows 50 cm a day."),
        ("It weighs 1200 kg.", "It weighs 1,200 kg."),
        ("It doesn't float.", "It does not float."),
        ("It is 5 m long. It is 2 m wide.", "It is 2 m wide. It is 5 m long."),
    ],
)
def test_a_stamp_a_counter_or_a_mended_word_is_not(before, after):
    assert changed(before, after) == set()
