"""The fields of one JSON row, as people and other tools write them."""

import re
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

from stair.errors import DroppedError
from stair.model import Body, Page, Tag
from stair.text.analyser import LANGUAGES
from stair.text.language import language_of

MAX_URL = 8192

# Other tools' names for the same thing.
SPELLINGS = {
    "url": ("url", "href", "link"),
    "title": ("title", "name"),
    "text": ("text", "content", "body"),
    "snippet": ("snippet", "description"),
    "language": ("language", "lang"),
    "published": ("published", "date"),
}

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SCRIPT_URL = re.compile(r"(javascript|vbscript|data):", re.IGNORECASE)


def page_of(fields: Mapping[str, Any]) -> tuple[Page, Body | None]:
    url, body = _url(fields), _body(fields)
    text = text_field(fields, "text") or ("" if body else text_field(fields, "snippet"))
    language = _language(fact_field(fields, "language"))
    is_open = not (language or body or fields.get("language") == "")
    page = Page(
        url,
        title=" ".join(text_field(fields, "title").split()),
        text=text,
        tags=tuple(_tags(fields)),
        language=language_of(text) if is_open else language,
        author=fact_field(fields, "author"),
        published=_date(fact_field(fields, "published")),
        site_name=fact_field(fields, "site_name"),
        licence=fact_field(fields, "licence"),
        fetched=utc_time(fact_field(fields, "fetched")),
    )
    return page, body


def _body(fields: Mapping[str, Any]) -> Body | None:
    if html := text_field(fields, "html"):
        return Body(html.encode(), "text/html; charset=utf-8")
    if not (isinstance(part := fields.get("stair"), dict) and (body := part.get("body"))):
        return None
    try:
        headers = (_string(body[name], name) for name in ("content_type", "etag", "last_modified"))
        return Body(b64decode(body["data"]), *headers)
    except (LookupError, TypeError, ValueError):
        raise DroppedError('"stair" is not as an export writes it', "body") from None


def utc_time(text: str) -> str:
    """An ISO 8601 time or day as it is stored, or "". None lies in the future."""
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(text)
        time = min(time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC), datetime.now(UTC))
        return time.isoformat()[: 10 if _ISO_DAY.fullmatch(text) else None]
    return ""


def _url(fields: Mapping[str, Any]) -> str:
    url = text_field(fields, "url").strip()
    if not url:
        raise DroppedError('no "url"')
    if len(url) > MAX_URL or _SCRIPT_URL.match(url) or re.search(r"[\x00-\x1f]", url):
        raise DroppedError("not the address of a page", url[:60])
    return url


def text_field(fields: Mapping[str, Any], name: str) -> str:
    for key in SPELLINGS.get(name, (name,)):
        if (value := fields.get(key)) not in (None, ""):
            return _string(value, key)
    return ""


def _string(value: object, key: str) -> str:
    if isinstance(value, dict | list):
        raise DroppedError(f'"{key}" is not a string')
    text = str(value)
    # JSON can spell half of a character, which UTF-8 cannot store.
    return text if text.isascii() else text.encode(errors="replace").decode()


def fact_field(fields: Mapping[str, Any], name: str) -> str:
    """A fact that is not plain text is not worth losing the page for."""
    try:
        return text_field(fields, name).strip()
    except DroppedError:
        return ""


def _language(text: str) -> str:
    code = re.split("[-_]", text.lower())[0]
    named = (known for known, name in LANGUAGES.items() if name == code)
    return code if len(code) == 2 else next(named, "")


def _date(text: str) -> str:
    """Empty unless it reads as the same day with the day first and with the month first."""
    with suppress(ValueError, OverflowError, OSError):
        if _ISO_DAY.match(text):
            return date.fromisoformat(text[:10]).isoformat()
        if re.fullmatch(r"\d{9,13}(\.\d*)?", text):  # seconds or milliseconds since 1970
            seconds = float(text) / (1000 if float(text) > 1e11 else 1)
            return datetime.fromtimestamp(seconds, UTC).date().isoformat()
        if re.search(r"\d{4}", text):
            from dateutil.parser import parse

            orders = (False,) if text[:4].isdecimal() else (False, True)
            first_day = datetime(2000, 1, 1)
            days = {
                parse(text[:100], default=first_day, ignoretz=True, dayfirst=order)
                for order in orders
            }
            return days.pop().date().isoformat() if len(days) == 1 else ""
    return ""


def _tags(fields: Mapping[str, Any]) -> list[Tag]:
    names = fields.get("tags") or []
    if isinstance(names, str):
        names = re.split(r"[,;|]", names)
    if not isinstance(names, list):
        raise DroppedError('"tags" is not a list')
    return [Tag(_string(name, "tags").strip(), "import") for name in names if name is not None]
