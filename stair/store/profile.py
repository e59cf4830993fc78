"""The user's interests in the record, and what their digests have already covered."""

import json
import sqlite3
import zlib
from collections.abc import Mapping
from typing import Any

from stair.store.topics import topic_key, topic_name

# No row of format 1 begins so, since its hashes are in rising order.
IS_TEXT = b"\xff\xff\xff\xfftext"


class Profile:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def interests(self) -> dict[str, dict[str, Any]]:
        """Each interest's name, with the crawl options that were given for it."""
        rows = self._db.execute("SELECT name, options FROM interests ORDER BY key")
        return {name: json.loads(options) for name, options in rows}

    def add(self, name: str, options: Mapping[str, Any]) -> None:
        """Adding an interest again changes only the options that are given."""
        self._db.execute(
            "INSERT INTO interests VALUES (?1, ?2, ?3) ON CONFLICT (key) DO UPDATE"
            " SET options = json_patch(options, ?3)",
            (topic_key(name), topic_name(name), json.dumps(options)),
        )

    def remove(self, name: str) -> bool:
        query = "DELETE FROM interests WHERE key = ?"
        return self._db.execute(query, (topic_key(name),)).rowcount > 0

    def seen(self, topic_id: int, url: str) -> str | None:
        """The page's text as of the last digest that printed it."""
        query = "SELECT marks FROM seen WHERE topic_id = ? AND url = ?"
        row = self._db.execute(query, (topic_id, url)).fetchone()
        if not (row and row[0].startswith(IS_TEXT)):
            return None
        return zlib.decompress(row[0].removeprefix(IS_TEXT)).decode()

    def mark_seen(self, topic_id: int, url: str, text: str) -> None:
        marks = IS_TEXT + zlib.compress(text.encode(errors="replace"))
        self._db.execute("INSERT OR REPLACE INTO seen VALUES (?, ?, ?)", (topic_id, url, marks))
