import subprocess
import sys

TELL = """
from stair.text.language import language_of
print(language_of("Koty śpią cały dzień na parapecie w kuchni."))
"""


def told():
    return subprocess.check_output([sys.executable, "-X", "utf8", "-c", TELL], text=True).strip()


def test_the_language_model_is_unpacked_once_and_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert told() == "pl"
    (weights,) = tmp_path.rglob("weights.npy")
    made = weights.stat()
    assert told() == "pl"
    assert weights.stat().st_mtime_ns == made.st_mtime_ns
    weights.write_bytes(weights.read_bytes()[:1000])
    assert told() == "pl"
    assert weights.stat().st_size == made.st_size


def test_a_language_is_told_without_a_cache_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert told() == "pl"
