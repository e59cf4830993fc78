"""How likely the page behind each link is to be on the topic, before it is fetched."""

import math
import re
from array import array
from collections import Counter
from urllib.parse import unquote

import numpy as np

from stair.model import Link, Page
from stair.net.urls import origin_of
from stair.relevance.rows import Floats, Rows, Vocabulary, logistic, sums
from stair.relevance.topic_model import TopicModel

# Log odds. First what a target's name says: the end of its address, and its first anchor.
NO_SIGN = -3.7
NAMED = 1.5  # it holds the topic's words
NAME_LIKE = 22.0  # it holds words that the topic's pages use
INTERESTING = 1.5
DESCRIBED = 2.8  # WordNet describes it in the topic's words
DESCRIPTION_LIKE = 19.0
DESCRIPTION_PAID = 4.1  # pages so described have turned out well
IN_WORDNET = -1.1  # any description earns a little of those three by chance
HOST_PAID = 3.0
LISTED = 10.0  # a site's contents or index list it under the topic's words
ONE_ENTRY = 0.5  # the less this is, the nearer one entry comes to many
# Then the mean of what each link to it says.
PARENT = 1.9
CONTEXT = 0.5
CONTEXT_LIKE = 80.0
NEIGHBOURS = 3.6  # the links before and after it lead to the topic, as in a list
OUTSIDE_BODY = -1.5
# Many good parents count for a little more than one. If they counted in full, hubs would win.
PARENTS = 0.15

NO_PARENT = -1  # in place of a page's number, for what a source or a sitemap gave
NO_PARENT_RELEVANCE = 0.3
NEARBY = np.array([1, 2, 0, 2, 1]) / 6
GUESS = 0.7  # the relevance of a neighbour that is not yet fetched, if WordNet vouches for it
DOUBT = 3  # what few pages show is shrunk, as if so many more had shown nothing
MAX_DESCRIBED = 30_000  # by then the topic's own words are well known

_ENDING = re.compile(r"(?:/index)?\.\w{2,5}$|/$")
_BREAK = re.compile(r"[_+-]")


class LinkScores:
    """Keeps every link's evidence, so that all can be judged afresh as the topic is learnt."""

    def __init__(self, model: TopicModel) -> None:
        self._model = model
        self.numbers: dict[str, int] = {}  # of the targets, by address
        self._pages = array("i")  # the number of each of the model's pages
        self._host_names = Vocabulary()
        # For each target:
        self._names, self._descriptions = Rows(), Rows()
        self._hosts, self._odds, self._guesses = array("i"), array("d"), array("d")
        self._listed: dict[int, dict[str, float]] = {}  # the topic's words in its entries
        # For each link, in the order of its page:
        self._contexts = Rows()
        self._parents, self._targets, self._link_odds = array("i"), array("i"), array("d")

    def add_page(self, page: Page) -> None:
        """Call this for each page that is added to the model."""
        self.add_target(Link(page.url, page.title), page.language)
        self._pages.append(self.numbers[page.url])

    def add_target(self, link: Link, language: str, describe: bool = True) -> None:
        if link.url in self.numbers:
            return
        subject, number = self._model.subject(language), self._model.vocabulary.number
        slug = _BREAK.sub(" ", unquote(_ENDING.sub("", link.url).rpartition("/")[2]))
        terms = dict.fromkeys(subject.analyse(f"{slug} {link.anchor}"))
        name = link.anchor if slug.isdigit() else slug  # WordNet would describe the number
        affordable = describe and len(self.numbers) < MAX_DESCRIBED
        description = (
            (subject.describe(name) or subject.describe(link.anchor)) if affordable else {}
        )
        named, described = subject.within(terms), subject.cover(description)
        length = math.sqrt(len(description) + 1)

        self.numbers[link.url] = len(self.numbers)
        self._names.append(number(terms), [1 / len(terms) for _ in terms])
        self._descriptions.append(number(description), [x / length for x in description.values()])
        self._hosts.extend(self._host_names.number([origin_of(link.url)]))
        self._guesses.append(GUESS * max(described, named / 2))
        self._odds.append(
            NO_SIGN
            + NAMED * named**2
            + INTERESTING * self._model.interests(language).within(terms)
            + DESCRIBED * described
            + IN_WORDNET * max(description.values(), default=0)
        )

    def add_link(self, link: Link, language: str, parent: int, odds: float) -> float:
        """Add a link to a known target, and guess at its score until the next `judge`."""
        subject, target = self._model.subject(language), self.numbers[link.url]
        terms = subject.analyse(f"{link.anchor} {link.context}")
        odds += CONTEXT * subject.within(terms) + OUTSIDE_BODY * (not link.in_body)
        self._add(parent, target, odds, terms)
        return 1 / (1 + math.exp(-self._odds[target] - odds))

    def add_entries(self, link: Link, language: str) -> None:
        """What a contents or index page lists for a known target. One may give each word."""
        subject, target = self._model.subject(language), self.numbers[link.url]
        entries = f"{link.anchor} {link.other_anchors} {link.context}".replace("_", " ")
        counts = Counter(filter(subject.terms.__contains__, subject.analyse(entries)))
        if counts:
            listed = self._listed.setdefault(target, {})
            self._odds[target] -= LISTED * subject.cover(listed)
            for term, count in counts.items():
                listed[term] = max(listed.get(term, 0), count / (count + ONE_ENTRY))
            self._odds[target] += LISTED * subject.cover(listed)

    def add_neighbour(self, url: str, parent: int) -> None:
        """A link to a page that was fetched already tells of the links beside it."""
        if url in self.numbers:
            self._add(parent, self.numbers[url], 0, [])

    def judge(self, relevance: Floats) -> Floats:
        """The score of each target, given the relevance of each page."""
        weights, surprise = self._model.weights, relevance - relevance.mean()
        return logistic(
            np.array(self._odds)
            + NAME_LIKE * self._names.dot(weights)
            + DESCRIPTION_LIKE * self._descriptions.dot(weights)
            + DESCRIPTION_PAID * self._description_payoffs(surprise)
            + HOST_PAID * self._host_payoffs(surprise)
            + self._judge_links(relevance)
        )

    def _judge_links(self, relevance: Floats) -> Floats:
        count, targets = len(self.numbers), np.array(self._targets)
        guesses = np.array(self._guesses)
        guesses[self._pages] = relevance
        neighbours = np.convolve(np.append(guesses[targets], 0), NEARBY)[2:-3]
        parents = np.append(relevance, NO_PARENT_RELEVANCE)[np.array(self._parents)]
        odds = (
            np.array(self._link_odds)
            + PARENT * parents
            + CONTEXT_LIKE * self._contexts.dot(self._model.weights)
            + NEIGHBOURS * neighbours
        )
        # One link is a little less sure than several that agree.
        mean = sums(targets, odds, count) / (np.bincount(targets, minlength=count) + 0.3)
        return mean + PARENTS * np.log(0.05 + sums(targets, parents**2, count))

    def _description_payoffs(self, surprise: Floats) -> Floats:
        """How much better than the rest were the pages that share each target's description."""
        fetched, gained = np.zeros((2, len(self.numbers)))
        fetched[self._pages], gained[self._pages] = 1, surprise
        rows, width = self._descriptions, len(self._model.vocabulary) + 1
        seen = rows.total(fetched, width, counting=True)
        return rows.dot(rows.total(gained, width, counting=True) / (seen + DOUBT))

    def _host_payoffs(self, surprise: Floats) -> Floats:
        hosts, count = np.array(self._hosts), len(self._host_names)
        fetched = hosts[self._pages]
        seen = np.bincount(fetched, minlength=count)
        return (sums(fetched, surprise, count) / (seen + DOUBT)).take(hosts)

    def _add(self, parent: int, target: int, odds: float, terms: list[str]) -> None:
        self._parents.append(parent)
        self._targets.append(target)
        self._link_odds.append(odds)
        shares = [1 / (len(terms) + 2)] * len(terms)
        self._contexts.append(self._model.vocabulary.number(terms), shares)
