"""Files of the user's own links."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stair.errors import StairError
from stair.sources.bookmarks.files import MAX_LINKS, read_seeds
from tests.fake_sources import shore_page
from tests.servers import redirect

POOLS, CRABS = "https://example.org/pools?a=1&copy=2", "https://example.org/Crab_(animal),_red"

NETSCAPE = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<TITLE>Bookmarks</TITLE><H1>Bookmarks</H1>
<DL><p>
  <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Barre personnelle</H3>
  <DL><p>
    <DT><H3>Sea life</H3>
    <DD>About this folder
    <DL><p>
      <DT><H3>Empty</H3><DL><p></DL><p>
      <DT><A HREF="{POOLS}" ADD_DATE="1700000000" TAGS="ocean,café">Tide pools</A>
      <DD>A note
    </DL><p>
    <DT><A HREF="{CRABS}">Crabs</A>
  </DL><p>
</DL><p>
"""
PINBOARD = json.dumps(
    [
        {"href": POOLS, "description": "Tide pools", "extended": "", "tags": "ocean café Sea_life"},
        {"href": CRABS, "description": "Crabs", "extended": "A note", "tags": ""},
    ],
    indent=1,
    ensure_ascii=False,
)
POCKET = f"""title,url,time_added,tags,status
Tide pools,{POOLS},1700000000,ocean|café|Sea life,unread
Crabs,"{CRABS}",1700000001,,archive
"""
RAINDROP = f"""id,title,note,excerpt,url,folder,tags,created,cover,highlights,favorite
1,Tide pools,"See
https://other.example/",,{POOLS},Sea life,"ocean, café",2026-01-02,https://example.org/a.png,,false
2,Crabs,,,"{CRABS}",Unsorted,,2026-01-03,,,true
"""
SPREADSHEET = f"""sep=;
Links;;

"Tags"; Title ;URL
ocean, café, Sea life;Tide pools;{POOLS.removeprefix("https://")}
;;
;Crabs;{CRABS.replace("https://example", "HTTPS://Example")}
"""
FOLDER = {
    "name": "Sea life",
    "children": [{"name": "Tide pools", "url": POOLS, "tags": ["ocean", "café"]}],
}
TREE = json.dumps(
    {
        "roots": {
            "bar": {"name": "Bookmarks bar", "children": [FOLDER, {"name": "Crabs", "url": CRABS}]}
        }
    }
)
JSON_LINES = "\n".join(json.dumps(entry) for entry in json.loads(PINBOARD))
EXPORTS = {
    "netscape": NETSCAPE,
    "pinboard": PINBOARD,
    "pocket": POCKET,
    "raindrop": RAINDROP,
    "spreadsheet": SPREADSHEET,
    "tree": TREE,
    "lines": JSON_LINES,
}


def read(content, name="links"):
    notices = []
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_seeds(Path(name), lambda notice: notices.append(notice.text)), notices


@pytest.mark.parametrize("form", ["utf-8 \n", "utf-8-sig \r\n", "utf-16 \r\n", "cp1252 \r"])
@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_its_links_tags_and_folders(export, form):
    encoding, newline = form.split(" ")
    seeds, notices = read(EXPORTS[export].replace("\n", newline).encode(encoding))
    found = [(s.url, s.title, [tag.name.replace("_", " ") for tag in s.tags]) for s in seeds]
    assert found == [(POOLS, "Tide pools", ["ocean", "café", "Sea life"]), (CRABS, "Crabs", [])]
    assert not notices


@pytest.mark.parametrize(
    "text",
    [
        "{0}\n{1}",
        "URL\n\n  {0}  \n# https://old.example/\n{1} # was https://older.example/\n",
        '"{0}";\n"{1}";',
        "{0}; {1}",
        "{0},{1},",
        "{0};Tide pools\n{1};Crabs",
        "Tide pools\t{0}\nCrabs: <{1}>",
        "- [Tide pools]({0})\n- [{1}]({1})",
        '["{0}", "{1}"]',
        "Start at {0}. Is it as good as {1}?",
        "**{0}**\n[[{1}][Crabs]]",
        "[ ] {0}\n[x] {1}: read",
        "\ufeff{0}\u200b\n\ufeff{1}。",
        "[![A badge](https://badge.example/a.svg)]({0}) (and [crabs]({1}))",
        "Tide pools; links\n{0}\n{1}",
        "{0}\nCrabs | Website\n{1} | Crabs",
        "| Name | Link |\n|:--|---|\n| Pools | [Pools]({0}) |\n| Crabs | <{1}> |",
        "- {0}\n\n| Name | Link |\n|---|---|\n\n## More\n- {1}",
        'title,url,tags\nTide, pools,{0},sea\nCrabs,"{1}",',
        "Title;URL\nBoth;{0} {1}",
    ],
)
def test_a_list_may_be_written_in_many_ways(text):
    seeds, notices = read(text.format(POOLS, CRABS))
    assert ([*dict.fromkeys(seed.url for seed in seeds)], notices) == ([POOLS, CRABS], [])


def test_a_list_s_addresses_need_no_scheme():
    text = (
        "Node.js links\nexample.org\n- www.example.net/a Notes\nlocalhost:8000/b\nHome;127.0.0.1:81"
    )
    seeds, notices = read(text)
    assert [seed.url for seed in seeds] == [
        "https://example.org/",
        "https://www.example.net/a",
        "http://localhost:8000/b",
        "http://127.0.0.1:81/",
    ]
    assert notices == ["links, line 1: left out 'Node.js links', which has no web address."]


def test_a_www_address_may_stand_anywhere_and_a_lone_one_keeps_its_full_stop():
    seeds, _ = read("Pools: www.example.org\n[Crabs](www.example.net/a)\n- https://a.example/Inc.")
    assert [seed.url for seed in seeds] == [
        "https://www.example.org/",
        "https://www.example.net/a",
        "https://a.example/Inc.",
    ]


def test_markdown_that_opens_with_html_is_still_a_list():
    seeds, _ = read(f"<!-- Saved by hand -->\n- [Pools]({POOLS})", "links.md")
    assert [seed.url for seed in seeds] == [POOLS]


@pytest.mark.filterwarnings("error")
def test_a_saved_page_s_relative_links_are_not_taken_for_hosts():
    links = f'<a href="crabs.html">Crabs</a><a href="docs/a"></a><a href="{POOLS}">Pools</a>'
    seeds, notices = read(f'<?xml version="1.0"?><div>{links}</div>')
    assert [seed.url for seed in seeds] == [POOLS]
    assert "'Crabs'" in notices[0] and "'docs/a'" in notices[1]
    seeds, _ = read(NETSCAPE.replace("https://", ""))
    assert [seed.url for seed in seeds] == [POOLS, CRABS]


def test_instapaper_s_tags_are_a_list_in_a_cell():
    seeds, _ = read('URL,Folder,Tags\na.example,Unread,"[""sea"",""crab""]"\nb.example,Starred,[]')
    assert [[tag.name for tag in seed.tags] for seed in seeds] == [["sea", "crab"], []]


def test_a_table_needs_no_header():
    seeds, _ = read(f'example.org/a,Title,tag\n"{CRABS}",Crabs', "links.csv")
    assert [seed.url for seed in seeds] == ["https://example.org/a", CRABS]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("{0}a,Tide pools\n{0}b,Crabs", ["a", "b"]),
        ("{0}a,b\n{0}c,d", ["a,b", "c,d"]),
        ("{0}a,b is good\n{0}c", ["a,b", "c"]),
    ],
)
def test_a_comma_in_a_list_divides_only_where_the_lines_agree(text, paths):
    seeds, _ = read(text.format("https://example.org/"), "links.txt")
    assert [seed.url.removeprefix("https://example.org/") for seed in seeds] == paths


def test_rows_without_an_address_are_named():
    seeds, notices = read(POCKET + "A tool,javascript:go(),1,,\nLost,,1,,\n" + "x,n/a\n" * 20)
    assert len(seeds) == 2
    assert "line 4: left out 'javascript:go()'" in notices[0]
    assert "line 5: left out 'Lost'" in notices[1]
    assert "12 more" in notices[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no web address"),
        (PINBOARD[:-30], "line"),
        ("[" * 100_000, "Cannot read"),
        (POCKET.replace("Tide", '"Tide'), "quotation mark is left open on line 2"),
        (b"SQLite format 3\0 https://visited.example/", "not a text file"),
        ("{\\rtf1 https://a.example/}", "as plain text"),
        ("a.example\n" * (MAX_LINKS + 1), "limit of 100,000 links"),
        ("<dl>" * 300_001, "limit of 300,000 elements"),
        ('<a href="https://a.example/"><b>x' * 5000, "nested over 100 deep"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_whole_is_refused(content, cause):
    with pytest.raises(StairError, match=cause):
        read(content)


def test_thousands_of_bookmarks_keep_their_folders():
    links = "".join(
        f'<DT><A HREF="https://example.org/{n}">Page</A><DD>Note\n' for n in range(3000)
    )
    seeds, _ = read(f"<DL><p><DT><H3>Sea</H3><DL><p>{links}</DL><p></DL>")
    assert [seed.tags for seed in seeds] == [(("Sea", "user"),)] * 3000


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.sampled_from(sorted(EXPORTS.values())),
    st.integers(0, 500),
    st.integers(0, 30),
    st.text(max_size=4),
)
def test_a_damaged_file_gives_web_addresses_or_an_error(text, at, cut, noise):
    with suppress(StairError):
        seeds, _ = read(text[:at] + noise + text[at + cut :])
        assert all(seed.url.startswith(("http://", "https://")) for seed in seeds)


def test_a_bookmark_s_tag_finds_its_page(stair, serve):
    url = serve({"/cove": shore_page}).url("/cove")
    Path("my links é.csv").write_text(f"title,url,tags\nCove,{url},recipe\nOops,,\n")
    assert "line 3: left out 'Oops'" in stair("crawl", "tide pools", "--seed", "my links é.csv").err
    assert [hit["url"] for hit in stair("query", "recipes", "--json").json["hits"]] == [url]


def test_tags_reach_a_page_that_was_crawled_before_or_under_another_address(stair, serve):
    server = serve({"/cove": shore_page, "/old": redirect("/cove")})
    stair("crawl", "tide pools", "--seed", server.url("/cove"))
    rows = f"url,tags\n{server.url('/cove')},recipe\n{server.url('/old')},holiday\n"
    Path("links.csv").write_text(rows)
    stair("crawl", "tide pools", "--seed", "links.csv")
    assert sorted(stair("show", server.url("/cove"), "--json").json["tags"]) == [
        "holiday",
        "recipe",
    ]


def test_a_folder_is_not_a_seed(stair):
    Path("saved").mkdir()
    assert "saved is a folder" in stair("crawl", "tide pools", "--seed", "saved", code=1).err


@pytest.mark.parametrize(
    ("encoding", "title"),
    [("cp1251", "Приливные бассейны и их обитатели"), ("gbk", "潮池里的生物和它们的生活环境")],
)
def test_a_table_saved_in_a_national_encoding_keeps_its_titles(encoding, title):
    seeds, _ = read(f"url,title\n{POOLS},{title}\n".encode(encoding), "links.csv")
    assert [seed.title for seed in seeds] == [title]
