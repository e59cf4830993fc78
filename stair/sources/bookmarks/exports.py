"""Bookmarks as browsers and bookmarking sites export them, in HTML or JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

MAX_FOLDERS = 10  # the innermost, of those that a bookmark is in
MAX_ELEMENTS = 300_000
MAX_DEPTH = 100

# What each field is called in the exports of Pinboard, Pocket, Raindrop, Instapaper and browsers.
ADDRESS = ("url", "href", "link", "uri", "address", "urls", "links", "website")
TITLE = ("title", "name", "description")
NOTE = ("extended", "note", "notes", "excerpt")
TAGS = ("tags", "tag", "labels", "keywords")
FOLDER = ("folder", "collection", "category")

# The folders that a program makes by itself say nothing of what is in them.
STOCK_FOLDER = re.compile(
    r"((other|mobile|synced|all) )?(bookmarks|favou?rites)( (bar|menu|toolbar))?|menu|toolbar"
    r"|imported( from .*)?|unsorted( bookmarks)?|unfiled|unread|archive|starred|new folder"
    r"|reading list",
    re.IGNORECASE,
)
STOCK_MARKS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}


class Bookmark(NamedTuple):
    """One row as it was written, which may turn out to hold no address."""

    place: str  # for naming it, as in "line 3"
    address: str
    title: str = ""
    note: str = ""
    tags: tuple[str, ...] = ()


def from_html(text: str) -> Iterator[Bookmark]:
    """The Netscape format, which every browser writes, or any other page of links."""
    folders_of: dict[int, tuple[str, ...]] = {}  # by the id of each <dl>
    heading, numbers = "", count(1)
    is_export = re.search(r"<dt>\s*<a\s", text, re.IGNORECASE)
    for element in _soup(text).find_all(["h3", "dl", "a"]):
        folders = folders_of.get(id(element.find_parent("dl")), ())
        if element.name == "h3":
            heading = "" if STOCK_MARKS & element.attrs.keys() else element.get_text()
        elif element.name == "dl":
            folders_of[id(element)], heading = inside(folders, heading), ""
        elif element.has_attr("href"):
            address, note = str(element["href"]), element.next_sibling
            # In an ordinary page, "crabs.html" is a file beside it and not a host.
            is_whole = is_export or re.match(r"\s*https?:", address, re.IGNORECASE)
            yield Bookmark(
                f"link {next(numbers)}",
                address if is_whole else "",
                element.get_text() or address,
                note if isinstance(note, str) else "",
                (*str(element.get("tags", "")).split(","), *folders),
            )


def from_json(text: str) -> Iterator[Bookmark]:
    """Pinboard's list, a browser's tree of folders, or an object a line."""
    # Within one value, a closing brace is never followed by an opening one.
    values = json.loads("[{}]".format(re.sub(r"\}(?=[ \t]*[\r\n]\s*\{)", "},", text)))
    for number, (fields, folders) in enumerate(_objects(values, ()), 1):
        # Pinboard, known by its "href", puts spaces between tags.
        yield from_fields(f"entry {number}", fields, folders, spaced="href" in fields)


def from_fields(
    place: str, fields: Mapping[str, object], folders: tuple[str, ...] = (), spaced: bool = False
) -> Bookmark:
    """`fields` are named in lower case."""
    tags = next((fields[name] for name in TAGS if fields.get(name)), ())
    if isinstance(tags, str) and re.fullmatch(r'\[(".*")?\]', tags):  # Instapaper's, in a cell
        tags = re.findall('"([^"]*)"', tags)
    elif isinstance(tags, str):
        tags = re.split(r"[\s,]" if spaced else "[,|;]", tags)
    for folder in _first(fields, FOLDER).split("/"):
        folders = inside(folders, folder)
    listed = (str(tag) for tag in (tags if isinstance(tags, list) else ()) if tag)
    address, title, note = (_first(fields, names) for names in (ADDRESS, TITLE, NOTE))
    return Bookmark(place, address, title, note, (*listed, *folders))


def inside(folders: tuple[str, ...], name: str) -> tuple[str, ...]:
    """The folders that hold whatever is in the folder `name`."""
    name = name.strip()
    return folders if not name or STOCK_FOLDER.fullmatch(name) else (*folders, name)[-MAX_FOLDERS:]


def _soup(text: str) -> "BeautifulSoup":
    from bs4 import BeautifulSoup  # slow to load, and most crawls read no such file

    # The format never closes these, so a parser would nest each bookmark in the one before.
    text = re.sub(r"</?(dt|dd|p)>", "", text, flags=re.IGNORECASE)
    text = re.sub(r"^\s*<\?xml[^>]*>", "", text)  # at which Beautiful Soup would print a warning
    if text.count("<") - text.count("</") > MAX_ELEMENTS:
        raise ValueError(f"it is over the limit of {MAX_ELEMENTS:,} elements")
    # Python's own parser would turn the "&copy=1" of an address into "©=1".
    soup = BeautifulSoup(text, "lxml")
    depths = {id(soup): 0}
    for element in soup.find_all():
        depths[id(element)] = depths[id(element.parent)] + 1
    if max(depths.values()) > MAX_DEPTH:
        raise ValueError(f"its elements are nested over {MAX_DEPTH} deep")
    return soup


def _objects(
    value: object, folders: tuple[str, ...]
) -> Iterator[tuple[Mapping[str, object], tuple[str, ...]]]:
    """Every bookmark in a JSON value, however it is wrapped, with its folders."""
    if isinstance(value, list):
        for item in value:
            yield from _objects({"url": item} if isinstance(item, str) else item, folders)
    elif isinstance(value, dict):
        fields = {name.strip().lower(): field for name, field in value.items()}
        if isinstance(fields.get("children"), list):
            yield from _objects(fields["children"], inside(folders, _first(fields, TITLE)))
        elif _first(fields, ADDRESS) or (_first(fields, TITLE) and not _wraps(fields)):
            yield fields, folders
        else:
            yield from _objects([v for v in value.values() if isinstance(v, list | dict)], folders)


def _wraps(fields: Mapping[str, object]) -> bool:
    return any(isinstance(field, list | dict) for name, field in fields.items() if name not in TAGS)


def _first(fields: Mapping[str, object], names: tuple[str, ...]) -> str:
    texts = (fields.get(name) for name in names)
    return next((text.strip() for text in texts if isinstance(text, str) and text.strip()), "")
