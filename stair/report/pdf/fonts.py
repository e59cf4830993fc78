"""Naming the font that would print a character."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

# By the first word of a character's Unicode name: the script, its font, and Debian's package.
CJK = ("Chinese, Japanese and Korean", "Noto Serif CJK", "fonts-noto-cjk")
CJK_NAMES = {"CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH"}
CJK_PUNCTUATION = range(0x3000, 0x3100)
EMOJI = ("emoji", "Noto Color Emoji", "fonts-noto-color-emoji")
EMOJI_RANGE = range(0x1F000, 0x1FB00)
SYMBOLS = ("some symbols", "Noto Sans Symbols", "fonts-noto-core")
SHOWN = 5


def missing_fonts(characters: Iterable[str]) -> list[str]:
    """A line for each font. Private and unassigned characters are in none that we could name."""
    lacking = defaultdict(list)
    for character in sorted(characters):
        if unicodedata.name(character, ""):
            lacking[_font_for(character)].append(character)
    return [
        f"No installed font has {script} ({' '.join(some[:SHOWN])}), so the PDF shows boxes. "
        f"Install {font} (Debian and Ubuntu: {package})."
        for (script, font, package), some in lacking.items()
    ]


def _font_for(character: str) -> tuple[str, str, str]:
    word = unicodedata.name(character).split()[0]
    if word in CJK_NAMES or ord(character) in CJK_PUNCTUATION:
        return CJK
    if ord(character) in EMOJI_RANGE:
        return EMOJI
    if unicodedata.category(character)[0] in "LM" and word not in ("MATHEMATICAL", "COMBINING"):
        return word.title(), f"Noto Sans {word.title()}", "fonts-noto-core"
    return SYMBOLS
