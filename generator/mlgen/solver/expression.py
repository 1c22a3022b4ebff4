"""Num: a number that remembers how it was computed."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from mlgen.solver import operations as ops
from mlgen.solver.numbers import Value

# A step's name, which use of that name it is, and which cell of a matrix.
StepKey = tuple[str, int, int]

_Operator = Callable[["Num", "Scalar"], "Num"]

# While a solver runs, every comparison is noted, to see whether rounding could flip it.
comparisons: ContextVar[list[tuple[Num, Num]] | None] = ContextVar("comparisons", default=None)


class Symbol(NamedTuple):
    """TeX for a named quantity. In one of a series, `#` stands for its index."""

    template: str
    position: int = 0
    label: str = ""

    @property
    def tex(self) -> str:
        return self.with_index(self.label) if "#" in self.template else self.template

    @property
    def in_series(self) -> bool:
        return "#" in self.template

    def with_index(self, index: str) -> str:
        return self.template.replace("_#", "_{#}").replace("#", index)


def _operators(operation: ops.Operation) -> tuple[_Operator, _Operator]:
    """A Num's methods for when it stands on the left, and on the right."""

    def forward(left: Num, right: Scalar) -> Num:
        if not isinstance(right, Num):
            if type(right) not in _SCALAR_TYPES:
                return NotImplemented  # type: ignore[no-any-return]  # lets a Matrix take its turn
            right = Num(right)
        return Num(_finite(operation.compute(left.value, right.value)), operation, (left, right))

    return forward, lambda right, left: forward(num(left), right)


@dataclass(slots=True, eq=False)
class Num:
    """A leaf (a constant, given or finished step), or an operation on other Nums."""

    value: Value
    operation: ops.Operation | None = None
    operands: tuple[Num, ...] = ()
    symbol: Symbol | None = None
    form: Literal["given", "decimal", "fraction"] = "given"
    key: StepKey | None = None
    # How far honest rounding can move a leaf.
    error: float = 0.0
    # The index range of a sum, or the TeX that stands for a written expression.
    note: str = ""
    # Other ways to the same value, whose rounding the accepted range must cover.
    routes: tuple[Num, ...] = ()

    __add__, __radd__ = _operators(ops.SUM)
    __sub__, __rsub__ = _operators(ops.SUBTRACT)
    __mul__, __rmul__ = _operators(ops.MULTIPLY)
    __truediv__, __rtruediv__ = _operators(ops.DIVIDE)
    __pow__, __rpow__ = _operators(ops.POWER)

    def __neg__(self) -> Num:
        return apply(ops.NEGATE, self)

    def __abs__(self) -> Num:
        return apply(ops.ABSOLUTE, self)

    def __lt__(self, other: Scalar) -> bool:
        return self._order(other) < 0

    def __le__(self, other: Scalar) -> bool:
        return self._order(other) <= 0

    def __gt__(self, other: Scalar) -> bool:
        return self._order(other) > 0

    def __ge__(self, other: Scalar) -> bool:
        return self._order(other) >= 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Num | int | Fraction | float) and self._order(other) == 0

    __hash__ = None  # type: ignore[assignment]

    def __bool__(self) -> bool:
        return self != 0

    def __float__(self) -> float:
        return float(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __repr__(self) -> str:
        return f"Num({self.value})"

    def _order(self, other: Scalar) -> int:
        right = num(other)
        if (noted := comparisons.get()) is not None:
            noted.append((self, right))
        # Roots that cancel, as in s / sqrt(k), miss an exact value by a float's last digit or two.
        is_mixed = isinstance(self.value, float) != isinstance(right.value, float)
        if is_mixed and math.isclose(self.value, right.value, rel_tol=1e-15):
            return 0
        return (self.value > right.value) - (self.value < right.value)

    def nodes(self) -> list[Num]:
        """This expression and all within it, down to the leaves."""
        found = [self]
        for node in found:
            found += node.operands
        return found

    def factors(self, divides: bool = False) -> list[tuple[Num, bool]]:
        """All that a run of products and quotients is made of, each with whether it divides."""
        if self.operation not in ops.PRODUCTS:
            return [(self, divides)]
        left, right = self.operands
        return left.factors(divides) + right.factors(divides != (self.operation is ops.DIVIDE))

    def evaluate(self, leaf_value: Callable[[Num], Value]) -> Value:
        """Compute the expression again with other values at its leaves."""
        if self.operation is None:
            return leaf_value(self)
        return self.operation.compute(*[each.evaluate(leaf_value) for each in self.operands])


Scalar = Num | Value
_SCALAR_TYPES = frozenset({Num, int, Fraction, float})


def num(value: Scalar) -> Num:
    """Make a plain number a Num, so that arithmetic on it is printed."""
    if isinstance(value, Num):
        return value
    if type(value) not in _SCALAR_TYPES:
        raise TypeError(f"expected an int, Fraction or float, not {type(value).__name__}")
    return Num(value)


def apply(operation: ops.Operation, *operands: Scalar, note: str = "") -> Num:
    nums = tuple(map(num, operands))
    value = operation.compute(*[each.value for each in nums])
    return Num(_finite(value), operation, nums, note=note)


def _finite(value: Value) -> Value:
    if isinstance(value, float) and not math.isfinite(value):
        raise OverflowError("the result is too large")
    return value
