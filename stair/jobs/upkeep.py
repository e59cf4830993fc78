"""Looking after an index: what it holds, and taking things out of it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from stair.errors import NotFoundError, UsageError
from stair.files import file_url, user_path
from stair.jobs.outcomes import Status, TopicStatus
from stair.jobs.topics import no_such_topic
from stair.model import Listener, tracked
from stair.net.urls import on_site, parse_site
from stair.store.record import Record
from stair.text.tags import tag_key


def status(record: Record, folder: Path) -> Status:
    topics = tuple(
        TopicStatus(topic.name, record.topics.size(topic.id), topic.crawled)
        for topic in record.topics.all()
    )
    last_crawl = max((topic.crawled for topic in topics), default="")
    return Status(folder, record.pages.count(), _size(folder), last_crawl, topics)


def remove(
    record: Record,
    urls: Sequence[str],
    sites: Sequence[str],
    topics: Sequence[str],
    listener: Listener,
) -> int:
    """All of it or, if any name is unknown, none. Gives the number of pages that went."""
    doomed = {page_id for url in urls for page_id in _pages_at(record, url)}
    for site in sites:
        doomed |= _pages_on(record, site)
    for name in topics:
        doomed |= _end_topic(record, name)
    for page_id in tracked(sorted(doomed), "Removing", listener):
        record.pages.remove(page_id)
    record.commit()
    record.shrink()
    return len(doomed)


def untag(record: Record, name: str, urls: Sequence[str]) -> int:
    """Gives the number of pages that had the tag. With no `urls`, every page is looked at."""
    named = {page_id for url in urls for page_id in _pages_at(record, url)}
    key = cache(lambda tag: tag_key(tag) or tag)
    untagged = 0
    for page_id in sorted(named or (page_id for page_id, _ in record.pages.addresses())):
        tags = record.pages.tags(page_id)
        if len(kept := [tag for tag in tags if key(tag.name) != key(name)]) < len(tags):
            record.pages.set_tags(page_id, kept)
            untagged += 1
    if not untagged:
        raise NotFoundError(f'No {"such " if urls else ""}page has the tag "{name}".')
    return untagged


def _pages_at(record: Record, name: str) -> list[int]:
    """One page, or those that were added from a folder."""
    if page_id := record.pages.find_typed(name):
        return [page_id]
    found = [page_id for page_id, _ in record.pages.under(f"{file_url(user_path(name))}/")]
    if not (found and name.strip()):
        raise NotFoundError(f"The index has no page at {name}; nothing was removed.")
    return found


def _pages_on(record: Record, site: str) -> set[int]:
    if parse_site(site) is None or "/" in site.split("://")[-1].rstrip("/"):
        raise UsageError(f"{site} is not a site. Name a host alone, such as example.org.")
    addresses = record.pages.addresses()
    found = {
        page_id for page_id, url in addresses if url.startswith("http") and on_site(url, [site])
    }
    if not found:
        raise NotFoundError(f"The index has no page on {site}; nothing was removed.")
    return found


def _end_topic(record: Record, name: str) -> set[int]:
    """Remove the topic, and give the pages that nothing else holds."""
    topic = record.topics.find(name)
    if topic is None:
        raise no_such_topic(name, record.topics.all())
    members = record.topics.page_ids(topic.id)
    record.topics.remove(topic.id)
    return {at for at in members if not (record.pages.is_kept(at) or record.topics.memberships(at))}


def _size(folder: Path) -> int:
    size = 0
    for file in (*folder.glob("stair.*"), *folder.glob("stair.*/**/*")):
        with suppress(FileNotFoundError):  # a writer has merged it away
            size += file.stat().st_size
    return size
