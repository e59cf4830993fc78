"""A topic's own ranking, through the library."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stair import Library
from stair.model import Page
from stair.options import Ranking, SearchOptions
from stair.relevance.topic_model import TopicModel
from stair.search import topic as topic_ranking
from stair.settings import Settings
from tests.rows import row, write_rows
from tests.shore import prose
from tests.tiny_model import write_model

TOPIC = "tide pools"


def page(name, subject=TOPIC, *, named=True, more="", **fields):
    text = "\n".join([*prose(subject, name, named), more])
    return row(name, text, **{"title": name.title()} | fields)


def background():
    return [page(f"{subject}{n}", subject) for subject in ("taxes", "baking") for n in range(8)]


def pools():
    return [page(f"pool{n}") for n in range(6)]


@pytest.fixture
def library():
    return Library("index")


def fill(library, rows, topic=TOPIC):
    library.add(write_rows(rows), topic=topic)


def names(results):
    """A page that the user added stays listed with no score, and is of no interest here."""
    return [hit.page.url.rpartition("/")[2] for hit in results.hits if hit.score.parts]


def ranked(library, topic=TOPIC, **ranking):
    return library.query(options=SearchOptions(n=100, ranking=Ranking(**ranking)), topic=topic)


def test_a_page_belongs_by_its_likeness_though_it_never_names_the_topic(library):
    passing = page("passing", "taxes", more="He never saw the tide pools.")
    fill(library, [*pools(), *background(), page("unnamed", named=False), passing])
    order = names(ranked(library))
    assert set(order[:7]) == {"unnamed", *(f"pool{n}" for n in range(6))}
    assert set(order[7:]) <= {"passing"}


@pytest.mark.parametrize(
    "title", ["Tide pool", "Chapter 12. Tide Pools", "Tide pools — a guide for shore walkers"]
)
def test_the_page_that_is_the_topic_comes_first(library, title):
    rivals = [page(f"cold{n}", title="Cold tide pools") for n in range(6)]
    fill(library, [*rivals, *background(), page("itself", title=title)])
    assert names(ranked(library))[0] == "itself"


def test_pages_all_on_the_topic_are_all_kept(library):
    fill(library, pools())
    assert len(names(ranked(library))) == 6


def test_stubs_lists_and_stuffed_pages_come_after_articles(library):
    items = "\n".join(f"{word} of tide pools" for word in prose(TOPIC, 0)[0].split()[:12])
    poor = [
        row("stub", "Tide pools hold anemones.", title="Tide pools in brief"),
        row("list", items, title="List of tide pools"),
        row("stuffed", "Best tide pools, cheap tide pools, tide pools now. " * 60, title=TOPIC),
    ]
    fill(library, [*pools(), *background(), *poor])
    order = names(ranked(library))
    assert all(name.startswith("pool") for name in order[:6])
    assert "stuffed" not in order


def test_wordnet_knows_a_sparrow_for_a_bird(library):
    rows = [
        row("sparrow", "Brown feathers, a stout beak and a nest in the eaves.", title="Sparrow"),
        row(
            "skua",
            "The bonxie is a seabird that has dark feathers, a hooked beak and a nest of grass.",
            title="Bonxie",
        ),
        row("mouse", "Grey and quick, it hides behind the skirting.", title="Mouse"),
    ]
    fill(library, [*rows, *background(), page("named", "baking", more="Birds eat it.")], "birds")
    order = names(ranked(library, "birds"))
    assert set(order[:2]) == {"sparrow", "skua"}
    assert "skua" not in names(ranked(library, "birds", synonyms=False))


def test_it_works_without_wordnet(tmp_path):
    library = Library("index", settings=Settings(offline=True, wordnet=str(tmp_path)))
    fill(library, [*pools(), *background()])
    assert sorted(names(ranked(library))) == [f"pool{n}" for n in range(6)]


@pytest.mark.parametrize(
    ("topic", "language", "right", "wrong"),
    [
        ("Vulkane", "de", "Aus einem Vulkan fließt die Lava.", "In der Bank liegt das Geld."),
        ("火山", "ja", "火山は溶岩を噴き出す山である。", "銀行はお金を預かる所である。"),
        ("The Who", "en", "The Who played loud rock in London.", "Bread needs flour and time."),
    ],
)
def test_other_languages_and_names_of_stop_words(library, topic, language, right, wrong):
    rows = [row("right", right, language=language), row("wrong", wrong, language=language)]
    fill(library, rows, topic)
    assert names(ranked(library, topic)) == ["right"]


def test_unknown_tags_lie_between_those_that_agree_and_those_that_do_not(library):
    text = page("same")["text"]
    rows = [row("c", text, tags=["tide pool"]), row("b", text), row("a", text, tags=["tax"])]
    fill(library, [*rows, *background()])
    assert names(ranked(library)) == ["c", "b", "a"]
    assert names(ranked(library, k=1)) == ["a", "b", "c"]  # a tie, broken by address


def test_a_score_is_the_blend_and_explains_its_text(library):
    fill(library, [page("tagged", tags=["tide pools"]), *pools(), *background()])
    score = ranked(library, k=0.6).hits[0].score
    assert score.value == pytest.approx(0.6 * score.text + 0.4 * score.tags)
    parts = dict(score.parts)
    assert parts["likeness"] > 0.3
    assert parts["opening"] == 1
    assert all(0 <= value <= 1 for value in parts.values())


def test_the_published_formula(library):
    rows = [row("a", "tide pools", tags=["tide"]), row("b", "tide pools"), row("c", "bread")]
    fill(library, rows)
    hits = ranked(library, k=0.5, scoring="tfidf").hits
    assert [hit.score.value for hit in hits] == pytest.approx([0.5 + 0.5 / 2**0.5, 0.5, 0])


def test_a_pin_comes_first_and_lifts_the_pages_like_it(library):
    def mixed(name, subject):
        return page(name, more="\n".join(prose(subject, name, named=False)))

    fill(library, [*background(), mixed("bread", "baking"), mixed("money", "taxes"), *pools()])
    for liked, first in (("taxes0", "money"), ("baking0", "bread")):
        library.choose(f"https://example.org/{liked}", choice="pin")
        order = names(ranked(library))
        assert order[0] == liked
        assert next(name for name in order if name in ("money", "bread")) == first
        library.choose(f"https://example.org/{liked}", choice="")


def test_a_drop_removes_that_page_and_no_other(library):
    fill(library, [*background(), *pools(), page("unnamed", named=False)])
    before = names(ranked(library))
    library.choose("https://example.org/pool3", choice="drop")
    assert names(ranked(library)) == [name for name in before if name != "pool3"]


def parts_of(library, topic):
    hits = ranked(library, topic).hits
    return {hit.page.url.rpartition("/")[2]: dict(hit.score.parts) for hit in hits}


def test_a_page_full_of_he_and_she_is_not_demoted(library):
    text = page("same")["text"]
    told = "\nHe waded in and she followed him, and he gave her his hand as she slipped." * 12
    plain = "\nThey waded in and we followed them, and we gave them our hand as they slipped." * 12
    fill(library, [row("told", text + told), row("plain", text + plain), *pools(), *background()])
    scores = {hit.page.url.rpartition("/")[2]: hit.score.value for hit in ranked(library).hits}
    assert scores["told"] == pytest.approx(scores["plain"], rel=0.01)
    assert scores["told"] > 0.5


def test_a_sense_that_the_page_does_not_bear_out_does_not_lift_it(library):
    snake = "Large boas of the Old World, which coil around their prey. No snake is longer."
    code = "Write a function, import a module and run the script. Name it in snake case."
    rows = [row("snake", snake, title="Python"), row("code", code, title="Python")]
    fill(library, [*rows, *background()], "snakes")
    parts = parts_of(library, "snakes")
    assert parts["snake"]["wordnet"] > 0.5
    assert parts["code"].get("wordnet", 0) == 0


def test_a_page_is_of_the_kind_that_the_noun_of_its_definition_names(library):
    more = "Critics of novels still praise the plot, the dialogue and the long last chapter."
    rows = [
        row("book", f"Saltmarsh is a novel by the author Ann Roe. {more}", title="Saltmarsh"),
        row("author", f"Ann Roe was a writer of novels and plays. {more}", title="Ann Roe"),
    ]
    fill(library, [*rows, *background()], "novels")
    parts = parts_of(library, "novels")
    assert (parts["book"]["instance"], parts["book"]["kind"]) == (1, 0.5)
    assert (parts["author"].get("instance", 0), parts["author"].get("kind", 0)) == (0, 0)


def test_a_name_without_its_numeral_is_another_name(library):
    text = "This battle of World War {} was fought at sea, far from any land."
    rows = [row(numeral, text.format(numeral), title="Battle") for numeral in ("I", "II")]
    fill(library, [*rows, *background()], "World War II")
    parts = parts_of(library, "World War II")
    assert parts["II"]["opening"] == 1
    assert parts["I"].get("opening", 0) < 0.2


def test_interests_tilt_the_order_and_let_nothing_else_in(library):
    photos = page("photos", named=True, more="Photography rewards patience. Photography is fun.")
    elsewhere = page("studio", "taxes", more="Photography is an expense. Photography pays.")
    plain = page("plain", more="So it goes in tide pools.")
    fill(library, [*pools(), *background(), photos, plain, elsewhere])
    library.add_interest("photography")
    assert names(ranked(library))[0] == "plain"
    results = ranked(library, personal=True)
    assert names(results)[0] == "photos"
    assert dict(results.hits[0].score.parts)["interests"] > 0
    assert "studio" not in names(results)


def test_neither_another_topic_nor_the_order_of_adding_changes_a_ranking(library):
    rows = [*pools(), *background()]
    fill(library, rows)
    other = Library("other")
    fill(other, [page(f"more{n}") for n in range(9)], "shores")
    fill(other, rows[::-1])
    scores = [[(h.page.url, h.score) for h in ranked(each).hits] for each in (library, other)]
    assert scores[0] == scores[1]


def test_with_nothing_on_the_topic_nothing_is_ranked(library):
    fill(library, [*background(), page("swim", "baking", more="Swimming pools are warm.")])
    assert names(ranked(library)) == []


def test_the_embedding_model_finds_what_words_cannot(tmp_path):
    model = write_model(tmp_path / "model", ["doctor nurse", "violin"])
    library = Library("index", settings=Settings(offline=True, semantic=True, model=str(model)))
    fill(library, [row("nurse", "A nurse."), row("violin", "A violin.")], "doctor")
    results = ranked(library, "doctor", synonyms=False)
    assert names(results) == ["nurse"]
    assert dict(results.hits[0].score.parts)["meaning"] > 0


def test_a_huge_topic_is_cut_to_its_likeliest_pages_and_its_pins(library, monkeypatch):
    monkeypatch.setattr(topic_ranking, "MAX_RANKED", 5)
    fill(library, [*background(), page("zz", title="Life in tide pools")])
    library.choose("https://example.org/taxes7", choice="pin")
    assert names(ranked(library))[:2] == ["taxes7", "zz"]


@given(st.text(max_size=30), st.lists(st.tuples(st.text(), st.text()), min_size=1, max_size=5))
def test_any_topic_and_any_pages_give_likelihoods(topic, pages):
    model = TopicModel([topic], None)
    for title, text in pages:
        model.add(Page("https://example.org/", title, f"{text} {topic}"), "", 1000)
    model.learn()
    assert all(0 <= value <= 1 for value in model.relevance())
