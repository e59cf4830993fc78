"""Format 1 noted what a digest had covered as hashes of words. Format 2 keeps the text itself."""

import re
import sqlite3
import struct
import zlib

from stair.model import Page
from stair.model.sentences import sentences
from stair.store.profile import IS_TEXT, Profile


def upgrade_seen(db: sqlite3.Connection, stored: Page, reading: Page | None = None) -> None:
    """Count the stored page as seen, but for a change that was still waiting for its digest.

    So is `reading`, what this version makes of the same body, or the next crawl would find news
    wherever the two differ.
    """
    rows = db.execute(
        "SELECT topic_id, marks FROM seen"
        " WHERE topic_id IN (SELECT id FROM topics) AND url = ? AND substr(marks, 1, ?) != ?",
        (stored.url, len(IS_TEXT), IS_TEXT),
    )
    for topic_id, marks in rows.fetchall():
        runs = _runs(f"{stored.title} {stored.text}")
        waiting = runs - set(struct.unpack(f"<{len(marks) // 4}I", marks))
        if len(waiting) < 25 and len(waiting) <= max(8, 0.15 * len(runs)):  # format 1's rule
            waiting = set()
        lines = [stored.title, stored.text]
        if reading:
            lines += [reading.title, *(block.text for block in reading.document.blocks)]
        text = "\n".join(lines)
        said = (text[start:end] for start, end in sentences(text))
        seen = "\n".join(one for one in said if waiting.isdisjoint(_runs(one)))
        Profile(db).mark_seen(topic_id, stored.url, seen)


def _runs(text: str) -> set[int]:
    words = re.findall(r"[\u3040-\u9fff]|[^\W\d_]+", text.casefold())
    return {zlib.crc32(" ".join(words[at : at + 3]).encode()) for at in range(len(words))}
