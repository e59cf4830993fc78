"""Settings: an argument wins, then a STAIR_* variable, then the user's config.toml."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from stair.errors import StairError
from stair.files import config_path, read_text, user_path

VERSION = "2.0.0"

SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True)
SWITCH |= dict.fromkeys(("0", "false", "no", "off"), False)


@dataclass(frozen=True)
class Settings:
    """Keys are left out of the repr, so that no log or traceback shows them."""

    index: Path = Path("index")
    offline: bool = False
    contact: str = ""  # an address for the User-Agent
    language: str = "en"  # of the topics, and so of the Wikipedia that is asked
    semantic: bool = False
    model: str = "Xenova/all-MiniLM-L6-v2"  # a name on Hugging Face, or a folder
    wordnet: str = ""  # a folder to use instead of the usual ones
    all_synonyms: bool = False  # index the synonyms of every word, not only of key terms
    private_hosts: str = "*"  # those that a seed, source or site may name, with spaces between
    searxng_url: str = ""
    kiwix_url: str = ""
    brave_key: str = field(default="", repr=False)
    marginalia_key: str = field(default="", repr=False)
    mwmbl_key: str = field(default="", repr=False)
    openalex_key: str = field(default="", repr=False)
    pinboard_token: str = field(default="", repr=False)
    token: str = field(default="", repr=False)  # of `stair serve`

    @classmethod
    def load(cls, **given: object) -> "Settings":
        """The user's settings, with `given` values above them. None means not given."""
        names = [setting.name for setting in fields(cls)]
        values = _read_config(config_path(), names)
        for name in names:
            if value := os.environ.get(f"STAIR_{name.upper()}"):
                values[name] = value
        values |= {name: value for name, value in given.items() if value is not None}
        return cls(**{name: _convert(name, value) for name, value in values.items()})

    def of_source(self, name: str) -> str:
        """A source's key or address. A plug-in's has no field here, and is only a variable."""
        if hasattr(self, name):
            return str(getattr(self, name))
        return os.environ.get(f"STAIR_{name.upper()}", "").strip()


def _read_config(path: Path, names: list[str]) -> dict[str, object]:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises when refused)
        return {}
    import tomllib

    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise StairError(f'{path} is not TOML: {error}. Write lines as name = "value".') from None
    values = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if unknown := sorted(values.keys() - names):
        raise StairError(f"{path} has no setting {unknown[0]!r}. Known: {', '.join(names)}.")
    return values


def _convert(name: str, value: object) -> Any:
    default, text = getattr(Settings, name), str(value).strip()
    if isinstance(default, bool):
        if text.lower() not in SWITCH:
            raise StairError(f"The setting {name} must be true or false, not {text!r}.")
        return SWITCH[text.lower()]
    return user_path(text) if isinstance(default, Path) else text
