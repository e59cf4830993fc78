"""Which images a crawl fetches, in what order, and how it counts the rest."""

import io
import threading

from PIL import Image

from stair import CrawlOptions, Library, ReportOptions
from stair.model import Progress
from tests.crawling import INDEX, drip, names, page
from tests.servers import Reply, article
from tests.shore import prose

TOPIC = "tide pools"


def picture():
    file = io.BytesIO()
    Image.effect_noise((400, 300), 40).save(file, "PNG")
    return Reply(file.getvalue(), content_type="image/png")


def illustrated(subject, title, sources, links=()):
    figures = [f'</p><figure><img src="{url}" alt="A view"></figure><p>' for url in sources]
    texts = prose(subject, title, paragraphs=len(sources))
    return article(title, *map("".join, zip(texts, figures, strict=True)), links=links)


def test_only_the_books_images_are_fetched_in_reading_order(serve):
    sources = [f"/i{path}.png" for path in reversed(names(12))]
    server = serve(
        {
            "/": illustrated(TOPIC, "Tide pools", sources, [("/tax", "Tax")]),
            "/tax": illustrated("taxes", "Tax", ["/i/tax.png", "/i/form.png"]),
            "/robots.txt": "User-agent: *\nCrawl-delay: 0.001",  # so, one connection
            "*": picture(),
        }
    )
    options, book = CrawlOptions([server.url()]), ReportOptions(full=True)
    Library(INDEX).crawl_and_report(TOPIC, "book.html", options, book)
    assert [path for path in server.paths if path.startswith("/i/")] == sources


def test_images_that_time_runs_out_for_are_all_counted(serve):
    sources = [f"/i{path}.png" for path in names(45)]
    server = serve({"/": illustrated(TOPIC, "Tide pools", sources), "*": drip, "/robots.txt": ""})
    server.routes[sources[0]] = picture()
    stop = threading.Event()

    def listener(event):
        if isinstance(event, Progress) and event.stage == "Fetching images":
            stop.set()

    options, book = CrawlOptions([server.url()]), ReportOptions(full=True)
    result, _ = Library(INDEX, listener=listener).crawl_and_report(
        TOPIC, "book.html", options, book, stop=stop
    )
    assert result.skipped == {"image: out of time": 44}


def test_a_crawl_that_is_stopped_still_gets_its_books_images(serve):
    stop = threading.Event()
    front = illustrated(TOPIC, "Tide pools", ["/i/a.png"], [("/next", "Tide pools")])
    server = serve({"/": front, "/next": lambda _: stop.set() or page("b"), "/i/a.png": picture()})
    library = Library(INDEX)
    assert library.crawl(TOPIC, CrawlOptions([server.url()]), stop=stop).stopped == "stopped"
    assert library.image(server.url("/i/a.png")).width == 400
