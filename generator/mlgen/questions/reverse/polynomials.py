"""An expression as one polynomial over another, with coefficients that stay traced."""

from collections.abc import Callable
from functools import reduce
from itertools import zip_longest

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num

# The constant comes first.
Polynomial = list[Num]
Ratio = tuple[Polynomial, Polynomial]
ZERO, ONE = Num(0), Num(1)


class NotRationalError(Exception):
    """The unknown also occurs outside the variable, or within some other function."""


def as_ratio(node: Num, variable: Num, holds_unknown: Callable[[Num], bool]) -> Ratio:
    """A denominator that is only a number is divided out."""
    if node is variable:
        return [ZERO, ONE], [ONE]
    if not holds_unknown(node):
        return [node], [ONE]
    ratios = [as_ratio(each, variable, holds_unknown) for each in node.operands]
    match node.operation, ratios:
        case ops.WRITTEN, [only]:
            return only
        case ops.NEGATE, [(top, bottom)]:
            return minus([], top), bottom
        case ops.SUM, _:
            return reduce(_added, ratios)
        case ops.SUBTRACT, [first, (top, bottom)]:
            return _added(first, (minus([], top), bottom))
        case ops.MULTIPLY, [first, second]:
            return _multiplied(first, second)
        case ops.DIVIDE, [first, (top, bottom)]:
            return _multiplied(first, (bottom, top))
        case ops.POWER, [base, _] if not holds_unknown(n := node.operands[1]) and n.value == 2:
            return _multiplied(base, base)
    raise NotRationalError


def minus(first: Polynomial, second: Polynomial) -> Polynomial:
    return _plus(first, [-each for each in second])


def _added(first: Ratio, second: Ratio) -> Ratio:
    (a, b), (c, d) = first, second
    if _same(b, d):
        return _plus(a, c), b
    return _plus(_times(a, d), _times(c, b)), _times(b, d)


def _multiplied(first: Ratio, second: Ratio) -> Ratio:
    (a, b), (c, d) = first, second
    top, bottom = (a, d) if _same(b, c) else (_times(a, c), _times(b, d))
    if bottom[1:] or bottom[0] is ONE:
        return top, bottom
    return [each / bottom[0] for each in top], [ONE]


def _same(first: Polynomial, second: Polynomial) -> bool:
    return [each.value for each in first] == [each.value for each in second]


def _plus(first: Polynomial, second: Polynomial) -> Polynomial:
    pairs = zip_longest(first, second, fillvalue=ZERO)
    terms = [a + b if a.value and b.value else a if a.value else b for a, b in pairs]
    while terms[1:] and not terms[-1].value:
        terms.pop()
    return terms


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    rows = (
        [ZERO] * power + [a if b is ONE else b if a is ONE else a * b for b in second]
        for power, a in enumerate(first)
    )
    return reduce(_plus, rows)
