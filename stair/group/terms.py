"""What grouping reads of a page: its headline, its opening, and the weight of each term."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from stair.group.generic import FILLER, SNIPPET_FILLER
from stair.model import Page
from stair.text.analyser import analyser
from stair.text.headline import MAX_TITLE, headlines, split_url, unmarked

# A page says what it is about at its start. Reading on makes groups worse, as well as slower.
OPENING = 4000
LEAD = 600
LEAD_WEIGHT = 3
OWN_SITE_WEIGHT = 2

# An engine's snippet has some 200 characters. With this many, a text is a whole page.
WHOLE_PAGE = 500

MANY_RESULTS = 20
NEARLY_ALL = 0.8

_NOT_WORDS = re.compile(r"\.\w{2,5}$|[-_.+%\d]+")


class PageTerms(NamedTuple):
    page: Page
    host: str
    headline: str
    opening: str
    in_heading: list[str]  # the terms of the headline and the tags
    in_text: list[str]
    is_whole: bool
    counts: Counter[str]  # without the query's terms, and without filler
    sequence: str  # every term in its order, with a space on either side
    asked: frozenset[str]  # the query's terms, in this page's language
    match: float  # the share of them that it has


def read_all(pages: Sequence[Page], query: str) -> list[PageTerms]:
    asked = {code: frozenset(analyser(code).terms(query)) for code in {p.language for p in pages}}
    titled = list(zip(pages, headlines(pages), strict=True))
    read = [_read(page, headline, asked[page.language]) for page, headline in titled]
    if not query.strip() and (guessed := _evident_query(read)):
        return [_read(page, headline, guessed) for page, headline in titled]
    return read


def are_whole(read: Sequence[PageTerms]) -> bool:
    return 2 * sum(one.is_whole for one in read) > len(read)


def _evident_query(read: Sequence[PageTerms]) -> frozenset[str]:
    """The few words that nearly all of many snippets have are what the engine was asked."""
    if len(read) < MANY_RESULTS or are_whole(read):
        return frozenset()
    having = Counter(chain.from_iterable(one.counts for one in read))
    common = frozenset(term for term in having if having[term] >= NEARLY_ALL * len(read))
    return common if len(having) > len(read) + len(common) else frozenset()


def _read(page: Page, headline: str, asked: frozenset[str]) -> PageTerms:
    terms = analyser(page.language).terms
    host, path = split_url(page.url)
    path = _NOT_WORDS.sub(" ", unquote(path[:MAX_TITLE])).replace("/", " | ").strip("| ")
    headline = headline or path
    opening = unmarked(page.text[:OPENING])
    in_title, in_text = terms(headline), terms(opening)
    in_heading = in_title + terms(" ".join(page.tag_names)) if page.tags else in_title
    found = in_heading + in_text
    sequence = f" {' '.join(found)} "

    is_whole = len(opening) >= WHOLE_PAGE
    if is_whole:
        found += (in_title + terms(opening[:LEAD])) * (LEAD_WEIGHT - 1)
    elif asked:
        found += _beside_query(found, asked)
        # A site that is named after the query is one of its senses.
        found += [host] * OWN_SITE_WEIGHT if any(map(host.__contains__, asked)) else []
    found += filterfalse(SNIPPET_FILLER.__contains__, terms(path))

    counts = Counter(filterfalse(str.isdigit, found))
    matched = asked.intersection(found)
    for term in (FILLER if is_whole else SNIPPET_FILLER).intersection(counts) | matched:
        counts.pop(term, None)
    match = len(matched) / max(len(asked), 1)
    return PageTerms(
        page, host, headline, opening, in_heading, in_text, is_whole, counts, sequence, asked, match
    )


def _beside_query(terms: list[str], asked: frozenset[str]) -> list[str]:
    """A query word with its neighbour, as in "kangaroo court", often names the sense."""
    pairs = filterfalse(asked.issuperset, filterfalse(asked.isdisjoint, pairwise(terms)))
    return list(map(" ".join, filter(SNIPPET_FILLER.isdisjoint, pairs)))
