"""Commands and error messages, whose hyphens and quotes only look like a query's operators."""

from collections.abc import Iterator

from tantivy import Query

from stair.search import syntax
from stair.search.queries import both, phrase
from stair.store.index import Index, any_of

COMMAND = 4  # an option's command is among so many first words
RUN = 3  # so many words in a row, if a page has them too, were copied from a message


def read(text: str, index: Index) -> syntax.Query:
    """The query as it was meant. Where its shape leaves a doubt, the pages decide."""
    query = syntax.parse(text)
    literal = {c.typed for c in query.excluded if c.kind == "word" and _is_text(c, query, index)}
    is_pasted = literal or any(word.startswith("--") or word.endswith(":") for word in query.words)
    for quote in (run[0] for run in query.required if len(run) == 1 and run[0].kind == "phrase"):
        if is_pasted or any(index.count(run) for run in _runs_beside(quote, text, index)):
            literal.add(quote.typed)
    return syntax.parse(text, literal) if literal else query


def _is_text(exclusion: syntax.Clause, query: syntax.Query, index: Index) -> bool:
    """As in `NOT NULL`, `python -m venv` and `find -name`."""
    if exclusion.typed.startswith("NOT"):
        return exclusion.text.isupper() and index.count(phrase("text", exclusion.typed, index)) > 0
    if len(exclusion.text) == 1 and exclusion.text.isascii():
        return True
    option = Query.term_query(index.schema, "options", exclusion.typed.partition("=")[0], "basic")
    command = any_of(phrase("text", word, index) for word in query.words[:COMMAND])
    return index.count(both(option, command)) > 0


def _runs_beside(quote: syntax.Clause, text: str, index: Index) -> Iterator[Query]:
    """A message quotes a name, as in `relation "shop" does not exist`."""
    before, _, after = text.partition(quote.typed)
    for words in (before.split()[-RUN:], after.split()[:RUN]):
        if " " not in quote.text and len(words) == RUN:
            yield phrase("text", " ".join(words), index)
