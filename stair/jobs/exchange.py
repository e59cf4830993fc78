"""A page as one row of an export, and the way from such a row back into a record."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from stair.errors import DroppedError
from stair.extract.formats.rows import Row
from stair.model import Body, Image, Listener, Tag, tracked
from stair.net.urls import normalise
from stair.store.record import Record
from stair.store.topics import Topic


def export_rows(
    record: Record,
    topic: Topic | None,
    brief: bool,
    listener: Listener,
    urls: Sequence[str] | None = None,
) -> Iterator[dict[str, Any]]:
    """Of the pages at `urls`, or else the topic's, or else all."""
    if urls is not None:
        ids = list(filter(None, map(record.pages.find, urls)))
    else:
        ids = (
            record.topics.page_ids(topic.id)
            if topic
            else [at for at, _ in record.pages.addresses()]
        )
    for page_id in tracked(ids, "Exporting", listener):
        page = record.pages.get(page_id)
        row = page.as_row()
        yield row if brief else row | {"stair": _stored(record, page_id, page.tags, topic)}


def import_row(record: Record, row: Row) -> int:
    """Store a row, with all that an export wrote of its page. Raises DroppedError."""
    page, given = row.page, row.page.url
    if url := normalise(given):
        # Rows that differ only in their fragments are sections of a page, and all are kept.
        page = replace(
            page, url=url.partition("#")[0] + "".join(given.partition("#")[1:]).rstrip("#")
        )
    if row.is_export:
        from stair.jobs.restoring import restore

        return restore(record, replace(row, page=page))
    is_known = bool(page.tags and record.pages.find(url or given))
    if not (page.text.strip() or page.title or is_known):
        raise DroppedError('no "text", "html", "snippet" or "title"')
    if row.is_bookmark:
        return record.pages.put_bookmark(page, [given])
    page_id = record.pages.put(page, row.body, aliases=[given])
    if "tags" in row.fields:  # they take the place of those that an earlier row gave
        others = [tag for tag in record.pages.tags(page_id) if tag.origin != "import"]
        record.pages.set_tags(page_id, [*page.tags, *others])
    return page_id


def _stored(
    record: Record, page_id: int, tags: tuple[Tag, ...], topic: Topic | None
) -> dict[str, Any]:
    body, topics = record.pages.body(page_id), record.topics.memberships(page_id)
    return {
        "tags": tags,
        "aliases": record.pages.aliases(page_id),
        "kept": record.pages.is_kept(page_id),
        "topics": [place for place in topics if topic is None or place["name"] == topic.name],
        "links": record.pages.links(page_id),
        "body": body and _encoded(body),
        "images": [_encoded(image) for image in record.images.of_page(page_id)],
    }


def _encoded(value: Body | Image) -> dict[str, Any]:
    return value._asdict() | {"data": b64encode(value.data).decode()}
