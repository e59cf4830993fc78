"""The templates in `templates/web/`, and the filters that they use."""

import re
import textwrap
import zlib
from functools import cache, lru_cache
from urllib.parse import unquote, urlencode

import jinja2
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from stair.files import templates_folder
from stair.search.results import Snippet
from stair.store.page_names import page_name
from stair.text.addresses import public_address, public_link, public_text
from stair.text.wording import counted
from stair.web import schemas
from stair.web.messages import for_page
from stair.web.reader import passage_address, reader_address

MAX_HEADING = 60  # characters


def render(name: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(fill(f"{name}.html", **values), status)


def fill(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def address(path: str, **parameters: object) -> str:
    """An address on this server. Parameters that are None or empty are left out."""
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def tag_clause(tag: str) -> str:
    """What to type to find the pages with a tag."""
    return f"tag:{tag}" if tag.isalnum() else 'tag:"{}"'.format(tag.replace('"', " "))


@lru_cache(maxsize=10_000)
def _tag_address(tag: str) -> str:
    return address("/search", q=tag_clause(tag))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates_folder() / "web"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"address": address, "limits": schemas}
    environment.filters |= {
        "counted": counted,
        "for_page": lambda message: public_text(for_page(message)),
        "in_reader": reader_address,
        "key": lambda text: f"{zlib.crc32(text.encode()):x}",  # for an element's id
        "page_name": page_name,
        "passage_address": passage_address,
        "pieces": _pieces,
        "public": public_text,
        "public_link": public_link,
        "short": _short,
        "tag_address": _tag_address,
        "trail": _trail,
        "with_code": _with_code,
    }
    return environment


def _short(url: str) -> str:
    """An address as it is said aloud."""
    return unquote(re.sub(r"^https?://(www\.)?", "", public_address(url))).rstrip("/")


def _pieces(snippet: Snippet) -> list[tuple[str, bool]]:
    """A highlight could split a token off its name, so a snippet that has one shows none."""
    public = public_text(snippet.text)
    return snippet.pieces() if public == snippet.text else [(public, False)]


def _trail(section: str) -> str:
    """The last two headings of a path, which say the most."""
    headings = public_text(section).split(" > ")[-2:]
    return " › ".join(textwrap.shorten(one, MAX_HEADING, placeholder="…") for one in headings)


def _with_code(text: str) -> Markup:
    """Docstrings put commands in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
