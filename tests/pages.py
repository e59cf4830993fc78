"""Small pages for the extractor's tests."""

from stair.extract.page import extract
from stair.model import Body

SITE = "https://shore.example"
URL = f"{SITE}/guides/pools.html"

ONE = "Twice a day the sea draws back, and leaves pools of salt water in the hollows of the rock."
TWO = "Anemones open their tentacles there, and wait for a shrimp or a small fish to brush them."
THREE = "Limpets graze the film of algae at night, and each returns to its own scar before dawn."
STORY = f"<p>{ONE}</p><p>{TWO}</p><p>{THREE}</p>"
LINES = [ONE, TWO, THREE]


def read(body, head="<title>Tide pools</title>", url=URL, **options):
    html = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
    return extract(url, Body(html.encode()), **options)


def lines(body, **options):
    return read(body, **options).page.text.split("\n")


def blocks(inside, **options):
    """What becomes of `inside`, set between two paragraphs of an article."""
    html = f"<nav>Menu</nav><article><h1>Tide pools</h1>{STORY}{inside}<p>{ONE}</p></article>"
    found = read(html, **options).page.document.blocks
    assert [block.text for block in (*found[:3], found[-1])] == [*LINES, ONE]
    return list(found[3:-1])


def texts(inside, **options):
    return [block.text for block in blocks(inside, **options)]


def marks(block):
    return [(one.mark, block.text[one.start : one.end], one.target) for one in block.spans]
