"""Damage, kills and a hostile disk: a repair or a clear message, and nothing lost."""

import os
import random
import resource
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from benchmarks.kills import kill_at_random
from stair import BusyError, Library, Settings
from stair.model import Page
from stair.store import record as records
from stair.store.store import Store
from tests.conftest import STAIR
from tests.rows import filler, names, row, write_rows

TANTIVY = Path("index/stair.tantivy")


@pytest.fixture
def library():
    library = Library()
    library.add(write_rows([row("kept", "A limpet's home scar."), *filler(50)]))
    return library


def rewrite(path, data):
    path.unlink()  # this process may still have the file mapped
    path.write_bytes(data)


def truncate(path):
    rewrite(path, path.read_bytes()[: path.stat().st_size // 2])


def scramble(path):
    data = path.read_bytes()
    size = len(data) * 2 // 3
    rewrite(path, random.Random(0).randbytes(size) + data[size:])


@pytest.mark.parametrize("harm", [truncate, scramble, Path.unlink])
def test_any_damaged_index_file_is_repaired(library, harm):
    for suffix in ("meta.json", "stair.json", ".idx", ".pos", ".term", ".store", ".fast", "norm"):
        harm(next(TANTIVY.rglob(f"*{suffix}")))
        assert names(Library().query('"home scar"')) == ["kept"], suffix


def test_the_doctor_finds_one_wrong_bit(library, stair):
    assert "is sound" in stair("doctor").out
    positions = next(TANTIVY.rglob("*.pos"))
    data = bytearray(positions.read_bytes())
    data[10] ^= 1
    rewrite(positions, data)
    assert "stair reindex" in stair("doctor", code=1).out


def test_a_deleted_index_is_rebuilt_under_a_running_library(library, stair):
    assert library.query("limpet").total == 1
    shutil.rmtree(TANTIVY)
    assert "Rebuilding" in stair("query", "limpet").err
    assert library.query("limpet").total == 1


def test_an_index_by_another_analyser_is_rebuilt(library, stair):
    note = TANTIVY / "stair.json"
    note.write_text(note.read_text().replace("tantivy v", "tantivy w"))
    assert "Rebuilding" in stair("query", "limpet").err


def test_a_record_restored_from_a_backup_wins_over_the_index(library):
    backup = Path("index/stair.sqlite").read_bytes()
    library.add(write_rows([row("later", "A limpet again.")]))
    Path("index/stair.sqlite").write_bytes(backup)
    results = Library().query("limpet")
    assert (results.total, names(results)) == (1, ["kept"])


@pytest.mark.parametrize("harm", [truncate, scramble, lambda path: path.write_bytes(b"")])
def test_a_damaged_record_is_named_and_left_as_it_is(library, stair, harm):
    record = Path("index/stair.sqlite")
    harm(record)
    damaged = record.read_bytes()
    for command in (["query", "limpet"], ["add", "rows.jsonl"]):
        assert "stair.sqlite is damaged" in stair(*command, code=1).err
    assert "is damaged" in stair("doctor", code=1).out
    assert record.read_bytes() == damaged


def test_a_second_writer_is_told_who_holds_the_lock_and_searches_go_on(library, stair):
    with Store.writing(Path("index"), Settings(), 'a crawl of "kelp"'):
        message = stair("add", "rows.jsonl", code=1).err
        assert f'a crawl of "kelp" (process {os.getpid()}' in message
        with pytest.raises(BusyError):
            library.reindex()
        assert stair("query", "limpet", "--json").json["total"] == 1
        stair("profile", "add", "kelp")
    stair("add", "rows.jsonl")


def run_unprivileged(*args):
    """Root ignores permissions unless it gives up the right to."""
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    return subprocess.run([*plain, *STAIR, *args], capture_output=True, text=True)


@pytest.mark.parametrize("whole", [True, False])
def test_a_read_only_index_is_searched_but_not_written(library, whole):
    if not whole:
        shutil.rmtree(TANTIVY)
    subprocess.run(["chmod", "-R", "a-w", "index"], check=True)
    assert "example.org/kept" in run_unprivileged("query", "limpet").stdout
    refused = run_unprivileged("add", "rows.jsonl")
    assert refused.returncode == 1
    assert refused.stderr.startswith("stair: Cannot write to index")
    subprocess.run(["chmod", "-R", "u+w", "index"], check=True)


def test_a_full_disk_loses_nothing(library, stair):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    rows = write_rows(filler(500, words=600, seed=1))
    full = subprocess.run(
        [*STAIR, "add", rows], capture_output=True, text=True, preexec_fn=cap_files
    )
    assert full.returncode == 1
    assert "disk space" in full.stderr
    assert "Traceback" not in full.stderr
    assert names(library.query("limpet")) == ["kept"]
    stair("add", rows)
    assert library.status().pages == 551


def test_a_closed_pipe_is_no_traceback(library):
    library.add(write_rows(filler(300, words=300, seed=2)))
    pipe = subprocess.PIPE
    with subprocess.Popen([*STAIR, "export"], stdout=pipe, stderr=pipe) as export:
        export.stdout.read(10)
        export.stdout.close()
        assert export.stderr.read() == b""


def test_kills_at_random_moments_lose_nothing(tmp_path):
    assert kill_at_random(tmp_path / "kills", kills=12, seed=1) == []


def test_the_index_is_private_and_one_that_is_not_is_made_so(library):
    def shared():
        own = [*Path("index").glob("stair.*"), *TANTIVY.iterdir()]
        return [path.name for path in own if path.stat().st_mode & 0o077]

    assert (shared(), Path("index").stat().st_mode & 0o077) == ([], 0)
    Path("index/mine.txt").touch()
    subprocess.run(["chmod", "-R", "go+rX", "index"], check=True)
    Library().query("limpet")
    assert shared() == []
    assert Path("index/mine.txt").stat().st_mode & 0o044


@pytest.mark.parametrize("behind", [False, True])
def test_a_full_disk_blocks_no_search(library, behind):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    if behind:
        with records.editing(Path("index")) as record:
            record.pages.put(Page("https://example.org/later", text="Not yet indexed."))
    for command, shown in ((["query", "limpet"], "example.org/kept"), (["status"], " pages")):
        done = subprocess.run(
            [*STAIR, *command], capture_output=True, text=True, preexec_fn=no_room
        )
        assert shown in done.stdout, done.stderr


def test_a_rebuild_renames_no_folder(library):
    """Windows refuses that while a reader holds a file in it."""
    before, (first,) = TANTIVY.stat().st_ino, TANTIVY.glob("*/")
    assert library.query("limpet").total == 1
    Library().reindex()
    (second,) = TANTIVY.glob("*/")
    assert (TANTIVY.stat().st_ino, second != first) == (before, True)
    assert library.query("limpet").total == 1


def test_sqlite_is_given_its_timeout_by_keyword(library, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **options: connect(path, **options))
    assert Library().status().pages == 51
