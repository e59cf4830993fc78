"""The strategies by name."""

from collections.abc import Sequence

from stair.crawl.strategies.breadth import BreadthFirst
from stair.crawl.strategies.focused import Focused
from stair.crawl.strategies.frontier import Frontier
from stair.crawl.strategies.published import Stair
from stair.options import CrawlOptions
from stair.relevance.topic_model import TopicModel
from stair.settings import Settings
from stair.text.wordnet import WordNet


def make_strategy(
    topic: str,
    options: CrawlOptions,
    settings: Settings,
    *,
    wordnet: WordNet | None,
    other_names: Sequence[str] = (),
    interests: Sequence[str] = (),
) -> Frontier:
    if options.strategy == "stair":
        return Stair(topic, options, settings.language)
    if options.strategy == "breadth":
        return BreadthFirst(topic, options, settings.language)
    model = TopicModel(
        [topic, *other_names], wordnet if options.ranking.synonyms else None, interests
    )
    return Focused(topic, options, settings.language, model)
