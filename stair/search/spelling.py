"""Another spelling for the words of a query that no page has, in the pages' own words."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from stair.search.compounds import compound_parts, longer_words, other_spellings
from stair.search.queries import top_scores
from stair.search.terms import any_term, is_known, pages_with, weigh
from stair.store.index import Index, any_of
from stair.store.record import Record
from stair.text.analyser import Analyser, analyser
from stair.text.letters import normalised, unaccented

MAX_CORRECTIONS = 5
TWO_SLIPS = 7  # letters that a word needs before a second slip in it is believed
LONG_ENDING = 3  # letters
RARE = 20  # pages
STEMS_READ = 6
PAGES_READ = 12  # for each stem
# What a slip costs, against the logarithm of the number of pages that have the word.
USUAL_SLIP, OTHER_SLIP, FIRST_LETTER = 4, 7, 3
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_ALIKE = ("aeiouy", "cstz", "ckq", "dt", "gj", "mn")

# Not a part of an address, a name or a filter, nor excluded or only begun.
_WORD = r"(?<![\w:./-])[^\W\d_]{4,30}(?![\w:/*]|\.\w)"


def suggest(query: str, index: Index, record: Record) -> str:
    """The query with its unknown words mended, or "" if none could be."""
    typed = dict.fromkeys(re.findall(_WORD, query))
    unknown = [w for w in typed if not _is_found(w, index) or _is_overstemmed(w, index, record)]
    mended = {word: _meant(word.lower(), index, record) for word in unknown[:MAX_CORRECTIONS]}
    suggestion = re.sub(_WORD, lambda match: mended.get(match[0]) or match[0], query)
    return suggestion if suggestion != query else ""


def _is_found(typed: str, index: Index) -> bool:
    if is_known(analyser(index.languages[0]).term(typed), index=index):
        return True
    words = weigh(typed, index)
    terms = [term for word in words for term in word.terms]
    fields = ("text", "tags", "synonyms")
    return (
        any(index.searcher.doc_freq(field, term) for field in fields for term in terms)
        or len(words) != 1  # a script that is not written in words
        # Wi-Fi accounts for "wifi", but "a notation" hardly for "anotation".
        or any(len(weigh(other, index)) > 1 for other in other_spellings(typed, index))
        or any(compound_parts(typed, index))
        or index.count(any_of(longer_words(words[0], index))) > 0
    )


def _is_overstemmed(typed: str, index: Index, record: Record) -> bool:
    """A slip may look like an ending: "extention" has the stem of "extent"."""
    words = analyser(index.languages[0])
    stem = words.term(typed)
    if len(typed) - len(stem) < LONG_ENDING or not 0 < pages_with((stem,), index) <= RARE:
        return False
    pages = record.pages.each(top_scores(any_term("text", (stem,), index), index, RARE))
    return not any(typed.lower() in f"{page.title} {page.text}".lower() for page in pages.values())


def _meant(typed: str, index: Index, record: Record) -> str:
    """The index holds stems. The likeliest lead to pages, and the pages give the spellings."""
    words, bare = analyser(index.languages[0]), unaccented(normalised(typed))
    slips = _near_stems(bare, words, index)
    stems = {stem: pages for stem in sorted(slips) if (pages := pages_with((stem,), index))}
    likeliest = sorted(stems, key=lambda stem: slips[stem] - math.log(stems[stem]))[:STEMS_READ]
    odds = {}
    for stem in likeliest:
        spellings = _spellings(stem, words, index, record)
        for word, count in spellings.items():
            cost = _cost(bare, unaccented(word))
            if cost <= (2 * OTHER_SLIP - 1 if len(typed) >= TWO_SLIPS else OTHER_SLIP):
                odds[word] = math.log(stems[stem] * count / spellings.total()) - cost
    best = max(sorted(odds), key=odds.__getitem__, default="")
    return "" if words.term(best) == words.term(typed) else best


def _near_stems(typed: str, words: Analyser, index: Index) -> dict[str, float]:
    """Those that begin alike and have like letters, or are one slip away, with what that costs."""
    stem = words.term(typed)
    alike = [term for term, _ in index.searcher.terms_with_prefix("text", stem[:2])]
    costs = {
        term: max(USUAL_SLIP, _cost(stem, term))
        for term in alike
        if abs(len(term) - len(stem)) <= 2 and len(set(term) ^ set(stem)) <= 2
    }
    letters = set(_ALPHABET if typed.isascii() else "".join([typed, *alike]))
    for word in set(_slips(typed, letters)):
        if is_known(term := words.term(word), index=index):
            costs[term] = min(costs.get(term, math.inf), _cost(typed, word))
    return costs


def _slips(word: str, letters: set[str]) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in letters for rest in (tail, tail[1:]))


def _spellings(stem: str, words: Analyser, index: Index, record: Record) -> Counter[str]:
    pages = record.pages.each(top_scores(any_term("text", (stem,), index), index, PAGES_READ))
    text = " ".join(f"{page.title} {page.text}" for page in pages.values()).lower()
    # Plain letters are searched for many times quicker, but in most languages they take accents.
    head = re.escape(stem[:2]) if words.language == "en" else r"[^\W\d_]"
    counts = Counter(re.findall(rf"{head}(?<!\w{head})[^\W\d_]+", text))
    return Counter({word: count for word, count in counts.items() if words.term(word) == stem})


def _cost(typed: str, meant: str) -> float:
    """The edit distance. People most often leave a letter out, double it, swap two, or write
    one that sounds alike."""
    rows = [[float(USUAL_SLIP * at) for at in range(len(meant) + 1)]]
    for i, a in enumerate(typed):
        extra = USUAL_SLIP if typed[i - 1 : i] == a else OTHER_SLIP
        row = [rows[-1][0] + extra]
        for j, b in enumerate(meant):
            is_alike = any(a in group and b in group for group in _ALIKE)
            change = 0 if a == b else USUAL_SLIP if is_alike else OTHER_SLIP
            costs = [rows[-1][j] + change, rows[-1][j + 1] + extra, row[j] + USUAL_SLIP]
            if i and j and (typed[i - 1], a) == (b, meant[j - 1]):
                costs.append(rows[-2][j - 1] + USUAL_SLIP)
            row.append(min(costs))
        rows.append(row)
    return rows[-1][-1] + FIRST_LETTER * (typed[:1] != meant[:1])
