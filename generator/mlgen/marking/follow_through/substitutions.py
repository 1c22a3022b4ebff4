"""A student's answers, as values to put in place of the solver's steps."""

import math
from dataclasses import replace
from fractions import Fraction

from mlgen.marking.follow_through.reworking import Carried, keys_of
from mlgen.marking.follow_through.written_answer import Written
from mlgen.model.acceptance import flat
from mlgen.solver.expression import Num, StepKey
from mlgen.solver.matrix import cells_of
from mlgen.solver.numbers import as_decimal
from mlgen.solver.sheet_entries import Answer, Decision

Departures = dict[StepKey, Carried]


def departure(written: Written, answer: Answer) -> Departures:
    """`answer` is the solver's own for that blank."""
    if isinstance(answer, Decision):
        return {answer.key: Carried(written.value)}
    blank, values = written.blank, flat(written.value)
    if blank.kind == "direction":
        values = _to_the_length_of(values, blank.answer)
    cells = zip(cells_of(answer), values, flat(blank.tolerance), strict=True)
    return dict(zip(keys_of(answer), (_carried(written, *each) for each in cells), strict=True))


def with_whole_numbers_exact(departures: Departures) -> Departures:
    """One error may have been rounded to a whole number by chance; several were not."""
    whole = {key: replace(each, error=0) for key, each in departures.items() if each.is_whole}
    return departures | whole if len(whole) > 1 else departures


def as_written(written: Written, answer: Answer) -> Departures:
    """With no allowance for digits that were left out."""
    cells = zip(keys_of(answer), flat(written.value), strict=True)
    return {key: Carried(Fraction(as_decimal(value))) for key, value in cells}


def at_end_of_rounding(departures: Departures, side: int) -> Departures:
    return {
        key: each
        if each.is_key or isinstance(each.value, str | int)
        else replace(each, value=each.value + side * Fraction(as_decimal(float(each.error))))
        for key, each in departures.items()
    }


def altered(departures: Departures) -> Departures:
    """Other errors of the same sort. Each moves by its own factor, so that ratios move too."""
    moved = {}
    for place, (key, each) in enumerate(departures.items()):
        if not each.is_key and not isinstance(each.value, str | bool):
            factor = Fraction(5 + place, 4 + place)
            value = each.value + 1 if isinstance(each.value, int) else each.value * factor
            moved[key] = replace(each, value=value)
    return departures | moved


def _carried(written: Written, step: Num, value: float, width: float) -> Carried:
    is_count = isinstance(step.value, int)
    if written.is_right or (not is_count and abs(value - float(step)) <= width):
        is_exact = value == step.value and value % 1 == 0
        return Carried(step.value, 0 if is_exact else width, is_key=True)
    if is_count and value == int(value):
        return Carried(int(value))
    number = as_decimal(float(value))
    figures = max(
        len(number.normalize().as_tuple().digits), written.fewest_figures or written.digits - 1
    )
    half_unit = 0.5 * 10.0 ** (number.adjusted() + 1 - figures)
    return Carried(
        Fraction(number), half_unit if value else 0, is_whole=value % 1 == step.value % 1 == 0
    )


def _to_the_length_of(direction: list[float], key: list[float]) -> list[float]:
    """Later steps may count on the key's scale, such as a length of 1."""
    agreement = sum(one * other for one, other in zip(direction, key, strict=True))
    scale = math.copysign(math.hypot(*key) / (math.hypot(*direction) or 1), agreement)
    return [cell * scale for cell in direction]
