"""The pages in a real headless Chromium."""

import json
import re
from contextlib import closing
from html import escape
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests import fake_sources
from tests.servers import Reply, Server, article
from tests.web import PATIENCE, demo_routes, png, running, stalling
from tests.web_browsers import PHONE, chromium

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    with closing(Server(demo_routes())) as site, running(folder, "--allow", "127.0.0.1") as web:
        web.site = site
        web.crawl("tide pools", site.url("/index.html"), format=None)
        yield web


@pytest.fixture
def visit(browser, web):
    """Open a page. No script may fail in it, and it may load nothing from another host."""
    contexts, errors, asked, bases = [], [], [], []

    def open_page(path="/", at=web, **options):
        bases.append(at.base)
        contexts.append(browser.new_context(base_url=at.base, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
    assert all(url.startswith(tuple(bases)) for url in asked)


def send_form(page, topic, seed, format="html"):
    page.get_by_label("Topic", exact=True).fill(topic)
    page.get_by_label("Format").select_option(format)
    page.get_by_text("Seeds and more options").click()
    page.get_by_label("Most articles").fill("3")
    page.get_by_label("Seeds:").fill(seed)
    page.get_by_role("button", name="Make the report").click()


def hits(page):
    return page.locator("#results h3 a")


def field(page, name):
    return page.locator(f"main [name={name}]")


def until_typed(page, text):
    page.keyboard.type(f"/{text}")
    page.wait_for_url(re.compile(re.escape(urlencode({"q": text})) + "&"))


def printed(page, button):
    """The titles in the report that a button makes."""
    page.get_by_label("Format").select_option("html")
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/jobs/*")
    expect(page.get_by_role("status")).to_have_text("Your report is ready.")
    return sorted(page.locator("#found li").all_inner_texts())


def tabs_to(page, name):
    """How many times Tab is pressed to reach a button."""
    for presses in range(1, 200):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == name:
            return presses
    return None


def add(web, stair, *args, rows=()):
    lines = "\n".join(map(json.dumps, rows))
    stair("add", *args, "--index", web.index, stdin=lines, env=web.environment)


@pytest.fixture
def undo_choices(web):
    yield
    for page in web.get("/api/choices", topic="tide pools").json()["choices"]:
        web.post("/api/choices", 200, topic="tide pools", url=page["url"], choice="")


# Making a report


def test_from_the_form_to_a_downloaded_pdf_with_the_tab_closed_between(visit, web):
    page = visit()
    send_form(page, "seaweed", web.site.url("/wracks.html"), "pdf")
    page.wait_for_url("**/jobs/*")
    page.close()
    page = visit()
    page.get_by_role("link", name="seaweed crawl").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download PDF").click()
    assert download.value.suggested_filename == "seaweed.pdf"
    assert "holdfast" in "".join(p.extract_text() for p in PdfReader(download.value.path()).pages)


def test_a_stopped_crawl_gives_a_book_with_pictures_and_resumes(visit, web, serve):
    figure = '<figure><img src="/puffin.png" width="400" height="300" alt="A puffin"></figure>'
    with stalling(serve, figure) as site:
        site.routes["/puffin.png"] = Reply(png(), content_type="image/png")
        page = visit()
        send_form(page, "puffins", site.url())
        expect(page.locator("#found")).to_contain_text("Puffins at home")
        expect(page.locator("#progress")).to_contain_text("of 200 pages")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("status")).to_contain_text("Stopped early. Your report")
    book = web.get(page.get_by_role("link", name="Read it").get_attribute("href")).text
    assert 'alt="A puffin"' in book
    for links in (["Resume the crawl"], ["Pin or drop pages", "Crawl it again"]):
        again = visit(page.url)
        for name in links:
            again.get_by_role("link", name=name).click()
        for name, value in {"seeds": site.url(), "n": "3", "format": "html"}.items():
            expect(field(again, name)).to_have_value(value)
    site.routes["/more"] = article("Puffin chicks", "Puffins raise one chick in a burrow. " * 9)
    again.get_by_role("button", name="Make the report").click()
    expect(again.get_by_role("status").first).to_have_text("Your report is ready.")
    expect(again.locator("#progress")).to_contain_text("Resuming")
    assert site.paths.count("/") == 1


def test_with_no_seed_the_sources_are_asked(visit, serve, tmp_path):
    engine = serve(demo_routes())  # a source cannot lead to a private host but its own
    found = [fake_sources.Hit(engine.url("/kelp.html"), "Kelp", "About kelp")]
    source = fake_sources.answer(engine, "searxng", [found])
    with running(tmp_path, "--source", source) as own:
        page = visit(at=own)
        page.get_by_label("Format").select_option("html")
        page.get_by_label("Topic", exact=True).fill("kelp")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("Your report is ready.")
        expect(page.locator("#sources")).to_contain_text(re.compile(r"searxng\s+ok, 1 seed"))
        expect(page.locator("#found")).to_contain_text("Kelp at the edge of the sea")


def test_each_job_has_its_true_state_after_a_restart(visit, web, serve, tmp_path):
    with stalling(serve) as site:
        with running(tmp_path, "--allow", "127.0.0.1") as first:
            stalled = first.post("/api/crawls", topic="puffins", seeds=[site.url()])
            kelp = {"seeds": [web.site.url("/kelp.html")], "pages": 1, "format": "html"}
            queued = first.post("/api/crawls", topic="kelp", **kelp)
            pages = [visit(f"/jobs/{job['id']}", at=first) for job in (stalled, queued)]
            expect(pages[0].locator("#found")).to_contain_text("Puffins at home")
            expect(pages[1].get_by_role("status")).to_contain_text("Waiting")
        expect(pages[0].get_by_role("alert")).to_contain_text("not answering")
        port = first.base.rpartition(":")[2]
        with running(tmp_path, "--allow", "127.0.0.1", "--port", port):
            expect(pages[0].locator("#progress")).to_contain_text("The server stopped")
            expect(pages[0].get_by_role("link", name="Resume the crawl")).to_be_visible()
            expect(pages[0].get_by_role("alert")).to_be_hidden()
            expect(pages[1].get_by_role("status")).to_have_text("Your report is ready.")


def test_seeds_may_have_commas_between_them(visit, serve):
    text = "Gannets dive for fish from a great height, and gannets nest on cliffs."
    site = serve({"*": lambda request: article(f"Gannets {request.path}", text, request.path * 30)})
    page = visit()
    send_form(page, "gannets", f"{site.url('/a')},{site.url('/b,c')}, {site.url('/d')}")
    expect(page.get_by_role("status")).to_have_text("Your report is ready.")
    assert {"/a", "/b,c", "/d"} <= set(site.paths)


def test_a_junk_topic_is_told_and_can_be_removed(visit, web, serve):
    text = [f"Lathe {n} turns a spindle of oak against the chisel, slowly." for n in range(9)]
    page = visit()
    send_form(page, "qwzxv blorft", serve({"/": article("Lathes", *text)}).url())
    expect(page.locator("#progress .problem")).to_contain_text("No stored page is about")
    page.get_by_role("link", name="Pin or drop pages").click()
    expect(page.get_by_role("status")).to_contain_text("no stored page is about this topic")
    page.get_by_text("Remove this topic").click()
    page.get_by_role("button", name="Remove “qwzxv blorft”").click()
    expect(page.locator("#library")).to_contain_text("tide pools")
    assert "qwzxv" not in web.get("/api/topics").text
    assert not web.get("/api/search", q="lathe").json()["total"]


def test_a_site_that_has_died_since_its_last_crawl_is_told(visit, web):
    text = [f"Skua {n} robs the terns of their fish, and skuas nest on moors." for n in range(9)]
    with closing(Server({"/": article("Skuas", *text)})) as site:
        web.crawl("skuas", site.url(), format=None)
    page = visit("/?topic=skuas")
    page.get_by_label("Format").select_option("html")
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator("#progress")).to_contain_text("connection refused")


@pytest.mark.parametrize("seed", ["", "missing", "forbidden", "http://127.0.0.2:9/"])
def test_an_error_has_a_cure_that_works_in_the_page(visit, serve, seed):
    site = serve({"/forbidden": Reply("No", 403)})
    page = visit()
    send_form(page, "dodos", site.url(f"/{seed}") if seed.isalpha() else seed)
    expect(page.locator(".problem:visible")).to_contain_text(re.compile("[Gg]ive"))
    assert not re.search(r"--\w|stair (add|serve)", page.inner_text("body"))


def test_a_refused_form_keeps_what_was_typed(visit):
    page = visit()
    send_form(page, "otters", "/not/an/address")
    expect(page.get_by_role("alert")).to_contain_text("is not a web address")
    expect(page.get_by_label("Topic", exact=True)).to_have_value("otters")


def test_a_double_click_starts_one_crawl_and_trying_again_keeps_the_form(visit, web, serve):
    page, typed = visit(), {"topic": "auks", "seeds": serve({}).url(), "pages": "7", "n": "3"}
    page.get_by_text("Seeds and more options").click()
    for name, value in typed.items():
        page.locator(f"main [name={name}]").fill(value)
    page.get_by_label("Format").select_option("epub")
    page.get_by_role("button", name="Make the report").evaluate("b => { b.click(); b.click() }")
    page.get_by_role("link", name="try again").click()
    for name, value in (typed | {"format": "epub"}).items():
        expect(page.locator(f"main [name={name}]")).to_have_value(value)
    assert [job["topic"] for job in web.get("/api/jobs").json()["jobs"]].count("auks") == 1


# Searching


def test_the_exact_word_comes_first_and_facets_count_truly(visit):
    page = visit()
    until_typed(page, "sea")
    expect(page.locator("mark").first).to_have_text(re.compile("^seas?$", re.IGNORECASE))
    for href, count in page.locator("#facets a").evaluate_all(
        "links => links.slice(0, 4).map(a => [a.href, a.lastChild.textContent])"
    ):
        page.goto(href)
        expect(page.locator("#count")).to_contain_text(re.compile(rf"^\s*{count} page"))


def test_a_facet_chosen_while_typing_is_undone(visit):
    page = visit()
    until_typed(page, "sea")
    before = page.locator("#count").inner_text(), hits(page).all_inner_texts()
    for undo in ("#facets [aria-current]", ".chosen a"):
        page.locator("#facets").get_by_role("link", name="brown algae").click()
        expect(hits(page)).to_have_count(2)
        page.click(undo)
        expect(page.get_by_role("searchbox")).to_have_value("sea")
        assert (page.locator("#count").inner_text(), hits(page).all_inner_texts()) == before


def test_a_group_stays_as_the_slider_moves_and_is_what_is_printed(visit, web):
    page = visit()
    until_typed(page, "wat")
    page.locator("#groups a[href*='only=']").first.click()
    page.wait_for_url(re.compile("only="))
    members = sorted(hits(page).all_inner_texts())
    page.get_by_role("slider").press("Home")
    page.wait_for_url(re.compile("k=0(&|$)"))
    expect(page.locator("#groups [aria-current]")).to_be_visible()
    assert sorted(hits(page).all_inner_texts()) == members
    assert printed(page, "Print this search") == members
    expect(page.locator("h1")).to_have_text("water")


def test_typing_on_leaves_the_group(visit):
    page = visit("/search?q=water")
    page.locator("#groups a[href*='only=']").first.click()
    page.wait_for_url(re.compile("only="))
    page.get_by_role("searchbox").fill("tide")
    page.wait_for_url(re.compile("q=tide&(?!.*only)"))


def test_a_question_gets_its_passage_above_the_hits(visit):
    page = visit("/search?q=limpet")
    assert not page.locator("#answer").count()
    page.get_by_role("searchbox").fill("what do limpets eat?")
    expect(page.locator("#answer")).to_contain_text(re.compile("limpet", re.IGNORECASE))
    assert page.locator("#answer").bounding_box()["y"] < hits(page).first.bounding_box()["y"]
    passage = page.locator("#answer blockquote p").first.inner_text()
    page.click("#answer figcaption a")
    expect(page.locator("article .prose")).to_contain_text(passage)


def test_print_is_a_few_keys_away(visit):
    assert tabs_to(visit("/search?q=water"), "Print this search") <= 6
    assert tabs_to(visit("/topic?name=tide+pools"), "Print the report") <= 7


def test_the_slider_does_not_change_what_matches(visit):
    page = visit("/search?q=star")
    found = page.locator("#count").inner_text()
    page.get_by_role("slider").press("End")
    page.wait_for_url(re.compile("k=1"))
    assert "typing" not in page.url and page.locator("#count").inner_text() == found


def test_search_as_you_type_by_keyboard_alone(visit):
    page = visit()
    page.keyboard.type("/barnac")
    page.wait_for_url(re.compile(r"q=barnac&"))
    expect(hits(page).first).to_have_text("Barnacles: a life spent head down")
    expect(page.locator("mark").first).to_have_text(re.compile("barnacle", re.IGNORECASE))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Barnacles: a life spent head down")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("barnac")
    page.go_back()
    expect(page.locator("h1")).to_have_text("What shall we read about?")


def test_the_slider_explains_and_groups_arrive_by_themselves(visit):
    page = visit("/search?q=water")
    page.locator(".why summary").first.click()
    expect(page.locator(".why").first).to_contain_text("0.70 ×")
    page.get_by_role("slider").press("End")
    expect(page.locator(".why[open]")).to_contain_text("1.00 × 1.00")
    group = page.locator("#groups a[href*='only=']").first
    size = int(group.locator("small").inner_text())
    group.click()
    page.wait_for_url(re.compile("k=1.*only="))
    expect(hits(page)).to_have_count(size)


def test_search_works_with_scripts_off(visit):
    page = visit(java_script_enabled=False, viewport=PHONE)
    page.get_by_role("searchbox").fill("anemone feeding")
    page.keyboard.press("Enter")
    expect(hits(page).first).to_have_text("How sea anemones feed")


# A topic's page


def listed(page):
    return page.locator("#members h3").all_inner_texts()


def test_a_topic_opens_with_its_summary_at_the_length_chosen(visit, web):
    page = visit("/topic?name=tide+pools")
    expect(page.locator("#summary blockquote").first).to_contain_text(re.compile("pool|tide"))
    page.get_by_label("Length").select_option(label="One page")
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"report of [1-4]\d\d words"))
    page.reload()
    expect(page.get_by_label("Length")).to_have_value("400")
    printed(page, "Print the report")
    report = web.job({"id": page.url.rpartition("/")[2]})["result"]
    assert sum(article["words"] for article in report["articles"]) < 500


def test_pin_and_drop_keep_the_keyboards_place_and_move_nothing(visit, web, undo_choices):
    page = visit("/topic?name=tide+pools")
    before = listed(page)
    for name in ("Pin Cleaning a fountain pen", "Drop Limpets and their way home"):
        page.get_by_role("button", name=name).press("Enter")
        expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    rows = page.locator("#members li")
    expect(rows.filter(has_text="fountain pen")).to_contain_text("in the report")
    expect(rows.filter(has_text="Limpets and")).not_to_contain_text("in the report")
    expect(page.get_by_role("button", name="Drop Limpets")).to_be_focused()
    assert listed(page) == before
    page.reload()
    expect(page.locator("#dropped + ul h3")).to_have_text(["Limpets and their way home"])
    assert sorted(listed(page)) == sorted(before)


def test_a_drop_takes_no_other_page_with_it(visit, web, undo_choices):
    def ranking():
        hits = web.get("/api/search", topic="tide pools", n=100).json()["hits"]
        return {hit["title"] for hit in hits}

    before, page = ranking(), visit("/topic?name=tide+pools")
    title = listed(page)[0]
    page.get_by_role("button", name=f"Drop {title}").click()
    expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    assert ranking() == before - {title}


def test_a_dropped_page_is_left_out_of_a_search_in_its_topic(visit, web, undo_choices):
    page = visit("/search?q=kelp&topic=tide+pools")
    page.get_by_role("button", name="Drop Kelp at the edge").click()
    expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    others = sorted(set(hits(page).all_inner_texts()) - {"Kelp at the edge of the sea"})
    assert printed(page, "Print this search") == others
    assert sorted(hits(visit("/search?q=kelp&topic=tide+pools")).all_inner_texts()) == others


def test_any_page_can_be_pinned(visit, web, stair):
    rows = [
        {"url": f"https://example.org/{n}", "title": f"Moth {n}", "text": f"Moth m{n} eats w{n}."}
        for n in range(130)
    ]
    add(web, stair, "-", "--topic", "moths", rows=rows)
    page = visit("/topic?name=moths")
    first = listed(page)
    page.get_by_role("link", name="Next").click()
    page.wait_for_url(re.compile("offset"))
    assert {*first, *listed(page)} == {row["title"] for row in rows}
    last = listed(page)[-1]
    page.get_by_role("button", name=f"Pin {last}", exact=True).click()
    expect(page.locator("#members li").last).to_contain_text("in the report")

    page.goto("/read?" + urlencode({"url": web.site.url("/kelp.html")}))
    page.get_by_text("Pin it in another topic").click()
    page.get_by_label("Topic", exact=False).last.select_option("moths")
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.get_by_role("button", name="Pin this page in moths", pressed=True)).to_be_visible()
    choices = web.get("/api/choices", topic="moths").json()["choices"]
    assert {choice["title"] for choice in choices} == {last, "Kelp at the edge of the sea"}


# The reader


def test_a_manual_from_a_folder_has_its_links_images_and_sections(visit, web, stair, tmp_path):
    filler = "".join(
        f"<p>Step {n} of the winding is done by hand, with care.</p>" for n in range(60)
    )
    oiling = '<section id="oiling"><h2>Oiling</h2><p>An escapement needs one drop of oil.</p>'
    pages = {
        "index.html": '<p>Begin with <a href="guide/care.html#oiling">how to oil it</a>, and'
        ' never with <a href="../secret.txt">the secret</a>, which is not for readers.</p>',
        "guide/care.html": '<figure><img src="../_images/clock.png" alt="A clock"></figure>'
        f"{filler}{oiling}{filler.replace('winding', 'oiling')}</section>",
    }
    for name, body in pages.items():
        (path := tmp_path / "manual" / name).parent.mkdir(exist_ok=True)
        path.write_text(f"<title>Clocks: {path.stem}</title><main>{body}</main>")
    (tmp_path / "manual/_images").mkdir()
    (tmp_path / "manual/_images/clock.png").write_bytes(png())
    (tmp_path / "secret.txt").write_text("not for readers")
    add(web, stair, tmp_path / "manual")

    page = visit("/read?" + urlencode({"url": (tmp_path / "manual/index.html").as_uri()}))
    expect(page.locator(".prose a")).to_have_text(["how to oil it"])
    assert str(tmp_path) not in page.inner_text("body")
    page.click(".prose a")
    expect(page.get_by_role("heading", name="Oiling")).to_be_in_viewport()
    page.get_by_alt_text("A clock").scroll_into_view_if_needed()
    expect(page.get_by_alt_text("A clock")).to_have_js_property("naturalWidth", 400)

    page.goto("/search?q=escapement")
    page.locator("#results").get_by_role("link", name="Oiling").click()
    expect(page.get_by_text("An escapement needs")).to_be_in_viewport()


def test_no_page_shows_the_credentials_in_an_address(visit, web, stair):
    url = "https://example.org/voles?id=7&access_token=hunter2"
    text = f'<p>Voles dig runs under grass, as <a href="{url}&amp;p=2">told</a> at {url} too.</p>'
    twin = {"url": url.replace("hunter2", "hunter1"), "text": "Shrews are small and hungry."}
    add(web, stair, "-", "--topic", "voles", rows=[twin, {"url": url, "html": text}])
    page = visit("/search?q=what+do+voles+dig")
    assert "hunter" not in page.content()
    hits(page).first.click()
    expect(page.locator("article .prose")).to_contain_text("Voles dig")
    assert "hunter" not in page.content() + page.url
    page.get_by_role("link", name="voles", exact=True).click()
    expect(page.locator("#members li")).to_have_count(2)
    assert "hunter" not in page.content()


def test_a_stored_page_cannot_run_script(visit, web, serve, stair):
    text = [f"Walrus number {n} has two tusks, and every walrus eats clams." for n in range(9)]
    hostile = (
        f"{SCRIPT} Walrus {escape(SCRIPT)} <a href='javascript:window.ran = 1'>walrus link</a>"
        "<svg onload='window.ran = 1'></svg><img src='/tusk.svg' width=400 height=300 alt=Tusk>"
    )
    picture = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300" onload="window.ran = 1">'
        '<script>window.ran = 1</script><rect width="400" height="300"/></svg>'
    )
    title = f"Walrus </title>{SCRIPT}"
    head = f'<meta name="keywords" content="{escape(SCRIPT)}">'
    site = serve(
        {
            "/": article(escape(title), hostile, *text, head=head),
            "/tusk.svg": Reply(picture, content_type="image/svg+xml"),
        }
    )
    job = web.crawl(f"walrus {SCRIPT}", site.url(), format="html")
    row = {"url": "https://example.org/added", "title": title, "text": f"walrus {SCRIPT}"}
    add(web, stair, "-", rows=[row])
    paths = [
        "/",
        "/search?q=walrus",
        "/topic?name=walrus",
        f"/jobs/{job['id']}",
        job["file"],
        "/read?" + urlencode({"url": row["url"]}),
        "/read?" + urlencode({"url": site.url()}),
    ]
    # Without the content policy too, so that each defence is shown to hold by itself.
    for bypass in (False, True):
        page = visit(bypass_csp=bypass)
        for path in paths:
            page.goto(path)
            expect(page.locator("body")).to_contain_text("<script>window.ran")
            assert page.evaluate("window.ran") is None, path
        expect(page.locator("h1")).to_have_text(title)
        assert not page.locator("a[href^='javascript']").count()
        page.goto(page.locator(".prose img").get_attribute("src"))
        assert page.evaluate("window.ran") is None


def test_the_policy_stops_a_script_that_got_into_a_page(visit):
    page = visit()
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
    )
    assert page.evaluate("window.ran") is None


def test_every_page_fits_a_phone_and_turns_dark(visit, web):
    page = visit(viewport=PHONE, color_scheme="dark")
    reader = "/read?" + urlencode({"url": web.site.url("/wracks.html")})
    job = web.get("/api/jobs").json()["jobs"][-1]
    for path in ("/", "/search?q=tide", "/topic?name=tide", reader, f"/jobs/{job['id']}", "/docs"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
        paper = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        assert max(map(int, re.findall(r"\d+", paper))) < 64
