from bisect import bisect_left
from typing import Any

import numpy as np

from .family import Given

_MOST_TREES = 512


def expected(g: Given) -> dict[str, Any]:
    first, new = _forests(g)
    floor, new_variance = _floor(*first), _variance(*new, g.trees)
    fewest = (
        {"trees_needed": _fewest_trees(first, floor * (1 + float(g.margin)))} if first[1] else {}
    )
    return fewest | {
        "variance": _variance(*first, g.trees),
        "floor": floor,
        "new_variance": new_variance,
        "can_catch_up": floor < new_variance - 1e-9,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    first, new = _forests(g)
    if slip == "independent":
        # The slip leaves the count as it was.
        return {name: value for name, value in expected(g).items() if name == "trees_needed"} | {
            "variance": _variance(first[0], 0, g.trees),
            "floor": _floor(first[0], 0),
            "new_variance": _variance(new[0], 0, g.trees),
        }
    if slip == "margin-of-tree":
        return {"trees_needed": _fewest_trees(first, _floor(*first) + float(g.margin) * first[0])}
    # The floor, and on top of it a whole forest of independent trees.
    both = [_floor(*each) + _variance(each[0], 0, g.trees) for each in (first, new)]
    found = {"variance": both[0], "new_variance": both[1]}
    if g.correlation:
        found["trees_needed"] = _fewest_trees((first[0], 0), float(g.margin) * _floor(*first))
    return found


def _forests(g: Given) -> list[tuple[float, float]]:
    """A tree's variance and the trees' correlation, in the first forest and the new one."""
    lower = g.correlation / 2 if g.new_correlation is None else g.new_correlation
    new = float(g.new_tree_variance or g.tree_variance), float(lower)
    return [(float(g.tree_variance), float(g.correlation)), new]


def _floor(tree_variance: float, correlation: float) -> float:
    """The variance is linear in 1/B, so two sizes extrapolate to the limit."""
    return 2 * _variance(tree_variance, correlation, 16) - _variance(tree_variance, correlation, 8)


def _fewest_trees(forest: tuple[float, float], target: float) -> int:
    sizes = range(1, _MOST_TREES)
    # A variance exactly on the target will do, which floats get wrong without this nudge.
    target *= 1 + 1e-10
    return sizes[bisect_left(sizes, True, key=lambda size: _variance(*forest, size) <= target)]


def _variance(tree_variance: float, correlation: float, trees: int) -> float:
    covariance = np.full((trees, trees), correlation * tree_variance)
    np.fill_diagonal(covariance, tree_variance)
    weights = np.full(trees, 1 / trees)
    return float(weights @ covariance @ weights)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    between = step["floor"] <= step["variance"] <= g.tree_variance
    return {"the forest lies between its floor and one tree": between}
