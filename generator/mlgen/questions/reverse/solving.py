"""Solving as by hand: undo each operation, and collect terms where the unknown occurs twice."""

from collections.abc import Callable
from contextlib import suppress

from mlgen.questions.reverse.equation import Equation, UnsuitedError
from mlgen.questions.reverse.polynomials import ONE, NotRationalError, Polynomial, as_ratio, minus
from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, num
from mlgen.solver.functions import exp, ln, sqrt
from mlgen.solver.work import Work

UNDO, COLLECT, ROOT = "undo", "collect", "root"
# From an operation's value: its one operand.
_INVERSES: dict[ops.Operation, Callable[[Num], Num]] = {
    ops.NEGATE: lambda value: -value,
    ops.EXP: ln,
    ops.LN: exp,
    ops.LOG2: lambda value: 2**value,
    ops.LOG10: lambda value: 10**value,
    ops.SQUARE_ROOT: lambda value: value**2,
    ops.SIGMOID: lambda value: ln(value / (1 - value)),
    ops.TANH: lambda value: ln((1 + value) / (1 - value)) / 2,
}
# From an operation's value and its other operand: the first operand, and the second.
_Inverse = Callable[[Num, Num], Num]
_INVERSES_OF_TWO: dict[ops.Operation, tuple[_Inverse, _Inverse]] = {
    ops.SUM: (Num.__sub__, Num.__sub__),
    ops.SUBTRACT: (Num.__add__, lambda value, other: other - value),
    ops.MULTIPLY: (Num.__truediv__, Num.__truediv__),
    ops.DIVIDE: (Num.__mul__, lambda value, other: other / value),
    ops.POWER: (
        lambda value, other: sqrt(value) if other.value == 2 else value ** (1 / other),
        lambda value, other: ln(value) / ln(other),
    ),
}
# A limit such as min(1, x) is not reached, since the target lies strictly between the ends.
_PASSING = (ops.WRITTEN, ops.MAXIMUM, ops.MINIMUM)


def solved(equation: Equation, target: Num, work: Work) -> Num:
    """The unknown's value, with the lines that lead to it on the work's sheet."""
    node, value = equation.result, target
    try:
        while node is not equation.unknown:
            holding = [each for each in node.operands if equation.holds(each)]
            if len(holding) > 1:
                node, value = _collected(equation, node, value, work)
            elif node.operation in _PASSING:
                node = holding[0]
            else:
                inverse = _undone(equation, node, value)
                node, value = holding[0], work.step(UNDO, equation.tex(holding[0]), inverse)
    except (ArithmeticError, ValueError):
        raise UnsuitedError("no value of the unknown gives the result") from None
    return value


def _undone(equation: Equation, node: Num, value: Num) -> Num:
    if node.operation in _INVERSES:
        return _INVERSES[node.operation](value)
    if node.operation not in _INVERSES_OF_TWO:
        raise UnsuitedError("the result passes through a function that cannot be undone by hand")
    place = int(equation.holds(node.operands[1]))
    inverse = _INVERSES_OF_TWO[node.operation][place](value, node.operands[1 - place])
    is_even_power = node.operation is ops.POWER and not place and node.operands[1].value % 2 == 0
    return -inverse if is_even_power and equation.sign_of(node.operands[0]) < 0 else inverse


def _collected(equation: Equation, node: Num, value: Num, work: Work) -> tuple[Num, Num]:
    """A simpler expression that holds the unknown, and its value."""
    inner, top, bottom = _ratio(equation, node)

    def tree(coefficients: Polynomial) -> Num:
        powers = (ONE, inner, equation.applied(ops.POWER, inner, num(2)))
        terms = [
            equation.applied(ops.MULTIPLY, each, power) if equation.holds(power) else each
            for each, power in zip(coefficients, powers, strict=False)
        ]
        return equation.applied(ops.SUM, *reversed(terms))

    above, below = tree(top), tree(bottom)
    whole = equation.applied(ops.DIVIDE, above, below) if bottom[1:] else above
    work.derive(COLLECT, f"{equation.tex(whole)} = %s", value)
    if sum(bool(each.value) for each in (*top[1:], *bottom[1:])) == 1:
        return whole, value
    gap = [*map(equation.worked_out, minus(top, [value * each for each in bottom]))]
    least, most = equation.at_ends(inner)
    if len(gap) == 3 and not gap[0].value and least * most > 0:  # the root 0 is out of range
        work.derive(COLLECT, f"{equation.tex(tree(gap))} = 0")
        gap = gap[1:]
    if len(gap) == 2:
        term, rest = equation.applied(ops.MULTIPLY, gap[1], inner), equation.worked_out(-gap[0])
        work.derive(COLLECT, f"{equation.tex(term)} = %s", rest)
        return term, rest
    work.derive(COLLECT, f"{equation.tex(tree(gap))} = 0")
    c, b, a = gap
    roots = [(-b + sqrt(b**2 - 4 * a * c)) / (2 * a), (-b - sqrt(b**2 - 4 * a * c)) / (2 * a)]
    nearer = min(roots, key=lambda root: max(least - root.value, root.value - most))
    return inner, work.step(ROOT, equation.tex(inner), nearer)


def _ratio(equation: Equation, node: Num) -> tuple[Num, Polynomial, Polynomial]:
    """The largest inner expression in which the node is at most a quadratic over a quadratic."""
    for inner in filter(equation.holds, node.nodes()[1:]):
        with suppress(NotRationalError):
            top, bottom = as_ratio(node, inner, equation.holds)
            if 1 < max(len(top), len(bottom)) <= 3:
                return inner, top, bottom
    raise UnsuitedError("the equation is neither linear nor quadratic, and cannot be undone")
