"""Putting an exam file's story and prompts in place of a family's, unless that loses something."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from functools import cache, partial
from itertools import islice

from msgspec.structs import replace

from mlgen.families.exercise_builder import Composer
from mlgen.families.family import Family
from mlgen.families.variant import Variant, draw_variants
from mlgen.families.wording import Wording, outside_stories
from mlgen.families.wording_filters import place_numbers
from mlgen.model.exercise import Exercise
from mlgen.model.paper import Slot
from mlgen.questions.rewording.filling import filled
from mlgen.questions.rewording.originals import phrases_of, prompt_of, toml_lines
from mlgen.support.errors import MlgenError
from mlgen.support.format_versions import read_utf8

# Tried before any paper, so that a fault does not wait for the student who joins late.
_TRIALS = 12
TRIAL_NAMES = {"person": "Ada", "colleague": "Ben", "firm": "Cole and Diaz", "town": "Elton"}
# Not an index, a power, or part of a name such as F1.
_NUMBER = re.compile(r"(?<![\w^.])(?<![_^]\{)(?<![_^]\{-)\d+(?:\.\d+)?")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)(?:\\,|\N{NO-BREAK SPACE})(?=\d{3})")
_WORD = re.compile(r"\\(?:[a-z]?frac|times|left|right)\b|([^\W\d_]+|[<>])")


@cache
def in_story(family: Family, story: str) -> Family:
    """The family with that story alone, and so with its ranges of numbers."""
    if story not in family.metadata.stories:
        return family
    narrowed = copy(family)
    narrowed.metadata = replace(family.metadata, stories=(story,))
    return narrowed


def draws_by_story(family: Family) -> bool:
    return any("story" in read_utf8(path) for path in family.folder.glob("family*.py"))


def story_names_in(exercise: Exercise) -> dict[str, str]:
    return {key: name for key, name in exercise.story.items() if key != "name"}


def composer_for(variant: Variant, names: Mapping[str, str], slot: Slot, language: str) -> Composer:
    if not (slot.phrases or slot.prompts):
        return Composer(variant, names, language)
    return _tried(variant.family, slot, language).composer(variant, names)


@cache
def _tried(family: Family, slot: Slot, language: str) -> "_Replacer":
    replacer = _Replacer(family, slot, language)
    for variant in islice(draw_variants(family, "trial"), _TRIALS):
        replacer.composer(variant, TRIAL_NAMES).question_texts()
    return replacer


class _Replacer:
    def __init__(self, family: Family, slot: Slot, language: str) -> None:
        self._family, self._slot, self._language = family, slot, language
        # By key and the words of its replacement: the words and text of the original.
        self._met: dict[tuple[str, frozenset[str]], tuple[frozenset[str], str]] = {}

    def composer(self, variant: Variant, names: Mapping[str, str]) -> Composer:
        composer = partial(Composer, variant, names, self._language)
        phrases = self._phrases(composer().wording, names)
        wording, prompts = composer(phrases).wording, {}
        for name, text in self._slot.prompts:
            source = partial(prompt_of, self._family, name, self._language)
            original = wording.entry("parts", name)
            prompts[name] = self._replaced(
                ("prompts", name), text, original, source, wording, names
            )
        return composer(phrases, prompts)

    def _phrases(self, wording: Wording, names: Mapping[str, str]) -> dict[str, str]:
        if not (own := dict(self._slot.phrases)):
            return {}
        sources = phrases_of(self._family, self._slot.story, self._language)
        if own.keys() != sources.keys():
            raise self._other_phrases(own, sources)
        phrases = {}
        for name, text in own.items():
            original = place_numbers(getattr(wording.values["story"], name), wording.language)
            source = partial(sources.__getitem__, name)
            new = self._replaced(("story", name), text, original, source, wording, names)
            # The others may stand in a table's cell or in a prompt's line.
            phrases[name] = new if name == "opening" else " ".join(new.split())
            if problem := _misfit(name, new, original, outside_stories(wording.path)):
                raise self._refusal(("story", name), problem, source())
        return phrases

    def _replaced(
        self,
        key: tuple[str, str],
        text: str,
        original: str,
        source: Callable[[], str],
        wording: Wording,
        names: Mapping[str, str],
    ) -> str:
        new = filled(text, wording.values | wording.variables, wording.language, self._place(key))
        if lost := [each for each in printed_numbers(original) if each not in printed_numbers(new)]:
            problem = f"leaves out a number that students may need: the {lost[0]:g} in “{original}”"
            raise self._refusal(key, problem, source())
        words = _words(original, names)
        met, example = self._met.setdefault((str(key), _words(new, names)), (words, original))
        if met != words:
            problem = (
                f"reads alike on every paper, but the original changes with the story or the "
                f"numbers: “{example}”, “{original}”"
            )
            raise self._refusal(key, problem, source())
        return new

    def _other_phrases(self, own: Mapping[str, str], sources: Mapping[str, str]) -> MlgenError:
        unknown, lacking = [*own.keys() - sources], [name for name in sources if name not in own]
        problem = (
            f"has no phrase '{min(unknown)}'"
            if unknown
            else f"would keep the old story's {', '.join(lacking)} beside your own words"
        )
        lines = toml_lines("story", {"name": self._slot.story, **sources})
        return MlgenError(
            f"The story of {self._family.id} {problem}. Give every one of these lines, in your "
            f"own words:\n{lines}"
        )

    def _refusal(self, key: tuple[str, str], problem: str, source: str) -> MlgenError:
        advice = (
            f"Start from the original:\n{toml_lines(key[0], {key[1]: source})}"
            if source
            else f"Copy what it needs from {self._family.listing.wording_path(self._language)}."
        )
        return MlgenError(f"{self._place(key)} {problem}. {advice}")

    def _place(self, key: tuple[str, str]) -> str:
        return f"Your {'.'.join(key)} for {self._family.id}"


def _misfit(name: str, phrase: str, original: str, wording: str) -> str:
    """What a phrase lacks that the wording cuts up."""
    if f"story.{name}.split(" in wording and phrase.count(", ") != original.count(", "):
        return f"must list {original.count(', ') + 1} things, with commas between"
    if f"story.{name}[:-1]" in wording and original.endswith("s") and not phrase.endswith("s"):
        return "must be a plural that ends in s"
    return ""


def printed_numbers(text: str) -> list[float]:
    return [*map(float, _NUMBER.findall(_BETWEEN_DIGITS.sub("", text)))]


def _words(text: str, names: Mapping[str, str]) -> frozenset[str]:
    for name in sorted(names.values(), key=len, reverse=True):
        text = re.sub(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", "", text)
    return frozenset(filter(None, _WORD.findall(text)))
