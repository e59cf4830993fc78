"""The library's messages, for someone who has a form and no command line.

A flag that the form has a field for becomes that field's name. Advice that needs any other flag,
or a command, is left out and goes to the server's terminal, where it can be followed.
"""

import logging
import re

from stair.text.addresses import public_text

FIELDS = {
    "--seed": "Seeds",
    "--site": "Stay on these sites",
    "--skip-site": "Keep off these sites",
    "--pages": "Pages to fetch",
    "--depth": "Depth",
    "--time": "Time allowed",
    "--topic": "Topic",
    "--words": "Length",
    "--opinions": "Opinions",
}
SEE_TERMINAL = "The terminal that runs stair says more."

# What is in quotes or an address is the user's own text, and stays as it is.
_QUOTED = r""""[^"]*"|(?<!\w)'[^']*'|\w+://\S+"""
_TERM = re.compile(
    rf"{_QUOTED}|(?P<determiner>\b(?:an?|another|more|its|your) )?"
    r"(?P<term>`[^`]+`|(?<![\w-])--[a-z][a-z-]*)"
)
_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z`])|\n")
_ALTERNATIVE = re.compile(r"(,? or |; )")


def for_page(message: str) -> str:
    sentences = [_usable_part(it) for it in _SENTENCE_END.split(message) if it.strip()]
    return " ".join([*filter(None, sentences), *([] if all(sentences) else [SEE_TERMINAL])])


def log_for_operator(message: str) -> None:
    if for_page(message).endswith(SEE_TERMINAL):
        logging.getLogger(__name__).warning("%r", public_text(message))  # escapes a visitor's text


def _usable_part(sentence: str) -> str:
    """Up to the first of its alternatives that cannot be followed in the page."""
    sentence = _TERM.sub(_as_field, sentence)
    if not (term := next((found for found in _TERM.finditer(sentence) if found["term"]), None)):
        return sentence
    kept = "".join(_ALTERNATIVE.split(sentence[: term.start()])[:-2])
    return kept and f"{kept}."


def _as_field(found: re.Match[str]) -> str:
    """In "another --seed" a flag serves as a noun, and in "with --seed" as the field's name."""
    if found["term"] not in FIELDS:
        return found[0]
    return found[0].replace("--", "") if found["determiner"] else f"“{FIELDS[found['term']]}”"
