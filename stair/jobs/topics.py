"""Finding the topic that a user means, ranking it, and taking their choices within it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from stair.errors import NotFoundError, UsageError
from stair.model import Listener, Notice, Ranked, Score
from stair.options import MAX_ARTICLES, Method, Ranking
from stair.settings import Settings
from stair.store.record import Record
from stair.store.topics import Choice, Topic
from stair.text.analyser import analyser

if TYPE_CHECKING:
    from stair.model import Grouping

# The source of pages that the user put in a topic: by `add`, or as the seeds of a crawl of depth 0.
LISTED = "listed"
PINNED = "pinned"  # of those that only a pin brought in


def find_topic(record: Record, name: str | None) -> Topic:
    """By its name, or by some of its words. With no name, the one crawled last."""
    if name and (exact := record.topics.find(name)):
        return exact
    topics = record.topics.all()
    words = set(analyser().terms(name or ""))
    if name is None:
        fitting = topics[:1]
    else:
        fitting = [topic for topic in topics if words and words <= _terms(topic)]
    if len(fitting) == 1:
        return fitting[0]
    raise no_such_topic(name, fitting or topics)


def no_such_topic(name: str | None, topics: list[Topic]) -> NotFoundError:
    if not topics:
        return NotFoundError(
            "The index has no topic yet. Make one with `stair crawl TOPIC` or `stair add --topic`."
        )
    known = ", ".join(f'"{topic.name}"' for topic in topics[:10])
    return NotFoundError(f'There is no topic "{name}". Name one of: {known}.')


def topic_for_file(record: Record, path: Path, listener: Listener) -> Topic:
    """The topic that a file's name points to or, if it has no word of any, the one crawled last."""
    words = set(analyser().terms(path.stem))
    sharing = [topic for topic in record.topics.all() if words & _terms(topic)]
    topic = _pointed_to(words, sharing) if sharing else find_topic(record, None)
    if topic is None:
        known = " or ".join(f'"{topic.name}"' for topic in sharing[:10])
        raise UsageError(f"The name {path.name} only half matches {known}. Choose with --topic.")
    why = "which the file's name matches" if sharing else "which was crawled last"
    listener(Notice(f'Reporting on the topic "{topic.name}", {why}.'))
    return topic


def _pointed_to(words: set[str], topics: list[Topic]) -> Topic | None:
    """The one with just these words, or the fullest within them, or the only one that has them."""
    from stair.text.chatter import subject_of

    within = [topic for topic in topics if set(analyser().terms(subject_of(topic.name))) <= words]
    most = max((len(_terms(topic) & words) for topic in within), default=0)
    for fitting in (
        [topic for topic in topics if _terms(topic) == words][:1],
        [topic for topic in topics if words <= _terms(topic)],
        [topic for topic in within if len(_terms(topic) & words) == most],
    ):
        if fitting:
            return None if fitting[1:] else fitting[0]
    return None


def find_page(record: Record, url: str) -> int:
    if page_id := record.pages.find_typed(url):
        return page_id
    raise NotFoundError(f"The index has no page at {url}. `stair add` can fetch it.")


def ranking_of(record: Record, topic: Topic, ranking: Ranking, settings: Settings) -> list[Ranked]:
    """The topic's own ranking. Pages that the user listed are in it, even without its words."""
    from stair.search.topic import rank_topic

    interests = list(record.profile.interests()) if ranking.personal else []
    ranked = rank_topic(record, topic, ranking, settings, interests)
    listed = record.topics.given_by(topic.id, LISTED)
    known = {item.page.url for item in ranked}
    urls = sorted((record.pages.url(page_id), page_id) for page_id in listed)
    rest = [page_id for url, page_id in urls if url not in known][
        : max(0, MAX_ARTICLES - len(ranked))
    ]
    return ranked + [Ranked(record.pages.get(at), Score(0, 0, None, ranking.k)) for at in rest]


def grouping_of(
    ranked: list[Ranked], query: str, method: Method, record: Record, settings: Settings
) -> "Grouping":
    from stair.group.grouping import group_pages

    pages, vectors = [item.page for item in ranked], None
    if settings.semantic and method == "topics":
        from stair.search.semantic import vectors_of

        vectors = vectors_of((page.url for page in pages), record, settings)
    scores = [item.score.value for item in ranked]
    return group_pages(pages, query=query, method=method, scores=scores, vectors=vectors)


def set_choice(record: Record, topic: Topic, urls: Iterable[str], choice: Choice) -> None:
    """Pinning a page that is stored outside the topic brings it in, until that is undone."""
    members = set(record.topics.page_ids(topic.id))
    for url in urls:
        page_id = find_page(record, url)
        if page_id not in members and choice != "pin":
            raise NotFoundError(f'{url} is not in the topic "{topic.name}". Name its --topic.')
        if page_id not in members:
            record.topics.join(topic.id, page_id, sources=[PINNED])
        record.topics.choose(topic.id, page_id, choice)
        if not choice:
            record.topics.withdraw(topic.id, page_id, PINNED)


def _terms(topic: Topic) -> set[str]:
    return set(analyser().terms(topic.name))
