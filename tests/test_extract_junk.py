"""Errors, walls and shells are junk; articles about them are not."""

import pytest

from stair.extract.page import extract
from stair.model import Body
from tests.servers import article

URL = "https://shore.example/page"
FILLER = "The lighthouse keeper wrote down the height of each tide in a book with a green cover."
BANNER = "We use cookies to measure our audience. By clicking Accept, you agree to this."


def junk(html, **options):
    return extract(URL, Body(html.encode()), **options).junk


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (article("404 Not Found", "nginx"), "soft 404"),
        (article("Page not found | The Strand", "Try the search box."), "soft 404"),
        (article("The Strand", "Sorry, we couldn’t find the page that you wanted."), "soft 404"),
        (article("Oops", "The page you are looking for does not exist."), "soft 404"),
        (article("Seite nicht gefunden", "Zur Startseite"), "soft 404"),
        (article("Not found", "This page has been removed.", *[FILLER] * 40), "soft 404"),
        (article("Just a moment...", "shore.example"), "bot check"),
        (article("shore.example", "Please verify that you are a human to go on."), "bot check"),
        (article("Strand", "Checking your browser before accessing the site."), "bot check"),
        (article("Before you continue", "Choose how your data is used."), "consent wall"),
        (article("The Strand", *[f"{BANNER} Partner {n}." for n in range(9)]), "consent wall"),
        (f"<h1>The Strand</h1><div id='consent' role='dialog'>{BANNER}</div>", "consent wall"),
        (article("The Strand", "Sign in to continue reading."), "login wall"),
        (
            "<title>App</title><div id='root'></div><script src='a.js'></script>",
            "script-only shell",
        ),
        ("<noscript>Please enable JavaScript.</noscript><script></script>", "script-only shell"),
        ("<p>Loading…</p><script>go()</script>", "script-only shell"),
        (article("Down for maintenance", "Try again in an hour."), "maintenance"),
        (article("The Strand", "Our site is temporarily down for maintenance."), "maintenance"),
        (article("Maintenance", "Briefly unavailable for scheduled maintenance."), "maintenance"),
        (article("Tides", "Sorry! We’ll be back shortly."), "maintenance"),
        (article("Strand", "We are currently performing some maintenance."), "maintenance"),
        (article("502 Bad Gateway", "nginx"), "server error"),
        (article("Error", "Error establishing a database connection"), "server error"),
        (article("Oops", "Something went wrong. Please try again later."), "server error"),
        (article("Strand", "There has been a critical error on this website."), "server error"),
        (article("shore.example is for sale", "Call our brokers today."), "parked domain"),
        (article("shore.example", "This domain may be for sale."), "parked domain"),
        (article("Strand", "This web page is parked free, courtesy of a host."), "parked domain"),
        ("<title>Nothing</title>", "no text"),
        ("", "no text"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_junk_is_named(html, reason):
    assert junk(html) == reason
    assert junk(html, lenient=True) == ""


@pytest.mark.parametrize(
    "html",
    [
        article("How to fix a 404 error", "A server answers 404 when a page cannot be found."),
        article("404 Not Found", "This status means that the server has no such file.", FILLER * 6),
        article("Error pages", "Most say “The page you asked for was not found” and stop there."),
        article("CAPTCHA", "A captcha asks you to verify that you are human before you go on."),
        article("Just a moment", *[FILLER] * 8),
        article("Cookie consent", 'A banner says "We use cookies. Accept all cookies?" to all.'),
        article("Cheesecake", "We use crushed cookies for the base."),
        article("JavaScript", "Some sites require JavaScript, and ask you to enable JavaScript."),
        article("Errors", "What the server sends:") + f"<pre>The page was not found</pre>{FILLER}",
        article("Tides", FILLER, FILLER) + f"<div class='cookie-banner'>{BANNER * 9}</div>",
        article("Tides", FILLER * 2, FILLER * 2, "This site uses cookies."),
        article("Tides", FILLER * 2) + "<noscript>Enable JavaScript.</noscript><script></script>",
        article("Contents", links=[(f"/{n}", f"Part {n}") for n in range(3)]),
        article("Low tide", "At six."),
        article("Maintenance", "Oil the winch every spring."),
        article("Pier closed for maintenance", "The pier is closed for maintenance until May."),
        article("502 Bad Gateway", "A proxy sends this when its upstream fails.", FILLER * 6),
        article("Buying a name", "Ask a broker whether the domain is for sale."),
        article("The wreck", FILLER * 3, "Something went wrong.", FILLER * 2),
    ],
    ids=range(19),
)
def test_an_honest_page_is_kept(html):
    assert junk(html) == ""
