"""A digest: for one interest, a report of only what is new or has materially changed."""

import re
import struct
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import count, groupby, islice
from pathlib import Path
from typing import Any

from stair.errors import NotFoundError
from stair.extract.tables import CUT_MARK
from stair.jobs.reporting import Printer
from stair.jobs.topics import find_topic, ranking_of
from stair.model import Body, Listener, Page
from stair.options import ReportOptions
from stair.report.model import Report
from stair.report.write import check_writable
from stair.settings import Settings
from stair.store import record as records

# A change is measured in new runs of three words, numbers left out. It is material at about two
# new sentences, or one in a short page. A new date, a visitor count or a mended word is not.
NEW_RUNS = 25
NEW_SHARE = 0.15
FEW_RUNS = 8
MENDED_WORD = 3  # the runs that one word is in
REWRITTEN = 0.5  # the share of new text from which a page is printed as a new one is


@dataclass(frozen=True)
class _NewsPrinter(Printer):
    excerpts: Collection[str] = ()  # pages whose text is not all of their stored body

    def body_of(self, url: str) -> Body | None:
        return None if url in self.excerpts else super().body_of(url)


def prepare(
    folder: Path, suffix: str, options: ReportOptions, settings: Settings
) -> dict[str, dict[str, Any]]:
    """Check that reports can be written, and give each interest with where to crawl it."""
    if not (interests := _interests(settings.index)):
        raise NotFoundError(
            f"There are no interests in {settings.index.absolute()}."
            " Add one with `stair profile add TOPIC`, or name another --index."
        )
    with suppress(OSError):  # the check below says it better
        folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / f"digest{suffix}", options)
    return interests


def print_news(
    interest: str,
    folder: Path,
    suffix: str,
    options: ReportOptions,
    settings: Settings,
    listener: Listener,
) -> Report | None:
    """None when nothing is new. Pages count as seen only once the report is written."""
    with records.reading(settings.index) as record:
        topic = find_topic(record, interest)
        ranked = ranking_of(record, topic, options.ranking, settings)
        seen = partial(_seen, record, topic.id)
        news = [item for item in ranked if _is_news(item.page, seen(item.page.url))]
        if not news:
            return None
        excerpts = {
            item.page.url: replace(item, page=replace(item.page, text=text, structure=b""))
            for item in news
            if not options.full and (text := _excerpt(item.page, seen(item.page.url)))
        }
        path = _unused_path(folder, interest, suffix)
        printer = _NewsPrinter(path, options, record, settings, listener, excerpts=excerpts)
        printed = [excerpts.get(item.page.url, item) for item in news]
        members = record.topics.members(topic.id)
        pinned = [member.url for member in members if member.choice == "pin"]
        report = printer.ranking(topic.name, printed, len(news), pinned)
        # Left unseen, a new page outside the ranking would come back as news when that shifts.
        judged = {item.page.url for item in ranked}
        passed_over = [
            record.pages.get(member.page_id)
            for member in members
            if member.url not in judged and record.profile.seen(topic.id, member.url) is None
        ]
    _mark_seen([*(item.page for item in news), *passed_over], topic.id, settings)
    return report


def _mark_seen(pages: Iterable[Page], topic_id: int, settings: Settings) -> None:
    with records.editing(settings.index) as record:
        for page in pages:
            marks = sorted(set(_runs(page)))
            record.profile.mark_seen(topic_id, page.url, struct.pack(f"<{len(marks)}I", *marks))


def _interests(index: Path) -> dict[str, dict[str, Any]]:
    if not records.exists(index):
        return {}
    with records.reading(index) as record:
        interests = record.profile.interests()
        for name, reach in interests.items():
            if not reach and (topic := record.topics.find(name)):
                interests[name] = record.topics.options(topic.id)
    return interests


def _seen(record: records.Record, topic_id: int, url: str) -> set[int] | None:
    """The page's runs as of the last digest that had it."""
    marks = record.profile.seen(topic_id, url)
    return None if marks is None else set(struct.unpack(f"<{len(marks) // 4}I", marks))


def _is_news(page: Page, seen: set[int] | None) -> bool:
    if seen is None:
        return True
    marks = set(_runs(page))
    new = len(marks - seen)
    return new >= NEW_RUNS or new > max(FEW_RUNS, NEW_SHARE * len(marks))


def _excerpt(page: Page, seen: set[int] | None) -> str:
    """The changed paragraphs of a page that is mostly as it was: its best were read last time."""
    if seen is None:
        return ""
    paragraphs = list(_paragraphs(page, seen))
    changed = sum(len(text) for text, is_new in paragraphs if is_new)
    if not 0 < changed < REWRITTEN * len(page.text):
        return ""
    return "\n".join(
        "\n".join(text for text, _ in stretch) if is_new else CUT_MARK
        for is_new, stretch in groupby(paragraphs, lambda paragraph: paragraph[1])
    )


def _paragraphs(page: Page, seen: set[int]) -> Iterator[tuple[str, bool]]:
    """Each with whether it is new, judged by the runs that begin in it."""
    runs = iter(_runs(page)[len(_words(page.title)) :])
    is_new = False
    for text in filter(str.strip, page.text.split("\n")):
        # One with no words, such as a row of figures, goes with the one before it.
        if fresh := [run not in seen for run in islice(runs, len(_words(text)))]:
            is_new = all(fresh) or sum(fresh) > MENDED_WORD
        yield text, is_new


def _runs(page: Page) -> list[int]:
    words = _words(f"{page.title} {page.text}")
    return [zlib.crc32(" ".join(words[at : at + 3]).encode()) for at in range(len(words))]


def _words(text: str) -> list[str]:
    # Not the analyser's terms: these marks are stored, and must outlast any change to it.
    return re.findall(r"[\u3040-\u9fff]|[^\W\d_]+", text.casefold())


def _unused_path(folder: Path, interest: str, suffix: str) -> Path:
    """A second digest on one day must not replace the first."""
    words = "-".join(re.findall(r"\w+", interest.lower()))
    stem = f"{words[:60]}-{date.today()}"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())
