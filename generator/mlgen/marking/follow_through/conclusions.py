"""Whether a wrong conclusion is the right one for the student's own wrong numbers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy

from mlgen.families.family import Family
from mlgen.families.variant import Variant
from mlgen.marking.follow_through.judging import Finding, follow_through
from mlgen.marking.follow_through.written_answer import Written
from mlgen.model.exercise import Exercise, Json, Part
from mlgen.model.paper import Policy
from mlgen.questions.conclusion import claims_of, limits_of
from mlgen.questions.conclusion.declared import Claim, Verdict
from mlgen.questions.conclusion.wording import CHOSEN
from mlgen.questions.registry import asks_for_results
from mlgen.solver.givens import Givens
from mlgen.solver.work import Work
from mlgen.support.errors import FamilyError


def may_follow(exercise: Exercise, part: Part, ticked: Json) -> bool:
    if part.name != CHOSEN or not asks_for_results(exercise):
        return False
    return bool(ticked != part.answer and ticked in _letters(part).values())


def conclusion_finding(
    exercise: Exercise,
    earlier: Sequence[Written],
    ticked: Written,
    find_family: Callable[[str], Family],
    policy: Policy,
) -> Finding:
    """The solver gets the conclusion as one more decision, so the usual rules of trust apply."""
    letters, limits = _letters(ticked.part), limits_of(exercise)

    def concluding(name: str) -> Family:
        family = find_family(name)

        def solve(given: Givens, work: Work) -> None:
            family.solve(given, work)
            variant = Variant(family, given, exercise.story["name"], work.sheet, [], work.sheet)
            with suppress(FamilyError):  # the student's values may skip a step that it reads
                letter = letters[Verdict(variant).true_claim(limits)]
                work.ask(CHOSEN, work.decide(CHOSEN, letter, letters.values()), points=0)

        extended = copy(family)
        extended.solve = solve
        return extended

    return follow_through(exercise, [*earlier, ticked], concluding, policy).get(ticked, Finding())


def _letters(part: Part) -> dict[Claim, str]:
    pairs = zip(claims_of(part), part.blanks[0].options, strict=True)
    return {claim: str(option.value) for claim, option in pairs}
