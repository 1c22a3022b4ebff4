"""The printed line of each entry, with operands precise enough to give the printed result."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from mlgen.model.exercise import Line
from mlgen.solver.expression import Num
from mlgen.solver.functions import PI
from mlgen.solver.long_sums import fits, with_sums_added_up
from mlgen.solver.matrix import Matrix, cells_of
from mlgen.solver.numbers import (
    Value,
    as_decimal,
    decimal_tex,
    for_print,
    fraction_tex,
    given_tex,
    printed_places,
    round_places,
)
from mlgen.solver.sheet_entries import RELATIONS, Calculation, Derivation, Relation
from mlgen.solver.tex import Printer, formula_tex, general_tex

_MOST_EXTRA_DIGITS = 8
_LARGEST_DENOMINATOR = 10_000


class _Printed(NamedTuple):
    tex: str
    # None where the number is printed exactly.
    rounded: Decimal | None = None
    is_exact: bool = True


class Operands(NamedTuple):
    """One way of printing leaves: with so many extra digits, or as fractions."""

    digits: int
    extra: int = 0
    as_fractions: bool = False

    def tex(self, expression: Num | Matrix) -> str:
        if isinstance(expression, Num) and expression.operation is None:
            return self._leaf_tex(expression)
        return Printer(self._leaf_tex, symbolic=False).tex(expression).text

    def value(self, expression: Num) -> Value:
        """What a calculator gives for the expression as printed."""
        return expression.evaluate(self._leaf_value)

    def is_exact(self, leaf: Num) -> bool:
        return self._printed(leaf).is_exact

    def _leaf_value(self, leaf: Num) -> Value:
        number = self._printed(leaf).rounded
        return leaf.value if number is None else Fraction(*number.as_integer_ratio())

    def _leaf_tex(self, leaf: Num) -> str:
        return self._printed(leaf).tex

    def _printed(self, leaf: Num) -> _Printed:
        if leaf is PI:
            return _Printed(r"\pi")
        value = leaf.value
        # A Fraction is slow to hash.
        key = value if isinstance(value, (int, float)) else value.as_integer_ratio()
        return _printed_number(key, leaf.form, self)


@lru_cache(maxsize=8192, typed=True)
def _printed_number(key: float | tuple[int, int], form: str, way: Operands) -> _Printed:
    value = Fraction(*key) if isinstance(key, tuple) else key
    if isinstance(value, int) or (isinstance(key, tuple) and form == "given"):
        return _Printed(given_tex(value))
    if not isinstance(value, float):
        is_tidy = form == "fraction" and value.denominator <= _LARGEST_DENOMINATOR
        if is_tidy or way.as_fractions:
            return _Printed(fraction_tex(value))
    number = for_print(value, way.digits, way.extra)
    return _Printed(decimal_tex(number), number, number == as_decimal(value))


def calculation_line(entry: Calculation, digits: int, in_table: bool = False) -> Line:
    line = _line(entry, entry.expression, digits)

    def is_short(line: Line) -> bool:
        return fits(line.numbers, in_table) and (in_table or fits(line.formula))

    if is_short(line):
        return line
    for shorter in with_sums_added_up(entry.expression):
        line = _line(entry, shorter, digits)
        if is_short(line):
            break
    return line


def _line(entry: Calculation, expression: Num | Matrix, digits: int) -> Line:
    expressions, results = cells_of(expression), cells_of(entry.result)
    plain = Operands(digits)
    operands = _sufficient(expressions, results, digits)
    symbol, formula = entry.symbol.tex, formula_tex(expression)
    numbers, result = operands.tex(expression), plain.tex(entry.result)
    is_copy = expression.operation is None and not any(each.operation for each in expressions)
    if is_copy and isinstance(expression, Num) and expression.form == "decimal":
        formula = formula if expression.symbol or expression.key else ""  # a library's result
    return Line(
        symbol=symbol,
        formula="" if _same(formula, symbol, numbers, result) else formula,
        numbers="" if is_copy or numbers == result else numbers,
        result=result,
        rounded=not all(map(plain.is_exact, results)),
        remark="✓" if entry.is_check else "",
    )


def column_heading(column: Sequence[Calculation], letter: str) -> Line:
    """The column's symbol, and the formula that its rows share, if they do."""
    symbol = column[-1].symbol.with_index(letter)
    forms = [general_tex(cell.expression, letter, row) for row, cell in enumerate(column, 1)]
    # A recurrence starts from a given, so its first row may differ.
    is_recurrence = len(forms) > 2 and f"{letter}-1" in forms[-1]
    shared = len(set(forms[1:] if is_recurrence else forms)) == 1
    is_formula = any(
        node.symbol for cell in cells_of(column[-1].expression) for node in cell.nodes()
    )
    formula = forms[-1] if shared and is_formula and not _same(forms[-1], symbol) else ""
    return Line(symbol=symbol, formula=formula if fits(formula, in_table=True) else "")


def comparison_tex(left: Num, relation: Relation, right: Num, digits: int, named: bool) -> str:
    """The true relation between the two, with enough digits to see that it is true."""
    order = _order(left.value, right.value)
    holds, sign, opposite = RELATIONS[relation]
    operands = next(
        (way for way in _ways(digits) if _order(way.value(left), way.value(right)) == order),
        Operands(digits),
    )

    def side(of: Num) -> str:
        numbers, formula = operands.tex(of), formula_tex(of)
        return numbers if not named or _same(formula, numbers) else f"{formula} = {numbers}"

    return f"{side(left)} {sign if holds(order, 0) else opposite} {side(right)}"


def derivation_line(entry: Derivation, digits: int) -> Line:
    tex = entry.tex
    for value in entry.values:
        before, _, after = tex.partition("%s")
        shown = Operands(digits).tex(value)
        follows_operator = before.rstrip().endswith(("+", "-", r"\times", r"\cdot"))
        if shown.startswith("-") and (follows_operator or after.startswith("^")):
            shown = f"({shown})"
        tex = before + shown + after
    return Line(formula=tex)


def _sufficient(expressions: list[Num], results: list[Num], digits: int) -> Operands:
    plain = Operands(digits)
    leaves = (node for each in expressions for node in each.nodes() if not node.operation)
    if all(map(plain.is_exact, leaves)):
        return plain
    for operands in _ways(digits):
        if all(_gives(operands, *pair) for pair in zip(expressions, results, strict=True)):
            return operands
    return Operands(digits, _MOST_EXTRA_DIGITS)


@cache
def _ways(digits: int) -> list[Operands]:
    longer = [Operands(digits, extra) for extra in range(_MOST_EXTRA_DIGITS + 1)]
    return [*longer[:5], Operands(digits, 4, as_fractions=True), *longer[5:]]


def _gives(operands: Operands, expression: Num, result: Num) -> bool:
    try:
        typed = operands.value(expression)
    except (ArithmeticError, ValueError):  # the rounded operands left the function's domain
        return False
    exponent = int(for_print(result.value, operands.digits).as_tuple().exponent)
    places = max(printed_places(result.value, operands.digits), -exponent)
    return round_places(typed, places) == round_places(result.value, places)


def _order(left: Value, right: Value) -> int:
    return int(as_decimal(left).compare(as_decimal(right)))


def _same(tex: str, *others: str) -> bool:
    return _bare(tex) in map(_bare, others)


@lru_cache(maxsize=4096)
def _bare(tex: str) -> str:
    for ignored in (r"\,", r"\times", "{", "}", " "):
        tex = tex.replace(ignored, "")
    return tex
