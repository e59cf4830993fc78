"""The templates in `templates/report/`, and the user's own."""

from datetime import date
from functools import cache
from urllib.parse import unquote

import jinja2
from markupsafe import Markup

from stair.errors import StairError
from stair.files import read_text, templates_folder
from stair.model import Page
from stair.net.urls import host_of
from stair.options import ReportOptions
from stair.report.book import COLOURS, Book
from stair.report.links import web_address
from stair.report.trees import direction, printable
from stair.text.wording import counted

MONTHS = (
    "January February March April May June July August September October November December"
).split()


def render(name: str, **values: object) -> str:
    return _environment().get_template(name).render(values)


def render_book(book: Book, medium: str) -> str:
    """The whole book through the user's template, if there is one."""
    values = {"book": book, "medium": medium, "style": style(book.options, medium)}
    if not book.options.template:
        return render("book.html", **values)
    template = load_template(book.options)
    try:
        return template.render(values)
    except Exception as error:  # a template is a program, and may raise anything
        raise StairError(f"The template {book.options.template} failed: {error}.") from None


def load_template(options: ReportOptions) -> jinja2.Template:
    assert options.template
    try:
        return _environment().from_string(read_text(options.template))
    except jinja2.TemplateSyntaxError as error:
        place = f"{options.template}, line {error.lineno}"
        raise StairError(f"{place}, is not a Jinja template: {error.message}") from None


def style(options: ReportOptions, medium: str) -> Markup:
    """The style sheets for "pdf", "html" or "epub", with the user's last."""
    names = ["book", medium, f"paper/{options.paper}"] if medium == "pdf" else ["book", medium]
    sheets = [render(f"{name}.css", colours=COLOURS) for name in names]
    return Markup("\n".join([*sheets, read_text(options.css) if options.css else ""]))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates_folder() / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "counted": counted,
        "day": _day,
        "direction": direction,
        "host": _host,
        "href": web_address,
        "readable": _readable,
        "site": _site,
    }
    return environment


def _day(stamp: str) -> str:
    """In English whatever the locale, like the rest of the book's own words."""
    try:
        day = date.fromisoformat(stamp[:10])
    except ValueError:
        return stamp
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def _readable(url: str) -> str:
    """An address with its letters in place of their escapes, where it still works when typed."""
    text = unquote(url)
    return text if web_address(text) == url and " " not in text and text.isprintable() else url


def _site(page: Page) -> str:
    return page.site_name or _host(page)


def _host(page: Page) -> str:
    return host_of(page.url).removeprefix("www.")
