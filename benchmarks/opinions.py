"""The first five quotations of each side, against the sentences that people rated in reviews.

A quotation is a rated sentence if their word pairs overlap by half. It is on the right or the wrong
side by the sign of that sentence's ratings, and otherwise on neither. Coverage is the share of the
ten most rated features that the right quotations rate. The rules were tuned on these products.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from statistics import mean

from benchmarks.answers import rows
from benchmarks.common import Figure, main
from stair.model import Page
from stair.report.select.opinions import opinions

SHOWN = 5


def pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text.lower())))


def ratings(text: str, product: dict) -> dict[str, int]:
    own = pairs(text)
    for sentence in product["sentences"]:
        other = pairs(sentence["text"])
        if own and len(own & other) >= len(own | other) / 2:
            return sentence["features"]
    return {}


def judge(product: dict, reviews: list[dict]) -> tuple[float, float, float]:
    """The shares on the right side, on the wrong side, and of the top features."""
    pages = [Page(row["url"], row["title"], row["text"]) for row in reviews]
    right, wrong, covered = 0, 0, set()
    for side, quotes in zip((1, -1), opinions(product["query"], pages), strict=True):
        for quote in quotes[:SHOWN]:
            rated = ratings(quote.document.text, product)
            agreement = side * sum(rated.values())
            right, wrong = right + (agreement > 0), wrong + (agreement < 0)
            covered.update(rated if agreement > 0 else ())
    counts = Counter(name for sentence in product["sentences"] for name in sentence["features"])
    top = {name for name, _ in counts.most_common(10)}
    return right / (2 * SHOWN), wrong / (2 * SHOWN), len(top & covered) / len(top)


def measure(data: Path) -> Iterable[Figure]:
    folder = data / "answers" / "reviews"
    reviews = rows(folder / "pages.jsonl.gz")
    judged = [
        judge(product, [row for row in reviews if row["collection"] == product["collection"]])
        for product in rows(folder / "questions.jsonl.gz")
    ]
    right, wrong, covered = map(mean, zip(*judged, strict=True))
    yield Figure("Opinions on the right side", right, "", 0.7, 0.85, "VADER 0.58")
    yield Figure("Opinions on the wrong side", wrong, "", 0.05, 0.02, "VADER 0.08", True)
    yield Figure("Top features covered", covered, "", 0.5, 0.6, "VADER 0.48")


if __name__ == "__main__":
    main(measure)
