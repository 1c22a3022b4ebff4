"""A family's stories and prompts as its wording has them, ready to copy into an exam file."""

import json
import re
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from mlgen.families.exercise_builder import Composer
from mlgen.families.family import Family
from mlgen.families.single_exercise import seeded_variant, story_names_for
from mlgen.families.wording import written_entries


def phrases_of(family: Family, story: str, language: str) -> dict[str, str]:
    return written_entries(family.listing.wording_path(language), f"story {story}")


def prompt_of(family: Family, part: str, language: str) -> str:
    """Empty if the wording builds it in a way that cannot be cut out."""
    return written_entries(family.listing.wording_path(language), "parts").get(part, "")


def toml_lines(table: str, entries: Mapping[str, str]) -> str:
    return "\n".join(f"{table}.{key} = {_quoted(text)}" for key, text in entries.items())


def wording_as_toml(family: Family, seed: str, language: str) -> str:
    """An [[exercise]] that prints what the family does, in the story that the seed draws."""
    variant = seeded_variant(family, seed)
    composer = Composer(variant, story_names_for(family, (seed, family.id), language), language)
    story = {"name": variant.story} | phrases_of(family, variant.story, language)
    parts = zip(ascii_lowercase, variant.sheet.questions, strict=False)
    prompts = {letter: prompt_of(family, each.name, language) for letter, each in parts}
    givens = vars(composer.wording_values()["given"])
    lines = [
        f'[[exercise]]\nfamily = "{family.id}"',
        f"# Its stories: {', '.join(family.metadata.stories)}",
        f"# Its numbers: {_placeholders(f'given.{name}' for name in givens)}",
        f"# Names drawn for each paper: {_placeholders(('person', 'colleague', 'firm', 'town'))}",
        toml_lines("story", story),
        toml_lines("prompts", {letter: text for letter, text in prompts.items() if text}),
    ]
    return "\n".join(lines)


def _placeholders(names: Iterable[str]) -> str:
    return " ".join(f"{{{{ {name} }}}}" for name in names)


def _quoted(text: str) -> str:
    """In single quotes if it can be, since those leave TeX's backslashes alone."""
    if "'" not in text:
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False) if re.search("'''|^'|'$", text) else f"'''{text}'''"
