"""One reverse question in numbers: the family's solver, run backwards, and its accepted range."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from mlgen.families.error_locations import locating_errors
from mlgen.families.kind_expressions import named, value_in, with_values
from mlgen.families.variant import OFF_DOMAIN, Variant, digest
from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank
from mlgen.questions.reverse.declared import FILE, Whole, read_declared
from mlgen.questions.reverse.equation import Equation, Run, UnsuitedError
from mlgen.questions.reverse.solving import solved
from mlgen.solver.expression import Num
from mlgen.solver.givens import Givens
from mlgen.solver.numbers import Value, as_decimal, for_print, to_json
from mlgen.solver.rounding import USUAL_DIGITS, error_bound, tolerance
from mlgen.solver.sheet_entries import Calculation
from mlgen.solver.work import Sheet, Work
from mlgen.support.errors import FamilyError, GivenError

Carry = Callable[[Num], Value] | None
WRONG_WAY = "count-rounded-the-wrong-way"
_ROUNDING: dict[Whole, Callable[[Value], int]] = {
    "exact": round,
    "smallest": math.ceil,
    "largest": math.floor,
}
# A slip this many tolerances from the answer stays wrong after the student's own rounding.
_CLEAR_OF_ANSWER = 2.5


class Setting(Struct, frozen=True, array_like=True):
    """All that a paper asks besides its target. It is stored, with exact numbers as text."""

    # The file's unknown, result, equals and whole.
    asked: tuple[str, str, str, Whole]
    varied: list[tuple[str, str]]
    range: tuple[str, str]


class Problem:
    """A variant's givens with one of them unknown. `carry` rounds as a student would."""

    def __init__(self, variant: Variant, setting: Setting, carry: Carry = None) -> None:
        self.variant, self.setting, self._carry = variant, setting, carry
        self.family, self.declared = variant.family, read_declared(variant.family.listing)
        self.low, self.high = map(Fraction, setting.range)
        self.ends = self.run(self.low), self.run(self.high)
        self.equation = self.equation_of(*self.ends)

    def given_with(self, value: Value) -> Givens:
        new = {name: Fraction(each) for name, each in self.setting.varied}
        return changed(self.variant, {**new, self.declared.unknown: value})

    def run(self, value: Value, slip: str | None = None) -> Run:
        given, sheet = self.given_with(value), Sheet()
        with locating_errors(self.family.folder), suppress(*OFF_DOMAIN):
            self.family.solve(given, Work(sheet, USUAL_DIGITS, slip, carry=self._carry))
        if not slip and len(sheet.questions) < len(self.variant.sheet.questions):
            raise UnsuitedError("the solver cannot finish every part within the range")
        results = {
            name: found if sheet.is_series(name) else found[0]
            for name, uses in sheet.steps.items()
            if (found := [each.result for each in uses if isinstance(each, Calculation)])
        }
        values = {"given": named(given), "step": named(results)}
        equals = self._number(self.declared.equals, values) if self.declared.equals else None
        return Run(value, sheet, self._number(self.declared.result, values), equals)

    def equation_of(self, low: Run, high: Run) -> Equation:
        return Equation(low, high, self.declared.symbol, self.work())

    def work(self) -> Work:
        return Work(Sheet(), USUAL_DIGITS, carry=self._carry)

    def as_asked(self, root: Value) -> Value:
        return _ROUNDING[self.declared.whole](root) if self.declared.whole else root

    def digest_with(self, target: Num) -> str:
        """Of the equation alone, so that givens which play no part make no new question."""
        leaves = [each for each in self.equation.result.nodes() if not each.operation]
        known = [each for each in leaves if each is not self.equation.unknown]
        return digest([f"{float(each):.9g}" for each in (*known, target)])

    def _number(self, expression: str, values: Mapping[str, object]) -> Num:
        value = value_in(FILE, expression, self.family.listing, **values)
        if isinstance(value, int | float | Fraction):
            return Num(Fraction(as_decimal(value)))
        if not isinstance(value, Num):
            path = self.family.listing.kind_file(FILE)
            raise FamilyError(f"{path}: “{expression}” is not one number.")
        return value


class Reversal:
    """A problem, solved for its target."""

    def __init__(self, problem: Problem, target: Num) -> None:
        self.problem, self.target, equation = problem, target, problem.equation
        least, most = equation.at_ends()
        if not least < target.value < most:
            raise UnsuitedError("the answer is outside the range")
        work = problem.work()
        self.root, self.sheet = solved(equation, target, work), work.sheet
        self.answer = problem.as_asked(self.root.value)
        # As the key prints it.
        self.shown = self.answer if problem.declared.whole else _printed(self.answer)

    @cached_property
    def error(self) -> float:
        """Students take other routes, so the rounding of the forward working counts too."""
        equation, root = self.problem.equation, float(self.root)
        step = float(self.problem.high - self.problem.low) / 10**6
        slope = math.fabs(equation.at(root + step) - equation.at(root - step)) / (2 * step)
        forward = error_bound(equation.with_value(root, equation.result), USUAL_DIGITS)
        return max(self.root.error, (forward + self.target.error) / slope) if slope else math.inf

    @cached_property
    def blank(self) -> Blank:
        if self.problem.declared.whole:
            return Blank("count", "", self.answer, 0, "")
        width = tolerance(float(self.answer), self.error, USUAL_DIGITS)
        return Blank("number", "", to_json(self.answer), width, "")

    @cached_property
    def forward(self) -> Run:
        """The solver's own run with the answer, which must bear the equation out."""
        equation, run = self.problem.equation, self.problem.run(self.shown)
        pairs = (run.result, equation.at(self.shown)), (self.target, equation.at(self.root.value))
        if not all(math.isclose(a, b, rel_tol=1e-8, abs_tol=1e-10) for a, b in pairs):
            raise UnsuitedError("the solver does not give the result at the answer")
        return run

    def slips(self) -> dict[Value, list[str]]:
        """Each other possible value that slips lead to, with their names."""
        found: dict[Value, list[str]] = {self.answer: []}
        for name, value in self._slipped():
            blanks = ((each, replace(self.blank, answer=to_json(each))) for each in found)
            near = (each for each, x in blanks if accepts(x, to_json(value), _CLEAR_OF_ANSWER))
            found.setdefault(next(near, value), []).append(name)
        del found[self.answer]
        return found

    def _slipped(self) -> Iterator[tuple[str, Value]]:
        problem, (low, high) = self.problem, self.problem.ends
        if problem.declared.whole in ("smallest", "largest"):
            yield WRONG_WAY, self.neighbour
        for name in low.sheet.slips:
            with suppress(UnsuitedError, FamilyError):  # a slip may leave the result undefined
                first = problem.run(low.value, name)
                if (first.result, first.equals) == (low.result, low.equals):
                    continue
                equation = problem.equation_of(first, problem.run(high.value, name))
                target = self.target if equation.equals is None else equation.equals
                value = problem.as_asked(solved(equation, target, problem.work()).value)
                problem.given_with(_printed(value))
                yield name, value

    @property
    def neighbour(self) -> Value:
        """The count on the other side of the target."""
        return self.answer + (1 if self.answer < self.root.value else -1)


def changed(variant: Variant, values: dict[str, Value]) -> Givens:
    family, old = variant.family, variant.given
    try:
        return family.read_givens(with_values(old, values, family.listing, FILE, given=named(old)))
    except GivenError as error:
        raise UnsuitedError(str(error).rstrip(".")) from None


def _printed(value: Value) -> Fraction:
    return Fraction(for_print(value, USUAL_DIGITS))
