from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import brentq

from .family import Given

# Equally likely signs of a fit's deviation and of the noise.
SIGNS = np.array(list(product((-1, 1), repeat=2)))


def expected(g: Given) -> dict[str, Any]:
    learners = np.array([g.errors, g.variances], float).T
    pairs = [(_bias(g, error, variance), variance) for error, variance in learners]
    # The error is linear in 1 / M, so two sizes fix its limit.
    floor = 2 * _averaged(g, *pairs[0], 2) - _averaged(g, *pairs[0], 1)
    return {
        "squared_biases": [b**2 for b, _ in pairs],
        "methods": [
            "bagging" if _error(g, b, 0) < _error(g, 0, v) else "boosting" for b, v in pairs
        ],
        "bagged_errors": [_averaged(g, *pair, g.members) for pair in pairs],
        "floor": floor,
        "reaches_target": bool(floor < g.target - 1e-7),
    }


def _error(g: Given, bias: float, variance: float) -> float:
    return float(np.mean((bias + SIGNS @ np.sqrt([variance, float(g.noise_variance)])) ** 2))


def _bias(g: Given, error: float, variance: float) -> float:
    return float(brentq(lambda bias: _error(g, bias, variance) - error, 0, error + 1))


def _averaged(g: Given, bias: float, variance: float, members: int) -> float:
    covariances = variance * np.where(np.eye(members), 1, float(g.correlation))
    return _error(g, bias, covariances.mean())


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "averaging helps, up to a limit": step["floor"] < step["bagged_errors"][0] < g.errors[0]
    }
