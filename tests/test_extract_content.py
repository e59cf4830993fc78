"""What `extract` takes as a page's text, links and metadata."""

import json
import pickle

import pytest

from stair.errors import DroppedError
from stair.extract.html.dom import MAX_DEPTH, MAX_TAGS
from stair.extract.metadata.links import MAX_LINKS
from stair.extract.page import extract
from stair.model import Body, Link
from tests.pages import LINES, ONE, STORY, THREE, TWO, URL, lines, read


def test_the_article_is_taken_and_the_site_around_it_is_left():
    comment = f"<div class='comment'><p>I disagree with all of this. {TWO} {THREE}</p></div>"
    teaser = "<div><a href='/{0}'>Ten things to do at the beach, {0}</a><p>Take a spade.</p></div>"
    page = f"""
        <nav><a href="/">Home</a></nav>
        <div class="cookie-notice">We use cookies to make this site work for you.</div>
        <div class="page has-sidebar"><article><h1>Tide pools</h1>
          <div class="byline">By Ada Finch</div><p>{ONE}</p>
          <div class="ad-slot">Buy a bucket today, while our stocks last.</div><p>{TWO}</p>
          <p>Read more: <a href="/crabs">Why crabs walk sideways along the shore</a></p>
          <p>Advertisement</p><p>{THREE}</p><p>Sign up for our newsletter.</p></article>
          <div>{teaser.format(1)}{teaser.format(2)}</div>
          <div id="comments">{comment * 12}</div></div>
        <footer>All that you see here belongs to the Shore Society and its members.</footer>"""
    assert lines(page) == LINES


def test_a_wrapper_with_a_misleading_name_is_not_clutter():
    assert lines(f"<div class='sidebar-layout'><div class='ad-rail'>{STORY * 3}</div></div>") == (
        LINES * 3
    )


def test_a_long_text_under_the_headline_is_the_article_whatever_it_is_called():
    body = f"<div class='promo'><div class='promo-text'>{STORY * 6}</div></div>"
    legal = f"<footer>{STORY * 3}</footer><aside>{STORY * 3}</aside><div><p>{ONE}</p></div>"
    assert lines(f"<h1>Tide pools</h1>{body}{legal}") == LINES * 6


def test_an_article_split_by_adverts_is_whole():
    part = f"<div class='text'>{STORY}</div><div class='advert'>Buckets!</div>"
    assert lines(f"{part * 3}<div class='text'><p>{ONE}</p></div>") == [*LINES * 3, ONE]


def test_a_forum_keeps_its_comments():
    posts = f"<div class='comment'><p>{ONE} {TWO}</p></div>" * 4
    assert lines(f"<h1>Tide pools</h1>{posts}") == [f"{ONE} {TWO}"] * 4


def test_no_section_or_list_item_is_dropped():
    page = f"""<article><h1>Tide pools</h1>
        <section><h2>Life</h2>{STORY * 20}</section>
        <section><h2>Kit</h2><ul><li>Boots<ul><li>rubber</li></ul></li><li>Net</li></ul></section>
        </article>"""
    assert lines(page) == ["Life", *LINES * 20, "Kit", "Boots", "rubber", "Net"]


def test_a_closing_list_of_linked_names_is_part_of_the_article():
    names = "<li><a href='/goby'>Goby</a></li><li><a href='/blenny'>Blenny</a></li>"
    assert lines(f"{STORY}<h2>Fish</h2><ul>{names}</ul>") == [*LINES, "Fish", "Goby", "Blenny"]


def test_a_short_last_paragraph_is_kept():
    assert lines(f"<nav>Menu</nav><main>{STORY}<p>sea slug</p></main>")[-1] == "sea slug"


def test_a_manual_page_is_whole():
    page = f"""<div class="sphinxsidebar">Quick search</div><div role="main">
        <section id="module-tides"><h1>tides<a class="headerlink" href="#x">¶</a></h1>{STORY}
        <aside class="sidebar"><p>Try it first</p></aside>
        <dl><dt>tides.height(when)</dt><dd><p>In metres.</p></dd></dl>
        <pre>if high:\n    <span class="comment">wait()</span></pre>
        <table><tr><th>Name</th><th>Unit</th></tr><tr><td>range</td><td>m</td></tr></table>
        <section id="comments"><h2>Comments</h2><p><a href="moon.html">The moon module</a></p>
        </section></section><section id="errata"><h1>Errata</h1><p>None</p></section></div>"""
    assert lines(page, head="<title>tides — Shore 2.0 documentation</title>") == [
        *LINES,
        *("Try it first", "tides.height(when)", "In metres.", "if high:", "    wait()"),
        *("Name | Unit", "range | m", "Comments", "The moon module", "Errata", "None"),
    ]


def test_hidden_text_and_citation_marks_are_not_read():
    mark = "<sup class='reference'><a href='#n1'>[1]</a></sup>"
    page = f"<p>{ONE}{mark}<span hidden>spam</span></p><p style='display: none'>spam</p>"
    assert lines(f"{page}<p>{TWO}</p><script>spam()</script>") == [ONE, TWO]


def test_broken_markup_loses_nothing():
    unclosed_button = f"<button><div>Menu</button><main><p>{ONE}</p></main>"
    assert ONE in lines(unclosed_button)
    assert lines(f"<p><font>{ONE}" * 400) == [ONE] * 400
    assert lines(f"<p>{ONE}</p></body></html><p>{TWO}</p>") == [ONE, TWO]
    assert lines("<p>" + "tide<wbr>" * 3_000) == ["tide" * 3_000]


def test_a_link_has_its_anchor_context_and_place():
    page = f"""<nav><a href="/">Home</a><a href="crab.html">Menu</a></nav><article>{STORY}
        <p>Under the weed a <a href="crab.html?utm_source=x#claws">shore crab</a> hides.</p>
        <figure><a href="/map"><img src="m.png" alt="A map"></a></figure><a href="#top">Top</a>
        <a href="mailto:a@b.example">Mail</a>
        <a rel="ugc NoFollow" href="/spam">Spam</a></article>"""
    crab, picture, home = read(page).links
    assert crab == Link(
        "https://shore.example/guides/crab.html", "shore crab", "Under the weed a hides.", True
    )
    assert (picture.anchor, picture.in_body) == ("A map", True)
    assert (home.url, home.in_body) == ("https://shore.example/", False)


def test_links_start_from_the_base_and_come_from_frames_and_listings():
    found = read("<pre><a href='a'>a</a></pre><frame src='b'>", head="<base href='/files/'>")
    assert [link.url for link in found.links] == [f"https://shore.example/files/{n}" for n in "ab"]


def test_a_contents_page_keeps_its_links_as_its_body():
    items = "".join(f"<li><a href='{n}.html'>Chapter {n}</a></li>" for n in range(8))
    found = read(f"<div class='toc'><ul>{items}</ul></div><div class='footer'>{ONE} {TWO}</div>")
    assert (found.junk, found.page.text.split("\n")) == ("", [f"Chapter {n}" for n in range(8)])
    assert [link.in_body for link in found.links] == [True] * 8


def test_the_limit_on_links_spares_those_in_the_text():
    menu = "".join(f"<a href='/{n}'>{n}</a>" for n in range(MAX_LINKS + 1))
    links = read(f"<nav>{menu}</nav><main>{STORY}<p>{ONE} <a href='/x'>x</a></p></main>").links
    assert (len(links), links[0].url) == (MAX_LINKS, "https://shore.example/x")


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("/pools", "https://shore.example/pools"),
        ("https://www.shore.example/pools", "https://www.shore.example/pools"),
        ("pools.html", ""),
        ("https://rival.example/pools", ""),
        ("/", ""),
    ],
)
def test_only_a_believable_canonical_address_is_given(href, expected):
    assert read(STORY, head=f"<link rel='canonical' href='{href}'>").canonical == expected


@pytest.mark.parametrize(
    ("name", "content", "noindex", "nofollow"),
    [
        ("ROBOTS", "NoIndex,follow", True, False),
        ("robots", "none", True, True),
        ("stair", "nofollow", False, True),
        ("googlebot", "noindex", False, False),
        ("robots", "max-image-preview:none", False, False),
    ],
)
def test_robots_meta(name, content, noindex, nofollow):
    found = read(f"{STORY}<a href='/a'>a</a>", head=f"<meta name='{name}' content='{content}'>")
    assert (found.noindex, found.nofollow, not found.links) == (noindex, nofollow, nofollow)


def test_a_meta_refresh_redirects_only_from_an_empty_page():
    head = "<meta http-equiv='Refresh' content=\"0; URL='/new'\">"
    found = read("Moved.", head=head)
    assert (found.junk, found.redirect) == ("redirect", "https://shore.example/new")
    assert read(STORY * 3, head=head).redirect == ""


@pytest.mark.parametrize(
    ("head", "heading", "title"),
    [
        ("<title>Tide pools | The Strand</title>", "", "Tide pools"),
        ("<title>Tide pools - The Strand</title>", "<h1>Tide pools</h1>", "Tide pools"),
        (
            "<title>Pools - The Long Strand</title>",
            "<h1>The Long Strand</h1><h1>Pools</h1>",
            "Pools",
        ),
        ("<title>Shore - Tide pools</title>", "", "Tide pools"),
        ("<title>Tide pools - a guide</title>", "", "Tide pools - a guide"),
        ("<title>潮池_自然_海岸网</title>", "", "潮池"),
        ("<title>&lt;b&gt;{{7*7}} [/red]</title>", "", "<b>{{7*7}} [/red]"),
        ("", "<h1>Tide\n pools</h1>", "Tide pools"),
        ("", "", ONE),
        ("<meta property='og:title' content='Ada&amp;#39;s pools'>", "", "Ada's pools"),
    ],
)
def test_title(head, heading, title):
    assert read(heading + STORY, head=head).page.title == title


@pytest.mark.parametrize(("count", "is_kept"), [(1, False), (3, True)])
def test_linked_headings_stay_where_they_divide_the_article(count, is_kept):
    parts = "".join(f"<h2><a href='/{at}'>Pool {at}</a></h2>{STORY}" for at in range(count))
    assert ("Pool 0" in lines(STORY + parts)) == is_kept


def test_a_heading_that_is_not_the_title_can_be_searched():
    assert lines(f"<h1>Low water</h1>{STORY}") == ["Low water", *LINES]


def test_metadata_from_json_ld():
    article = {
        "@type": ["NewsArticle"],
        "author": [{"name": "Ada Finch"}, "By Tom Reed"],
        "datePublished": "2024-03-09T23:00:00-05:00",
        "publisher": {"name": "The Strand"},
        "keywords": ["Limpets", "rock"],
        "license": "https://creativecommons.org/licenses/by-sa/4.0/",
    }
    scripts = ("{broken", "[3, null]", json.dumps({"@graph": [{"@type": "WebSite"}, article]}))
    head = "".join(f"<script type='application/ld+json'>{script}</script>" for script in scripts)
    page = read(STORY, head=head).page
    assert (page.author, page.published) == ("Ada Finch, Tom Reed", "2024-03-09")
    assert (page.site_name, page.licence) == ("The Strand", "CC BY-SA 4.0")
    assert page.tag_names == ("Limpets", "rock")


def test_metadata_from_the_page_itself():
    page = read(
        f"""<article><h1>Tide pools</h1><a rel="author" href="/ada">Ada Finch</a>
        <time datetime="2024-02-30"></time><time datetime="2024-02-03">Saturday</time>{STORY}
        </article><footer>Text is available under the Open Shore Licence.</footer>"""
    ).page
    assert (page.author, page.published) == ("Ada Finch", "2024-02-03")
    assert page.licence == "Open Shore Licence"


@pytest.mark.parametrize("day", ["March 9th, 2024", "9 Mar 2024"])
def test_a_byline_gives_the_author_and_date(day):
    page = read(f"<h1>Tide pools</h1><div class='byline'>By Ada Finch on {day}</div>{STORY}").page
    assert (page.author, page.published) == ("Ada Finch", "2024-03-09")


def test_a_date_in_the_text_is_not_the_pages_own():
    page = read(f"<h1>The tide of 1 May 2020</h1><p>It froze on 9 March 2024.</p>{STORY}", "").page
    assert page.published == ""


def test_tags_that_a_page_declares():
    head = """<meta name="keywords" content="tide pools, Rock;  ,">
        <meta property="article:tag" content="Tide_Pool">"""
    body = f"""{STORY}<a rel="category tag" href="/t/1">Shore</a>
        <aside><a rel="tag" href="/t/2">Another story's</a></aside><div id="catlinks">
        <div id="mw-normal-catlinks"><a href="/c">Categories</a><ul><li>Coasts, rocky</ul></div>
        <div id="mw-hidden-catlinks"><ul><li>Needs work</li></ul></div></div>"""
    tags = read(body, head=head).page.tags
    assert tags == tuple((name, "page") for name in ("Shore", "Coasts, rocky", "Tide Pool", "Rock"))


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ("<html lang='pt-BR'><p>Olá.", "pt"),
        (STORY, "en"),
        ("<p>Bei Ebbe bleibt das Wasser in den Mulden, und die Tiere warten auf die Flut.", "de"),
        ("<p>潮が引くと、岩のくぼみに海水が残ります。", "ja"),
        ("<p>退潮以后，海水留在岩石的凹处。", "zh"),
    ],
)
def test_language(html, language):
    assert extract(URL, Body(html.encode())).page.language == language


def test_the_result_can_cross_between_processes():
    found = read(f"{STORY}<a href='/a'>a</a>")
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<div>" * MAX_DEPTH + ONE, "too deeply nested"),
        ("<svg>" * 100_000, "too deeply nested"),
        ("<br>" * (MAX_TAGS + 1), "too much markup"),
    ],
    ids=["divs", "unread", "tags"],
)
def test_markup_past_a_limit_is_refused(body, reason):
    with pytest.raises(DroppedError) as refusal:
        read(body)
    assert refusal.value.reason == reason
