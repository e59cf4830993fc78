"""Words within words, and others that a page's terms do not show."""

import re
from collections.abc import Iterator

# These write a compound as one word, such as "Regenwassertonne".
COMPOUNDING = {"da", "de", "fi", "hu", "nl", "no", "sv"}
SHORTEST_PART = 3

# Each pattern begins with a rare character, which lets the search skip the others quickly.
_HUMP = r"[A-Z](?:(?<=[a-z0-9][A-Z])|(?<=[A-Z]{2})(?=[a-z]{2}))"
_OPTION = r"-(?<![\w-]-)[A-Za-z][A-Za-z0-9]*"


def split_camel_case(text: str) -> str:
    """With a space at each hump: "parseHTTPHeader" gives "parse HTTP Header"."""
    return re.sub(_HUMP, r" \g<0>", text)


def camel_case_words(text: str) -> Iterator[str]:
    end = 0
    for hump in re.finditer(_HUMP, text):
        start = hump.start()
        if start >= end:
            end = start
            while start and text[start - 1].isalnum():
                start -= 1
            while end < len(text) and text[end].isalnum():
                end += 1
            yield text[start:end]


def options(text: str) -> list[str]:
    """Those of a command line that have one hyphen, and so look like a query's exclusions."""
    return re.findall(_OPTION, text)
