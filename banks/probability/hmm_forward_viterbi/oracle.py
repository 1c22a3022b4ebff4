from itertools import pairwise, product
from math import prod
from typing import Any

from .family import STATES, Given


def expected(g: Given) -> dict[str, Any]:
    """Enumerate every path, with no recursion."""
    joint = _paths(g, len(g.observations))
    final = [sum(p for path, p in joint.items() if path[-1] == j) for j in range(len(g.initial))]
    best = min(joint, key=lambda path: (-joint[path], path[::-1]))
    return {
        "first": list(_paths(g, 1).values()),
        "final": final,
        "likelihood": sum(joint.values()),
        "filtered": final[0] / sum(joint.values()),
        "path_probability": joint[best],
        "path": [STATES[j] for j in best],
    }


def _paths(g: Given, length: int) -> dict[tuple[int, ...], Any]:
    return {
        path: g.initial[path[0]]
        * prod(g.transitions[i][j] for i, j in pairwise(path))
        * prod(g.emissions[j][seen - 1] for j, seen in zip(path, g.observations, strict=False))
        for path in product(range(len(g.initial)), repeat=length)
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    ending = step["final"][STATES.index(step["path"][-1])]
    return {"the best path is one of those that end as it does": step["path_probability"] <= ending}
