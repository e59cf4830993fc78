"""The two things a source can do, and the helpers that make its untrusted replies into seeds."""

import html
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, Protocol, runtime_checkable

from stair.errors import StairError, UsageError
from stair.model import Seed, Tag
from stair.relevance.passages import is_question
from stair.text.analyser import analyser, is_stop_word

MAX_TEXT = 1_000
MAX_QUOTE = 200
OFFLINE = "Not asked, since STAIR_OFFLINE is set. Unset it, or give --seed."

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_WORD = re.compile(rf"[^\s{re.escape(string.punctuation)}‘’“”–—]+(?:\+\+|#(?!\w))?")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")

Json = dict[str, Any]


@runtime_checkable
class SeedSource(Protocol):
    """Knows where to start on a topic. It is made as `Source(settings, client, url)`.

    `url` is the address that the user gave for it, or "".
    """

    name: str
    searches: int  # the most that one crawl may make, by the service's limits
    is_local: bool  # what it is asked stays on this machine or network

    def search(self, query: str, deadline: float) -> Iterator[list[Seed]]:
        """Pages of results, best first. The next page is fetched only if it is asked for."""


@runtime_checkable
class TagSource(SeedSource, Protocol):
    """Also knows what people call the page at an address."""

    def tags(self, urls: Sequence[str], deadline: float) -> Iterator[tuple[str, list[str]]]:
        """Tags for those of `urls` that it knows. The most wanted come first."""


class SourceError(StairError):
    """A source gave no answer. The message has the cause and the cure, and never a key."""

    def __init__(
        self, detail: str, status: Literal["empty", "throttled", "failed"] = "failed"
    ) -> None:
        super().__init__(detail)
        self.status = status


def result(
    source: str, url: object, title: object = "", snippet: object = "", tags: Iterable[object] = ()
) -> Seed:
    """A seed from a reply's fields. One that is missing or of the wrong type is left empty."""
    return Seed(
        url if isinstance(url, str) else "",
        plain(title),
        plain(snippet),
        tuple(Tag(name, source) for name in map(plain, tags) if name),
        (source,),
    )


def records(value: object) -> list[Json]:
    """The objects in a reply's list, so that one odd entry does not cost the others."""
    if not isinstance(value, list):
        raise TypeError("expected a list")
    return [item for item in value if isinstance(item, dict)]


def plain(value: object) -> str:
    """One short line that is safe to store and to show."""
    if not isinstance(value, str):
        return ""
    return " ".join(_UNPRINTABLE.sub(" ", value[:MAX_TEXT]).split())


def quoted(value: object) -> str:
    """Someone else's words, cut to fit inside a message."""
    return plain(value)[:MAX_QUOTE].rstrip(".")


def without_markup(value: object) -> str:
    return html.unescape(_MARKUP.sub("", plain(value)))


def language_code(setting: str) -> str:
    """ISO 639-1, from a setting that may name a variety or a Wikipedia: "pt-BR", "simple"."""
    code = re.split("[-_]", setting.lower())[0]
    return code if len(code) == 2 else "en"


def refuse_address(name: str, url: str) -> None:
    if url:
        raise UsageError(f"The source {name} takes no address. Write --source {name}.")


def search_words(query: str, language: str) -> str:
    """A name as it is, and a question without its "why did the", which a page need not have."""
    return " ".join(key_words(query, language)) if is_question(query) else query


def key_words(query: str, language: str) -> list[str]:
    """The words that carry a query, for a service that needs every one or has operators."""
    words = _WORD.findall(query.lower())
    language = analyser(language).language
    return [word for word in words if not is_stop_word(word, language)] or words
