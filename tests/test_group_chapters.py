"""A book's chapters: each label is true of all its articles, and reads as a title."""

import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stair import Library, Page, Settings
from stair.group.chapters import chapters
from stair.options import ReportOptions
from tests.rows import WORDS, row, write_rows
from tests.shore import name

SEABIRDS = {name(at).title(): "is a large, slender seabird of the open ocean" for at in range(4)}


def article(title, definition, language="en", **fields):
    """`definition` follows the title in the first sentence. The rest says nothing of its kind."""
    pick = random.Random(title).sample
    rest = " ".join(f"{' '.join(pick(WORDS, 9)).capitalize()}." for _ in range(5))
    text = f"{title} {definition}.\n{rest}"
    return row(title.replace(" ", "_"), text, title=title, language=language, **fields)


def made_up(definition, count, first):
    return {name(first + at).title(): definition for at in range(count)}


def chapters_in(topic, definitions, language="en", tags=None, settings=None):
    """The titles under each label. Those in no chapter are under ""."""
    rows = [
        article(title, definition, language, tags=(tags or {}).get(title, []))
        for title, definition in definitions.items()
    ]
    library = Library(Path("index"), settings=settings)
    library.add(write_rows(rows), topic=topic)
    book = library.book(ReportOptions(), query=topic, urls=[one["url"] for one in rows])
    return {one.label: {article.page.title for article in one.articles} for one in book.chapters}


def test_what_the_pages_say_they_are_names_their_chapters_in_the_plural():
    raptors = made_up("is a species of raptor that hunts by day", 4, 10)
    stray = {"Feeding": "takes up most of the day for birds in winter"}
    assert chapters_in("birds", SEABIRDS | raptors | stray) == {
        "Seabirds": {*SEABIRDS},
        "Raptors": {*raptors},
        "": {"Feeding"},
    }


def test_a_system_of_stars_is_no_star():
    stars = made_up("is a bright star in the sky of the winter months", 3, 0)
    galaxies = made_up("is a galaxy that a small telescope will show", 3, 10)
    others = made_up("is a system of stars that are bound by gravity", 2, 20)
    found = chapters_in("astronomy", stars | galaxies | others)
    assert found == {"Stars": {*stars}, "Galaxies": {*galaxies}, "Systems of stars": {*others}}


def test_a_page_that_mentions_a_kind_is_not_filed_under_it():
    raptors = made_up("is a raptor that hunts by day over the moors", 4, 10)
    pirate = {"Zoskua": "is a pirate chasing seabirds until they drop their catch"}
    assert chapters_in("birds", SEABIRDS | raptors | pirate)[""] == {"Zoskua"}


def test_no_chapter_holds_another():
    small = made_up("is a small passerine bird of woods and gardens", 3, 10)
    plain = made_up("is a passerine bird of woods and gardens", 2, 20)
    found = chapters_in("birds", SEABIRDS | small | plain)
    assert found == {"Seabirds": {*SEABIRDS}, "Passerine birds": {*small, *plain}}


def test_wordnet_adds_pages_to_a_label_by_the_sense_that_fits_the_topic():
    known = dict.fromkeys(["Puffin", "Gannet"], "is a bird that nests on the cliffs in summer")
    raptors = made_up("is a raptor that hunts by day over the moors", 4, 10)
    assert chapters_in("birds", SEABIRDS | known | raptors)["Seabirds"] == {*SEABIRDS, *known}


@pytest.mark.parametrize("vague", ["area", "sound", "system", "process"])
def test_a_vague_noun_is_no_label(vague):
    raptors = made_up("is a raptor that hunts by day over the moors", 4, 10)
    others = made_up(f"is the {vague} that all of the birds know well", 3, 20)
    assert chapters_in("birds", SEABIRDS | raptors | others)[""] == {*others}


def test_pages_of_one_kind_go_by_where_they_are():
    countries = ("Venezuela", "Peru", "Ecuador", "Colombia")
    andean = {
        f"Zo{land.lower()}": f"is a volcano in {land}, far from any town" for land in countries
    }
    andean["Zoandes"] = "is a volcano in South America, far from any town"
    icelandic = made_up("is a volcano in Iceland, far from any town", 4, 10)
    found = chapters_in("volcanoes", andean | icelandic)
    assert found == {"South America": {*andean}, "Iceland": {*icelandic}}


def test_pages_with_nothing_to_divide_them_get_no_chapters():
    pages = made_up("is a bird that is seen in all seasons of the year", 9, 0)
    assert chapters_in("birds", pages) == {"": {*pages}}


def test_tags_name_chapters_as_they_are_spelt():
    pages = made_up("takes up much of the day for the birds of the coast", 8, 0)
    tags = {
        title: ["birds", "ringing" if at < 4 else "nest boxes"] for at, title in enumerate(pages)
    }
    found = chapters_in("birds", pages, tags=tags)
    assert found == {"Ringing": {*list(pages)[:4]}, "Nest boxes": {*list(pages)[4:]}}


def test_it_works_without_wordnet(tmp_path):
    raptors = made_up("is a species of raptor that hunts by day", 4, 10)
    settings = Settings(offline=True, wordnet=str(tmp_path))
    assert set(chapters_in("birds", SEABIRDS | raptors, settings=settings)) == {
        "Seabirds",
        "Raptors",
    }


@pytest.mark.parametrize(
    ("language", "topic", "one", "other", "labels"),
    [
        (
            "de",
            "Alpen",
            "ist ein hoher Berg in den Alpen, der im Winter oft bestiegen wird",
            "ist ein kleiner See in den Alpen, der im Winter oft zugefroren ist",
            ("Berg", "See"),
        ),
        (
            "fr",
            "Alpes",
            "est une montagne calcaire des Alpes, et une des montagnes les plus connues",
            "est un petit lac glaciaire des Alpes, et un des lacs les plus connus",
            ("Montagnes", "Lacs"),
        ),
        (
            "es",
            "Andes",
            "es un volcán activo de los Andes, y uno de los volcanes más conocidos",
            "es un gran lago salado de los Andes, y uno de los lagos más conocidos",
            ("Volcanes", "Lagos"),
        ),
    ],
)
def test_other_languages_go_by_the_noun_of_the_definition(language, topic, one, other, labels):
    first, second = made_up(one, 4, 0), made_up(other, 4, 10)
    found = chapters_in(topic, first | second, language)
    assert found == {labels[0]: {*first}, labels[1]: {*second}}


PIECES = st.sampled_from(
    "is a the of and , . ( ) kind small bird Bird in Peru nesting 7 \n".split(" ")
)
TEXTS = st.one_of(st.text(max_size=40), st.lists(PIECES, max_size=30).map(" ".join))


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=6), st.sampled_from(["en", "de", ""]))
def test_every_page_is_placed_once_under_a_label(texts, language):
    pages = [
        Page(f"https://example.org/{at}", title, f"{title} is a {text}.", language=language)
        for at, (title, text) in enumerate(texts * 2)
    ]
    grouping = chapters(pages, "birds", None, None)
    placed = [*grouping.other, *(url for group in grouping.groups for url in group.urls)]
    assert sorted(placed) == sorted(page.url for page in pages)
    assert all(group.label.strip() and len(group.urls) > 1 for group in grouping.groups)
