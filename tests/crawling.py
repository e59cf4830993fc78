"""What the crawl's tests share: small sites, and a crawl of them into ./index."""

import time
from pathlib import Path

from stair.crawl.run import crawl as run_crawl
from stair.options import CrawlOptions
from stair.settings import Settings
from stair.store import record
from stair.store.store import Store
from tests.servers import article

INDEX = Path("index")
HOOKS = ("listener", "stop", "pictures", "pool")


def page(name, *links, head="", more=""):
    """An article on tide pools whose text is its own."""
    return article(
        f"Tide pools: {name}",
        f"The tide pools of {name} hold anemones, limpets and crabs, which feed when the sea "
        "comes in and shelter under weed when it goes out again.",
        f"Anyone who visits the tide pools at {name} should tread with care, and put every stone "
        f"back as it lay, since much of the shore's life is on its underside. {more}",
        links=[(link, f"tide pools {link.rpartition('/')[2]}") for link in links],
        head=head,
    )


def names(count):
    """Paths with no digits, so that they do not look like endless paging."""
    return ["/" + "".join(chr(97 + int(digit)) for digit in f"{n:03}") for n in range(count)]


def site(count):
    """A front page that links to `count` articles."""
    return {"/": page("front", *names(count))} | {path: page(path) for path in names(count)}


def crawl(*seeds, topic="tide pools", settings=None, **options):
    hooks = {name: options.pop(name) for name in HOOKS if name in options}
    settings = settings or Settings(offline=True)
    with Store.writing(INDEX, settings) as store:
        return run_crawl(store, topic, CrawlOptions(seeds=seeds, **options), settings, **hooks)


def kept(result):
    return {"/" + page.url.split("/", 3)[3] for page in result.pages}


def stored(url):
    with record.reading(INDEX) as reader:
        page_id = reader.pages.find(url)
        return page_id and reader.pages.get(page_id)


def topics():
    with record.reading(INDEX) as reader:
        return [topic.name for topic in reader.topics.all()]


def drip(request, start=b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"):
    """A route that never finishes, and never falls silent."""
    request.raw.wfile.write(start)
    while True:
        request.raw.wfile.write(b"x")
        time.sleep(0.05)


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("It never happened.")
