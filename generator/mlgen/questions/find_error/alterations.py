"""Errors of method that any traced expression allows, for a line with no slip of the family's."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mlgen.questions.find_error.expressions import Expression, parts_of, rewritten, shape, terms_of
from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, apply
from mlgen.solver.functions import average, total
from mlgen.solver.matrix import Matrix

# Students make these less often than the others.
UNLIKELY = {"added", "subtracted", "multiplied", "divided", "one_fewer", "averaged", "mixed_up"}
UNLIKELY |= {"unscaled", "scaled"}
# Letters for a spread, which students square when they should not.
_SPREADS = (r"\sigma", r"\ell", r"\tau")
_ONLY_OF_THE_WHOLE, _ONLY_OF_A_PART = {"averaged", "divided", "multiplied"}, {"absolute_for_square"}
_LEFT_OUT = {
    ops.SQUARE_ROOT: "lost_root",
    ops.NEGATE: "lost_minus",
    ops.ABSOLUTE: "lost_absolute",
    ops.LN: "lost_function",
    ops.LOG2: "lost_function",
    ops.TANH: "lost_function",
}
_CONFUSED = {
    ops.LN: ("wrong_base", ops.LOG10),
    ops.LOG2: ("wrong_base", ops.LN),
    ops.CEILING: ("wrong_rounding", ops.FLOOR),
    ops.FLOOR: ("wrong_rounding", ops.CEILING),
    ops.MAXIMUM: ("wrong_extreme", ops.MINIMUM),
    ops.MINIMUM: ("wrong_extreme", ops.MAXIMUM),
    ops.NORMAL_CDF: ("wrong_function", ops.NORMAL_DENSITY),
    ops.NORMAL_DENSITY: ("wrong_function", ops.NORMAL_CDF),
    ops.TANH: ("wrong_function", ops.SIGMOID),
    ops.SIGMOID: ("wrong_function", ops.TANH),
}
# Each error's name, which is that of its phrase, and how to make it. A name may come twice.
Ways = Iterator[tuple[str, Callable[[], Expression]]]


class Alteration(NamedTuple):
    name: str
    # What stands in place of a part of an expression, if anything does.
    instead: Callable[[Expression], Expression | None]
    # The quantities that its phrase names.
    quantities: tuple[Num, ...] = ()

    def of(self, expression: Expression) -> Expression:
        altered: Expression = rewritten(expression, self.instead)
        return altered


def wrong_methods(expression: Expression) -> Iterator[Alteration]:
    """Each alters every part of one shape, so that like terms and like steps stay alike."""
    for outline, part in {shape(each): each for each in parts_of(expression)}.items():
        names = [name for name, _ in _ways(part)]
        for place, name in enumerate(names):
            if name not in (_ONLY_OF_A_PART if part is expression else _ONLY_OF_THE_WHOLE):
                yield _wherever(outline, name, names[:place].count(name))


def _wherever(outline: str, name: str, place: int) -> Alteration:
    def instead(part: Expression) -> Expression | None:
        ways = [make for each, make in _ways(part) if each == name and shape(part) == outline]
        return ways[place]() if ways[place:] else None

    return Alteration(name, instead)


def _ways(part: Expression) -> Ways:
    if isinstance(part, Matrix):
        yield from _of_matrix(part)
    elif part.operation in (ops.SUM, ops.SUBTRACT):
        yield from _of_sum(part) if part.operation is ops.SUM else _of_difference(*part.operands)
    elif part.operation in ops.PRODUCTS:
        yield from _of_product(part.operation, *part.operands)
    elif part.operation:
        yield from _of_function(part, part.operation, part.operands[0])


def _of_sum(part: Num) -> Ways:
    terms = terms_of(part)
    shapes = [*map(shape, terms)]
    if len(terms) > 1 and len({*shapes}) == 1 and part.note:
        yield "averaged", lambda: average(terms)
    for n, term in enumerate(terms):
        if len(terms) > 1 and (shapes.count(shapes[n]) == 1 or (len(terms) == 2 and _is_one(term))):
            yield "lost_term", partial(_sum_of, terms[:n] + terms[n + 1 :])
    is_unlike = len(terms) == 2 and letter_of(terms[0]) != letter_of(terms[1])
    is_unlike |= len(terms) > 1 and shapes.count(shapes[-1]) == 1
    if is_unlike and not isinstance(part.value, int):  # nobody subtracts one count from a total
        yield "subtracted", lambda: _sum_of(terms[:-1]) - terms[-1]


def _of_difference(left: Num, right: Num) -> Ways:
    if _is_one(left):
        yield "lost_complement", lambda: right
        return
    if left.operation or right.operation or _is_constant(right):
        yield "added", lambda: left + right
    if right.operation or _is_constant(right) or isinstance(right.value, int):
        yield "lost_term", lambda: left
    if shape(left) == shape(right) or right.symbol:
        yield "reversed", lambda: right - left


def _of_product(operation: ops.Operation, left: Num, right: Num) -> Ways:
    if operation is ops.MULTIPLY:
        lost, kept = (left, right) if _is_coefficient(left) else (right, left)
        if _is_coefficient(lost) and not (_is_constant(kept) or _is_constant(right)):
            yield "lost_factor", lambda: kept
        if left.symbol and right.symbol and letter_of(left) != letter_of(right):
            yield "divided", lambda: left / right
    else:
        yield "lost_divisor", lambda: left
        is_mean = left.operation is ops.SUM or (letter_of(left), letter_of(right)) == ("S", "n")
        if is_mean and isinstance(right.value, int) and right.value > 2:
            yield "one_fewer", lambda: left / (right - 1)
        if shape(left) == shape(right) and not (_is_constant(left) or _is_constant(right)):
            yield "inverted", lambda: right / left
            yield "multiplied", lambda: left * right
    if letter_of(right) in _SPREADS and not isinstance(left.value, int) and "^" not in _tex(right):
        yield "extra_square", lambda: apply(operation, left, right**2)


def _of_function(part: Num, operation: ops.Operation, inner: Num) -> Ways:
    if operation in _LEFT_OUT:
        yield _LEFT_OUT[operation], lambda: inner
    if operation in _CONFUSED:
        name, other = _CONFUSED[operation]
        yield name, lambda: apply(other, *part.operands)
    if operation is ops.NORMAL_CDF:
        yield "wrong_tail", lambda: 1 - part
    if operation in (ops.EXP, ops.SIGMOID) and inner.operation is not ops.NEGATE:
        yield "extra_minus", lambda: apply(operation, -inner)
    if operation is ops.POWER:
        power = part.operands[1]
        is_square = _is_constant(power) and power.value == 2
        yield "lost_square" if is_square else "lost_power", lambda: inner
        if is_square and (inner.operation is ops.SUBTRACT or inner.key):
            yield "absolute_for_square", lambda: abs(inner)
        if not is_square:
            yield "power_as_factor", lambda: power * inner


def _of_matrix(part: Matrix) -> Ways:
    match part.operation, part.operands:
        case "+", (Matrix() as left, Matrix() as right):
            yield "subtracted", lambda: left - right
        case "-", (Matrix() as left, Matrix() as right):
            yield "added", lambda: left + right
            if shape(left) == shape(right):
                yield "reversed", lambda: right - left
        case "*", (Num() as factor, Matrix() as inner) if _is_coefficient(factor):
            yield "lost_factor", lambda: inner
        case "/", (Matrix() as inner, Num() as divisor):
            yield "lost_divisor", lambda: inner
            yield "multiplied", lambda: inner * divisor
        case "negate", (inner,):
            yield "lost_minus", lambda: inner
        case "@", (Matrix() as left, Matrix() as right) if left.cells.shape == (len(right),) * 2:
            if left.operation == "transpose":
                yield "lost_transpose", lambda: left.T @ right
            elif not left.operation:
                yield "extra_transpose", lambda: left.T @ right


def _is_constant(node: Num) -> bool:
    """A formula's own number, as against a given or an earlier result."""
    return not (node.symbol or node.operation)


def _is_one(node: Num) -> bool:
    return _is_constant(node) and node.value == 1


def _is_coefficient(factor: Num) -> bool:
    """As against the data or the results that it multiplies, which nobody forgets."""
    leaves = [each for each in factor.nodes() if not each.operation]
    is_data = any(x.key or (x.symbol and x.symbol.in_series) or not x.value for x in leaves)
    return not is_data and len(leaves) <= 2


def _tex(node: Num) -> str:
    return node.symbol.tex if node.symbol else ""


def letter_of(node: Num) -> str:
    bare = re.sub(r"\\(hat|bar|tilde|mathrm|text)\b|[{ ]", "", _tex(node))
    return re.split(r"(?<=.)[^A-Za-z]", bare)[0]


def _sum_of(terms: Sequence[Num]) -> Num:
    return total(terms) if terms[1:] else terms[0]
