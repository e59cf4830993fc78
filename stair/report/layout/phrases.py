"""The book's own words, in its language. They are in `templates/report/phrases.toml`."""

import tomllib
from datetime import date

from stair.files import templates_folder


class Phrases:
    """`say("sources")`, `say.count(3, "article")` and `say.day("2021-03-04")`."""

    def __init__(self, language: str) -> None:
        known = tomllib.loads((templates_folder() / "report" / "phrases.toml").read_text("utf-8"))
        self.language = language if language in known else "en"
        self._phrases = known[self.language]

    def __call__(self, name: str, **values: object) -> str:
        return str(self._phrases[name].format(**values))

    def count(self, number: int, noun: str) -> str:
        one, many = self._phrases[noun]
        digits = f"{number:,}".replace(",", self._phrases["thousands"])
        return f"{digits} {one if number == 1 else many}"

    def day(self, stamp: str) -> str:
        try:
            day = date.fromisoformat(stamp[:10])
        except ValueError:
            return stamp
        month = self._phrases["months"].split()[day.month - 1]
        return self("day", day=day.day, month=month, year=day.year)
