from bisect import bisect_left
from typing import Any

import numpy as np

from .family import Given

_MOST_TREES = 512


def expected(g: Given) -> dict[str, Any]:
    first = float(g.tree_variance), float(g.correlation)
    new = _variance(float(g.new_tree_variance or 0), float(g.new_correlation or 0), g.trees)
    # The variance is linear in 1/B, so two sizes extrapolate to the limit.
    floor = 2 * _variance(*first, 16) - _variance(*first, 8)
    # A variance exactly on the margin will do, which floats get wrong without this nudge.
    target = floor * (1 + float(g.margin)) * (1 + 1e-10)
    sizes = range(1, _MOST_TREES)
    enough = bisect_left(sizes, True, key=lambda size: _variance(*first, size) <= target)
    return {
        "variance": _variance(*first, g.trees),
        "floor": floor,
        "trees_needed": sizes[enough],
        "new_variance": new,
        "can_catch_up": floor < new,
    }


def _variance(tree_variance: float, correlation: float, trees: int) -> float:
    covariance = np.full((trees, trees), correlation * tree_variance)
    np.fill_diagonal(covariance, tree_variance)
    weights = np.full(trees, 1 / trees)
    return float(weights @ covariance @ weights)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    between = step["floor"] < step["variance"] < g.tree_variance
    return {"the forest lies between its floor and one tree": between}
