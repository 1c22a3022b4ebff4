"""The settings at the top of a question file, between two lines of dashes."""

import re
from dataclasses import dataclass
from pathlib import Path

from mlgen.languages import ENGLISH, load_language
from mlgen.questions.own.passage import Passage
from mlgen.support.errors import MlgenError, suggestion
from mlgen.support.format_versions import refuse_newer_format

FORMAT = 1
_KEYS = ("format", "title", "points", "space", "minutes", "language", "repeats", "asks")
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?\n)??---[ \t]*(\n|\Z)", re.DOTALL)
_STRAY = re.compile(
    r"\s*+(?:[-–—]+\s*)?(?P<key>(?:points|minutes|space|format) *[:=] *\d|(?:title|repeats|asks):)",
    re.IGNORECASE,
)
_SWITCH = {"yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True)
class Settings:
    given: dict[str, Passage]

    @property
    def language(self) -> str:
        if not (value := self.given.get("language")):
            return ENGLISH
        try:
            return load_language(value.text).code
        except MlgenError as error:
            raise value.error(str(error)) from None

    @property
    def allows_repeats(self) -> bool:
        if (value := self.given.get("repeats")) and value.text.lower() not in _SWITCH:
            raise value.error("'repeats' must be yes or no.")
        return _SWITCH[value.text.lower()] if value else False

    def whole(self, key: str) -> int | None:
        if (value := self.given.get(key)) and not re.fullmatch(r"[1-9][0-9]{0,2}", value.text):
            raise value.error(f"'{key}' must be a whole number from 1 to 999.")
        return int(value.text) if value else None


def read_settings(file: str, text: str) -> tuple[Settings, str]:
    """Also returns the text, with empty lines in their place."""
    settings = Settings({})
    if not (found := _FRONT_MATTER.match(text)):
        if stray := _STRAY.match(text):
            place = Passage(file, 1, text).at(stray.start("key"))
            raise place.error("put a line of --- above the settings, and another below them.")
        return settings, text
    for line in Passage(file, 1, found[0]).lines():
        if line.text == "---" or line.text.startswith("#"):
            continue
        if not (pair := re.fullmatch(r"([\w -]+?) ?[:=] ?(.+)", line.text)):
            raise line.error("write each setting as name: value, such as points: 5.")
        if (key := pair[1].lower()) in settings.given:
            raise line.error(f"'{key}' is set twice. Remove one.")
        value = pair[2] if key == "title" else pair[2].partition(" #")[0]
        settings.given[key] = line.with_text(re.sub(r"^([\"'“])(.*)[\"'”]$", r"\2", value))
    # First, since a newer format may have settings that this one lacks.
    refuse_newer_format(Path(file), settings.whole("format"), FORMAT)
    for key, place in settings.given.items():
        if key not in _KEYS:
            hint = suggestion(key, _KEYS) or f" The settings are {', '.join(_KEYS)}."
            raise place.error(f"there is no setting '{key}'.{hint}")
    return settings, "\n" * found[0].count("\n") + text[found.end() :]
