"""The templates in `templates/report/`, and the user's own."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from markupsafe import Markup

from stair.errors import StairError
from stair.files import read_text, templates_folder
from stair.model import Page
from stair.options import ReportOptions
from stair.report.layout.edition import COLOURS, Edition
from stair.report.layout.papers import SHEETS
from stair.report.markup import direction, printable
from stair.text.addresses import public_link

if TYPE_CHECKING:
    import jinja2


def render(name: str, **values: object) -> str:
    return _environment().get_template(name).render(values)


def preload() -> None:
    """Compile the templates now, while there is time to spare."""
    for name in _environment().list_templates(["html", "css"]):
        _environment().get_template(name)


def render_book(book: Edition, medium: str) -> str:
    """The whole book through the user's template, if there is one."""
    values = {"book": book, "medium": medium, "style": style(book.options, medium)}
    if not book.options.template:
        return render("book.html", **values)
    template = load_template(book.options.template)
    try:
        return template.render(values)
    except Exception as error:  # a template is a program, and may raise anything
        raise StairError(f"The template {book.options.template} failed: {error}.") from None


def load_template(path: Path) -> "jinja2.Template":
    from jinja2 import TemplateSyntaxError

    try:
        return _environment().from_string(read_text(path))
    except TemplateSyntaxError as error:
        place = f"{path}, line {error.lineno}"
        raise StairError(f"{place}, is not a Jinja template: {error.message}") from None


def style(options: ReportOptions, medium: str) -> Markup:
    """The style sheets for "pdf", "html" or "epub", with the user's last."""
    values = {"colours": COLOURS, "paper": options.paper, "sheet": SHEETS[options.paper]}
    sheets = [render(f"{name}.css", **values) for name in ("book", medium)]
    return Markup("\n".join([*sheets, read_text(options.css) if options.css else ""]))


def readable(url: str) -> str:
    """An address with its letters in place of their escapes, where it still works when typed."""
    text = unquote(url)
    return text if public_link(text) == url and " " not in text and text.isprintable() else url


def byline(page: Page, book: Edition) -> str:
    credits = (page.author[:200], page.site_name[:100], book.say.day(page.published))
    return " · ".join(filter(None, dict.fromkeys(credits)))


def counts(book: Edition) -> str:
    say = book.say
    articles = say.count(book.chosen, "article")
    if book.sites:
        articles = say("from_sites", articles=articles, sites=say.count(book.sites, "site"))
    chosen = say("chosen_from", pages=say.count(book.considered, "page"))
    return f"{articles} · {chosen} · {say.day(book.date)}"


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates_folder() / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "byline": byline,
        "counts": counts,
        "direction": direction,
        "href": public_link,
        "readable": readable,
    }
    return environment
