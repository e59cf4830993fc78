"""Pages to print, and reports read back."""

import io
import json
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from types import SimpleNamespace

import lxml.html
import PIL.Image
import pypdf
import pypdfium2
import pytest

from stair import Library
from stair.jobs.reporting import write_book
from stair.model import Block, Document, Page, ignore
from stair.model.book import Article, Book, Chapter
from stair.options import ReportOptions

TOPIC = "tide pools"
MARK = "[…]"
SUBJECTS = {
    "anemone": "tentacle sting polyp column algae prey disc venom cnidarian symbiont",
    "barnacle": "plate cement larva cirri hull shell cyprid plankton colony crust",
    "kelp": "frond holdfast blade canopy spore stipe bladder forest urchin otter",
    "limpet": "radula scar grazing foot cone homing mucus tooth film ledge",
}
FILLER = (
    "shore water rock wave salt light season morning storm current sand gull cliff harbour winter "
    "summer survey record visitor student shadow surface channel weather island margin"
)


def prose(subject, seed, sentences=4):
    """Sentences on a subject that are each unlike any other."""
    pick = random.Random(f"{subject} {seed}").sample
    own, common = SUBJECTS[subject].split(), FILLER.split()
    pattern = "The {} of the {} in tide pools meets the {} and {} when {} or {} is near the {} {}."
    return " ".join(
        pattern.format(one, subject, two, three, *pick(common, 4))
        for one, two, three in (pick(own, 3) for _ in range(sentences))
    )


def row(name, body, title=None, **fields):
    title = title or f"About {name}"
    lead = f"<p>{prose('kelp', name, 2)}</p>"
    html = f"<html lang=en><body><article>{lead}{body}</article></body></html>"
    return {"url": f"https://shore.example/{name}", "title": title, "html": html, **fields}


def long_rows(count, sections=8):
    """Articles on four subjects, each too long to be printed whole."""
    rows = []
    for number in range(count):
        subject = list(SUBJECTS)[number % len(SUBJECTS)]
        body = "".join(
            f"<h2>Section {part} of {subject} {number}</h2>"
            + "".join(f"<p>{prose(subject, (number, part, at))}</p>" for at in range(2))
            for part in range(sections)
        )
        html = f"<html lang=en><body><article>{body}</article></body></html>"
        url = f"https://{subject}.example/{number}"
        rows.append({"url": url, "title": f"The {subject} in pool {number}", "html": html})
    return rows


def shelve(rows, folder=Path(), listener=lambda event: None):
    (folder / "rows.jsonl").write_text("".join(json.dumps(one) + "\n" for one in rows))
    library = Library(folder / "index", listener=listener)
    library.add(folder / "rows.jsonl", topic=TOPIC)
    return library


def printed(rows, name="book.html", **options):
    return shelve(rows).report(name, ReportOptions(**options)).path


def document(*blocks):
    """Each block is a `Block`, or the text of a paragraph."""
    return Document(
        tuple(Block("paragraph", one) if isinstance(one, str) else one for one in blocks)
    )


def article(name, *blocks, **fields):
    page = Page(**{"url": f"https://shore.example/{name}", "title": f"About {name}"} | fields)
    return Article(page, document(*blocks))


def book_of(*articles, language="en", summary=(), **more):
    """A book that nothing has chosen or checked. `articles` may be whole chapters."""
    has_chapters = isinstance(articles[0], Chapter)
    chapters = articles if has_chapters else (Chapter("", articles),)
    return Book(TOPIC, language, tuple(summary), chapters, **more)


def written(book, name="book.html", images=None, listener=ignore, pool=None, **options):
    record = SimpleNamespace(images=images or {}, pages=SimpleNamespace(find=lambda url: None))
    return write_book(Path(name), book, ReportOptions(**options), record, listener, pool)


def pandoc(path, reader, writer):
    if not shutil.which("pandoc"):
        pytest.skip("pandoc is not installed")
    command = ["pandoc", "-f", reader, "-t", writer, "--wrap=none", path]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def squeezed(text):
    return " ".join(text.split())


def articles_in(path):
    """The text of each article of an HTML report, as an element, by its title."""
    tree = lxml.html.parse(str(path))
    return {one.findtext(".//h2"): one.find("div") for one in tree.iter("article")}


def epub_sections(path):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".xhtml")]
        return {name: lxml.etree.fromstring(archive.read(name)) for name in names}


def text_of(path):
    """Of a report in any format, on one line."""
    if path.suffix == ".pdf":
        return " ".join(Pdf(path).texts)
    if path.suffix == ".md":
        return squeezed(re.sub(r"\\(.)", r"\1", path.read_text("utf-8")))
    if path.suffix == ".epub":
        return squeezed(" ".join("".join(one.itertext()) for one in epub_sections(path).values()))
    return squeezed(lxml.html.parse(str(path)).find("body").text_content())


class Pdf:
    """Pages are counted from 1, as their folios are."""

    def __init__(self, path):
        self.path = path
        self.reader = pypdf.PdfReader(path, strict=True)
        self.pages = list(pypdfium2.PdfDocument(path))
        self.texts = [squeezed(page.get_textpage().get_text_range()) for page in self.pages]

    def text(self, number):
        return self.texts[number - 1]

    def band(self, number, low, high):
        """The text between two heights, as shares of the page's from its foot."""
        page = self.pages[number - 1]
        width, height = page.get_size()
        return squeezed(page.get_textpage().get_text_bounded(0, low * height, width, high * height))

    def outline(self, items=None, level=1):
        for item in self.reader.outline if items is None else items:
            if isinstance(item, list):
                yield from self.outline(item, level + 1)
            else:
                yield level, item.title, self.reader.get_destination_page_number(item) + 1

    def links(self, number):
        """Where each link on a page leads: a page's number, or an address."""
        places = self.reader.named_destinations
        for link in self.reader.pages[number - 1].get("/Annots", ()):
            if "/Dest" in link.get_object():
                yield self.reader.get_destination_page_number(places[link["/Dest"]]) + 1
            else:
                yield link["/A"]["/URI"]

    def overhang(self):
        """How far any text or picture reaches into the outer 5 mm of its page."""
        edge = 5 / 25.4 * 72
        return max(
            max(edge - left, right - page.get_width() + edge)
            for page in self.pages
            for left, _, right, _ in (one.get_bounds() for one in page.get_objects(max_depth=0))
        )

    def images(self):
        kind = pypdfium2.raw.FPDF_PAGEOBJ_IMAGE
        return [image for page in self.pages for image in page.get_objects([kind])]


def picture(kind="JPEG", size=(400, 300), seed=0):
    """Noise, which no format can compress."""
    pixels = random.Random(seed).randbytes(size[0] * size[1] * 3)
    PIL.Image.frombytes("RGB", size, pixels).save(data := io.BytesIO(), kind)
    return data.getvalue()


def check_with(tool, *args):
    """Run a validator, or skip the test where it is not installed."""
    if not (found := shutil.which(tool)):
        pytest.skip(f"{tool} is not installed")
    command = ["java", "-jar", found] if zipfile.is_zipfile(found) else [found]
    done = subprocess.run([*command, *map(str, args)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not re.search("WARNING|ERROR", done.stdout + done.stderr), done.stdout + done.stderr
