"""Fits the topic model's weights, and prints them for `stair/relevance/topic_model.py`.

Each subject of the encyclopedia is crawled on loopback. One weight at a time is then stepped for as
long as more of each topic's top 20 pages are on the topic. The untuned topics of `topics` take no
part. The weight of `name` stays, since the labels count a subject's own page as off the topic.
"""

import json
import tempfile
from array import array
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from benchmarks.common import Figure, encyclopedia, labels, main, serve_folder
from benchmarks.topics import PAGES, SEEDS, TOP, Topic, search, search_engine
from stair import CrawlOptions, Library, Page, Settings
from stair.relevance import topic_model
from stair.relevance.evidence import ANY_KIND, Evidence
from stair.relevance.rows import Floats, logistic
from stair.search.topic import BROAD_LIKENESS, MAX_READ, WITHOUT_PROSE
from stair.text import wordnet

# A subject label and a natural query for each, beside the 16 topics of the data.
SUBJECTS = {
    "Art": "art",
    "Economics": "economics",
    "Law": "law",
    "Air_and_Sea_transport": "aircraft and ships",
    "Engineering": "engineering",
    "Computer_and_Video_games": "video games",
    "Television": "television",
    "European_Countries": "european countries",
    "Geology_and_geophysics": "geology",
    "North_American_Geography": "north american geography",
    "Geography_of_the_Middle_East": "middle east",
    "Ancient_History_Classical_History_and_Mythology": "ancient history and mythology",
    "Military_History_and_War": "military history and war",
    "Websites_and_the_Internet": "the internet",
    "Novels": "novels",
    "Theatre": "theatre",
    "Actors_models_and_celebrities": "actors",
    "Astronomers_and_physicists": "astronomers and physicists",
    "Engineers_and_inventors": "engineers and inventors",
    "Performers_and_composers": "musicians and composers",
    "Political_People": "politicians",
    "Sports_and_games_people": "sports people",
    "Writers_and_critics": "writers",
    "Birds": "birds",
    "Insects_Reptiles_and_Fish": "insects, reptiles and fish",
    "Chemical_compounds": "chemical compounds",
    "General_Physics": "physics",
    "Peoples": "ethnic groups",
}

FIELDS = len(Evidence._fields)
STEPS = (1, -1, 0.5, -0.5)
SHRINKAGE = 0.0004  # the cost of a weight's squared distance from where it began


class Case(NamedTuple):
    model: topic_model.TopicModel
    evidence: Floats  # a row for each page
    honesty: Floats
    substance: Floats
    on_topic: Floats

    @classmethod
    def of(cls, query: str, pages: list[Page], on_topic: list[bool]) -> "Case":
        model = topic_model.TopicModel([query], wordnet.load(Settings()))
        for page in pages:
            model.add(page, "", MAX_READ)
        evidence = np.array([reading.evidence for reading in model.readings])
        evidence[:, Evidence._fields.index("kind")] -= ANY_KIND
        honesty, substance = np.array([(one.honesty, one.substance) for one in model.readings]).T
        return cls(model, evidence, honesty, substance, np.array(on_topic))

    def scores(self, weights: Floats) -> Floats:
        """As a broad topic is ranked. `weights` are TEACHES and then BELONGS."""
        teaching = logistic(topic_model.TEACHES_LEAST + self.evidence @ weights[:FIELDS])
        self.model.teaching = array("d", self.honesty * teaching)
        self.model.learn()
        likeness = (topic_model.LIKENESS + BROAD_LIKENESS) * np.array(self.model.likeness)
        odds = self.evidence @ weights[FIELDS:] + likeness
        return odds * self.honesty * (WITHOUT_PROSE + (1 - WITHOUT_PROSE) * self.substance)

    def share(self, weights: Floats) -> float:
        return self.on_topic[np.argsort(-self.scores(weights))[:TOP]].mean()

    def smooth_share(self, weights: Floats) -> float:
        """A page near the twentieth place counts in part, so that a small step shows."""
        scores = self.scores(weights)
        best = np.sort(scores)[::-1]
        within = logistic(12 * (scores - best[TOP - 1 : TOP + 1].mean()) / (best[5] - best[60]))
        return within @ self.on_topic / within.sum()


def fit(cases: list[Case], start: Floats) -> Floats:
    def merit(weights: Floats) -> float:
        share = mean(case.smooth_share(weights) for case in cases)
        return share - SHRINKAGE * np.square(weights - start).sum()

    weights, best = start, merit(start)
    for at in reversed(range(len(start))):
        for step in STEPS if at % FIELDS else ():
            while (tried := weights + step * np.eye(len(start))[at])[at] >= 0:
                if (found := merit(tried)) <= best:
                    break
                weights, best = tried, found
    return weights


def topics(data: Path) -> Iterator[Topic]:
    for topic in json.loads((data / "web" / "topics.json").read_bytes()):
        yield Topic(topic["query"], set(topic["gold"]), topic["seeds"])
    index, labelled = search_engine(encyclopedia(data)), labels(data)
    for subject, query in SUBJECTS.items():
        gold = {path for path, label in labelled if f".{subject}." in f"{label}."}
        yield Topic(query, gold, search(index, query.replace(",", ""), SEEDS))


def crawled(topic: Topic, site: str) -> Case:
    with tempfile.TemporaryDirectory() as folder:
        library, seeds = Library(Path(folder)), [site + quote(path) for path in topic.seeds]
        library.crawl(topic.query, CrawlOptions(seeds=seeds, pages=PAGES))
        pages = [library.show(member.url).page for member in library.members(topic.query)]
    paths = [unquote(page.url.removeprefix(site)) for page in pages]
    return Case.of(topic.query, pages, [path in topic.gold for path in paths])


def measure(data: Path) -> Iterator[Figure]:
    with serve_folder(encyclopedia(data)) as site:
        cases = [crawled(topic, site) for topic in topics(data)]
    start = np.array([*topic_model.TEACHES, *topic_model.BELONGS], float)
    fitted = fit(cases, start)
    for name, weights in (("as they stand", start), ("fitted", fitted)):
        yield Figure(f"On-topic share, weights {name}", mean(one.share(weights) for one in cases))
    for name, part in (("TEACHES", fitted[:FIELDS]), ("BELONGS", fitted[FIELDS:])):
        print(name, "=", Evidence(*part.round(1).tolist()))


if __name__ == "__main__":
    main(measure)
