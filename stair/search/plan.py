"""Which pages a parsed query matches."""

from collections.abc import Iterator, Sequence

from tantivy import Occur, Query

from stair.search import scoring, syntax
from stair.search.compounds import compound_parts, longer_words, other_spellings
from stair.search.queries import both, matching, phrase, unscored
from stair.search.terms import Word, each_term, weigh
from stair.store.index import Index, any_of
from stair.text.analyser import analyser


class Plan:
    """What a query matches in one index, and how its text is scored."""

    def __init__(
        self, query: syntax.Query, index: Index, synonyms: bool, within: Sequence[int] | None
    ) -> None:
        self._index, self._query, self._synonyms = index, query, synonyms
        parts = [part for word in query.words for part in compound_parts(word, index)]
        self.words = weigh(" ".join([query.sought, *parts]), index)
        self.weights = {term: word.weight for word in self.words for term in word.terms}
        self._respelt = [other for word in query.words for other in other_spellings(word, index)]
        # pg_stat_activity is one name, though the index holds it as three words.
        self._names = [word for word in query.words if self._is_name(word)]
        self._loose = self.words
        if self._names or query.demanded:
            loose = [word for word in query.words if word not in self._names]
            self._loose = weigh(" ".join([*loose, *parts]), index)
        self._filters = [
            *(any_of(matching(clause, index) for clause in run) for run in query.required),
            *([] if within is None else [index.pages(within)]),
        ]
        self._bm25 = scoring.of_words(self.words, index)
        self._found = {word: list(self._finding(word)) for word in {*self.words, *self._loose}}
        self._excluded = [matching(clause, index) for clause in query.excluded]

    @property
    def respelt_words(self) -> list[Word]:
        """Those of the other spellings that pages have, which the query lacks."""
        words = weigh(" ".join(self._respelt), self._index) if self._respelt else []
        return [word for word in words if word.terms not in {own.terms for own in self.words}]

    @property
    def phrases(self) -> list[str]:
        """What to show as it stands, if a page has it."""
        typed = (self._query.sought, *self._query.words, *self._query.demanded)
        whole = (text for text in typed if text and not text.isalnum())
        return list(dict.fromkeys([*whole, *self._respelt]))

    def matches(self, also: Sequence[int] = ()) -> Query:
        """Every hit, unscored. The pages in `also` need none of the words."""
        kinds = {clause.kind for run in self._query.required for clause in run}
        if "phrase" in kinds or not self._query.words:  # then loose words only order the pages
            return self.filtered(Query.all_query())
        index = self._index
        found = [query for word in self._loose for query in self._found[word]]
        found += each_term("tags", (term for word in self._loose for term in word.terms), index)
        found += (phrase("text", text, index) for text in (*self._names, *self._respelt))
        return self.filtered(any_of([*found, index.pages(also)] if also else found))

    def filtered(self, query: Query) -> Query:
        needed = [(Occur.Must, unscored(one)) for one in self._filters]
        needed += ((Occur.MustNot, one) for one in self._excluded)
        return Query.boolean_query([(Occur.Must, query), *needed]) if needed else query

    def rough_score(self, matches: Query) -> Query:
        """Of the hits that have one of the words itself. tantivy skips most of the others."""
        score = any_of(self._bm25)
        is_narrowed = self._loose is not self.words
        return both(score, matches) if is_narrowed else self.filtered(score)

    def full_score(self) -> list[Query]:
        """Its parts. It is dear, so it is worked out only for the best candidates."""
        index, runs = self._index, (" ".join(self._query.words), *self._query.demanded)
        names = filter(_is_joined, self._query.words)
        return [
            *self._bm25,
            *(scoring.of_presence(word, self._found[word]) for word in self.words),
            *(q for w in self.words if w.beginning for q in scoring.of_completions(w, index)),
            *scoring.of_headings(self.words, index),
            *(scoring.of_definition(name, index) for name in names),
            *scoring.of_kin(self.words, index),
            *(scoring.of_spelling(text, index) for text in self._respelt),
            *(score for run in runs for score in scoring.of_closeness(run, index)),
        ]

    def _finding(self, word: Word) -> Iterator[Query]:
        yield from each_term("text", word.terms, self._index)
        yield from longer_words(word, self._index)
        if self._synonyms:
            yield from each_term("synonyms", word.terms, self._index)

    def _is_name(self, word: str) -> bool:
        is_whole = _is_joined(word, "_") and not word.endswith("*")
        return is_whole and self._index.count(phrase("text", word, self._index)) > 0


def _is_joined(word: str, joints: str = "_.") -> bool:
    return any(joint in word for joint in joints) and len(analyser().all_terms(word)) > 1
