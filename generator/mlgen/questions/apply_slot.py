"""A variant cut to its slot: parts left out, points scaled, and the format applied."""

from collections.abc import Mapping
from string import ascii_lowercase

from msgspec.structs import replace

from mlgen.families.answers import as_json
from mlgen.families.exercise_builder import Composer
from mlgen.families.variant import Variant, digest
from mlgen.languages import ENGLISH
from mlgen.model.exercise import Block, Exercise, Part
from mlgen.model.paper import Slot
from mlgen.model.points import shared_out


def apply_slot(
    variant: Variant, story_names: Mapping[str, str], slot: Slot, language: str = ENGLISH
) -> Exercise:
    """The slot's exercise, but for multiple choice, which is made from this."""
    composer = Composer(variant, story_names, language)
    exercise = composer.exercise()
    if slot.format == "quick":
        exercise = composer.quick(exercise)
    if slot.omit:
        exercise = _without(exercise, slot.omit)
    return rescaled(exercise, slot.points) if slot.points else exercise


def asked_answers(variant: Variant, slot: Slot) -> str:
    """A digest of the answers that this slot asks for."""
    if slot.format == "quick":
        return digest(as_json(variant.quick_entry.value))
    parts = zip(variant.sheet.questions, variant.blanks, strict=True)
    return digest(
        [blank.answer for each, blanks in parts if each.name not in slot.omit for blank in blanks]
    )


def rescaled(exercise: Exercise, points: float) -> Exercise:
    shares = shared_out(points, [part.points for part in exercise.parts])
    parts = [replace(part, points=each) for part, each in zip(exercise.parts, shares, strict=True)]
    return replace(exercise, parts=parts)


def _without(exercise: Exercise, omitted: tuple[str, ...]) -> Exercise:
    """The working of a part left out moves to the next part, which may build on it."""
    kept: list[Part] = []
    working: list[Block] = []
    shown: set[str] = set()
    for part in exercise.parts:
        working += part.working
        if part.name not in omitted:
            slips = [replace(slip, inherited=slip.name in shown) for slip in part.slips]
            kept.append(
                replace(part, label=ascii_lowercase[len(kept)], working=working, slips=slips)
            )
            shown.update(slip.name for slip in slips)
            working = []
    minutes = round(exercise.minutes * sum(part.points for part in kept) / exercise.points)
    return replace(
        exercise, parts=kept, closing=[] if working else exercise.closing, minutes=max(minutes, 1)
    )
