"""Where a page leads on: its next page, frames, translations, redirects, and a feed's entries."""

import json

import pytest

from stair.errors import DroppedError
from stair.extract.page import extract
from stair.model import Body, Link
from tests.pages import SITE, STORY, read


@pytest.mark.parametrize(
    ("path", "pager", "following"),
    [
        ("/pools", "<link rel=next href='?page=2'>", "/pools?page=2"),
        ("/pools?page=2&id=4", "<a href='?page=3&id=4'>Next page</a>", "/pools?page=3&id=4"),
        ("/a?id=4", "<a href='?id=4&page=2'>»</a>", "/a?id=4&page=2"),
        ("/2024/pools/", "<a href='2/'>2</a>", "/2024/pools/2/"),
        ("/pools/2/", "<a href='../'>1</a> <a href='../3/'>3</a>", "/pools/3/"),
        ("/pools-7.html", "<a href='pools-7_2.html'>下一页</a>", "/pools-7_2.html"),
        ("/pools/start", "<p>Page 1 of 2 <a rel=next href=end>On</a>", "/pools/end"),
        ("/pools", "<link rel=next href='/crabs'>", None),
        ("/story/41", "<a rel=next href='42'>Next</a>", None),
        ("/?p=41", "<a rel=next href='?p=42'>Next</a>", None),
        ("/", "<link rel=next href='/page/2/'>", None),
        ("/pools", "<a rel=next href='https://rival.example/pools?page=2'>Next</a>", None),
    ],
)
def test_the_next_page_is_of_the_same_article(path, pager, following):
    expected = SITE + following if following else ""
    assert read(f"<article>{STORY}</article>{pager}", url=SITE + path).next_page == expected


def test_frames_are_those_of_the_site_that_are_shown():
    sources = ("'/text'", "'https://rival.example/ad'", "'/count' width=1", "'/form' hidden")
    found = read(STORY + "".join(f"<iframe src={source}></iframe>" for source in sources))
    assert found.frames == (f"{SITE}/text",)


def test_translations_and_routes():
    head = "".join(f"<link rel=alternate hreflang={c} href=/{c}>" for c in ("de-AT", "x-default"))
    found = read(f"{STORY}<a href='/#/kit'>Kit</a><a href='#top'>Top</a>", head=head)
    assert found.translations == (("de", f"{SITE}/de-AT"),)
    assert [route.url for route in found.routes] == [f"{SITE}/#/kit"]


@pytest.mark.parametrize(
    ("html", "is_redirect"),
    [
        ("<script>location = '/new'</script>", True),
        ('<script>window.location.replace("/new" + location.hash);</script>Moved.', True),
        ("<script>setTimeout(function () { top.location.href='/new' }, 9)</script>Wait.", True),
        ("<script>if (isPhone) location.href = '/new'</script><p>Low tide is at six.", False),
        ("<script>location = '/new' + language</script>", False),
        ("<script>location = 'https://rival.example/'</script>", False),
        (f"<script>location = '/new'</script>{STORY * 3}", False),
    ],
)
def test_a_script_redirects_only_from_a_page_that_does_nothing_else(html, is_redirect):
    assert read(html).redirect == (f"{SITE}/new" if is_redirect else "")


ITEM = {"url": "/a?x=1&y=2", "title": "Crabs & kelp", "content_html": "<p>At dawn</p>"}


@pytest.mark.parametrize(
    ("feed", "media_type"),
    [
        (
            "\n<?xml version='1.0'?><rss><channel><link>/</link><item><title>Crabs & kelp</title>"
            "<link>/a?x=1&y=2</link><description><![CDATA[<p>At dawn]]></description></item>",
            "text/html",
        ),
        (
            "<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>Crabs &amp; kelp</title>"
            "<link rel='replies' href='/r'/><link href='/a?x=1&amp;y=2'/>"
            "<summary>At&nbsp;dawn</summary></entry></feed>",
            "application/atom+xml",
        ),
        (json.dumps({"version": "https://jsonfeed.org/", "items": [ITEM]}), "application/json"),
    ],
    ids=["RSS", "Atom", "JSON"],
)
def test_a_feed_leads_to_its_entries_and_is_no_page(feed, media_type):
    body = Body(feed.encode(), media_type)
    found = extract(f"{SITE}/feed", body)
    assert found.links == (Link(f"{SITE}/a?x=1&y=2", "Crabs & kelp", "At dawn"),)
    assert found.junk == "feed"
    with pytest.raises(DroppedError, match="feed"):
        extract(f"{SITE}/feed", body, lenient=True)


@pytest.mark.parametrize("xml", [b"<urlset/>", b"", b"<"])
def test_other_xml_is_not_read(xml):
    with pytest.raises(DroppedError, match="unsupported type"):
        extract(SITE, Body(xml, "application/xml"))
