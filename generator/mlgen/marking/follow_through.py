"""Whether a wrong answer is what the student's own earlier answers lead to.

The blanks are taken in order. Whenever the student departs from the solver, their value takes the
place of that step, and later blanks are compared with what the solver then gives.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from mlgen.acceptance import accepts, flat, shape_of
from mlgen.bank.answers import as_json
from mlgen.bank.family import Family
from mlgen.core.entries import Answer, Decision
from mlgen.core.expression import Num, StepKey
from mlgen.core.numbers import as_decimal
from mlgen.core.rounding import tolerance
from mlgen.marking.reworking import Carried, Reworking, cells_of, keys_of
from mlgen.records import Blank, Exercise, Json, Part

Match = Literal["yes", "no", "blurred"]
Departure = dict[StepKey, Carried]

# Past this share of a value, its range would pass wrong work.
_LOOSEST = 0.1
# In ranges from the key.
_NEAR = 20


class CannotReworkError(Exception):
    """The solver is gone, has changed, or failed on the student's values."""


@dataclass(frozen=True)
class Written:
    """A value that was read from one blank."""

    part: Part
    index: int
    value: Json
    is_right: bool

    @property
    def blank(self) -> Blank:
        return self.part.blanks[self.index]

    @property
    def can_be_followed(self) -> bool:
        """Not 0, nor 1 for a fractional answer: these spare the student the later work."""
        if self.is_right or self.blank.kind == "choice":
            return True
        cells, wanted = flat(self.value), flat(self.blank.answer)
        if set(cells) <= {0, 1, -1} and any(cell != round(cell) for cell in wanted):
            return False
        # A solver may loop over a count, so an absurd one must not reach it.
        is_absurd = self.blank.kind == "count" and abs(cells[0]) > 100 * (abs(wanted[0]) + 10)
        return any(cells) and not is_absurd


def follow_through(
    exercise: Exercise, written: Sequence[Written], find_family: Callable[[str], Family]
) -> list[Match]:
    """For each written value, whether it is wrong only because of earlier ones."""
    wrong = [index for index, each in enumerate(written) if not each.is_right]
    first = next((index for index in wrong if written[index].can_be_followed), len(written))
    matches: list[Match] = ["no"] * len(written)
    if not wrong or first >= wrong[-1]:
        return matches
    try:
        trail = _Trail(find_family(exercise.family), exercise, written)
        for index in range(first, wrong[-1] + 1):
            matches[index] = trail.take(written[index])
    except Exception as error:  # whatever a family's code does, the class still gets its marks
        raise CannotReworkError(str(error) or type(error).__name__) from error
    return matches


class _Trail:
    """One student's way through one exercise."""

    def __init__(self, family: Family, exercise: Exercise, written: Sequence[Written]) -> None:
        self._family, self._digits = family, exercise.precision
        self._given = family.read_givens(exercise.given)
        self._plain = Reworking(family, self._given, {})
        for part in {each.part.name: each.part for each in written}.values():
            found = [as_json(answer.value) for answer in self._plain.answers(part.name)]
            if not _same(found, [blank.answer for blank in part.blanks]):
                raise CannotReworkError("it no longer gives the stored answers")
        self._written = written
        self._departures: Departure = {}
        self._latest_error: Departure = {}
        self._followed: list[Written] = []
        self._runs: dict[frozenset[tuple[StepKey, Carried]], Reworking] = {}

    def take(self, written: Written) -> Match:
        """Judge the next blank, and carry it on if it departs from the work so far."""
        match = self._match(self._departures, written) if self._departures else "no"
        if match == "yes":
            self._followed.append(written)
            return match
        if not written.is_right and self._departures:
            match = self._second_look(written) or match
        if written.can_be_followed:
            departure = self._departure(written)
            self._departures = self._departures | departure
            if not written.is_right:
                self._latest_error = departure
        return match

    def _second_look(self, written: Written) -> Match | None:
        # An earlier answer may have been miscopied into its box, and right in the working.
        if self._match(self._latest_error, written) == "yes":
            return "yes"
        # The digits that were not written down can avoid a division by zero, or tip a decision.
        if (answer := _answer(self._run(self._departures), written)) is None:
            return "blurred" if self._nudged(written, {}) else None
        if written.blank.kind == "number" and answer.value == 0:
            # Or avoid a branch that sets the result to 0.
            reach = [0, *self._nudged(written, {})]
            return "blurred" if min(reach) < written.value < max(reach) else None
        if written.blank.kind in ("choice", "count"):
            earlier = self._written[: self._written.index(written)]
            values = [
                value
                # With all as written, an error can tie with a right answer.
                for rounded in ([], self._followed, earlier)
                for value in self._nudged(written, self._as_rounded(rounded))
            ]
            return "yes" if any(_same(value, written.value) for value in values) else None
        return None

    def _as_rounded(self, answers: Sequence[Written]) -> Departure:
        """These answers, just as the student wrote them."""
        return {
            key: Carried(Fraction(as_decimal(value)))
            for each in answers
            if each.blank.kind in ("number", "vector", "matrix")
            and (each.can_be_followed or each in self._followed)
            for key, value in zip(keys_of(self._plain_answer(each)), flat(each.value), strict=True)
        }

    def _plain_answer(self, written: Written) -> Answer:
        return self._plain.answers(written.part.name)[written.index]

    def _nudged(self, written: Written, besides: Departure) -> list[Json]:
        """The blank's values with the student's errors at each end of their rounding."""
        shifts = (
            {key: _shifted(each, side) for key, each in self._departures.items()} | besides
            for side in (-1, 1)
        )
        answers = (_answer(self._run(each), written) for each in shifts)
        return [as_json(answer.value) for answer in answers if answer is not None]

    def _run(self, departures: Departure) -> Reworking:
        state = frozenset(departures.items())
        if state not in self._runs:
            self._runs[state] = Reworking(self._family, self._given, departures)
        return self._runs[state]

    def _match(self, departures: Departure, written: Written) -> Match:
        run, blank = self._run(departures), written.blank
        if (answer := _answer(run, written)) is None:
            return "no"
        value = as_json(answer.value)
        # An error may cancel out, and yet leave more rounding behind than the key allows for.
        is_near_miss = not written.is_right and accepts(blank, written.value, _NEAR)
        if _same(value, blank.answer) and not is_near_miss:
            return "yes" if written.is_right else "no"
        if isinstance(answer, Decision) or blank.kind == "choice":
            return "yes" if _same(value, written.value) else "no"
        if shape_of(value) != shape_of(written.value):
            return "no"
        return self._match_numbers(run, cells_of(answer), written)

    def _match_numbers(self, run: Reworking, cells: list[Num], written: Written) -> Match:
        blank, wanted = written.blank, [float(cell) for cell in cells]
        largest = max(map(abs, wanted))

        def within(widths: list[float]) -> bool:
            if blank.kind == "direction":
                share = blank.tolerance[0] / max(map(abs, blank.answer))
                widths = [share * largest + 2 * max(widths)] * len(widths)
                return bool(largest) and accepts(
                    Blank("direction", "", wanted, widths, ""), written.value
                )
            return accepts(Blank("vector", "", wanted, widths, ""), flat(written.value))

        if within([tolerance(cell.value, 0, self._digits) for cell in cells]):
            return "yes"
        caps = [max(_LOOSEST * largest, width) for width in flat(blank.tolerance)]
        widths = [tolerance(cell.value, run.error(cell), self._digits) for cell in cells]
        if within(list(map(min, widths, caps))):
            return "yes"
        return "blurred" if within(widths) else "no"

    def _departure(self, written: Written) -> Departure:
        answer = self._plain_answer(written)
        if isinstance(answer, Decision):
            return {answer.key: Carried(written.value)}
        blank, values = written.blank, flat(written.value)
        if blank.kind == "direction":
            values = _to_the_length_of(values, blank.answer)
        cells = zip(cells_of(answer), values, flat(blank.tolerance), strict=True)
        carried = (self._carried(*each, written.is_right) for each in cells)
        return dict(zip(keys_of(answer), carried, strict=True))

    def _carried(self, step: Num, value: float, width: float, is_right: bool) -> Carried:
        is_count = isinstance(step.value, int)
        if is_right or (not is_count and abs(value - float(step)) <= width):
            return Carried(step.value, width, is_key=True)
        if is_count and value == int(value):
            return Carried(int(value))
        number = as_decimal(float(value))
        figures = max(len(number.normalize().as_tuple().digits), self._digits - 1)
        half_unit = 0.5 * 10.0 ** (number.adjusted() + 1 - figures)
        return Carried(Fraction(number), half_unit if value else 0)


def _answer(run: Reworking, written: Written) -> Answer | None:
    answers = run.answers(written.part.name)
    return answers[written.index] if len(answers) == len(written.part.blanks) else None


def _shifted(carried: Carried, side: int) -> Carried:
    if carried.is_key or isinstance(carried.value, str | int):
        return carried
    return Carried(carried.value + side * Fraction(as_decimal(float(carried.error))), carried.error)


def _to_the_length_of(direction: list[float], key: list[float]) -> list[float]:
    """Later steps may count on the key's scale, such as a length of 1."""
    agreement = sum(one * other for one, other in zip(direction, key, strict=True))
    scale = math.copysign(math.hypot(*key) / math.hypot(*direction), agreement)
    return [cell * scale for cell in direction]


def _same(one: Json, other: Json) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, str | bool | list) or isinstance(other, str | bool | list):
        return type(one) is type(other) and one == other
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-15)
