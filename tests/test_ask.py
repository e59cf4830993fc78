"""`stair ask`, and the sections and snippets of hits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stair import Library, Settings, UsageError
from stair.model import Page, Ranked, Score
from stair.model.sentences import LONGEST, sentences
from stair.relevance.passages import answering, is_question
from tests.rows import filler, row, write_rows
from tests.tiny_model import write_model

URL = "https://example.org/shore"
FEEDING = "Anemones feed by stinging small fish, which their tentacles then carry to the mouth."
SHORE = f"""<title>Life on the shore</title><main>
<p>The shore is a hard place to live, as the sea leaves it twice in each day and then returns.</p>
<h2 id=animals>Animals</h2><p>Anemones, limpets and crabs are found in most pools on this coast.</p>
<h3 id=feeding>Feeding</h3><p>{FEEDING}</p>
<h3 id=moulting>Moulting</h3>
<p>The shore crab is green or brown, and is rarely wider than a hand, even when it is fully grown
and has lived for several years among the weed. Gulls take many of them at low tide. The hermit crab
has no hard armour of its own. It borrows the empty shell of a whelk.</p>
<h2 id=visits>Visits</h2><p>For a safe visit you should pack these things:</p>
<ul><li>boots with a good grip</li><li>a table of the tides</li></ul>
<h2 id=survey>The survey program</h2>
<dl><dt id=count_limpets>count_limpets(pool, since=None)</dt>
<dd><p>Give the number that were seen there.</p></dd></dl>
<p>To export the sightings, run this command:</p><pre>survey --out sightings.csv</pre>
<table><tr><th>Species</th><th>Zone</th></tr>
{"".join(f"<tr><td>Species {n} of weed</td><td>lower shore</td></tr>" for n in range(20))}
<tr><td>Channelled wrack</td><td>splash zone,<br>above the barnacles</td></tr></table></main>"""
HISTORY = (
    "The great auk was a large bird of the northern sea, and could not fly at all.\n"
    "The last keeper of a great auk died in 1840, after a long life on the island.\n"
    "The great auk became extinct because sailors hunted it for its meat and down.\n"
    "The guide to the island was written by Mary Anning during one wet summer."
)


@pytest.fixture
def library():
    library = Library()
    library.add(write_rows([{"url": URL, "html": SHORE}]), topic="shore")
    library.add(write_rows([row("auk", HISTORY, title="Birds"), *filler(20)]), topic="other")
    return library


def best(library, question):
    return library.ask(question).passages[0]


def test_the_answer_comes_with_its_page_section_and_link(library, stair):
    answer = stair("ask", "how do anemones feed?", "--json").json
    assert answer.keys() == {"question", "passages"}
    assert answer["passages"][0] == {
        "text": FEEDING,
        "url": URL,
        "title": "Life on the shore",
        "section": "Animals > Feeding",
        "link": f"{URL}#feeding",
    }
    printed = stair("ask", "how", "do", "anemones", "feed").out
    assert printed.startswith(f" 1. Life on the shore > Animals > Feeding\n    {URL}#feeding\n")


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("who borrows the shell of a whelk?", "The hermit crab has no hard armour of its own. It"),
        (
            "what should I pack for a visit?",
            "For a safe visit you should pack these things:\nboots",
        ),
        ("do I need boots with a grip?", "For a safe visit you should pack these things:\nboots"),
        ("how do I export sightings?", "To export the sightings, run this command:\nsurvey --out"),
        ("what does count_limpets do?", "count_limpets(pool, since=None)\nGive the number"),
        ("where is channelled wrack?", "Channelled wrack | splash zone,\nabove the barnacles"),
    ],
)
def test_a_passage_has_what_it_needs_to_be_read_alone(library, question, wanted):
    assert best(library, question).text.startswith(wanted)


def test_everyday_words_find_the_page_s_own(library):
    assert "sailors hunted" in best(library, "why did the great auk die out").text
    assert "Mary Anning" in best(library, "who wrote about the island?").text


OTTER = """<title>Sea otter</title><main>
<p>The sea otter is a marine mammal of the weasel family, with the densest fur of any animal.</p>
<p>A sea otter is fast in the water, and is seen by 40 or more visitors on most summer days.</p>
<p>A sea otter can be fast when it is chased, and was timed at 9 km/h over a short stretch.</p>
<h2>Behaviour</h2><p>A sea otter will eat while it floats on its back, and naps in the same way.</p>
<h2>Distribution</h2><p>Colonies stretch along the cold coasts from Japan to California.</p>
<h2>Conservation</h2>
<p>The first reserve was begun by Anna Berg, according to a leaflet that is now out of print.</p>
<p>The first reserve was begun by Tom Lund, who had counted the animals for twenty summers.</p>
<p>The first reserve still has the small hut in which Tom Lund kept all of his many notebooks.</p>
</main>"""


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("how fast is a sea otter?", "9 km/h"),
        ("where do sea otters live?", "Japan to California"),
        ("who began the first reserve?", "begun by Tom Lund"),
    ],
    ids=["the right unit", "the section on that aspect", "the name that recurs"],
)
def test_the_expected_sort_of_answer_comes_first(library, question, wanted):
    library.add(write_rows([{"url": "https://example.org/otter", "html": OTTER}]))
    assert wanted in library.ask(question, words=25).passages[0].text


@pytest.mark.parametrize(
    "question", ["how do I clean my boots and polish leather?", "is a whelk a good pet?", "xylem?"]
)
def test_a_shared_word_is_no_answer(library, stair, question):
    run = stair("ask", question)
    assert run.out == "" and f"stair crawl '{question}'" in run.err


def test_a_topic_limits_the_answer_and_a_dropped_page_gives_none(library):
    question = "how do anemones feed?"
    assert library.ask(question, topic="shore").passages
    assert not library.ask(question, topic="other").passages
    library.choose(URL, choice="drop", topic="shore")
    assert not library.ask(question, topic="shore").passages


def test_a_batch_gives_an_object_a_line(library, stair):
    out = stair("ask", "--batch", "-", stdin="what is xylem?\n\nhow do anemones feed?\n").out
    first, second = map(json.loads, out.splitlines())
    assert (first["passages"], second["passages"][0]["text"]) == ([], FEEDING)


@pytest.mark.parametrize(("question", "words"), [(" ", 300), ("crab", 0), ("anemones feed", 3)])
def test_what_cannot_be_answered_as_asked_is_wrong_usage(library, question, words):
    with pytest.raises(UsageError):
        library.ask(question, words=words)


def test_a_copied_passage_is_given_once():
    library = Library()
    library.add(write_rows([row(n, f"{FEEDING}\nPage {n} of a guide.") for n in range(3)]))
    assert [passage.text for passage in library.ask("how do anemones feed").passages] == [FEEDING]


def test_a_page_cannot_write_to_the_terminal(stair):
    text = "Anemones feed \x1b]0;x\x07 on \x1b[2J small fish."
    Library().add(write_rows([row("a", text, title="Shore \x1b[31m")]))
    for command in ("ask", "query"):
        printed = stair(command, "anemones feed").out
        assert "small fish" in printed and "\x1b" not in printed


def test_other_languages_are_answered():
    german = "Der Hafen liegt im Norden der Stadt.\nDie Brücken wurden 1902 aus Granit gebaut."
    chinese = "港口位于城市的北部。\n这座大桥建于一九零二年。"
    library = Library()
    library.add(write_rows([row("de", german, language="de"), row("zh", chinese, language="zh")]))
    assert "1902" in best(library, "Wann wurde die Brucke gebaut?").text
    assert "一九零二" in best(library, "大桥建于哪一年？").text


def test_a_hit_names_its_section_and_links_to_it(library, stair):
    [hit] = stair("query", "tentacles", "--json").json["hits"]
    assert (hit["url"], hit["section"], hit["link"]) == (URL, "Animals > Feeding", f"{URL}#feeding")
    assert hit["snippet"] == FEEDING
    assert [FEEDING[start:end] for start, end in hit["highlights"]] == ["tentacles"]
    [hit] = library.query("count_limpets").hits
    assert hit.section == "The survey program > count_limpets()"
    assert hit.link == f"{URL}#count_limpets"
    assert hit.snippet.text.startswith("count_limpets(pool, since=None) Give the number")


def test_text_without_stops_is_answered_in_parts():
    talk = "and so we walked on " * 400
    library = Library()
    library.add(write_rows([row("talk", f"{talk}the limpet grazes on algae {talk}")]))
    assert "limpet grazes" in best(library, "what does the limpet graze on").text
    assert "limpet" in library.query("limpet").hits[0].snippet.text


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Dr. Lee saw E. coli there. It grew.", 2),
        ("Swan Lake, Op. 20, was his first ballet. It failed.", 2),
        ("They lacked vitamin C. The cure was fruit.", 2),
        ("It spreads fast.[1] [2] Few are ill.", 2),
        ("It returns nothing. os.walk() yields.", 2),
        ("great phone . bad case ! buy it", 3),
        ("Take figs, pears etc. and go.", 1),
    ],
)
def test_where_sentences_end(text, parts):
    assert len(sentences(text)) == parts


def test_what_is_a_question():
    asked = ["why did the auk die out", "tides?", "how to read a file", "can crabs swim far"]
    assert all(map(is_question, asked))
    assert not any(map(is_question, ["the who", "who framed", "tide pools", "canada goose nests"]))


WORDS = st.sampled_from(["crab", "Crab", "It", "shell", "sea.", "sea:", "é", "\n", "weed " * 80])


@given(st.lists(WORDS, max_size=60).map(" ".join), st.integers(1, 200))
def test_an_answer_is_the_page_s_own_words_within_the_budget(text, words):
    page = Page(URL, text=text)
    answer = answering("crab shell?", [Ranked(page, Score(1, 1, None, 1))], words)
    assert sum(passage.words for passage in answer) <= words
    assert all(line in text for passage in answer for line in passage.text.split("\n"))
    assert not any(one.touches(other) for at, one in enumerate(answer) for other in answer[:at])
    spans = sentences(text)
    assert all(0 < end - start <= LONGEST for start, end in spans)
    assert "".join("".join(text[slice(*span)] for span in spans).split()) == "".join(text.split())


def test_the_subject_of_a_page_is_enough_though_the_question_has_another_verb():
    library = Library()
    library.add(write_rows([row("a", FEEDING, title="Anemones"), *filler(2)]))
    assert best(library, "what do anemones devour?").text == FEEDING


def test_the_optional_model_prefers_the_passage_that_is_nearer_in_meaning(tmp_path):
    text = (
        "The guild pays each cello a wage in spring.\nThe guild pays each nurse a wage in spring."
    )
    rows = write_rows([row("a", text)])
    model = write_model(tmp_path / "model", ["doctor nurse", "violin cello"])
    for semantic, wanted in ((False, "cello"), (True, "nurse")):
        library = Library(settings=Settings(offline=True, semantic=semantic, model=str(model)))
        library.add(rows)
        assert wanted in best(library, "when does the guild pay a doctor a wage?").text
