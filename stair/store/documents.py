"""What the tantivy index holds of a page."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

import tantivy

from stair.model import Block, Page
from stair.text import parts
from stair.text.analyser import FINGERPRINT, Analyser, analyser, stop_terms

# Raise the number when a change here would make an older index answer differently.
RECIPE = f"6 {FINGERPRINT}"
# A page's key terms are the commonest in so many of its first characters.
KEY_TERMS = 40
OPENING = 8_000
# In characters: a long page, the name that a term defines, and an entry of an index.
LONG = 20_000
MAX_NAME = 80
ENTRY = 120

# An index or a list of contents loses most of its score, and a page that is partly one loses some.
SOME_LINKS, ALL_LINKS = 0.3, 0.7  # shares of its text
LOST = 0.85
# BM25 is a little too hard on a long page, such as a manual's main page on a subject.
SHORT = 1_500  # characters
LENGTH_POWER = 0.03

_HOST = r"https?://(?:www\.)?(\[.*?\]|[^/:?#]+)"


class Synonyms(NamedTuple):
    """Where synonyms come from, and whether every word gets them or only the key terms."""

    lookup: Callable[[str], Iterable[str]]
    every_word: bool

    @property
    def scope(self) -> str:
        return "every word" if self.every_word else "key terms"


def schema() -> tantivy.Schema:
    fields = tantivy.SchemaBuilder()
    fields.add_integer_field("id", indexed=True, fast=True)
    fields.add_integer_field("date", fast=True)
    fields.add_integer_field("year", fast=True)
    fields.add_float_field("prior", fast=True)
    fields.add_boolean_field("long", indexed=True)
    fields.add_text_field("url", stored=True, tokenizer_name="raw", index_option="basic")
    for name in ("site", "tag"):
        fields.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    # The rest arrive analysed, so tantivy only has to split them.
    for name in ("title", "text", "headings", "tags"):
        fields.add_text_field(
            name, stored=name in ("headings", "tags"), tokenizer_name="whitespace"
        )
    for name in ("language", "domains", "synonyms", "parts", "compounds", "accents", "options"):
        fields.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    return fields.build()


def document(page_id: int, page: Page, synonyms: Synonyms | None) -> tantivy.Document:
    words, entry = analyser(page.language), tantivy.Document()
    title, text = words.indexed(page.title), words.indexed(page.text)
    blocks = page.document.blocks if page.structure else ()
    entry.add_integer("id", page_id)
    entry.add_text("url", page.url)
    entry.add_text("language", words.language)
    entry.add_text("title", title)
    entry.add_text("text", title)
    entry.add_text("text", text)
    entry.add_text(
        "headings", "\n".join([title, *map(words.indexed, dict.fromkeys(_headings(blocks)))])
    )
    entry.add_float("prior", _prior(page, blocks))
    entry.add_boolean("long", len(page.text) > LONG)
    for field, terms in _hidden_words(page, words, title, text):
        entry.add_text(field, terms)
    if site := re.match(_HOST, page.url):
        labels = site[1].split(".")
        entry.add_text("site", site[1])
        entry.add_text("domains", " ".join(".".join(labels[at:]) for at in range(len(labels))))
    if page.published:
        entry.add_integer("date", int(page.published.replace("-", "")))
        entry.add_integer("year", int(page.published[:4]))
    for name in page.tag_names:
        entry.add_text("tag", name)
        entry.add_text("tags", words.indexed(name))
    if synonyms and words.language == "en":
        entry.add_text("synonyms", " ".join(_synonyms_of(page.title, text, synonyms)))
    return entry


def _headings(blocks: Sequence[Block]) -> Iterator[str]:
    """What the page's sections are about, and the names that its lists and tables define."""
    for block in blocks:
        if block.kind == "heading":
            yield block.text
        elif block.kind == "term":
            yield _name(block.text)
        elif block.rows:
            yield from (_name(block.text[row[0].start : row[0].end]) for row in block.rows if row)


def _name(term: str) -> str:
    """Without a function's parameters."""
    return term[:MAX_NAME].partition("(")[0]


def _prior(page: Page, blocks: Sequence[Block]) -> float:
    """What its text score is multiplied by, whatever the query."""
    links = sum(map(_linked, blocks)) / (len(page.text) or 1)
    listing = min(1, max(0, links - SOME_LINKS) / (ALL_LINKS - SOME_LINKS))
    return (1 - LOST * listing) * math.pow(max(1, len(page.text) / SHORT), LENGTH_POWER)


def _linked(block: Block) -> int:
    """Its characters that are in links, or in an entry: a short line that holds a link."""
    text, linked = f"\n{block.text}\n", {}
    for start, end, mark, _ in block.spans:
        if mark == "link":
            first = text.rfind("\n", max(0, start - ENTRY), start + 1)
            last = text.find("\n", end + 1, first + ENTRY + 2) - 1
            is_entry = 0 <= first < last
            linked[first if is_entry else start] = last - first if is_entry else end - start
    return min(len(block.text), sum(linked.values()))


def _hidden_words(page: Page, words: Analyser, *indexed: str) -> Iterator[tuple[str, str]]:
    """The fields that keep what the text's terms do not show."""
    whole = f"{page.title}\n{page.text}"
    yield "parts", words.indexed(parts.split_camel_case(" ".join(parts.camel_case_words(whole))))
    yield "options", " ".join(parts.options(whole))
    yield "accents", " ".join(map("=".join, words.accented(whole)))
    if words.language in parts.COMPOUNDING:
        terms = set(" ".join(indexed).split())
        yield "compounds", " ".join(term for term in terms if len(term) >= 2 * parts.SHORTEST_PART)


def _synonyms_of(title: str, indexed: str, synonyms: Synonyms) -> set[str]:
    every, named = synonyms.every_word, analyser().terms(title)
    terms = indexed.split() if every else indexed[:OPENING].split()
    counts = Counter(filterfalse(stop_terms().__contains__, terms))
    chosen = counts if every else sorted(counts, key=counts.__getitem__, reverse=True)[:KEY_TERMS]
    return set().union(*map(synonyms.lookup, [*named, *chosen])).difference(counts, named)
