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
from mlgen.languages import Language, load_language
from mlgen.support.errors import FamilyError, suggestion
from mlgen.support.formats import read_utf8

# Sections that are filled in only when they are wanted.
_APART = re.compile(r"^## (story \S+|quick) *\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_SECTION = re.compile(r"^## (\w+) *$", re.MULTILINE)
_ENTRY = re.compile(r"^([\w.-]+): *", re.MULTILINE)
# A tag alone on its line must leave no blank line; its line break moves inside it.
_TAG_LINE = re.compile(r"^[ \t]*(\{%[^\n%]*)%\}[ \t]*\n", re.MULTILINE)
_UNKNOWN_FIELD = re.compile(r"'types.SimpleNamespace object' has no attribute '(.*)'")
_SECTIONS = {"statement", "formulas", "parts", "steps", "labels", "slips", "lesson"}


class Wording:
    """The text of one variant."""

    def __init__(self, path: Path, text: str, language: Language) -> None:
        self._path = path
        self.language = language
        head, *rest = _SECTION.split(text)
        self.title = head.strip().partition("\n")[0].removeprefix("#").strip()
        self._sections = dict(zip(rest[::2], rest[1::2], strict=True))
        if unknown := sorted(self._sections.keys() - _SECTIONS):
            raise FamilyError(f"{path}: '{unknown[0]}' is not one of {sorted(_SECTIONS)}.")
        self._entries: dict[str, dict[str, str]] = {}

    def text(self, section: str) -> str:
        if section not in self._sections:
            raise FamilyError(f"{self._path} needs a section '## {section}'.")
        return re.sub(r"\n\s*\n", "\n\n", self._sections[section]).strip()

    def entries(self, section: str) -> Mapping[str, str]:
        if section not in self._entries:
            self._entries[section] = _entries(self._sections.get(section, ""))
        return self._entries[section]

    def entry(self, section: str, name: str) -> str:
        if name not in self.entries(section):
            place = likeliest_place(f"## {section}", [self._path])
            raise FamilyError(f"{place}: '## {section}' needs a line '{name}: ...'.")
        return self.entries(section)[name]

    def label(self, name: str, default: str = "") -> str:
        return self.entries("labels").get(name, default)


class WordingFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._language = load_language(path.stem)
        source = read_utf8(path)
        # Blank lines stand in for what is cut out, so that errors name the right line.
        self._apart = {
            found[1]: "\n" * source.count("\n", 0, found.start(2)) + found[2]
            for found in _APART.finditer(source)
        }
        self._body = _APART.sub(lambda found: "\n" * found[0].count("\n"), source)

    @property
    def stories(self) -> list[str]:
        return [name.removeprefix("story ") for name in self._apart if name != "quick"]

    def fill(self, story: str, values: Mapping[str, object]) -> Wording:
        text = self._render(self._body, self._with_story(story, values))
        return Wording(self._path, place_numbers(text, self._language), self._language)

    def quick_question(self, story: str, values: Mapping[str, object]) -> str:
        text = self._render(self._section("quick"), self._with_story(story, values))
        return " ".join(place_numbers(text, self._language).split())

    def _with_story(self, story: str, values: Mapping[str, object]) -> dict[str, object]:
        phrases = _entries(self._render(self._section(f"story {story}"), values))
        return {**values, "story": SimpleNamespace(name=story, **phrases)}

    def _section(self, heading: str) -> str:
        if heading not in self._apart:
            raise FamilyError(f"{self._path} needs a section '## {heading}'.")
        return self._apart[heading]

    def _render(self, source: str, values: Mapping[str, object]) -> str:
        try:
            return _compiled(source, self._language.code).render(values)
        except jinja2.TemplateSyntaxError as error:
            raise FamilyError(f"{self._path}, line {error.lineno}: {error.message}") from None
        except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = next((each.lineno for each in frames if each.filename == "<template>"), "?")
            problem = str(error)
            if unknown := _UNKNOWN_FIELD.fullmatch(problem):
                spaces = (each for each in values.values() if isinstance(each, SimpleNamespace))
                hint = suggestion(unknown[1], (name for each in spaces for name in vars(each)))
                problem = f"there is no given, step or story phrase '{unknown[1]}'.{hint}"
            raise FamilyError(f"{self._path}, line {line}: {problem}") from None


@cache
def wording_file(path: Path) -> WordingFile:
    return WordingFile(path)


@cache
def _compiled(source: str, language: str) -> jinja2.Template:
    return environment(language).from_string(_TAG_LINE.sub("\\1\n%}", source))


def _entries(section: str) -> dict[str, str]:
    """`name: text` lines. Text runs on, over indented lines, to the next name."""
    _, *rest = _ENTRY.split(section)
    return {name: " ".join(text.split()) for name, text in zip(rest[::2], rest[1::2], strict=True)}
