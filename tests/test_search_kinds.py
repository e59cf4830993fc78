"""Words that are written in more than one way, manuals, pasted text and slips."""

from pathlib import Path

import pytest

from stair import Library, SearchOptions
from stair.search.syntax import as_begun
from stair.text.language import language_of
from tests.rows import filler, names, row, write_rows


def library_of(rows):
    library = Library("index")
    library.add(write_rows(rows))
    return library


def found(library, expected):
    return {text: names(library.query(text)) for text in expected}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Limpets cling to the rocks and graze when the tide is in.", "en"),
        ("Kediler bütün gün güneşin altında uyumayı çok sever.", "tr"),
        ("Pisicile dorm toată ziua la soare, lângă fereastră.", "ro"),
        ("Koty śpią cały dzień na parapecie w kuchni.", "pl"),
        ("De kat is in de tuin, of in het huis van de buren.", "nl"),
        ("猫は一日中窓のそばで寝ています。", "ja"),
        ("for (i = 0; i < n; i++) dst[i] = src[i] ^ pad;", ""),
        ("Kelp", ""),
        ("", ""),
    ],
)
def test_a_language_is_told_or_left_unknown(text, code):
    assert language_of(text) in ({code} if code else {"", "en"})


def test_a_version_is_one_word():
    library = library_of(
        [
            row("two-eleven", "Reed v2.11 is out."),
            row("patch", "Reed 2.11.4 mends a crash."),
            row("eleven-two", "Reed 11.2 has 2 new tools and 11 fixes."),
            row("glued", "Install reed2.7 first."),
        ]
    )
    expected = {
        "2.11": ["two-eleven", "patch"],
        "V2.11.4": ["patch"],
        "11.2": ["eleven-two"],
        "2.7": ["glued"],
        "2.1": [],
    }
    assert found(library, expected) == expected


def test_the_forms_of_a_letter_match_each_other():
    library = library_of(
        [
            row("persian", "کشتی در سال ۱۳۵۷ به بندر رسید.", language="fa"),
            row("arabic", "زار الطلاب المكتبة والحديقة.", language="ar"),
            row("hindi", "यहाँ कई भाषाएँ बोली जाती हैं।", language="hi"),
            row("narrow", "新しいﾊﾟｿｺﾝとﾃﾞｨｽｸ。", language="ja"),
            row("wide", "ミカンを買う。", language="ja"),
            row("hyphen", "A well\u2010known sea\u2011star."),
            row("joined", "Send an email."),
        ]
    )
    expected = {
        "كشتي": ["persian"],
        "1357": ["persian"],
        "١٣٥٧": ["persian"],
        "حَدِيقَة": ["arabic"],
        "भाषा": ["hindi"],
        '"パソコン"': ["narrow"],
        "でぃすく": ["narrow"],
        '"ﾐｶﾝ"': ["wide"],
        '"well-known sea-star"': ["hyphen"],
        "seastar": ["hyphen"],
        "e\u2010mail": ["joined"],
        "sea\u2010star": ["hyphen"],
    }
    assert found(library, expected) == expected


def test_a_word_is_stemmed_with_its_accents_and_found_without_them():
    library = library_of(
        [
            row("turkish", "Kuşlar dün gelmiş.", language="tr"),
            row("spanish", "La educación pública crece.", language="es"),
            row("careless", "Una navegacion lenta.", language="es"),
            row("mother", "Má tôi nấu cơm.", language="vi"),
            row("horse", "Con mã chạy nhanh.", language="vi"),
        ]
    )
    expected = {
        "gel": ["turkish"],
        "gelmis": ["turkish"],
        "educaciones": ["spanish"],
        "educacion": ["spanish"],
        '"educacion publica"': ["spanish"],
        "navegación": ["careless"],
    }
    assert found(library, expected) == expected
    assert set(names(library.query("ma"))) == {"mother", "horse"}
    assert names(library.query("mã")) == ["horse"]


def lit(hit):
    return [piece for piece, highlighted in hit.snippet.pieces() if highlighted]


def test_a_compound_is_found_by_its_parts_and_finds_them():
    library = library_of(
        [
            row("whole", "Wir suchen den Haustürschlüssel.", language="de"),
            row("alone", "Der Schlüssel liegt im Garten unter der Bank.", language="de"),
            row("other", "Die Chaussee ist lang.", language="de"),
        ]
    )
    expected = {
        "Schlüssel": ["alone", "whole"],
        "Haus": ["whole"],
        "Tür": ["whole"],
        "Gartenbank": ["alone"],
    }
    assert found(library, expected) == expected
    assert lit(library.query("Tür").hits[0]) == ["Haustürschlüssel"]


def test_a_name_is_found_by_its_words_and_first_by_its_own_spelling():
    library = library_of(
        [
            row("camel", "Call readHTTPHeader before the body."),
            row("snake", "Call read_http_header before the body."),
            row("error", "It throws a QuotaExceededError."),
            *filler(20),
        ]
    )
    expected = {
        "readHTTPHeader": ["camel", "snake"],
        "read_http_header": ["snake", "camel"],
        "quota exceeded": ["error"],
        "quota_exceeded_error": ["error"],
    }
    assert found(library, expected) == expected
    assert lit(library.query("quota").hits[0]) == ["QuotaExceededError"]
    assert lit(library.query("readHTTPHeader").hits[1]) == ["read", "http", "header"]


@pytest.fixture
def manual():
    padding = "".join(f"<p>{page['text']}.</p>" for page in filler(30))
    entries = ("stop_worker", "stop_worker, signals", "stop_worker, limits", "Rotating logs")
    pages = {
        "functions": f"{padding}<dl><dt>stop_worker(id)</dt><dd>Ends one process.</dd></dl>",
        "news": "<p>We mended stop_worker, since stop_worker could hang for a minute.</p>",
        "upkeep": f"{padding}<h2>Rotating logs</h2><p>Old files are renamed each night.</p>",
        "aside": f"{padding}<p>Rotating logs is said to help, as logs grow.</p>",
        "index": "".join(f'<p><a href="functions.html">{entry}</a></p>' for entry in entries * 5),
    }
    Path("manual").mkdir()
    for name, body in pages.items():
        html = f"<title>{name}</title><main><h1>{name}</h1>{body}</main>"
        Path("manual", f"{name}.html").write_text(html)
    library = library_of(filler(40))
    library.add(Path("manual"))
    return lambda text: [Path(hit.page.url).stem for hit in library.query(text).hits]


def test_the_page_that_defines_a_thing_comes_first_and_the_index_last(manual):
    assert manual("stop_worker") == ["functions", "news", "index"]
    assert manual("how are logs rotated") == ["upkeep", "aside", "index"]


def test_a_long_page_is_found_by_one_of_its_sections():
    padding = "\n".join(page["text"] for page in filler(150))
    book = row("book", f"{padding}\nBarnacles moult inside their shells every spring.")
    notes = [
        row(f"n{n}", f"A note on {['barnacles', 'shells', 'moults'][n % 3]}.") for n in range(90)
    ]
    library = library_of([book, *notes])
    assert names(library.query("do barnacles moult inside their shells"))[0] == "book"


def test_pasted_commands_and_messages_find_their_page():
    library = library_of(
        [
            row("module", "Run reed -m server to start it."),
            row("seek", "Use seek . -name notes to list them."),
            row("null", "A column that is NOT NULL needs a value."),
            row("missing", 'It says that table "shop" does not exist.'),
            row("denied", 'FATAL: access denied for user "ann"'),
            row("crabs", "A reed bed hides a crab."),
            row("names", "We seek a name for bob, and for orders."),
        ]
    )
    first = {
        "reed -m server": "module",
        "seek /tmp -name my_old_file": "seek",
        "NOT NULL": "null",
        'table "orders" does not exist': "missing",
        'FATAL: access denied for user "bob"': "denied",
    }
    assert {text: names(library.query(text))[0] for text in first} == first
    expected = {"reed -m server -crab": ["module"], 'seek -"name"': [], "bob -name": []}
    assert found(library, expected) == expected
    assert names(library.query('"crab" reed seek column')) == ["crabs"]


def test_a_slip_is_mended_to_the_likeliest_word_even_beside_a_right_one():
    library = library_of(
        [
            *(row(f"r{n}", "Otters receive a separate extension.") for n in range(3)),
            row("rare", "To relieve the extent of it, call maxRetryDelay for an otter so."),
        ]
    )
    expected = {
        "otters recieve": "otters receive",
        "seperete site:example.org": "separate site:example.org",
        "extention": "extension",
        "otters extensions": "",
        "retry": "",
        "otterso": "otters",
        "otters -recieve": "",
        "walrus": "",
    }
    assert {text: library.query(text).suggestion for text in expected} == expected


def test_a_begun_word_finds_every_completion_and_itself_first():
    longer = [row(f"l{n}", f"cat{'abcde'[n % 5]}{'kmnpqr'[n // 5]} " * 3) for n in range(30)]
    library = library_of([*longer, row("exact", f"A cat. {filler(1, words=300)[0]['text']}")])
    results = library.query("cat", SearchOptions(unfinished=True))
    assert (results.total, names(results)[0]) == (31, "exact")
    assert names(library.query(as_begun("cat"))) == names(results)
    assert [as_begun(text) for text in ("cat ", "tag:cat", '"a cat"', "-cat", "")] == [
        *("cat ", "tag:cat", '"a cat"', "-cat", "")
    ]


def test_a_title_that_completes_a_begun_word_counts():
    library = library_of(
        [
            row("a-aside", "Gravity is felt here too."),
            row("gravy", "Pour the gravy."),
            row("title", "Masses attract.", title="Gravitation"),
            row("z-whole", "A grav is no unit."),
        ]
    )
    assert names(library.query("grav*"))[:2] == ["z-whole", "title"]
    assert names(library.query("gravi*"))[0] == "title"


def test_a_facet_counts_the_hits_that_choosing_it_gives():
    def page(url, *tags):
        return {"url": f"https://{url}", "text": f"Kelp at {url}", "tags": tags}

    library = library_of(
        [
            page("sea.example/a", "food"),
            page("www.sea.example/b", "Slow food", "foods"),
            page("docs.sea.example/c", "slow food"),
            page("land.example:81/d", "Foods"),
        ]
    )
    for text in ("kel*", "kelp site:sea.example"):
        facets = library.query(text, SearchOptions(facets=True)).facets
        counts = {f'tag:"{tag}"': n for tag, n in facets.tags.items()}
        counts |= {f"site:{site}": n for site, n in facets.sites.items()}
        assert counts == {chosen: library.query(f"{text} {chosen}").total for chosen in counts}
        assert (facets.sites["sea.example"], len(facets.tags)) == (3, 2)
