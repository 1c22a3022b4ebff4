from bisect import bisect_left
from typing import Any

import numpy as np

from .family import Given

_MOST_TREES = 512


def expected(g: Given) -> dict[str, Any]:
    first, new = _forests(g)
    floor, new_variance = _floor(*first), _variance(*new, g.trees)
    return {
        "variance": _variance(*first, g.trees),
        "floor": floor,
        "trees_needed": _fewest_trees(g, floor * (1 + float(g.margin))),
        "new_variance": new_variance,
        "can_catch_up": floor < new_variance,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    first, new = _forests(g)
    if slip == "independent":
        return {"variance": _variance(first[0], 0, g.trees), "floor": _floor(first[0], 0)}
    if slip == "margin-of-tree":
        return {"trees_needed": _fewest_trees(g, _floor(*first) + float(g.margin) * first[0])}
    # The floor, and on top of it a whole forest of independent trees.
    both = [_floor(*each) + _variance(each[0], 0, g.trees) for each in (first, new)]
    return {"variance": both[0], "new_variance": both[1]}


def _forests(g: Given) -> list[tuple[float, float]]:
    """A tree's variance and the trees' correlation, in the first forest and the new one."""
    new = float(g.new_tree_variance or 0), float(g.new_correlation or 0)
    return [(float(g.tree_variance), float(g.correlation)), new]


def _floor(tree_variance: float, correlation: float) -> float:
    """The variance is linear in 1/B, so two sizes extrapolate to the limit."""
    return 2 * _variance(tree_variance, correlation, 16) - _variance(tree_variance, correlation, 8)


def _fewest_trees(g: Given, target: float) -> int:
    sizes, first = range(1, _MOST_TREES), _forests(g)[0]
    # A variance exactly on the target will do, which floats get wrong without this nudge.
    target *= 1 + 1e-10
    return sizes[bisect_left(sizes, True, key=lambda size: _variance(*first, size) <= target)]


def _variance(tree_variance: float, correlation: float, trees: int) -> float:
    covariance = np.full((trees, trees), correlation * tree_variance)
    np.fill_diagonal(covariance, tree_variance)
    weights = np.full(trees, 1 / trees)
    return float(weights @ covariance @ weights)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    between = step["floor"] < step["variance"] < g.tree_variance
    return {"the forest lies between its floor and one tree": between}
