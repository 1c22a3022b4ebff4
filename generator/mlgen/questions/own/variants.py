"""One finished exercise of a question file, from stored numbers or from a seed."""

from collections.abc import Mapping, Sequence

from mlgen.families.single_exercise import seeded_variant
from mlgen.families.variant import Variant, solve_variant
from mlgen.model.exercise import Exercise, Part
from mlgen.questions.own.composing import QuestionComposer
from mlgen.questions.own.family import QuestionFamily
from mlgen.questions.own.solving import Unfair
from mlgen.solver.draws import Redraw
from mlgen.support.errors import MlgenError


def variant_with(family: QuestionFamily, data: Mapping[str, object]) -> Variant:
    given = family.read_givens(data)
    try:
        family.require_fit(given)
        variant = solve_variant(family, given)
        if unfair := [each for each in variant.sheet.objections if isinstance(each, Unfair)]:
            raise Redraw(unfair[0])
    except Redraw as reason:
        raise MlgenError(f"{family.id}: {reason}.") from None
    return variant


def composed(
    family: QuestionFamily, variant: Variant, path: Sequence[str | int], issued: Sequence[Part] = ()
) -> Exercise:
    return QuestionComposer(family, variant, path, issued).exercise()


def seeded_question(family: QuestionFamily, seed: str) -> Exercise:
    """What `mlgen show` prints and `mlgen check` checks."""
    is_drawn = family.question.numbers.draws
    variant = seeded_variant(family, seed) if is_drawn else variant_with(family, {})
    return composed(family, variant, (seed, family.id))
