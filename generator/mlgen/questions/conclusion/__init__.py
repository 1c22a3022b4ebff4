"""A last part for a family's exercise in any format: what the result means, and what to do next."""

from collections.abc import Sequence

from msgspec.structs import replace

from mlgen.families.variant import Variant, draw_variants
from mlgen.model.exercise import Exercise, Part, Step
from mlgen.model.paper import Slot
from mlgen.questions.conclusion.declared import CLAIMS, Claim, Limits, Verdict
from mlgen.questions.conclusion.wording import CHOSEN, WRITTEN, ConclusionWording
from mlgen.questions.kind import Destination, with_points
from mlgen.questions.registry import CONCLUSIONS, asks_for_results
from mlgen.questions.rewording.added_parts import followed_by
from mlgen.questions.rewording.replacing import composer_for, in_story, story_names_in
from mlgen.solver.draws import Draw

_LIMITS = ("reading limit", "sequel limit")


def is_conclusion(part: Part) -> bool:
    return part.name in (CHOSEN, WRITTEN)


def with_conclusion(exercise: Exercise, variant: Variant, slot: Slot, to: Destination) -> Exercise:
    if not slot.conclude:
        return exercise
    # Elsewhere the student has not found the result, and printing it would give answers away.
    is_other_case = not asks_for_results(slot)
    variant = _other_case(variant) if is_other_case else variant
    limits, draw = Verdict(variant).limits(), Draw(*to.path, "conclusion")
    wording = composer_for(variant, story_names_in(exercise), slot, to.language).wording
    worded = ConclusionWording(variant, wording, limits, is_other_case)
    # Options that begin alike stay together, which makes them quicker to read.
    claims = [
        Claim(reading, sequel)
        for reading in draw.shuffled([True, False])
        for sequel in draw.shuffled([True, False])
    ]
    part = worded.as_choice(claims) if slot.conclude == "choice" else worded.as_writing(claims[0])
    minutes = exercise.minutes + CONCLUSIONS[slot.conclude].minutes
    return followed_by(replace(_with_limits(exercise, limits), minutes=minutes), [part])


def rekeyed_conclusion(
    corrected: Exercise, issued: Exercise, variant: Variant, slot: Slot
) -> Exercise:
    """Today's key to the options that were printed. Another case's printed result needs none."""
    *before, old = corrected.parts
    if not is_conclusion(old):
        return corrected
    corrected = _with_limits(corrected, limits := limits_of(issued))
    if not asks_for_results(slot):
        return corrected
    wording = composer_for(variant, story_names_in(issued), slot, issued.language).wording
    worded = ConclusionWording(variant, wording, limits)
    if old.name == CHOSEN:
        new = worded.as_choice(claims_of(old))
        new = replace(new, blanks=[replace(new.blanks[0], options=old.blanks[0].options)])
    else:
        new = worded.as_writing(CLAIMS[old.working[0].name])
    new = with_points(replace(new, label=old.label, prompt=old.prompt), old.points)
    return replace(corrected, parts=[*before, new])


def claims_of(part: Part) -> Sequence[Claim]:
    return [CLAIMS[option.slip] for option in part.blanks[0].options]


def limits_of(exercise: Exercise) -> Limits:
    stored = {step.name: step.value for step in exercise.steps}
    return tuple(map(stored.get, _LIMITS))


def _with_limits(exercise: Exercise, limits: Limits) -> Exercise:
    steps = [Step(name, x) for name, x in zip(_LIMITS, limits, strict=True) if x is not None]
    return replace(exercise, steps=[*exercise.steps, *steps])


def _other_case(variant: Variant) -> Variant:
    others = draw_variants(in_story(variant.family, variant.story), variant.given_key, "other case")
    first = next(others)
    return next(others) if first.given_key == variant.given_key else first
