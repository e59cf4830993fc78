"""The page of hits, and the links on it that narrow a search."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from stair.errors import NotFoundError
from stair.library import Library
from stair.model import Group
from stair.model.passage import Passage
from stair.options import Ranking
from stair.relevance.asking import is_question
from stair.search.results import Facets, Hit, Results
from stair.web.reader import quote_markup
from stair.web.render import address, fill, tag_clause
from stair.web.schemas import MAX_OFFSET, SearchPageParams

GROUPED = 40  # groups are found among this many of the best hits
ANSWER_WORDS = 80

# The clauses that facets write.
_FILTER = re.compile(
    r'(?<!\S)(?:tag:"[^"]*"|(?:tag|site):[^\s"]+|after:\d{4} before:\d{4})(?!\S)',
)


class Filter(NamedTuple):
    label: str
    pages: int
    href: str  # which turns it on, or off again
    is_on: bool


class Links:
    """Addresses of the same search with something changed."""

    def __init__(self, params: SearchPageParams) -> None:
        self._query = params.q
        self._kept = params.model_dump(exclude_defaults=True, exclude={"offset", "group", "only"})

    def to(self, **changes: object) -> str:
        return address("/search", **self._kept | changes)

    def filters(self, facets: Facets) -> dict[str, list[Filter]]:
        return {
            "Tags": [self._filter(tag, n, tag_clause(tag)) for tag, n in facets.tags.items()],
            "Sites": [self._filter(site, n, f"site:{site}") for site, n in facets.sites.items()],
            "Years": [
                self._filter(year, n, f"after:{year} before:{int(year) + 1}")
                for year, n in sorted(facets.years.items(), reverse=True)
            ],
        }

    def chosen_filters(self) -> list[Filter]:
        """They can be undone even when they leave no page, and so no facet."""
        return [self._filter(clause, 0, clause) for clause in _FILTER.findall(self._query)]

    def _filter(self, label: str, pages: int, clause: str) -> Filter:
        """It goes into the query, where it can be learnt, and in front of the word being typed."""
        before, is_on, after = f" {self._query} ".partition(f" {clause} ")
        query = f"{before} {after}"[1:-1] if is_on else f"{clause} {self._query}"
        return Filter(label, pages, self.to(q=query), bool(is_on))


def search_html(library: Library, params: SearchPageParams) -> str:
    if not (params.q.strip() or params.topic):
        return fill("search.html", params=params, results=None)
    results = _results(library, params.model_copy(update={"facets": True, "group": False}))
    groups = _groups(library, params) if params.group and results.total else None
    chosen = next((group for group in groups or () if group.label == params.only), None)
    hits = _hits_in(chosen, library, params) if chosen else results.hits
    links, following = Links(params), params.offset + params.n
    choices = library.choices(results.topic) if results.topic else ()
    return fill(
        "search.html",
        params=params,
        results=results,
        answer=None if chosen or params.offset or not hits else _answer(library, params),
        hits=hits,
        groups=groups,
        chosen=chosen,
        links=links,
        filters=links.filters(results.facets) if results.facets else {},
        choices={member.url: member.choice for member in choices},
        subject=_subject(params, hits) or results.query,
        has_more=not chosen and following < results.total and following <= MAX_OFFSET,
    )


def _results(library: Library, params: SearchPageParams) -> Results:
    try:
        return params.search(library)
    except NotFoundError:
        if params.topic:
            raise
        return Results(params.q, 0, ())  # the first visit comes before the first crawl


def _groups(library: Library, params: SearchPageParams) -> Sequence[Group]:
    """They are found at the usual weight, so that the slider reorders a group and keeps it."""
    usual = params.model_copy(update={"k": Ranking.k, "n": GROUPED, "offset": 0})
    grouping = usual.search(library).grouping
    return grouping.groups if grouping else ()


def _hits_in(group: Group, library: Library, params: SearchPageParams) -> Sequence[Hit]:
    whole = params.model_copy(update={"n": len(group.urls), "offset": 0, "group": False})
    return whole.search(library, group.urls).hits


def _answer(library: Library, params: SearchPageParams) -> tuple[Passage, Markup] | None:
    if not is_question(_FILTER.sub("", params.q).strip()):
        return None
    for best in library.ask(params.q, topic=params.topic or None, words=ANSWER_WORDS).passages:
        return best, quote_markup(best.blocks, library)
    return None


def _subject(params: SearchPageParams, hits: Sequence[Hit]) -> str:
    """A report's title: the query's words, the last of them finished as most hits have it."""
    words = _FILTER.sub("", params.q).split()
    if params.typing and words:
        marked = (text.lower() for hit in hits for text, on in hit.snippet.pieces() if on)
        finished = Counter(word for word in marked if word.startswith(words[-1].lower()))
        if finished and words[-1].lower() not in finished:
            words[-1] = finished.most_common(1)[0][0]
    return " ".join(words)
