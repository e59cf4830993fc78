"""Reading the files that people save, and never writing over them."""

import json
import stat
from pathlib import Path

import pytest

from stair import Library, StairError
from stair.files import check_replaceable, read_text, replacing
from tests.rows import names, row, write_rows

PHRASES = {
    "cp1251": ["Приливы и отливы", "Морские звёзды на берегу"],
    "koi8-r": ["Приливы и отливы", "Морские звёзды на берегу"],
    "gbk": ["潮汐与月亮的关系", "海边的生物"],
    "big5": ["潮汐與月亮的關係", "海邊的生物"],
    "cp932": ["潮の満ち引き", "海辺の生き物"],
    "cp949": ["밀물과 썰물", "바닷가의 생물"],
    "cp1252": ["Les marées d’équinoxe", "Étoiles de mer à Brest"],
    "cp1253": ["Παλίρροια και άμπωτη", "Ζωή στην ακτή"],
    "utf-16": ["Приливы и отливы", "海边的生物"],
    "utf-8-sig": ["Приливы и отливы", "海边的生物"],
}


@pytest.mark.parametrize("encoding", PHRASES)
def test_a_short_file_is_read_in_its_own_encoding(encoding):
    phrases = PHRASES[encoding]
    seeds = "url,title\r\n" + "".join(f"https://example.org/,{one}\r\n" for one in phrases)
    for text in ("\r\n".join(phrases), seeds):
        Path("saved").write_bytes(text.encode(encoding))
        assert read_text(Path("saved")) == text
    rows = [json.dumps(row(*pair), ensure_ascii=False) for pair in enumerate(phrases)]
    Path("rows.jsonl").write_bytes("\n".join(rows).encode(encoding))
    Library().add("rows.jsonl")
    assert [page["text"] for page in Library().export()] == phrases


def test_a_batch_of_queries_in_windows_1251(stair):
    Library().add(write_rows([row("tides", "Приливы и отливы"), row("other", "Рыба")]))
    Path("queries.txt").write_bytes("приливы\nморские звёзды\n".encode("cp1251"))
    answers = map(json.loads, stair("query", "--batch", "queries.txt").out.splitlines())
    assert [answer["total"] for answer in answers] == [1, 0]


def test_an_encoding_that_cannot_be_told_is_named():
    Path("queries.txt").write_bytes("naïve résumé\n".encode("cp1252"))
    with pytest.raises(StairError, match=r"queries\.txt: its encoding could be .* as UTF-8"):
        read_text(Path("queries.txt"))


def test_one_line_in_another_encoding_spoils_no_other():
    lines = [json.dumps(row(n, "Crème"), ensure_ascii=False) + "\n" for n in "abc"]
    Path("rows.jsonl").write_bytes("".join(lines[:2]).encode() + lines[2].encode("cp1252"))
    assert [skip.what for skip in Library().add("rows.jsonl").skipped] == ["rows.jsonl line 3"]
    assert names(Library().query("crème")) == ["a", "b"]
    with pytest.raises(StairError, match="line 3"):
        read_text(Path("rows.jsonl"))


def test_a_file_that_cannot_be_recognised_is_not_stairs():
    Path("notes").write_bytes(b"\xff")
    with pytest.raises(StairError, match="--overwrite"):
        check_replaceable(Path("notes"), lambda path: bool(path.read_text("utf-8")))


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_replaced_file_keeps_its_mode(mode):
    path = Path("book")
    path.touch()
    path.chmod(mode)
    with replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)
