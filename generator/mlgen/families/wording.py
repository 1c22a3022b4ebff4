"""A family's wording file: Markdown sections, filled in with one variant's values."""

import re
import traceback
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import jinja2

from mlgen.families.error_locations import likeliest_place
from mlgen.families.wording_filters import environment, place_numbers
from mlgen.languages import load_language
from mlgen.support.errors import FamilyError, suggestion
from mlgen.support.format_versions import read_utf8

# Sections that are filled in only when they are wanted.
_APART = re.compile(r"^## (story \S+|quick) *\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_SECTION = re.compile(r"^## (\w+) *$", re.MULTILINE)
_ENTRY = re.compile(r"^([\w.-]+): *", re.MULTILINE)
# A tag alone on its line must leave no blank line; its line break moves inside it.
_TAG_LINE = re.compile(r"^[ \t]*(\{%[^\n%]*)%\}[ \t]*\n", re.MULTILINE)
_UNKNOWN_FIELD = re.compile(r"'types.SimpleNamespace object' has no attribute '(.*)'")
WITH_ENTRIES = ("parts", "steps", "labels", "slips")
_SECTIONS = {"statement", "formulas", "lesson", *WITH_ENTRIES}
_BODY = "body"


class Wording:
    """The text of one variant."""

    def __init__(self, path: Path, story: str, values: Mapping[str, object]) -> None:
        self._path, self._values = path, dict(values)
        self.language = load_language(path.stem)
        phrases = _entries(self._render(f"story {story}"))
        self._values["story"] = SimpleNamespace(name=story, **phrases)
        head, *rest = _SECTION.split(place_numbers(self._render(_BODY), self.language))
        self.title = head.strip().partition("\n")[0].removeprefix("#").strip()
        self._sections = dict(zip(rest[::2], rest[1::2], strict=True))
        if unknown := sorted(self._sections.keys() - _SECTIONS):
            raise FamilyError(f"{path}: '{unknown[0]}' is not one of {sorted(_SECTIONS)}.")
        self._entries = {name: _entries(self._sections.get(name, "")) for name in WITH_ENTRIES}

    def text(self, section: str) -> str:
        if section not in self._sections:
            raise FamilyError(f"{self._path} needs a section '## {section}'.")
        return re.sub(r"\n\s*\n", "\n\n", self._sections[section]).strip()

    def entry(self, section: str, name: str) -> str:
        if name not in self._entries[section]:
            place = likeliest_place(f"## {section}", [self._path])
            raise FamilyError(f"{place}: '## {section}' needs a line '{name}: ...'.")
        return self._entries[section][name]

    def label(self, name: str, default: str = "") -> str:
        return self._entries["labels"].get(name, default)

    def quick_question(self) -> str:
        return " ".join(place_numbers(self._render("quick"), self.language).split())

    def _render(self, heading: str) -> str:
        sources, values = _sources(self._path), self._values
        if heading not in sources:
            raise FamilyError(f"{self._path} needs a section '## {heading}'.")
        try:
            return _compiled(sources[heading], self.language.code).render(values)
        except jinja2.TemplateSyntaxError as error:
            raise FamilyError(f"{self._path}, line {error.lineno}: {error.message}") from None
        except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = next((each.lineno for each in frames if each.filename == "<template>"), "?")
            problem = str(error)
            if unknown := _UNKNOWN_FIELD.fullmatch(problem):
                spaces = (each for each in values.values() if isinstance(each, SimpleNamespace))
                hint = suggestion(unknown[1], (name for each in spaces for name in vars(each)))
                problem = f"there is no given, step, fact or story phrase '{unknown[1]}'.{hint}"
            raise FamilyError(f"{self._path}, line {line}: {problem}") from None


def stories_in(path: Path) -> set[str]:
    return {name.removeprefix("story ") for name in _sources(path).keys() - {"quick", _BODY}}


@cache
def _sources(path: Path) -> dict[str, str]:
    """The sections that stand apart, by heading, and the rest as the body."""
    text = read_utf8(path)
    # Blank lines stand in for what is cut out, so that errors name the right line.
    apart = {
        found[1]: "\n" * text.count("\n", 0, found.start(2)) + found[2]
        for found in _APART.finditer(text)
    }
    return apart | {_BODY: _APART.sub(lambda found: "\n" * found[0].count("\n"), text)}


@cache
def _compiled(source: str, language: str) -> jinja2.Template:
    return environment(language).from_string(_TAG_LINE.sub("\\1\n%}", source))


def _entries(section: str) -> dict[str, str]:
    """`name: text` lines. Text runs on, over indented lines, to the next name."""
    _, *rest = _ENTRY.split(section)
    return {name: " ".join(text.split()) for name, text in zip(rest[::2], rest[1::2], strict=True)}
