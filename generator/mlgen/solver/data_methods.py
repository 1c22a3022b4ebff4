"""What several families with a data set need: a linear fit, and the reading of a test."""

from typing import NamedTuple

import numpy as np

from mlgen.solver.data_sets import Array
from mlgen.solver.draws import Draw
from mlgen.solver.expression import Num
from mlgen.solver.sheet_entries import Decision
from mlgen.solver.work import Work

# A statistic within this share of its limit is a close call.
_CLOSE = 0.03


class LinearFit(NamedTuple):
    # The intercept comes first.
    coefficients: Array
    errors: Array
    residuals: Array
    leverages: Array
    r_squared: float


def linear_fit(outcome: Array, *predictors: Array, intercept: bool = True) -> LinearFit:
    """Ordinary least squares, with the usual standard errors."""
    design = np.column_stack([*[np.ones(len(outcome))] * intercept, *predictors])
    inverse = np.linalg.pinv(design)
    coefficients = inverse @ outcome
    residuals = outcome - design @ coefficients
    squares = residuals @ residuals
    errors = np.sqrt((inverse**2).sum(1) * squares / (len(outcome) - len(coefficients)))
    r_squared = 1 - squares / (len(outcome) * outcome.var())
    return LinearFit(coefficients, errors, residuals, (design * inverse.T).sum(1), r_squared)


def is_clearly_above(work: Work, value: Num | float, limit: Num | float) -> bool:
    """Whether the value is above the limit. If it is a close call, mlgen draws again."""
    gap = float(value) - float(limit)
    work.require(abs(gap) > _CLOSE * abs(float(limit)), "a result is too near its limit")
    return gap > 0


def drawn_effect(random: Draw) -> float:
    """In standard errors. A 5% test finds it higher, lower or unclear equally often."""
    low, high = (0.6, 1.8) if random.chance(1 / 3) else (2.15, 3.6)
    return random.sign() * random.arrays.uniform(low, high)


def direction_shown(work: Work, name: str, effect: Num | float, is_shown: bool) -> Decision:
    """The decision `higher`, `lower` or `unclear`."""
    shown = "higher" if float(effect) > 0 else "lower"
    return work.decide(name, shown if is_shown else "unclear", ("higher", "lower", "unclear"))
