"""Interests suggested from a browser's files."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from stair.errors import StairError
from stair.profile.interests import suggest_interests

VISITS = [
    ("https://en.wikipedia.org/wiki/Tide_pool", "Tide pool - Wikipedia"),
    ("https://coast.example/a", "The best tide pools in Oregon | Coast Weekly"),
    ("https://coast.example/b", "What lives in tide pools? | Coast Weekly"),
    ("https://coast.example/c", "Parking fees rise | Coast Weekly"),
    ("https://www.google.com/search?q=tide+pools+at+night", "Google"),
    ("https://bake.example/1", "How to feed a sourdough starter"),
    ("https://loaf.example/2", "Sourdough Starter: A Beginner's Guide"),
    ("https://www.youtube.com/watch?v=1", "Why your sourdough starter smells - YouTube"),
    ("https://stackoverflow.com/q/1", "Kubernetes pod is pending - Stack Overflow"),
    ("https://stackoverflow.com/q/2", "Restart a Kubernetes job - Stack Overflow"),
    ("https://stackoverflow.com/q/3", "Kubernetes secrets, a guide - Stack Overflow"),
    ("https://news.example/1", "New time limits for people, says a guide"),
    ("https://paper.example/2", "People want new time off"),
    ("https://daily.example/3", "A new time for people"),
    ("place:sort=8", None),
    *((f"https://mail.example.com/u/{n}", f"Biopsy dates {n}") for n in range(20)),
    *((f"https://post.example/{n}", f"Inbox ({n}) - me@post.example") for n in range(20)),
    *((f"https://bank{n}.example/login", "Northern Bank") for n in range(20)),
    *((f"https://game.example/round/{n}", "Word Muddle") for n in range(20)),
]
NAMES = ["tide pools", "sourdough starter", "Kubernetes"]


def chrome(path=Path("History")):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE urls (url, title, visit_count, last_visit_time)")
        db.executemany("INSERT INTO urls VALUES (?, ?, 1, 13400000000000000)", VISITS)
    return path


def names(*paths, **how):
    return [suggestion.name for suggestion in suggest_interests(paths, **how)]


def test_subjects_are_suggested_and_not_sites_errands_or_filler():
    suggestions = suggest_interests([chrome()], [])
    assert [(s.name, s.pages) for s in suggestions] == list(zip(NAMES, (4, 3, 3), strict=True))
    assert "How to feed a sourdough starter" in suggestions[1].examples


def test_known_interests_are_left_out_and_n_is_kept_to():
    assert names(chrome(), known=["Tide Pool", "sourdough"]) == ["Kubernetes"]
    assert names(Path("History"), n=2) == NAMES[:2]


def test_a_running_firefox_is_read_with_its_log_and_left_untouched():
    with closing(sqlite3.connect("places.sqlite", isolation_level=None)) as db:
        db.executescript(
            """
            PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title, last_visit_date);
            CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, type, fk, parent, title, guid);
            INSERT INTO moz_places VALUES
                (1, 'https://a.example/', 'Joints', 1), (2, 'https://b.example/', 'Saws', NULL);
            INSERT INTO moz_bookmarks VALUES
                (1, 2, NULL, 0, 'tags', 'tags________'), (2, 2, NULL, 1, 'woodworking', 'a'),
                (3, 2, NULL, 0, 'Lesezeichen', 'menu________'),
                (4, 1, 1, 2, NULL, 'b'), (5, 1, 2, 2, NULL, 'c'),
                (6, 1, 1, 3, 'Joints', 'd'), (7, 1, 2, 3, 'Saws', 'e');
            """
        )
        db.executemany("INSERT INTO moz_places VALUES (NULL, ?, ?, 2)", VISITS)
        before = {path: path.read_bytes() for path in Path().glob("places*")}
        assert sorted(names(Path("places.sqlite"))) == sorted([*NAMES, "woodworking"])
        assert {path: path.read_bytes() for path in Path().glob("places*")} == before


def test_bookmarks_suggest_their_tags_and_add_to_a_history():
    rows = "".join(f"Page {n},https://site{n}.example/,bird_watching|toread\n" for n in range(9))
    Path("pocket.csv").write_text(f"title,url,tags\n{rows}")
    assert names(Path("pocket.csv"), chrome()) == ["bird watching", *NAMES]


def test_a_wrong_file_is_named():
    with closing(sqlite3.connect("cookies.sqlite")) as db:
        db.execute("CREATE TABLE cookies (name)")
    for name, cause in (
        ("cookies.sqlite", "not a browser's history"),
        ("gone", "Cannot read gone"),
    ):
        with pytest.raises(StairError, match=cause):
            names(Path(name))


def test_a_phrase_whose_pages_an_earlier_suggestion_explains_is_left_out():
    rows = (f"https://s{n}.example/,Sourdough starter: rye flour" for n in range(3))
    Path("links.csv").write_text("\n".join(["url,title", *rows]))
    assert len(names(Path("links.csv"))) == 1
