import math
from bisect import bisect_left
from typing import Any

import numpy as np
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    def risk(hypotheses: int, n: int, epsilon: float) -> float:
        return 2 * hypotheses * math.exp(-2 * n * epsilon**2)

    def least_n(hypotheses: int) -> int:
        epsilon = float(g.epsilon)
        return bisect_left(
            range(10**9), True, key=lambda n: risk(hypotheses, n, epsilon) <= g.delta
        )

    # The VC dimension of the signs of a space of functions is that space's dimension.
    features = np.random.default_rng(0).normal(size=(2 * g.dimension + 2, g.dimension))
    if g.hypothesis_class == "affine-halfspaces":
        features = np.column_stack([features, np.ones(len(features))])
    return {
        "n": least_n(g.hypotheses),
        "epsilon_at_fixed_n": brentq(lambda e: risk(g.hypotheses, g.fixed_n, e) - g.delta, 0, 10),
        "larger_n": least_n(g.larger_hypotheses or 10 * g.hypotheses),
        "vc_dimension": np.linalg.matrix_rank(features),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    meets_aim = step["epsilon_at_fixed_n"] <= g.epsilon
    return {
        "a larger class needs more examples": step["larger_n"] > step["n"],
        "the fixed sample meets the aim just if it reaches n": meets_aim
        == (g.fixed_n >= step["n"]),
    }
