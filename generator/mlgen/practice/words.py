"""The words of the page's interface, from templates/practice/<language>.toml."""

from functools import cache

from markupsafe import Markup, escape

from mlgen.languages import load_language, phrasebook
from mlgen.support.locations import TEMPLATES

FOLDER = TEMPLATES / "practice"


class Words:
    def __init__(self, code: str) -> None:
        self._language = load_language(code)
        book = dict(phrasebook("practice", code))
        self._topics: dict[str, str] = book.pop("topics")
        self.sentences: dict[str, str] = book

    def say(self, name: str, /, **values: str | int) -> Markup:
        html = {
            key: each if isinstance(each, int) else escape(each) for key, each in values.items()
        }
        return Markup(self._language.filled(str(escape(self.sentences[name])), html))

    def topic(self, topic: str) -> str:
        return self._topics.get(topic, topic.replace("-", " ").capitalize())


@cache
def words_in(code: str) -> Words:
    return Words(code)
