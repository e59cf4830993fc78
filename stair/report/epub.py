"""The book as an EPUB 3: the same HTML, with a file for each of its sections."""

import io
import uuid
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import lxml.html
from lxml import etree
from lxml.html import HtmlElement
from markupsafe import Markup

from stair.report.book import Book
from stair.report.templating import render, render_book
from stair.report.trees import new


def as_epub(book: Book) -> bytes:
    document = lxml.html.document_fromstring(render_book(book, "epub"))
    css = "\n".join(document.xpath("//head/style/text()"))
    sections = {f"section-{at}.xhtml": one for at, one in enumerate(document.xpath("body/*"), 1)}
    places = {
        name: f"{file}#{name}"
        for file, section in sections.items()
        for name in section.xpath(".//@id")
    }
    shown = set(document.xpath("//img/@src"))
    images = {name: image for name, image in book.images.items() if name in shown}
    identity = uuid.uuid5(uuid.NAMESPACE_URL, " ".join(one.page.url for one in book.articles))
    values = {"book": book, "sections": sections, "images": images, "places": places}

    with ZipFile(output := io.BytesIO(), "w") as archive:

        def add(name: str, data: str | bytes, method: int = ZIP_DEFLATED) -> None:
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, method)

        add("mimetype", "application/epub+zip", ZIP_STORED)
        add("META-INF/container.xml", render("epub/container.xml"))
        add("book/package.opf", render("epub/package.opf", identity=identity, **values))
        add("book/nav.xhtml", render("epub/nav.xhtml", **values))
        add("book/book.css", css)
        for file, section in sections.items():
            body = _as_xhtml(section, places)
            add(f"book/{file}", render("epub/section.xhtml", book=book, body=body))
        for name, image in images.items():
            add(f"book/{name}", image.data)
    return output.getvalue()


def _as_xhtml(section: HtmlElement, places: dict[str, str]) -> Markup:
    for link in section.xpath(".//a[starts-with(@href, '#')]"):
        if place := places.get(link.attrib.pop("href")[1:]):
            link.set("href", place)
    # Pages use these lists just to indent, but EPUB wants a term and a definition in each.
    for listing in section.xpath(".//dl[*]"):
        if listing[0].tag == "dd":
            listing.insert(0, new("dt"))
        if listing[-1].tag == "dt":
            listing.append(new("dd"))
    return Markup(etree.tostring(section, encoding="unicode"))
