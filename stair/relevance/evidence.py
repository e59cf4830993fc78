"""What one page says for itself: whether it is about a subject, and whether it is worth reading."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from stair.model import Page
from stair.model.document import is_prose
from stair.relevance.definition import definitions, kind_in
from stair.relevance.subject import Subject, classes_of
from stair.relevance.tfidf import tag_cosine
from stair.text.bm25 import K1, saturation
from stair.text.headline import title_parts, unnumbered

OPENING_WORDS = 35
DEFINING_WORDS = 14

USUAL_LENGTH = 1_000  # in terms
OFTEN = 15  # naming the subject so many times earns half of `phrase`
BORNE_OUT = 0.4  # the share of a sense's own words that show a page to be about that sense
INTRODUCED = 0.6
ANY_KIND = 0.5
BEFORE_DASH = 0.8  # what a name is worth when a subtitle follows it

STUB = 300  # characters of prose that give a page half of its substance
STUFFED = 0.12  # about one honest page in 200 comes above this, and most of those are lists


class Evidence(NamedTuple):
    """That a page is about a subject. Each is within 0..1."""

    name: float  # the title is the subject's name
    title: float  # the title holds the subject's words
    opening: float  # so does the first sentence or so
    mentions: float  # so does the text, as BM25 counts them
    phrase: float  # the text names the subject again and again
    wordnet: float  # WordNet describes the title in the subject's words
    definition: float  # "X is a ...", of a kind that belongs to the subject
    instance: float  # it is one of the things that a subject in the plural names
    kind: float  # above ANY_KIND if it defines the subject's kind of thing, below if another

    @property
    def is_named(self) -> bool:
        """Whether the page bears the subject's name, and so is its own page."""
        return self.name >= BEFORE_DASH

    @property
    def belongs(self) -> bool:
        """Whether the page introduces itself as the subject, or as a part or instance of it."""
        return max(self.opening, self.wordnet, self.definition) > INTRODUCED


class Reading(NamedTuple):
    evidence: Evidence
    tags: float | None  # their cosine with the subject, if there are any
    interests: float  # the text holds the words of one of the user's interests
    substance: float  # near 0 for stubs, lists and hubs
    honesty: float  # below 1 when the subject's words are stuffed in


def read(
    page: Page, characters: int, subject: Subject, interests: Subject | None = None
) -> tuple[Counter[str], Reading]:
    """The terms of the page's beginning, and what they say."""
    text, title = page.text[:characters], subject.analyse(page.title)
    terms = title + subject.analyse(text)
    counts = Counter(terms)
    named = 0 if counts.keys().isdisjoint(subject.terms) else subject.times_named(terms)
    prose = list(filter(is_prose, text.split("\n")))
    lead = (" ".join(prose[:2]) or text)[:600]
    mentions = _mentions(counts, len(terms), subject)
    description = subject.describe(page.title)
    predicate = next((one.predicate for one in definitions(lead, page.language)), "")
    borne_out = _borne_out(description, title, counts)
    described = subject.cover(description) * borne_out
    defined = _definition(predicate.split()[:DEFINING_WORDS], subject)
    phrase = kind_in(predicate, subject.wordnet)[0] if subject.wordnet else []
    kinds = subject.kinds(phrase[-1]) if phrase else {}
    tie = min(1, 3 * max(mentions, described, defined))
    name = 0.0 if subject.terms.isdisjoint(title) else _named(page.title, subject)
    # The subject's own page must not fall behind its instances.
    instances = (1 if name >= BEFORE_DASH else tie * kinds.get(t, 0) for t in subject.counted)
    classes = {*classes_of(kinds), *classes_of(description)}
    evidence = Evidence(
        name=name,
        title=subject.within(title),
        opening=subject.within(subject.analyse(_first_words(lead, OPENING_WORDS))),
        mentions=mentions,
        phrase=named / (named + OFTEN),
        wordnet=described,
        definition=defined,
        instance=max(instances, default=0),
        kind=_kind(classes, subject, tie * bool(kinds or borne_out)),
    )
    written = sum(map(len, prose))
    substance = written / (written + STUB + (len(text) - written) / 10)
    honesty = _honesty(counts, len(terms), subject, substance)
    tags = tag_cosine(subject.query, page)
    if tags and honesty < 0.5:  # a page that stuffs its text stuffs its keywords too
        tags = 0.0
    interest = _mentions(counts, len(terms), interests) if interests else 0.0
    return counts, Reading(evidence, tags, interest, substance, honesty)


def _named(title: str, subject: Subject) -> float:
    """A manual's "Chapter 11. Indexes" and "csv — CSV File Reading" bear one name each."""
    title = unnumbered(title)
    whole, lead = (subject.named_by(subject.analyse(t)) for t in (title, title_parts(title)[0]))
    return max(whole, BEFORE_DASH * lead)


def _mentions(counts: Counter[str], length: int, subject: Subject) -> float:
    relative, held = length / USUAL_LENGTH, counts.keys() & subject.terms
    return subject.cover({term: saturation(counts[term], relative) / (K1 + 1) for term in held})


def _borne_out(description: Mapping[str, float], title: list[str], counts: Counter[str]) -> float:
    """WordNet's python is a snake, which a page on programming gives no sign of."""
    nearest = max(description.values(), default=0)
    own = [term for term, weight in description.items() if weight == nearest and term not in title]
    return min(1, sum(term in counts for term in own) / (BORNE_OUT * len(own))) if own else 0.0


def _definition(words: list[str], subject: Subject) -> float:
    """A page that begins "Albatrosses are large seabirds" is about birds."""
    found = dict.fromkeys(subject.analyse(" ".join(words)), 1.0)
    for kinds in map(subject.kinds, words):
        for term in kinds.keys() & subject.terms:
            found[term] = max(found.get(term, 0), kinds[term])
    return subject.cover(found)


def _kind(classes: set[str], subject: Subject, tie: float) -> float:
    """By their words alone, a steam engine would pass for an inventor and a zoo for a mammal.

    A page of the right kind gains only if it has some other `tie` to the subject.
    """
    if not classes.isdisjoint(subject.classes):
        return ANY_KIND * (1 + tie)
    return ANY_KIND if classes.isdisjoint(subject.other_classes) else 0.0


def _honesty(counts: Counter[str], length: int, subject: Subject, substance: float) -> float:
    """A manual also repeats its subject, but in sentences, and among many other words."""
    most = max((counts[term] for term in subject.terms), default=0)
    # The constants spare a note of a few words, in which any word has a large share.
    stuffing = most / (length + 50) * max(most / (len(counts) + 10), 1 - substance)
    return (STUFFED / max(stuffing, STUFFED)) ** 3


def _first_words(text: str, count: int) -> str:
    return " ".join(text.split(maxsplit=count)[:count])
