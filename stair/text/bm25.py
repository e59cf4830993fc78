"""BM25 as tantivy computes it: a text scores idf × saturation for each term of the query."""

import math

K1 = 1.2
B = 0.75


def idf(texts_with_term: float, texts: float) -> float:
    return math.log(1 + (texts - texts_with_term + 0.5) / (texts_with_term + 0.5))


def saturation(count: float, relative_length: float, b: float = B) -> float:
    """What `count` uses of a term are worth in a text so many times the average length."""
    return count * (K1 + 1) / (count + K1 * (1 - b + b * relative_length))
