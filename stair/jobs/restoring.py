"""The "stair" part of an exported row: what the record held of a page beyond its text."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field, FiniteFloat, ValidationError

from stair.errors import DroppedError
from stair.extract.formats.rows import Row
from stair.model import Image, Link, Tag
from stair.store.copies import WorseCopyError
from stair.store.record import Record
from stair.store.topics import Choice, Topics, topic_name

Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Membership(BaseModel):
    name: Annotated[str, AfterValidator(topic_name)]
    crawled: str
    other_names: list[str]
    score: FiniteFloat
    depth: Count
    sources: list[str]
    choice: Choice
    chosen: str = ""  # format 1 did not note when


class _Image(BaseModel):
    url: str
    media_type: Literal["image/jpeg", "image/png", "image/svg+xml"]
    data: Base64Bytes
    width: Count
    height: Count


class _Stored(BaseModel):
    tags: list[Tag]
    aliases: list[str]
    kept: bool
    topics: list[_Membership]
    links: list[Link]
    images: list[_Image]


def restore(record: Record, row: Row) -> int:
    """All is checked before anything is stored, so that a bad row leaves no half of a page."""
    try:
        stored = _Stored.model_validate(row.fields["stair"])
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise DroppedError('"stair" is not as an export writes it', field) from None
    page = replace(row.page, tags=_with_origins(row.page.tags, stored.tags))
    try:
        if row.is_bookmark:
            page_id = record.pages.put_bookmark(page, stored.aliases)
        else:
            page_id = record.pages.put(page, row.body, stored.links, stored.aliases)
    except WorseCopyError as worse:
        _restore_rest(record, worse.page_id, stored)
        raise
    _restore_rest(record, page_id, stored)
    return page_id


def _restore_rest(record: Record, page_id: int, stored: _Stored) -> None:
    if stored.kept:
        record.pages.keep(page_id)
    for image in stored.images:
        record.images.put(record.images.get(image.url) or Image(**dict(image)), page_id)
    for place in stored.topics:
        _rejoin(record.topics, page_id, place)


def _rejoin(topics: Topics, page_id: int, place: _Membership) -> None:
    """Whatever has happened to the topic since the export stands."""
    topic = topics.ensure(place.name)
    chosen = topics.chosen(topic.id, page_id)
    is_member = topic.name in (own["name"] for own in topics.memberships(page_id))
    if place.crawled >= topic.crawled:
        topics.mark_crawled(topic.id, place.crawled)
        topics.set_other_names(topic.id, place.other_names)
    if chosen and chosen >= place.chosen:
        return
    if place.crawled >= topic.crawled or not is_member:
        topics.join(topic.id, page_id, place.score, place.depth, place.sources)
    if place.choice or place.chosen:
        topics.choose(topic.id, page_id, place.choice, place.chosen)


def _with_origins(listed: tuple[Tag, ...], stored: list[Tag]) -> tuple[Tag, ...]:
    """The row's own list decides, in case someone has edited it since the export."""
    names, known = {tag.name for tag in listed}, {tag.name for tag in stored}
    return (*(t for t in stored if t.name in names), *(t for t in listed if t.name not in known))
