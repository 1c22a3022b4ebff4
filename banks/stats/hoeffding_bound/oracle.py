from bisect import bisect_left
from typing import Any

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import bernoulli, binom

from .family import Given

# No error of 0 or 1 varies more than a fair coin.
_LARGEST_VARIANCE = bernoulli.var(0.5)


def expected(g: Given) -> dict[str, Any]:
    """Derives the bound numerically by Chernoff's method, and inverts it by search."""
    at_aim = _tail_factor(float(g.epsilon))

    def excess_risk(hypotheses: int, n: int, factor: float) -> float:
        too_high = too_low = factor**n
        return hypotheses * (too_high + too_low) - float(g.delta)

    def least_n(hypotheses: int) -> int:
        return bisect_left(
            range(10**9), True, key=lambda n: excess_risk(hypotheses, n, at_aim) <= 0
        )

    needed = brentq(lambda factor: excess_risk(g.hypotheses, g.fixed_n, factor), 0, 1, xtol=1e-15)

    # The VC dimension of the signs of a space of functions is that space's dimension.
    features = np.random.default_rng(0).normal(size=(2 * g.dimension + 2, g.dimension))
    if g.hypothesis_class == "affine-halfspaces":
        features = np.column_stack([features, np.ones(len(features))])
    return {
        "n": least_n(g.hypotheses),
        "epsilon_at_fixed_n": brentq(lambda e: _tail_factor(e) - needed, 0, 1, xtol=1e-9),
        "larger_n": least_n(g.larger_hypotheses or 10 * g.hypotheses),
        "vc_dimension": np.linalg.matrix_rank(features),
    }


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
