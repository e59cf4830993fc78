"""Searches over one index folder, for as long as a library lives."""

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from stair.errors import UsageError
from stair.jobs.topics import find_page, find_topic, grouping_of, ranking_of
from stair.model import Listener
from stair.options import Ranking, SearchOptions
from stair.search.facets import count_facets
from stair.search.results import Answer, Results
from stair.search.searcher import Found, Searcher, with_snippets
from stair.search.terms import weigh
from stair.settings import Settings
from stair.store import record as records
from stair.store.index import Index, UnusableIndexError, failing_as_unusable
from stair.store.reader import Reader

if TYPE_CHECKING:
    from stair.search.semantic import Meanings

_Answer = TypeVar("_Answer")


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
        def answer(record: records.Record, index: Index) -> Results:
            wanted = options.offset + options.n
            name = "" if topic is None else find_topic(record, topic).name
            found = self._find(record, index, text, name, wanted, options, listener, urls)
            ranked = found.ranked[options.offset : wanted]
            results = Results(text or name, found.total, with_snippets(ranked, found), name)
            if options.facets:
                results = results._replace(facets=count_facets(found.matches, index))
            if options.group:
                grouping = grouping_of(ranked, text or name, options.method, record, self._settings)
                results = results._replace(grouping=grouping)
            if not found.total:
                from stair.search.spelling import suggest

                results = results._replace(suggestion=suggest(text, index, record))
            return results

        return self._run(answer, listener)

    def ask(self, question: str, topic: str | None, words: int, listener: Listener) -> Answer:
        from stair.search.answers import PAGES, answer

        if not question.strip():
            raise UsageError('Give a question, as in: stair ask "how do anemones feed?"')
        if words < 1:
            raise UsageError(f"--words must be at least 1, not {words}.")

        def job(record: records.Record, index: Index) -> Answer:
            name = "" if topic is None else find_topic(record, topic).name
            found = self._find(record, index, question, name, PAGES, SearchOptions(), listener)
            return answer(question, found.ranked, words)

        return self._run(job, listener)

    def find(self, text: str, topic: str, n: int, ranking: Ranking, listener: Listener) -> Found:
        """The ranking alone, for a report."""
        options = SearchOptions(ranking=ranking)
        return self._run(
            lambda record, index: self._find(record, index, text, topic, n, options, listener),
            listener,
        )

    def _find(
        self,
        record: records.Record,
        index: Index,
        text: str,
        topic_name: str,
        n: int,
        options: SearchOptions,
        listener: Listener,
        urls: Sequence[str] = (),
    ) -> Found:
        if not (text.strip() or topic_name):
            raise UsageError("Give some words to search for, or a --topic for its own ranking.")
        topic = find_topic(record, topic_name) if topic_name else None
        within = record.topics.page_ids(topic.id) if topic else None
        if urls:
            within = [find_page(record, url) for url in urls]
        if topic and not text.strip():
            ranked = ranking_of(record, topic, options.ranking, self._settings)
            ranked = [item for item in ranked if not urls or item.page.url in urls]
            ids = list(filter(None, (record.pages.find(item.page.url) for item in ranked)))
            return Found(len(ranked), ranked, weigh(topic.name, index), index.pages(ids))
        meaning = self._meanings_of(index, listener).signal if self._settings.semantic else None
        searcher = Searcher(record, index, options.ranking, meaning)
        return searcher.find(text, n, within, options.unfinished)

    def _meanings_of(self, index: Index, listener: Listener) -> "Meanings":
        from stair.search.semantic import Meanings

        with self._mutex:
            if self._meanings is None or self._meanings[0] is not index:
                self._meanings = index, Meanings(self._settings, listener)
            return self._meanings[1]

    def _run(self, job: Callable[[records.Record, Index], _Answer], listener: Listener) -> _Answer:
        """Some damage shows only when a search reaches it. Then repair, and search again."""
        with self._reader.record() as record:
            index = self._reader.index(record, listener)
            try:
                with failing_as_unusable():
                    return job(record, index)
            except UnusableIndexError:
                if index.is_intact():
                    return job(record, index)  # the fault is elsewhere, so let it show itself
            index = self._reader.repair(listener)
            with failing_as_unusable():
                return job(record, index)
