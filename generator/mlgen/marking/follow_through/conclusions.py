"""Whether a wrong conclusion is the sound one for the student's own wrong numbers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy

from mlgen.families.family import Family
from mlgen.families.variant import Variant
from mlgen.marking.follow_through.judging import Finding, follow_through
from mlgen.marking.follow_through.written_answer import Written
from mlgen.model.exercise import Exercise, Json, Part
from mlgen.model.paper import Policy
from mlgen.questions.conclusion import claims_of, limit_of
from mlgen.questions.conclusion.declared import Verdict
from mlgen.questions.conclusion.wording import CHOSEN
from mlgen.questions.registry import asks_for_results
from mlgen.solver.givens import Givens
from mlgen.solver.work import Work
from mlgen.support.errors import FamilyError


def may_follow(exercise: Exercise, part: Part, ticked: Json) -> bool:
    """Only the other reading can, with its sound sequel."""
    if part.name != CHOSEN or not asks_for_results(exercise):
        return False
    return bool(ticked != part.answer and ticked in _sound_letters(part).values())


def conclusion_finding(
    exercise: Exercise,
    earlier: Sequence[Written],
    ticked: Written,
    find_family: Callable[[str], Family],
    policy: Policy,
) -> Finding:
    """The solver gets the conclusion as one more decision, so the usual rules of trust apply."""
    letters, limit = _sound_letters(ticked.part), limit_of(exercise)

    def concluding(name: str) -> Family:
        family = find_family(name)

        def solve(given: Givens, work: Work) -> None:
            family.solve(given, work)
            variant = Variant(family, given, exercise.story["name"], work.sheet, [], work.sheet)
            with suppress(FamilyError):  # the student's values may skip a step that it reads
                letter = letters[Verdict(variant).holds(limit)]
                work.ask(CHOSEN, work.decide(CHOSEN, letter, letters.values()), points=0)

        extended = copy(family)
        extended.solve = solve
        return extended

    return follow_through(exercise, [*earlier, ticked], concluding, policy).get(ticked, Finding())


def _sound_letters(part: Part) -> dict[bool, str]:
    pairs = zip(claims_of(part), part.blanks[0].options, strict=True)
    return {claim.holds: str(option.value) for claim, option in pairs if claim.is_sound}
