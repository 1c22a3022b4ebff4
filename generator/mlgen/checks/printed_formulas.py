"""A student who puts their numbers into the paper's formulas just as they are printed."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from mlgen.checks.calculator import calculate
from mlgen.families.wording_filters import MATHS
from mlgen.solver.expression import Num, StepKey
from mlgen.solver.numbers import Value
from mlgen.solver.sheet_entries import Calculation
from mlgen.solver.work import Sheet

_SPACING = re.compile(r"\\[,;! ]|\\(?:left|right|big[lr]?)(?=[()\[\]])|\s+(?![a-zA-Z])")
_UNWRITTEN_PRODUCT = re.compile(r"(?<=[)}\d])(?<!\\log_2) *(?=\(|e\b|\\(?:frac|sqrt|ln|log|exp))")
_SIDES = re.compile(r"=|\\approx|,?\\q?quad")


def formula_results(
    formulas: str, exact: Sheet, carried: Sheet, rounded: Callable[[Any], Any]
) -> dict[StepKey, Value]:
    """For each step that a formula gives from earlier values, what the student gets by it."""
    sides = [
        _plain(side) for maths in MATHS.findall(formulas) for side in _SIDES.split(maths.strip("$"))
    ]
    exactly, theirs = _symbols(exact), _symbols(carried)
    steps = [symbol for symbol, number in exactly.items() if number.key]
    results = {}
    for side in (each for each in sides if each not in exactly):
        with suppress(ArithmeticError, LookupError, TypeError, ValueError):  # not plain arithmetic
            value = float(calculate(_filled(side, exactly)))
            for symbol in steps:
                step = exactly[symbol]
                # Small whole numbers agree by chance, and a formula of the step itself is no route.
                is_telling = step.value != round(step.value) or abs(value) >= 100
                uses_later = any(each in side for each in steps[steps.index(symbol) :])
                if step.key and is_telling and not uses_later and math.isclose(value, step):
                    results[step.key] = calculate(_filled(side, theirs), rounded)
    return results


def _symbols(sheet: Sheet) -> dict[str, Num]:
    """The givens and steps that are single numbers, in the order of the working."""
    found: dict[str, Num] = {}
    for entry in (uses[0] for uses in sheet.steps.values()):
        if isinstance(entry, Calculation) and isinstance(entry.expression, Num):
            for number in (*entry.expression.nodes(), entry.result):
                if isinstance(number, Num) and number.symbol and number.symbol.tex:
                    found.setdefault(_plain(number.symbol.tex), number)
    return found


def _plain(tex: str) -> str:
    return _SPACING.sub("", tex).replace("[", "(").replace("]", ")").strip(" .,")


def _filled(side: str, numbers: dict[str, Num]) -> str:
    symbols = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))

    def put_in(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        value = Fraction(numbers[found[1]].value)
        return f"({value.numerator}/{value.denominator})"

    filled = re.sub(rf"({symbols})(?![_'])|\\[a-zA-Z]+", put_in, side)
    return _UNWRITTEN_PRODUCT.sub(r" \\times ", filled.replace(r"\cdot", r"\times"))
