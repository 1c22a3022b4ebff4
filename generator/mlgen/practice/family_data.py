"""One source's variants, worded and compressed for the page. A worker does this."""

import zlib
from base64 import b64encode
from dataclasses import dataclass
from functools import partial

import msgspec

from mlgen.families.variant import digest
from mlgen.generation.sources import Source
from mlgen.generation.variant_sets import Wanted
from mlgen.marking.reading import LONGEST_ANSWER
from mlgen.model.exercise import Exercise, Json, Part
from mlgen.practice.rules import part_rules
from mlgen.practice.templates import filled, say
from mlgen.practice.typesetting import FormulaList, ScreenHtml
from mlgen.questions.registry import kind_of
from mlgen.questions.views import exercise_view


@dataclass(frozen=True)
class Packed:
    source: Source
    sample: Exercise
    # JSON, deflated and in base 64. The page unpacks a source when it is opened.
    content: str
    # A variant's progress is kept under its key, and so outlasts a new edition of the page.
    keys: list[str]
    # The keys of the variants that have an answer for the page to judge.
    judged: list[str]
    glyphs: set[int]
    characters: set[str]
    with_issued_answers: int
    unchanging: str


def packed(job: tuple[Source, Wanted]) -> Packed | None:
    """None if the source has nothing left."""
    source, wanted = job
    if not (samples := source.samples(wanted)):
        return None
    exercises, typesetter = [each.exercise for each in samples], FormulaList()
    html = ScreenHtml(typesetter, {name: name for name in source.images})
    variants = [_variant(each, html, wanted.language) for each in exercises]
    shown = "".join(each["html"] for each in variants)
    pictures = {name: address for name, address in source.images.items() if name in shown}
    content = {"formulas": typesetter.formulas, "pictures": pictures, "variants": variants}
    keys = [digest([e.family, e.given, [part.answer for part in e.parts]]) for e in exercises]
    return Packed(
        source=source,
        sample=exercises[0],
        content=b64encode(zlib.compress(msgspec.json.encode(content), 9)).decode(),
        keys=keys,
        judged=[key for key, each in zip(keys, exercises, strict=True) if _needed(each)],
        glyphs=typesetter.glyphs,
        characters=set(shown),
        with_issued_answers=sum(each.has_issued_answers for each in samples),
        unchanging=source.unchanging(for_practice=True),
    )


def _needed(exercise: Exercise) -> list[Part]:
    """The parts that must be right for the exercise to count as solved."""
    judged = [part for part in exercise.parts if part.blanks[0].kind != "prose"]
    return [part for part in judged if not part.is_bonus] or judged


def _variant(exercise: Exercise, html: ScreenHtml, language: str) -> Json:
    kind, needed = kind_of(exercise), _needed(exercise)
    values = {
        "kind": kind,
        "exercise": exercise,
        "view": exercise_view(exercise),
        "html": html,
        "longest_answer": LONGEST_ANSWER,
        # For a sentence that the family's own words complete.
        "say_of_exercise": partial(say, exercise.language),
    }
    parts = [
        part_rules(part, exercise.precision_of(part), exercise.statement)
        | {"isNeeded": part in needed}
        | {"isCalculated": kind.is_solved(part) or bool(part.blanks[0].expression)}
        for part in exercise.parts
    ]
    return {"html": filled("exercise.html", language, **values), "parts": parts}
