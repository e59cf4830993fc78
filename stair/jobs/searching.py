"""Searches over one index folder, for as long as a library lives."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from stair.errors import UsageError
from stair.jobs.topics import find_page, find_topic, grouping_of, ranking_of
from stair.model import Listener, Notice
from stair.model.passage import Passage
from stair.options import MAX_WORDS, Ranking, SearchOptions, check_range
from stair.relevance.editions import edition_of, one_edition_each
from stair.search.facets import count_facets
from stair.search.results import Answer, Results
from stair.search.searcher import Found, Searcher
from stair.search.snippets import hits
from stair.search.spelling import suggest
from stair.search.terms import weigh
from stair.settings import Settings
from stair.store.index import Index, UnusableIndexError, failing_as_unusable
from stair.store.reader import Reader
from stair.store.record import Record

if TYPE_CHECKING:
    from stair.search.semantic import Meanings

EDITIONS = 4  # how many times more pages to ask for, once some are editions of others

_Result = TypeVar("_Result")


@dataclass(eq=False, repr=False)
class _Scope:
    """What one call searches."""

    record: Record
    index: Index
    listener: Listener
    topic: str = ""
    within: Sequence[int] | None = None


class Searches:
    """Keeps open what is slow to open. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._reader = Reader(settings)
        self._meanings: tuple[Index, Meanings] | None = None
        self._mutex = threading.Lock()

    def query(
        self,
        text: str,
        topic: str | None,
        options: SearchOptions,
        listener: Listener,
        urls: Sequence[str] = (),
    ) -> Results:
        def job(scope: _Scope) -> Results:
            wanted, subject = options.offset + options.n, text or scope.topic
            found = self._find(scope, text, wanted, options)
            ranked = found.ranked[options.offset : wanted]
            shown = hits(ranked, subject, found.words, found.phrases)
            suggestion = suggest(text, scope.index, scope.record)
            results = Results(subject, found.total, shown, scope.topic, suggestion)
            if options.facets:
                results = results._replace(facets=count_facets(found.matches, scope.index))
            if options.group:
                groups = grouping_of(ranked, subject, options.method, scope.record, self._settings)
                results = results._replace(grouping=groups)
            return results

        return self._run(job, listener, topic, urls)

    def ask(self, question: str, topic: str | None, words: int, listener: Listener) -> Answer:
        if not question.strip():
            raise UsageError('Give a question, as in: stair ask "how do anemones feed?"')
        check_range("words", words, 1, MAX_WORDS)

        def job(scope: _Scope) -> Answer:
            passages = self._answer(scope, question, words)
            if not passages and (meant := suggest(question, scope.index, scope.record)):
                listener(Notice(f"Did you mean: {meant}"))
            return Answer(question, tuple(passages))

        return self._run(job, listener, topic)

    def find(self, text: str, topic: str, n: int, ranking: Ranking, listener: Listener) -> Found:
        """The ranking alone, for a report."""
        options = SearchOptions(ranking=ranking)
        return self._run(lambda scope: self._find(scope, text, n, options), listener, topic or None)

    def _answer(self, scope: _Scope, question: str, words: int) -> list[Passage]:
        from stair.search import answers

        found = self._find(scope, answers.search_text(question), answers.PAGES, SearchOptions())
        return answers.answer(question, found.ranked, words, scope.index, self._settings)

    def _find(self, scope: _Scope, text: str, n: int, options: SearchOptions) -> Found:
        if not text.strip():
            return self._ranking_of_topic(scope, options.ranking)
        meaning = self._meanings_of(scope).signal if self._settings.semantic else None
        searcher = Searcher(scope.record, scope.index, options.ranking, meaning)
        found, asked = searcher.find(text, n, scope.within, options.unfinished), n
        if all(edition_of(item.page.url).key == item.page.url for item in found.ranked):
            return found
        # The edition that a reader wants may rank below the others, and so beyond the first n.
        while True:
            asked = EDITIONS * asked + 20
            found = searcher.find(text, asked, scope.within, options.unfinished)
            folded = one_edition_each(found.ranked, text, self._settings.language)
            if len(folded) >= n or len(found.ranked) < asked:
                total = found.total - len(found.ranked) + len(folded)
                return found._replace(total=total, ranked=folded[:n])

    def _ranking_of_topic(self, scope: _Scope, ranking: Ranking) -> Found:
        record, index = scope.record, scope.index
        if not scope.topic:
            raise UsageError("Give some words to search for, or a --topic for its own ranking.")
        ranked = ranking_of(record, find_topic(record, scope.topic), ranking, self._settings)
        within = set(scope.within or ())
        kept = {
            at: item for item in ranked if (at := record.pages.find(item.page.url)) in within and at
        }
        return Found(
            len(kept), list(kept.values()), weigh(scope.topic, index), index.pages(list(kept))
        )

    def _meanings_of(self, scope: _Scope) -> "Meanings":
        from stair.search.semantic import Meanings

        with self._mutex:
            if self._meanings is None or self._meanings[0] is not scope.index:
                self._meanings = scope.index, Meanings(self._settings, scope.listener)
            return self._meanings[1]

    def _run(
        self,
        job: Callable[[_Scope], _Result],
        listener: Listener,
        topic: str | None,
        urls: Sequence[str] = (),
    ) -> _Result:
        """Some damage shows only when a search reaches it. Then repair, and search again."""
        with self._reader.record() as record:
            scope = _Scope(record, self._reader.index(record, listener), listener)
            if topic is not None:
                found = find_topic(record, topic)
                scope.topic = found.name
                scope.within = record.topics.page_ids(found.id, dropped=False)
            if urls:
                scope.within = [find_page(record, url) for url in urls]
            try:
                with failing_as_unusable():
                    return job(scope)
            except UnusableIndexError:
                if scope.index.is_intact():
                    return job(scope)  # the fault is elsewhere, so let it show itself
            scope.index = self._reader.repair(listener)
            with failing_as_unusable():
                return job(scope)
