"""Every printed line of arithmetic, typed into a calculator, gives its printed result."""

import json
import math
import operator
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from mlgen.checks.calculator import calculate
from mlgen.families.error_locations import likeliest_place
from mlgen.families.variant import Variant
from mlgen.model.exercise import Exercise, Line
from mlgen.solver.expression import Num
from mlgen.solver.sheet_entries import Calculation

_RELATION = re.compile(r" (<|>|\\le|\\ge|\\ne) ")
_HOLDS = {
    "<": operator.lt,
    ">": operator.gt,
    r"\le": operator.le,
    r"\ge": operator.ge,
    r"\ne": operator.ne,
}
_LEAST_FIGURES = 4


def arithmetic_faults(exercise: Exercise) -> Iterator[str]:
    for block in exercise.blocks:
        cells = [cell for row in block.table.rows for cell in row] if block.table else []
        for line in (*block.lines, *cells):
            if fault := line_fault(line):
                yield f"step '{block.name}': {fault}"


@lru_cache(maxsize=4096)
def line_fault(line: Line) -> str | None:
    if not line.result:
        return _comparison_fault(line.formula)
    if not line.numbers:
        return None
    try:
        typed = calculate(line.numbers)
    except (ArithmeticError, ValueError) as error:
        return f"{line.numbers} cannot be calculated: {error}"
    printed = re.split(r"&|\\\\", re.sub(r"\\(begin|end)\{pmatrix\}", "", line.result))
    values = typed.ravel().tolist() if hasattr(typed, "ravel") else [typed]
    if len(values) == len(printed) and all(map(_rounds_to, values, printed)):
        return None
    return f"{line.numbers} gives {[float(value) for value in values]}, not {line.result}"


def _rounds_to(value: Any, printed: str) -> bool:
    result, half_unit = _read_result(printed)
    if isinstance(value, float):
        return bool(abs(value - result) <= half_unit * (1 + 1e-7))
    if value == result:
        return True
    gap = abs(value - result)
    # A half rounds away from zero.
    return bool(gap < half_unit or (gap == half_unit and abs(result) > abs(value)))


@lru_cache(maxsize=16384)
def _read_result(printed: str) -> tuple[Any, Fraction]:
    """The number, and half a unit in its last place."""
    result = calculate(printed)
    digits = re.search(r"\.(\d+)", printed)
    exponent = re.search(r"10\^\{(-?\d+)\}", printed)
    places = (len(digits[1]) if digits else 0) - (int(exponent[1]) if exponent else 0)
    # A short result such as 0.5 stands for 0.5000.
    size = math.floor(math.log10(abs(result))) if result else -1
    return result, _half_unit(max(places, _LEAST_FIGURES - 1 - size))


@cache
def _half_unit(places: int) -> Fraction:
    return Fraction(10) ** -places / 2


def _comparison_fault(tex: str) -> str | None:
    sides = _RELATION.split(tex)
    if len(sides) != 3:
        return None
    try:
        left, right = (calculate(side.rpartition(" = ")[2]) for side in sides[::2])
    except ValueError:  # an inequality between symbols
        return None
    return None if _HOLDS[sides[1]](left, right) else f"{tex} is false as printed"


def float_faults(variant: Variant) -> Iterator[str]:
    """A float from outside mlgen, such as math.sqrt's, prints as a number from nowhere."""
    for name, uses in variant.sheet.steps.items():
        step = uses[0].expression if isinstance(uses[0], Calculation) else None
        if isinstance(step, Num) and step.operation:
            loose = (n.value for n in step.nodes() if not (n.operation or n.symbol or n.key))
            if any(isinstance(value, float) and round(value, 6) != value for value in loose):
                place = likeliest_place(json.dumps(name), [variant.family.folder / "family.py"])
                yield f"{place}: '{name}' uses a bare float; take functions from mlgen.author"
