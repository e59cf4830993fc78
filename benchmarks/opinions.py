"""The first five quotations of each side, against the sentences that people rated in reviews.

A quotation is a rated sentence if their word pairs overlap by half. It is on the right or the wrong
side by the sign of that sentence's ratings, and otherwise on neither. Coverage is the share of the
ten most rated features that the right quotations rate.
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
TUNED = ("apex", "diaper", "nokia_6600")  # choose no rule by the other products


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
    judged = {
        name: judge(product, [row for row in reviews if row["collection"] == name])
        for product in rows(folder / "questions.jsonl.gz")
        for name in [product["collection"]]
    }
    for label, names in (("all", judged), ("untuned", judged.keys() - TUNED)):
        right, wrong, covered = map(mean, zip(*(judged[name] for name in names), strict=True))
        yield Figure(f"Opinions on the right side, {label}", right, "", 0.7, 0.85, "VADER 0.58")
        yield Figure(
            f"Opinions on the wrong side, {label}", wrong, "", 0.05, 0.02, "VADER 0.08", True
        )
        yield Figure(f"Top features covered, {label}", covered, "", 0.5, 0.6, "VADER 0.48")


if __name__ == "__main__":
    main(measure)
