from bisect import bisect_left
from typing import Any

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import bernoulli, binom

from .family import Given

# No error of 0 or 1 varies more than a fair coin.
_LARGEST_VARIANCE = bernoulli.var(0.5)


def expected(g: Given) -> dict[str, Any]:
    has_bias = g.hypothesis_class == "affine-halfspaces"
    return _inverted(g, float(g.epsilon)) | {"vc_dimension": _vc_dimension(g, has_bias)}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "bias-miscounted":
        return {"vc_dimension": _vc_dimension(g, g.hypothesis_class != "affine-halfspaces")}
    if slip == "one-sided":
        return _inverted(g, float(g.epsilon), tails=1)
    if slip == "epsilon-not-squared":
        return _inverted(g, np.sqrt(float(g.epsilon)))
    right = _inverted(g, float(g.epsilon))
    if slip == "no-root":
        return {"epsilon_at_fixed_n": right["epsilon_at_fixed_n"] ** 2}
    return {"larger_n": np.ceil(right["n"] * _larger(g) / g.hypotheses)}


def _inverted(g: Given, epsilon: float, tails: int = 2) -> dict[str, Any]:
    """Derives the bound numerically by Chernoff's method, and inverts it by search."""
    at_aim = _tail_factor(epsilon)

    def excess_risk(hypotheses: int, n: int, factor: float) -> float:
        return hypotheses * tails * factor**n - float(g.delta)

    def least_n(hypotheses: int) -> int:
        return bisect_left(
            range(10**9), True, key=lambda n: excess_risk(hypotheses, n, at_aim) <= 0
        )

    needed = brentq(lambda factor: excess_risk(g.hypotheses, g.fixed_n, factor), 0, 1, xtol=1e-15)
    n, larger_n = least_n(g.hypotheses), least_n(_larger(g))
    return {
        "n": n,
        "epsilon_at_fixed_n": brentq(lambda e: _tail_factor(e) - needed, 0, 5, xtol=1e-9),
        "larger_n": larger_n,
        "n_increase": larger_n - n,
    }


def _larger(g: Given) -> int:
    return g.larger_hypotheses or 10 * g.hypotheses


def _vc_dimension(g: Given, has_bias: bool) -> Any:
    """The VC dimension of the signs of a space of functions is that space's dimension."""
    features = np.random.default_rng(0).normal(size=(2 * g.dimension + 2, g.dimension))
    if has_bias:
        features = np.column_stack([features, np.ones(len(features))])
    return np.linalg.matrix_rank(features)


def _tail_factor(epsilon: float) -> float:
    """What each example multiplies the bound on one tail by, at the best exponent t.

    By Hoeffding's lemma, an error's log moment generating function is at most a normal one's."""
    best = minimize_scalar(lambda t: _LARGEST_VARIANCE * t**2 / 2 - t * epsilon)
    return float(np.exp(best.fun))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    meets_aim = step["epsilon_at_fixed_n"] <= g.epsilon
    one_tail = binom.cdf(float(step["n"] * (0.5 - g.epsilon)), step["n"], 0.5)
    return {
        "n is enough for fair coins, by their exact tails": 2 * g.hypotheses * one_tail <= g.delta,
        "a larger class needs more examples": step["larger_n"] > step["n"],
        "the fixed sample meets the aim just if it reaches n": meets_aim
        == (g.fixed_n >= step["n"]),
    }
