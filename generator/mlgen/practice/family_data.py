"""One family's variants, worded and compressed for the page. A worker does this."""

import zlib
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse, islice

import msgspec

from mlgen.families.family import load_family
from mlgen.families.listing import Listing
from mlgen.families.single_exercise import worded
from mlgen.families.variant import digest
from mlgen.generation.variant_sets import DrawnVariant, Issued, draw_variant_set
from mlgen.marking.reading import LONGEST_ANSWER
from mlgen.model.exercise import Exercise, Json
from mlgen.practice.rules import part_rules
from mlgen.practice.templates import filled, say
from mlgen.practice.typesetting import FormulaList, ScreenHtml
from mlgen.questions.views import exercise_view
from mlgen.support.errors import MlgenError

# Further variants to look through for answers that no paper has.
_SPARE = 200


@dataclass(frozen=True)
class PracticeJob:
    listing: Listing
    count: int
    seed: str
    language: str
    issued: Issued


@dataclass(frozen=True)
class Packed:
    listing: Listing
    sample: Exercise
    # JSON, deflated and in base 64. The page unpacks a family when it is opened.
    content: str
    # A variant's progress is kept under its key, and so outlasts a new edition of the page.
    keys: list[str]
    glyphs: set[int]
    characters: set[str]
    with_issued_answers: int


def packed(job: PracticeJob) -> Packed:
    chosen = _chosen(job)
    exercises = [worded(each.variant, each.path, job.language) for each in chosen]
    typesetter = FormulaList()
    variants = [_variant(each, ScreenHtml(typesetter), job.language) for each in exercises]
    content = msgspec.json.encode({"formulas": typesetter.formulas, "variants": variants})
    return Packed(
        listing=job.listing,
        sample=exercises[0],
        content=b64encode(zlib.compress(content, 9)).decode(),
        keys=[digest([e.family, e.given, [part.answer for part in e.parts]]) for e in exercises],
        glyphs=typesetter.glyphs,
        characters={character for each in variants for character in each["html"]},
        with_issued_answers=sum(map(job.issued.has_answers_of, chosen)),
    )


def _chosen(job: PracticeJob) -> list[DrawnVariant]:
    """Of the practice share, and clear of avoided assignments."""
    family, count, issued = load_family(job.listing), job.count, job.issued
    draw = partial(draw_variant_set, family, avoid=issued.givens, for_practice=True)
    drawn = list(draw(count, job.seed, "practice"))
    fresh = list(filterfalse(issued.has_answers_of, drawn))
    if len(fresh) < count:
        more = islice(draw(count + _SPARE, job.seed, "practice"), count, None)
        with suppress(MlgenError):  # running out of givens only ends the search
            fresh.extend(islice(filterfalse(issued.has_answers_of, more), count - len(fresh)))
    return [*fresh, *filter(issued.has_answers_of, drawn)][:count]


def _variant(exercise: Exercise, html: ScreenHtml, language: str) -> Json:
    values = {
        "exercise": exercise,
        "view": exercise_view(exercise),
        "html": html,
        "longest_answer": LONGEST_ANSWER,
        # For a sentence that the family's own words complete.
        "say_of_exercise": partial(say, exercise.language),
    }
    parts = [
        part_rules(part, exercise.precision_of(part), exercise.statement) for part in exercise.parts
    ]
    return {"html": filled("exercise.html", language, **values), "parts": parts}
