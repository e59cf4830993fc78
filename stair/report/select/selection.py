"""Which passages earn a place. An article's room is their sum, so no rule shares out pages."""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from stair.model import Passage, Ranked
from stair.options import ReportOptions
from stair.report.select.budget import Budget
from stair.report.select.candidates import Sources, best_of_each_site, candidates, site_of
from stair.report.select.rated import MUCH_LIKE, RELEVANT, Rated, says_something
from stair.report.select.rating import Ratings, lift, rate
from stair.report.select.references import Exhibits
from stair.report.select.scope import Scope
from stair.report.select.summary import MAX_WORDS, openings, summary_of

# Unless the length is given: the most words for each article, and for even the fewest articles.
WORDS_PER_ARTICLE, LEAST_WORDS = 600, 12_000
FEWEST_WORDS = 100  # for each article, in a book of a given length
REPEAT_SUMMARY = 3_000  # in a shorter book, the summary's passages stand only there
# The words from one page that halve the worth of its next passage.
HALF_LIFE, BROAD_HALF_LIFE = 900.0, 300.0
OWN_PAGE = 3.0  # times as many, for a page with the topic in its title
# A topic is seen from so many pages, if they have a passage that is at least marginal.
SOURCES, MARGINAL = {"narrow": 8, "question": 5}, 0.18


class Selection(NamedTuple):
    pages: list[Ranked]
    summary: list[Passage]
    passages: list[Passage]
    needed: set[str]  # the pages that are in the book however little they give


def select_passages(scope: Scope, sources: Sources, options: ReportOptions) -> Selection:
    pages = candidates(sources, scope, options.n)
    urls = [item.page.url for item in pages]
    ratings = rate(pages, scope, sources.pinned)
    pinned = [url for url in urls if url in sources.pinned]
    listed = _listed(urls, sources.listed, ratings, options)

    words = options.words or max(LEAST_WORDS, WORDS_PER_ARTICLE * options.n)
    most = options.n if options.full else min(options.n, words // FEWEST_WORDS + 1)
    budget = Budget(
        words,
        max(most, len(pinned)),
        _half_lives(urls, scope, ratings),
        Exhibits(item.page for item in pages),
    )
    for url in [*pinned, *listed]:
        _admit(url, ratings.rows[url], budget, must=url in pinned or not options.words)
    repeats = words >= REPEAT_SUMMARY
    summary = summary_of(pages, ratings, scope, words) or openings(
        (ratings.rows[url] for url in dict.fromkeys([*pinned, *listed])), words
    )
    summary = _spend_on(summary, ratings, budget, repeats)
    if scope.kind == "narrow" and not options.words:
        for url in best_of_each_site(pages, options.n // 2):
            _reserve_place(ratings.rows[url], budget)
    _fill(budget, ratings.passages, scope, to_length=bool(options.words))

    needed = {*pinned, *listed, *(passage.page.url for passage in summary)} & budget.pages
    printed = [item for item in pages if item.page.url in budget.pages]
    # A page that is there only by the user's wish follows those on the topic.
    printed.sort(key=lambda item: item.page.url in pinned and not _matches(ratings, item.page.url))
    taken = [one.passage for one in budget.taken] + [
        Passage(item.page, range(at, at + 1))
        for item in printed
        for at in budget.needed[item.page.url]
    ]
    return Selection(printed, summary, taken, needed)


def _listed(
    urls: list[str], listed: Collection[str], ratings: Ratings, options: ReportOptions
) -> list[str]:
    """A reading list is printed. Of a whole manual that was added, only what is on the topic is."""
    is_list = len(listed) <= options.n or options.full or not _has_relevant(ratings.passages)
    return [url for url in urls if url in listed] if is_list else []


def _admit(url: str, row: list[Rated], budget: Budget, must: bool) -> None:
    """Give a page its place, though it may say nothing of the topic."""
    if not _has_relevant(row):
        lift(row, 1)
    best = max(row, key=lambda one: (one.words <= budget.left, one.relevance), default=None)
    if must and budget.has_place_for(url):
        budget.pages.add(url)
    if best and (must or 2 * best.words <= budget.left - MAX_WORDS):
        budget.take(best, force=must)


def _reserve_place(row: list[Rated], budget: Budget) -> None:
    """A site's leading page goes before the many that have the topic's words in passing."""
    offers = (one for one in row if _is_source(one) and budget.cost(one) <= WORDS_PER_ARTICLE)
    if best := max(offers, key=lambda one: (one.relevance, one.likeness), default=None):
        budget.take(best)


def _is_source(one: Rated) -> bool:
    return one.match > 0 and one.likeness >= MUCH_LIKE and says_something(one.passage)


def _spend_on(
    summary: list[Passage], ratings: Ratings, budget: Budget, repeats: bool
) -> list[Passage]:
    """Those of the summary's passages whose pages have a place."""
    kept = []
    for passage in summary:
        if budget.has_place_for(passage.page.url):
            kept.append(passage)
            budget.pages.add(passage.page.url)
            budget.left -= passage.words
            for one in ratings.rows[passage.page.url]:
                if one.passage.touches(passage) and repeats:
                    budget.take(one, force=True)
                elif one.passage.touches(passage):
                    budget.pass_over(one)
    return kept


def _fill(budget: Budget, passages: list[Rated], scope: Scope, to_length: bool) -> None:
    """Unless a length was asked for, the book ends where relevant text does."""
    if to_length:
        if scope.main or scope.kind != "narrow":
            budget.fill_by_relevance(passages, least=0)
        budget.fill_by_coverage(passages)
        budget.fill_by_relevance(passages, least=0)
        return
    if scope.kind == "narrow":
        passages = _without_strays(passages, budget.pages)
    budget.fill_by_relevance(passages, least=0 if scope.kind == "broad" else RELEVANT)
    if scope.kind != "broad":
        alike = filter(_is_source, passages)
        _add_sources(budget, sorted(alike, key=lambda one: -one.relevance), SOURCES[scope.kind])


def _without_strays(passages: list[Rated], placed: set[str]) -> list[Rated]:
    """A woodpecker's black hole has the name, once, and little else of the subject."""
    matches = Counter(one.url for one in passages if one.relevance >= RELEVANT)
    return [
        one
        for one in passages
        if one.url in placed or matches[one.url] > 1 or one.likeness >= MUCH_LIKE
    ]


def _add_sources(budget: Budget, offers: list[Rated], enough: int) -> None:
    """Take the best passage of each further site, and of further pages until they are enough."""
    sites = set(map(site_of, budget.pages))
    for one in offers:
        is_wanted = len(budget.pages) < enough and one.relevance >= MARGINAL
        is_new = site_of(one.url) not in sites or (is_wanted and one.url not in budget.pages)
        if is_new and budget.take(one):
            sites.add(site_of(one.url))


def _half_lives(urls: list[str], scope: Scope, ratings: Ratings) -> dict[str, float]:
    if scope.kind == "broad":
        return dict.fromkeys(urls, BROAD_HALF_LIFE) | {scope.main: OWN_PAGE * BROAD_HALF_LIFE}
    whole = (section.page.url for section in ratings.sections if section.is_titled)
    first = urls[0] if urls and scope.kind == "question" else scope.main
    lives = dict.fromkeys(urls, HALF_LIFE) | dict.fromkeys(whole, OWN_PAGE * HALF_LIFE)
    return lives | {first: math.inf}


def _matches(ratings: Ratings, url: str) -> bool:
    return any(one.match for one in ratings.rows[url])


def _has_relevant(passages: list[Rated]) -> bool:
    return any(one.relevance >= RELEVANT for one in passages)
