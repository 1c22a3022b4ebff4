"""The sentences that an export adds to a question, from templates/export/<language>.toml."""

import re
import tomllib
from functools import cache

from mlgen.language import load_language
from mlgen.locations import TEMPLATES

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Words:
    """A sentence that the language's file lacks is given in English."""

    def __init__(self, code: str) -> None:
        self.language = load_language(code)
        self._sentences = _sentences("en") | _sentences(self.language.code)

    def __call__(self, key: str, /, **values: str | float) -> str:
        """Markdown. Braces that name no value, such as those of TeX, stay as they are."""
        texts = {
            name: value if isinstance(value, str) else self.language.digits(f"{value:g}")
            for name, value in values.items()
        }
        return _PLACEHOLDER.sub(lambda found: texts.get(found[1], found[0]), self._sentences[key])


@cache
def _sentences(code: str) -> dict[str, str]:
    path = TEMPLATES / "export" / f"{code}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
