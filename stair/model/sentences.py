"""Where sentences begin and end."""

import re
from collections.abc import Iterator

LONGEST = 1000  # characters in a sentence

# An aside is matched only to be passed over, since a stop in one seldom ends anything: "(pron. X)".
# The pattern opens with one class of characters, which makes the search twice as quick.
_END = re.compile(
    r"[(.!?…؟।。！？\n](?:(?<=\()(?P<aside>[^()\n]{1,200}(?<![.!?])\))"
    r"""|(?<=[.!?…؟।])(?P<stop>[.!?…؟।]{0,9}["'”’»)\]]{0,4})(?: ?\[\d[\d, –-]*\])*(?=\s)"""
    r"|(?<=[。！？])[。！？]*[」』）”]*|(?<=\n))"
)
_NEXT = re.compile(r"\s*(\S)")
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:[^\W\d]|mrs?|ms|dr|prof|ste?|mt|ft|jr|sr|vs|cf|ca|no|nos|vol|pp|figs?|eq|al"
    r"|inc|ltd|co|corp|gen|gov|sen|rep|rev|lt|col|capt|sgt|approx|spp?|op"
    r"|jan|feb|aug|sept?|oct|nov|dec)\.$",
    re.IGNORECASE,
)
# After an initial these begin a sentence, not a surname: "It lacks vitamin C. The cure is fruit."
_OPENER = re.compile(r"\s+(?:The|This|These|It|In|If|For|However|They|There|When)\b")
_LONG_WORD = re.compile(r"(?:[^\W\d]{5}| )\.$")


def sentences(text: str) -> list[tuple[int, int]]:
    """The span of each sentence, without the space around it. A line end closes one too."""
    ends = [match.end() for match in _END.finditer(text) if _closes(text, match)]
    spans: list[tuple[int, int]] = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if first := _NEXT.match(text, start, end):
            spans += _pieces(text, first.start(1), start + len(text[start:end].rstrip()))
    return spans


def count_words(text: str) -> int:
    """Two characters of a script without spaces count as one word."""
    return len(re.findall(r"[\u0e01-\u0e4e\u3041-\u9fff]{1,2}|[^\W\u3041-\u9fff]+", text))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Text without stops, such as a transcript, is parted at a comma or else a space."""
    while end - start > LONGEST:
        earliest, latest = start + LONGEST // 4, start + LONGEST // 2
        marks = (text.rfind(mark, earliest, latest) + len(mark) - 1 for mark in ("; ", ", ", " "))
        cut = next((at for at in marks if at >= earliest), latest)
        yield start, cut
        start = cut + text[cut].isspace()
    yield start, end


def _closes(text: str, match: re.Match[str]) -> bool:
    if match["stop"] is None:
        return not match["aside"]
    before = max(0, match.start() - 7), match.end("stop")
    if _ABBREVIATION.search(text, *before):
        return bool(_OPENER.match(text, match.end()))
    following = _NEXT.match(text, match.end())
    if following and following[1].islower() and not text[:80].islower():
        # It may follow an abbreviation that is not listed, but those are short.
        return bool(_LONG_WORD.search(text, *before))
    return True
