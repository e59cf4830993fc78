"""The peer of the crawl benchmark: Scrapy, with trafilatura in its fastest documented mode.

It runs under a Python that has both: `python scrapy_peer.py SEED PAGES OUT.jsonl`.
"""

import sys
from urllib.parse import urlsplit

import scrapy
import trafilatura
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

seed, pages, out = sys.argv[1], int(sys.argv[2]), sys.argv[3]


class Spider(scrapy.Spider):
    name = "peer"
    start_urls = (seed,)
    links = LinkExtractor(allow_domains=[urlsplit(seed).netloc])

    def __init__(self) -> None:
        super().__init__()
        self.seen = {seed}

    def parse(self, response):
        if not isinstance(response, HtmlResponse):
            return
        yield {"url": response.url, "text": trafilatura.extract(response.text, fast=True)}
        # Scrapy's own page limit overshoots, which would count against it.
        for link in self.links.extract_links(response):
            url = link.url.partition("#")[0]
            if url not in self.seen and len(self.seen) < pages:
                self.seen.add(url)
                yield scrapy.Request(url)


process = CrawlerProcess(
    {
        "LOG_LEVEL": "ERROR",
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
        "FEEDS": {out: {"format": "jsonlines", "overwrite": True}},
    }
)
process.crawl(Spider)
process.start()
