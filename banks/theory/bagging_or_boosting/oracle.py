from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import brentq

from .family import Given

# Equally likely signs of a fit's deviation and of the noise.
SIGNS = np.array(list(product((-1, 1), repeat=2)))


def expected(g: Given) -> dict[str, Any]:
    pairs = _learners(g)
    found = _bagged(g, pairs) | {"squared_biases": [b**2 for b, _ in pairs]}
    # How much more it would gain to lose all the variance than to lose all the bias.
    leads = np.array([_error(g, 0, v) - _error(g, b, 0) for b, v in pairs])
    if np.isclose(leads, 0).any():
        return found
    return found | {"methods": np.where(leads > 0, "bagging", "boosting").tolist()}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "independent":
        return expected(replace(g, correlation=Fraction(0)))
    if slip == "bias-averaged":
        return _bagged(g, [(0, b**2 + v) for b, v in _learners(g)])
    if slip == "noise-as-bias":
        noiseless = replace(g, noise_variance=Fraction(0))
        return {"squared_biases": expected(noiseless)["squared_biases"]}
    swap = {"bagging": "boosting", "boosting": "bagging"}
    return {"methods": [swap[each] for each in expected(g)["methods"]]}


def _learners(g: Given) -> list[tuple[float, float]]:
    """The bias and the variance of each."""
    rows = np.array([g.errors, g.variances], float).T
    return [(_bias(g, error, variance), variance) for error, variance in rows]


def _bagged(g: Given, pairs: list[tuple[float, float]]) -> dict[str, Any]:
    # The error is linear in 1 / M, so two sizes fix its limit.
    floor = 2 * _averaged(g, *pairs[0], 2) - _averaged(g, *pairs[0], 1)
    return {
        "bagged_errors": [_averaged(g, *pair, g.members) for pair in pairs],
        "floor": floor,
        "reaches_target": bool(floor < g.target - 1e-7),
    }


def _error(g: Given, bias: float, variance: float) -> float:
    return float(np.mean((bias + SIGNS @ np.sqrt([variance, float(g.noise_variance)])) ** 2))


def _bias(g: Given, error: float, variance: float) -> float:
    if np.isclose(_error(g, 0, variance), error):
        return 0
    return float(brentq(lambda bias: _error(g, bias, variance) - error, 0, error + 1))


def _averaged(g: Given, bias: float, variance: float, members: int) -> float:
    covariances = variance * np.where(np.eye(members), 1, float(g.correlation))
    return _error(g, bias, covariances.mean())


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "averaging never hurts or passes its limit": step["floor"]
        <= step["bagged_errors"][0]
        <= g.errors[0]
    }
