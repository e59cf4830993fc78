"""Topics in the record, and the pages that belong to each."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from stair.errors import UsageError

MAX_NAME = 300

Choice = Literal["pin", "drop", ""]


class Topic(NamedTuple):
    id: int
    name: str
    crawled: str  # empty for a topic that was only added to


class Member(NamedTuple):
    page_id: int
    url: str
    title: str
    score: float
    depth: int
    choice: Choice


def topic_name(text: str) -> str:
    """The name that a topic is stored under."""
    name = " ".join(text.split())
    if not any(character.isalnum() for character in name):
        raise UsageError('The topic is empty. Name one in words, such as "tide pools".')
    if len(name) > MAX_NAME:
        raise UsageError(f"A topic has at most {MAX_NAME} characters. Name it in a few words.")
    return name


def topic_key(name: str) -> str:
    return " ".join(name.casefold().split())


class Topics:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def all(self) -> list[Topic]:
        """The one crawled last comes first."""
        query = "SELECT id, name, crawled FROM topics ORDER BY crawled DESC, id DESC"
        return list(map(Topic._make, self._db.execute(query)))

    def find(self, name: str) -> Topic | None:
        query = "SELECT id, name, crawled FROM topics WHERE key = ?"
        row = self._db.execute(query, (topic_key(name),)).fetchone()
        return Topic(*row) if row else None

    def ensure(self, name: str) -> Topic:
        row = self._db.execute(
            "INSERT INTO topics (key, name) VALUES (?, ?)"
            " ON CONFLICT (key) DO UPDATE SET name = name RETURNING id, name, crawled",
            (topic_key(name), topic_name(name)),
        ).fetchone()
        return Topic(*row)

    def remove(self, topic_id: int) -> None:
        self._db.execute("DELETE FROM topics WHERE id = ?", (topic_id,))

    def mark_crawled(self, topic_id: int, time: str) -> None:
        query = "UPDATE topics SET crawled = max(crawled, ?) WHERE id = ?"
        self._db.execute(query, (time, topic_id))

    def other_names(self, topic_id: int) -> tuple[str, ...]:
        return tuple(self._json("other_names", topic_id))

    def set_other_names(self, topic_id: int, names: Iterable[str]) -> None:
        query = "UPDATE topics SET other_names = ? WHERE id = ?"
        self._db.execute(query, (json.dumps(list(names)), topic_id))

    def options(self, topic_id: int) -> dict[str, Any]:
        return dict(self._json("options", topic_id))

    def set_options(self, topic_id: int, options: Mapping[str, Any]) -> None:
        query = "UPDATE topics SET options = ? WHERE id = ?"
        self._db.execute(query, (json.dumps(options), topic_id))

    def join(
        self,
        topic_id: int,
        page_id: int,
        score: float = 1.0,
        depth: int = 0,
        sources: Iterable[str] = (),
    ) -> None:
        """A page that joins again keeps its pin or drop, its least depth and its sources."""
        self._db.execute(
            "INSERT INTO members (topic_id, page_id, score, depth, sources)"
            " VALUES (?1, ?2, ?3, ?4, '[]') ON CONFLICT (topic_id, page_id) DO UPDATE"
            " SET score = ?3, depth = min(depth, ?4)",
            (topic_id, page_id, score, depth),
        )
        for source in sources:
            self.credit(topic_id, page_id, source)

    def credit(self, topic_id: int, page_id: int, source: str) -> None:
        self._db.execute(
            "UPDATE members SET sources = json_insert(sources, '$[#]', ?3)"
            " WHERE topic_id = ?1 AND page_id = ?2"
            " AND ?3 NOT IN (SELECT value FROM json_each(sources))",
            (topic_id, page_id, source),
        )

    def withdraw(self, topic_id: int, page_id: int, source: str) -> None:
        """Take a page out of the topic, if only this source put it there."""
        query = "DELETE FROM members WHERE topic_id = ? AND page_id = ? AND sources = json_array(?)"
        self._db.execute(query, (topic_id, page_id, source))

    def choose(self, topic_id: int, page_id: int, choice: Choice, time: str = "") -> None:
        query = "UPDATE members SET choice = ? WHERE topic_id = ? AND page_id = ?"
        self._db.execute(query, (choice, topic_id, page_id))
        row = (topic_id, page_id, time or datetime.now(UTC).isoformat())
        self._db.execute("INSERT OR REPLACE INTO choice_times VALUES (?, ?, ?)", row)

    def chosen(self, topic_id: int, page_id: int) -> str:
        """When the user last pinned, dropped or released the page, or ""."""
        query = "SELECT max(time) FROM choice_times WHERE topic_id = ? AND page_id = ?"
        return self._db.execute(query, (topic_id, page_id)).fetchone()[0] or ""

    def members(self, topic_id: int) -> list[Member]:
        """Best first, as the crawl judged them."""
        rows = self._db.execute(
            "SELECT id, url, title, score, depth, choice FROM members JOIN pages ON id = page_id"
            " WHERE topic_id = ? ORDER BY score DESC, url",
            (topic_id,),
        )
        return list(map(Member._make, rows))

    def given_by(self, topic_id: int, source: str) -> list[int]:
        """The pages that one source gave the topic."""
        query = (
            "SELECT page_id FROM members, json_each(sources) WHERE topic_id = ? AND value = ?"
            " AND choice != 'drop'"
        )
        return [page_id for (page_id,) in self._db.execute(query, (topic_id, source))]

    def page_ids(self, topic_id: int, *, dropped: bool = True) -> list[int]:
        query = "SELECT page_id FROM members WHERE topic_id = ? AND (? OR choice != 'drop')"
        return [page_id for (page_id,) in self._db.execute(query, (topic_id, dropped))]

    def size(self, topic_id: int) -> int:
        query = "SELECT count(*) FROM members WHERE topic_id = ?"
        return int(self._db.execute(query, (topic_id,)).fetchone()[0])

    def memberships(self, page_id: int) -> list[dict[str, Any]]:
        """A page's topics, with all that is stored of its place in them."""
        rows = self._db.execute(
            "SELECT json_object('name', name, 'crawled', crawled, 'other_names', json(other_names),"
            " 'depth', depth, 'sources', json(sources), 'choice', choice,"
            " 'chosen', ifnull(time, '')), score FROM members JOIN topics ON id = members.topic_id"
            " LEFT JOIN choice_times USING (topic_id, page_id) WHERE page_id = ? ORDER BY key",
            (page_id,),
        )
        # SQLite would round the score on its way into JSON.
        return [json.loads(membership) | {"score": score} for membership, score in rows]

    def _json(self, column: str, topic_id: int) -> Any:
        query = f"SELECT {column} FROM topics WHERE id = ?"
        return json.loads(self._db.execute(query, (topic_id,)).fetchone()[0])
