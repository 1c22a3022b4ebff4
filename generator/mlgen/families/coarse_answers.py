"""A lab asks for four figures, but three will do wherever no slip would then pass."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, Context

from msgspec.structs import replace

from mlgen.families.answers import answers_of, rounded_json
from mlgen.families.variant import Variant
from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank, Json
from mlgen.solver.numbers import as_decimal

FEWEST_FIGURES = 3
_UP_TO_TWO_DIGITS = Context(prec=2, rounding=ROUND_CEILING)


def with_coarse_answers(variant: Variant, index: int) -> list[Blank]:
    """The blanks of one part, each with just room for its answer to three figures."""
    slipped = [*_first_shown_in(variant, index)]
    return [
        _widened(blank, [answers[place] for answers in slipped])
        for place, blank in enumerate(variant.blanks[index])
    ]


def _widened(blank: Blank, slipped: list[Json]) -> Blank:
    if blank.kind != "number":
        return blank
    # With some to spare, as the key prints the ends of a range rounded inwards.
    gap = 1.1 * abs(rounded_json(float(blank.answer), FEWEST_FIGURES) - blank.answer)
    width = float(_UP_TO_TWO_DIGITS.create_decimal(as_decimal(gap)))
    wide = replace(blank, tolerance=max(width, blank.tolerance))
    wrong = [float(each) for each in slipped if not accepts(blank, each)]
    written = (rounded_json(x, figures) for x in wrong for figures in (FEWEST_FIGURES, 4, 12))
    return blank if any(accepts(wide, x) > accepts(blank, x) for x in written) else wide


def _first_shown_in(variant: Variant, index: int) -> Iterator[list[Json]]:
    """The part's answers with each slip that has cost nothing before it."""
    for slip in variant.sheet.slips:
        written = {question.name: answers_of(question) for question in variant.slipped(slip)}
        *before, own = (written.get(each.name, []) for each in variant.sheet.questions[: index + 1])
        is_unseen = all(all(map(accepts, *x)) for x in zip(variant.blanks, before, strict=False))
        if is_unseen and len(own) == len(variant.blanks[index]):
            yield own
