"""What `--opinions` quotes."""

from stair import Library, ReportOptions
from tests.rows import row, write_rows

REVIEWS = [
    "The handle is comfortable and sturdy. The lid is flimsy. I bought it on a Tuesday.",
    "I love this kettle. The handle is great. If the filter were bad, I would return it.",
    "The lid does not fit. The handle is too hot to hold. Is the filter any good?",
    "the spout is excellent . the lid is awful and broke . my old kettle was better than this .",
]


def sides():
    rows = [row(n, f"{text} It is my kettle.", title="Kettle") for n, text in enumerate(REVIEWS)]
    library = Library()
    library.add(write_rows(rows), topic="kettle")
    opinions = library.book(ReportOptions(opinions=True), topic="kettle").opinions
    return [[(quote.aspect, quote.document.text) for quote in side] for side in opinions]


def test_verdicts_are_quoted_on_their_side_by_aspect_and_other_sentences_are_not():
    favourable, critical = sides()
    assert {aspect for aspect, _ in favourable} == {"handle", "spout", "overall"}
    assert ("spout", "the spout is excellent .") in favourable
    assert critical[0][0] == "lid"  # which most reviewers blame
    assert {text for _, text in critical} == {
        "The lid is flimsy.",
        "The lid does not fit.",
        "the lid is awful and broke .",
        "The handle is too hot to hold.",
    }


def test_pages_that_are_no_reviews_give_no_opinions():
    text = "The kettle is a pot for water. The handle is a good lever. The lid is a weak point."
    library = Library()
    library.add(write_rows([row("a", text, title="Kettle")]), topic="kettle")
    assert not any(library.book(ReportOptions(opinions=True), topic="kettle").opinions or ())
