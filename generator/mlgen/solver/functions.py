"""The functions a solver may apply to a Num."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, Scalar, Symbol, apply, num


def total(terms: Iterable[Scalar], over: str = "") -> Num:
    r"""Add up the terms. With `over` (`i`, `i \in L`), the formula is written with a sigma."""
    listed = list(terms)
    if not listed:
        return num(0)
    result = apply(ops.SUM, *listed)
    result.note = over
    return result


def product(factors: Iterable[Scalar]) -> Num:
    listed = [num(factor) for factor in factors]
    return reduce(Num.__mul__, listed) if listed else num(1)


def written(tex: str, expression: Scalar) -> Num:
    """Stand `tex` for the expression in the formula. The numbers put in are shown in full."""
    result = apply(ops.WRITTEN, expression)
    result.note = tex
    return result


def sqrt(x: Scalar) -> Num:
    return apply(ops.SQUARE_ROOT, x)


def exp(x: Scalar) -> Num:
    return apply(ops.EXP, x)


def ln(x: Scalar) -> Num:
    return apply(ops.LN, x)


def log2(x: Scalar) -> Num:
    return apply(ops.LOG2, x)


def log10(x: Scalar) -> Num:
    return apply(ops.LOG10, x)


def tanh(x: Scalar) -> Num:
    return apply(ops.TANH, x)


def sigmoid(x: Scalar) -> Num:
    return apply(ops.SIGMOID, x)


def ceil(x: Scalar) -> Num:
    return apply(ops.CEILING, x)


def floor(x: Scalar) -> Num:
    return apply(ops.FLOOR, x)


def maximum(*values: Scalar) -> Num:
    return apply(ops.MAXIMUM, *values)


def minimum(*values: Scalar) -> Num:
    return apply(ops.MINIMUM, *values)


def argmax(values: Sequence[Num]) -> int:
    """The place of the first largest. As with any comparison, a close call is drawn again."""
    return max(range(len(values)), key=values.__getitem__)


def argmin(values: Sequence[Num]) -> int:
    return min(range(len(values)), key=values.__getitem__)


def choose(n: Scalar, k: Scalar) -> Num:
    return apply(ops.CHOOSE, n, k)


def normal_density(z: Scalar) -> Num:
    return apply(ops.NORMAL_DENSITY, z)


def normal_cdf(z: Scalar) -> Num:
    """Appends the normal table to the paper, and widens tolerances to accept reading it."""
    return apply(ops.NORMAL_CDF, z)


def normal_quantile(probability: Scalar) -> Num:
    """The statement must print the result; tolerances accept it at four decimals."""
    return apply(ops.NORMAL_QUANTILE, probability)


def chi_squared_critical(freedom: Scalar, upper_tail: Scalar) -> Num:
    """Appends the chi-squared table to the paper."""
    return apply(ops.CHI_SQUARED_CRITICAL, freedom, upper_tail)


def t_critical(freedom: Scalar, upper_tail: Scalar) -> Num:
    """Appends the table of Student's t to the paper."""
    return apply(ops.T_CRITICAL, freedom, upper_tail)


PI = Num(math.pi, symbol=Symbol(r"\pi"))
