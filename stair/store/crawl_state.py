"""What a topic's crawl has done, so that it can resume after any interruption.

The frontier is not stored: it follows from the seeds and from the links of the pages visited.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from stair.model import Link, Seed, Tag
from stair.options import CrawlOptions
from stair.store.topics import Topics

SCHEMA = """
-- A topic's latest run. An interrupted run goes on under the same number.
CREATE TABLE crawls (
    topic_id INTEGER PRIMARY KEY REFERENCES topics(id) ON DELETE CASCADE,
    run INTEGER NOT NULL,  -- counts from 1
    command TEXT NOT NULL,  -- a digest of its options: only the same command resumes it
    spent INTEGER NOT NULL,  -- of the page budget, counted before each request is sent
    finished INTEGER NOT NULL
);

-- Where the topic's crawls have started, in rowid order.
CREATE TABLE crawl_seeds (
    topic_id INTEGER NOT NULL REFERENCES topics(id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    snippet TEXT NOT NULL,
    tags TEXT NOT NULL,  -- JSON: [[name, origin]]
    sources TEXT NOT NULL,  -- JSON: [name]
    score REAL NOT NULL,
    UNIQUE (topic_id, url)
);

-- Each address that the topic's crawls have asked for, in rowid order. Its page, if it gave
-- one, is found by that address.
CREATE TABLE crawl_visits (
    topic_id INTEGER NOT NULL REFERENCES topics(id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    depth INTEGER NOT NULL,
    run INTEGER NOT NULL,  -- the last that asked for it
    reason TEXT NOT NULL,  -- why it gave no page of its own, or ''
    lasting INTEGER NOT NULL,  -- 0 if the reason may pass, so that a later run asks again
    links TEXT NOT NULL,  -- JSON: [[url, anchor, context, in_body]] of a page that is not kept
    UNIQUE (topic_id, url)
);
"""


class Visited(NamedTuple):
    url: str
    depth: int
    reason: str = ""
    lasting: bool = True
    links: tuple[Link, ...] = ()


class SavedCrawl:
    """Resumes the topic's run if the same command left it unfinished, or else begins the next."""

    def __init__(self, db: sqlite3.Connection, topic_id: int, options: CrawlOptions) -> None:
        self._db, self.topic_id, self._options = db, topic_id, options
        command = _digest(options)
        query = "SELECT run, command, spent, finished FROM crawls WHERE topic_id = ?"
        run, last, spent, finished = db.execute(query, (topic_id,)).fetchone() or (0, "", 0, True)
        self.resumed: bool = command == last and not finished
        self.run: int = run if self.resumed else run + 1
        self.spent: int = spent if self.resumed else 0
        if not self.resumed:
            row = (topic_id, self.run, command)
            db.execute("INSERT OR REPLACE INTO crawls VALUES (?, ?, ?, 0, 0)", row)
            db.execute("DELETE FROM crawl_visits WHERE topic_id = ? AND NOT lasting", (topic_id,))

    def spend(self) -> None:
        self.spent += 1
        query = "UPDATE crawls SET spent = ? WHERE topic_id = ?"
        self._db.execute(query, (self.spent, self.topic_id))

    def confirm(self) -> None:
        """Make this the command that a digest repeats. One that fails must not get so far."""
        Topics(self._db).set_options(self.topic_id, self._options.reach())

    def finish(self) -> None:
        self._db.execute("UPDATE crawls SET finished = 1 WHERE topic_id = ?", (self.topic_id,))

    def add_seeds(self, seeds: Iterable[Seed]) -> None:
        self._db.executemany(
            "INSERT OR REPLACE INTO crawl_seeds VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (self.topic_id, s.url, s.title, s.snippet, *_json(s.tags, s.sources), s.score)
                for s in seeds
            ),
        )

    def remove_seed(self, url: str) -> None:
        query = "DELETE FROM crawl_seeds WHERE topic_id = ? AND url = ?"
        self._db.execute(query, (self.topic_id, url))

    def seeds(self) -> list[Seed]:
        rows = self._db.execute(
            "SELECT url, title, snippet, tags, sources, score FROM crawl_seeds"
            " WHERE topic_id = ? ORDER BY rowid",
            (self.topic_id,),
        )
        return [
            Seed(url, title, snippet, _tags(tags), tuple(json.loads(sources)), score)
            for url, title, snippet, tags, sources, score in rows
        ]

    def add_visit(self, visit: Visited) -> None:
        """An address that was visited before keeps its place in the order."""
        url, depth, reason, lasting, links = visit
        self._db.execute(
            "INSERT INTO crawl_visits VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
            " depth = min(depth, excluded.depth), run = excluded.run, reason = excluded.reason,"
            " lasting = excluded.lasting, links = excluded.links",
            (self.topic_id, url, depth, self.run, reason, lasting, *_json(links)),
        )

    def visits(self) -> list[tuple[Visited, bool]]:
        """Each visit in order, and whether this run made it."""
        rows = self._db.execute(
            "SELECT url, depth, reason, lasting, links, run FROM crawl_visits"
            " WHERE topic_id = ? ORDER BY rowid",
            (self.topic_id,),
        )
        return [
            (Visited(url, depth, reason, bool(lasting), _links(links)), run == self.run)
            for url, depth, reason, lasting, links, run in rows
        ]


def _digest(options: CrawlOptions) -> str:
    """What makes two crawls the same command. It is hashed, as a source's URL may hold a key."""
    lists = (options.seeds, options.sources, options.sites, options.skip_sites)
    facts = (options.pages, options.depth, options.strategy, *map(sorted, lists))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _json(*values: object) -> list[str]:
    return [json.dumps(value) for value in values]


def _tags(text: str) -> tuple[Tag, ...]:
    return tuple(Tag(*tag) for tag in json.loads(text))


def _links(text: str) -> tuple[Link, ...]:
    return tuple(Link(*link) for link in json.loads(text))
