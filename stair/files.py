"""Where stair's own files are, and how it reads and writes the user's."""

import errno
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any

from stair.errors import StairError

MAX_TEXT_FILE = 200_000_000

# What editors and spreadsheets save text as, where it is not Unicode.
LEGACY_ENCODINGS = (
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949"
    " gb18030 big5 euc_jp koi8-r iso8859-2"
).split()
SAMPLED_PHRASES = 1_000
CLEAR_LEAD = 1.2  # the likeliest encoding's confidence over the next one's

_PHRASE = re.compile(rb'[^\r\n",]+')


def templates_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return (
        package / "templates" if (package / "templates").is_dir() else package.parent / "templates"
    )


def config_path() -> Path:
    """The same on every system, as git's is. Asking platformdirs would add a tenth to a query."""
    home = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(home, "stair", "config.toml")


def cache_folder() -> Path:
    """For what can be made again, such as the compiled WordNet."""
    from platformdirs import user_cache_path

    return user_cache_path("stair", appauthor=False)


def data_folder() -> Path:
    """For what all of a user's indexes share, such as the web directory."""
    from platformdirs import user_data_path

    return user_data_path("stair", appauthor=False)


def user_path(name: str | Path) -> Path:
    """With ~ for the home folder. Path's own method raises for a file such as ~$notes.txt."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def compressor(path: Path) -> Callable[..., Any] | None:
    """What opens a file whose name says that it is compressed."""
    module = {".gz": "gzip", ".xz": "lzma"}.get(path.suffix.lower())
    return import_module(module).open if module else None


def file_url(path: Path) -> str:
    return Path(os.path.normpath(path.absolute())).as_uri()


def file_path(url: str) -> Path:
    """The way back from `file_url`."""
    from urllib.parse import unquote_to_bytes, urlsplit

    path = os.fsdecode(unquote_to_bytes(urlsplit(url).path))
    return Path(path.lstrip("/") if os.name == "nt" else path)


def decode(data: bytes, name: object = "The input") -> str:
    """The text of a file that a person saved, or an error that names it."""
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not text in {error.encoding}, as the rest is"
    except UnicodeError as error:
        cause = str(error)
    raise StairError(f"Cannot read {name}: {cause}. Save it as UTF-8.")


def encoding_of(data: bytes) -> str:
    """Raises UnicodeError where two encodings are about as likely, and differ in their text."""
    if (marked := json.detect_encoding(data)) != "utf-8" or data.isascii():
        return marked
    # Addresses and field names would outvote the few words that tell encodings apart.
    every = (match[0] for match in _PHRASE.finditer(data))
    phrases = list(islice(filterfalse(bytes.isascii, every), SAMPLED_PHRASES))
    if 2 * sum(map(_is_utf8, phrases)) >= len(phrases):
        return "utf-8"
    import chardet

    sample = b"\n".join([*phrases, b""])
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=LEGACY_ENCODINGS, prefer_superset=True
    )
    if not (best := guesses[0]["encoding"]):
        raise UnicodeError("it is not a text file")
    for guess in guesses[1:]:
        rival = guess["encoding"] or best
        is_close = guess["confidence"] * CLEAR_LEAD > guesses[0]["confidence"]
        if is_close and sample.decode(rival, "replace") != sample.decode(best, "replace"):
            raise UnicodeError(f"its encoding could be {best} or {rival}")
    return best


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_FILE + 1)
    except OSError as error:
        raise StairError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_TEXT_FILE:
        raise StairError(f"{path} is over the limit of {MAX_TEXT_FILE // 10**6} MB. Split it.")
    return decode(data, path)


def is_full(error: BaseException) -> bool:
    """Whether it says that the disk, or the user's share of it, has no more room."""
    return getattr(error, "errno", 0) in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


def check_replaceable(path: Path, is_ours: Callable[[Path], bool], overwrite: bool = False) -> None:
    """Refuse, before any work, to write over a file that holds something and is not stair's.

    `is_ours` looks at the file's content. If it cannot read it, the file is not stair's.
    """
    if overwrite or not os.path.isfile(path) or not path.stat().st_size:  # noqa: PTH113
        return
    with suppress(Exception):  # the file may be anything, so a reader may raise anything
        if is_ours(path):
            return
    raise StairError(
        f"{path} exists, and stair did not write it. Name another file, or give --overwrite."
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is complete.

    A file that is replaced keeps its mode.
    """
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 (never raise)
        raise StairError(f"Cannot write {path}: it is there, and is not a plain file.")
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        draft.touch(0o600 if target.exists() else 0o666)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise StairError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
