"""The book as an EPUB 3: the same HTML, with a file for each of its sections."""

import io
import uuid
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from markupsafe import Markup

from stair.files import replacing
from stair.report.layout.articles import write_markup
from stair.report.layout.compose import Job
from stair.report.layout.edition import Edition
from stair.report.layout.templating import render, render_book

PACKAGE = "book/package.opf"


def write(path: Path, job: Job) -> None:
    write_markup(job)
    with replacing(path) as draft:
        draft.write_bytes(_archive(job.book))


def is_ours(path: Path) -> bool:
    with ZipFile(path) as archive, archive.open(PACKAGE) as package:
        return b"<dc:creator>stair</dc:creator>" in package.read(100_000)


def _archive(book: Edition) -> bytes:
    import lxml.etree
    import lxml.html

    document = lxml.html.document_fromstring(render_book(book, "epub"))
    css = "\n".join(document.xpath("//head/style/text()"))
    sections = {f"section-{at}.xhtml": one for at, one in enumerate(document.xpath("body/*"), 1)}
    places = {
        name: f"{file}#{name}"
        for file, section in sections.items()
        for name in section.xpath(".//@id")
    }
    for link in document.xpath("//a[starts-with(@href, '#')]"):
        if place := places.get(link.attrib.pop("href")[1:]):
            link.set("href", place)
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
        add(PACKAGE, render("epub/package.opf", identity=identity, **values))
        add("book/nav.xhtml", render("epub/nav.xhtml", **values))
        add("book/book.css", css)
        for file, section in sections.items():
            body = Markup(lxml.etree.tostring(section, encoding="unicode"))
            add(f"book/{file}", render("epub/section.xhtml", book=book, body=body))
        for name, image in images.items():
            add(f"book/{name}", image.data)
    return output.getvalue()
