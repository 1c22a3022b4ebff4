"""Whether two expressions have the same value all over their symbols' domain.

Each value carries a bound on its floating-point error. So the comparison is as sharp as floats
allow, and a point at which digits cancel or overflow is passed over instead of misjudged.
templates/practice/comparing.js follows this.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlgen.expressions.parsing import parsed
from mlgen.expressions.printing import shape
from mlgen.expressions.records import ExpressionRules, Symbol
from mlgen.expressions.tokens import UnreadableError
from mlgen.expressions.tree import Tree

Floats = NDArray[np.float64]
Symbols = tuple[Symbol, ...]
# "near" is within the rounding of a decimal; "unsure" agrees wherever it has a value.
Likeness = Literal["same", "unsure", "near", "different"]

POINTS, FEWEST_POINTS = 40, 10
ROUNDING, HEADROOM, SHARP, NEAR = 1e-15, 100, 1e-9, 0.01
# A range with no end is tried this far, and most densely near its start or 0.
_REACH, _CLOSEST = 20, 0.05
KEEPS_WHOLE = ("+", "-", "*", "minus")
_OPERATIONS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "minus": np.negative,
    "ln": np.log,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
}


class Values(NamedTuple):
    """At each point. A value is NaN if there is none; an error is infinite if digits are lost."""

    value: Floats
    error: Floats


def is_answer(text: str, answer: str, rules: ExpressionRules) -> bool:
    """Of two printed expressions. The first may be another question's, with other symbols."""
    try:
        tree = parsed(text, rules.names)
    except UnreadableError:
        return False
    is_copy = shape(text) in map(shape, rules.printed)
    return not is_copy and likeness(parsed(answer, rules.names), tree, rules.symbols) == "same"


@lru_cache(maxsize=4096)
def likeness(wanted: Tree, found: Tree, symbols: Symbols) -> Likeness:
    key, other = values_of(wanted, symbols), values_of(found, symbols)
    has_key = np.isfinite(key.error)
    gap, error = abs(key.value - other.value), key.error + other.error
    size = abs(key.value)
    if (gap > HEADROOM * error).any():
        return "near" if 2 * (gap <= NEAR * size).sum() > has_key.sum() else "different"
    sizes = np.sort(size[has_key])
    usual = (sizes[len(sizes) // 2] if len(sizes) else 0) or 1
    is_enough = (error <= SHARP * (size + usual)).sum() >= FEWEST_POINTS
    return "same" if is_enough and not np.isnan(other.value[has_key]).any() else "unsure"


@lru_cache(maxsize=4096)
def values_of(tree: Tree, symbols: Symbols) -> Values:
    if tree[0] == "number":
        return _given(np.full(POINTS, float(tree[1])))
    if tree[0] == "symbol":
        if not (symbol := next((each for each in symbols if each.name == tree[1]), None)):
            return _given(np.full(POINTS, {"e": math.e, "pi": math.pi}[tree[1]]))
        if symbol.means:
            return values_of(parsed(symbol.means, tuple(x.name for x in symbols)), symbols)
        return _given(np.array(points_of(symbol), dtype=float))
    with np.errstate(all="ignore"):
        return _applied(tree[0], [values_of(each, symbols) for each in tree[1:]])


def points_of(symbol: Symbol) -> list[float]:
    """One from each fortieth of its domain, in an order of its own. They never change."""
    random = Random(symbol.name).random
    shares = [(place + 0.1 + 0.8 * random()) / POINTS for place in range(POINTS)]
    return [_point(symbol, share) for share in sorted(shares, key=lambda _: random())]


def _point(symbol: Symbol, share: float) -> float:
    low, high = symbol.low, symbol.high
    if symbol.values:
        return symbol.values[int(share * len(symbol.values))]
    if low is None:
        point = math.sinh(math.asinh(_REACH) * (2 * share - 1))
    elif high is not None:
        point = low + share * (high - low + symbol.is_whole)
    elif symbol.is_whole:
        point = low + _REACH**share - 1
    else:
        point = low + _CLOSEST * (_REACH / _CLOSEST) ** share
    return math.floor(point) if symbol.is_whole else point


def _given(value: Floats) -> Values:
    is_finite = np.isfinite(value)
    error = np.where(_is_whole(value), 0, ROUNDING * abs(value))
    return Values(np.where(is_finite, value, 1), error)


def _is_whole(value: Floats) -> NDArray[np.bool_]:
    """Such a number has no error, so it can be the power of a negative one."""
    return np.asarray((value == np.floor(value)) & (abs(value) < 1e9))


def _applied(name: str, inputs: list[Values]) -> Values:
    operation, values = _OPERATIONS.get(name) or getattr(np, name), [x.value for x in inputs]
    value, error = operation(*values), np.zeros(POINTS)
    for place, each in enumerate(inputs):
        moved = [*values[:place], each.value + each.error, *values[place + 1 :]]
        error += abs(operation(*moved) - value)
    carried = sum(each.error for each in inputs)
    is_exact = (carried == 0) & _is_whole(value) & (name in KEEPS_WHOLE)
    error += np.where(is_exact, 0, ROUNDING * abs(value) + 1e-300)
    # A right answer may come to 0/0 at one whole number, so that point is only passed over.
    has_none = np.isnan(sum(values)) | (np.isnan(value) & np.isfinite(carried) & (name != "/"))
    is_lost = has_none | ~np.isfinite(error + carried)
    value = np.where(has_none, np.nan, np.where(is_lost, 1, value))
    return Values(value, np.where(is_lost, np.inf, error))
