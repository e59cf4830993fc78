"""Back and Forward show the present state, in Chromium and in Firefox, at a phone's width."""

from contextlib import closing

import pytest

from tests.servers import Server
from tests.web import demo_routes, running
from tests.web_browsers import PHONE, ChromiumTab, chromium, firefox

BOX = "document.querySelector('#search input').value"
FIRST_HIT = "document.querySelector('#results h3')?.textContent"


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    with closing(Server(demo_routes())) as site, running(folder, "--allow", "127.0.0.1") as web:
        web.crawl("tide pools", site.url("/index.html"), format=None)
        yield web


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "firefox":
        with firefox(tmp_path_factory.mktemp("firefox")) as tab:
            yield tab
    else:
        with chromium() as browser:
            yield ChromiumTab(browser.new_page(viewport=PHONE))


def until_at(tab, path):
    tab.until(f"location.pathname.startsWith({path!r})")


def until_searched(tab, words, title):
    tab.until(f"{BOX} === {words!r} && {FIRST_HIT}?.startsWith({title!r})")


def test_pins_are_as_they_are_now(tab, web):
    tab.open(f"{web.base}/topic?name=tide+pools")
    pin = "button[aria-label^='Pin Limpets']"
    pressed = f'document.querySelector("{pin}").ariaPressed'
    tab.click(pin)
    tab.until(f"{pressed} === 'true'")
    tab.click("#members h3 a[href*=limpets]")
    until_at(tab, "/read")
    tab.go(-1)
    tab.until(f"{pressed} === 'true'")
    tab.go(1)
    until_at(tab, "/read")
    tab.click("button.pin")
    tab.until("document.querySelector('button.pin').ariaPressed === 'false'")
    tab.go(-1)
    tab.until(f"{pressed} === 'false'")


def test_the_box_and_the_results_agree(tab, web):
    tab.open(f"{web.base}/")
    tab.type("#search input", "limpet")
    until_searched(tab, "limpet", "Limpets")
    tab.until("location.search.includes('q=limpet&')")
    tab.click("a[href='#narrow']")
    tab.type("#search input", " title:kelp")
    tab.until("location.search.includes('kelp&')")
    tab.click("#results h3 a")
    until_at(tab, "/read")
    tab.go(-1)
    until_searched(tab, "limpet title:kelp", "Kelp")
    tab.go(-1)
    until_searched(tab, "limpet", "Limpets")
    tab.go(-1)
    tab.until(f"{BOX} === '' && document.querySelector('#crawl')")
    tab.go(1)
    until_searched(tab, "limpet", "Limpets")


def test_the_form_is_as_it_was_typed(tab, web, serve):
    typed = {"topic": "auks", "seeds": f"{serve({}).url()}, {serve({}).url()}", "pages": "7"}
    tab.open(f"{web.base}/")
    tab.click("#crawl summary")
    for name, text in typed.items():
        tab.type(f"#crawl [name={name}]", text)
    tab.click("#crawl button")
    until_at(tab, "/jobs")
    tab.go(-1)
    tab.until("document.querySelector('#crawl details').open")
    assert {n: tab.value(f"document.forms.crawl.{n}.value") for n in typed} == typed
