"""The library's messages, for someone who has a form and no command line.

A flag that the form has a field for becomes that field's name. Advice that needs any other flag, a
command or a variable is left out, and goes to the server's terminal, where it can be followed.
"""

import logging
import re

FIELDS = {
    "--seed": "seed",
    "--pages": "pages",
    "--depth": "depth",
    "--time": "time",
    "--topic": "topic",
    "--words": "length",
    "--opinions": "“Opinions”",
    "--site": "“Stay on these sites”",
    "--skip-site": "“Keep off these sites”",
}
SEE_TERMINAL = "The terminal that runs stair says more."

# What is in quotes or an address is the user's own text, and stays as it is.
_QUOTED = r""""[^"]*"|(?<!\w)'[^']*'|\w+://\S+"""
_FOR_A_TERMINAL = re.compile(
    rf"{_QUOTED}|(?P<term>`[^`]+`|(?<![\w-])--[a-z][a-z-]*|\b[A-Z]+(?:_[A-Z]+)+\b)"
)
_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z`])|\n")
_ALTERNATIVE = re.compile(r"(,? or |; )")


def for_page(message: str) -> str:
    sentences = list(map(_usable_part, _SENTENCE_END.split(message.strip())))
    is_whole = all(sentences) or not message.strip()
    return " ".join([*filter(None, sentences), *([] if is_whole else [SEE_TERMINAL])])


def log_for_operator(message: str) -> None:
    if for_page(message).endswith(SEE_TERMINAL):
        logging.getLogger(__name__).warning("%r", message)  # quoted, as it has visitors' text


def _usable_part(sentence: str) -> str:
    """Up to the first of its alternatives that cannot be followed in the page."""
    sentence = _FOR_A_TERMINAL.sub(lambda found: FIELDS.get(found[0], found[0]), sentence)
    term = next((found for found in _FOR_A_TERMINAL.finditer(sentence) if found["term"]), None)
    if not term:
        return sentence
    kept = "".join(_ALTERNATIVE.split(sentence[: term.start()])[:-2])
    return kept and f"{kept}."
