"""The words of the page's interface, from templates/practice/<language>.toml."""

import tomllib
from functools import cache
from typing import Any

from markupsafe import Markup, escape

from mlgen.language import ENGLISH, load_language
from mlgen.locations import TEMPLATES

FOLDER = TEMPLATES / "practice"


class Words:
    """What a language's file lacks is in English."""

    def __init__(self, code: str) -> None:
        self._language = load_language(code)
        english, own = _read(ENGLISH), _read(code)
        self._topics: dict[str, str] = english.pop("topics") | own.pop("topics", {})
        self.sentences: dict[str, str] = english | own

    def say(self, name: str, /, **values: str | int) -> Markup:
        filled = {
            key: self._language.digits(str(value)) if isinstance(value, int) else value
            for key, value in values.items()
        }
        return escape(self.sentences[name]).format_map(filled)

    def topic(self, topic: str) -> str:
        return self._topics.get(topic, topic.replace("-", " ").capitalize())


@cache
def words_in(code: str) -> Words:
    return Words(code)


def _read(code: str) -> dict[str, Any]:
    path = FOLDER / f"{code}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
