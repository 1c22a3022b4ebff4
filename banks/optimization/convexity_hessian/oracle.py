from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _curvature(g)


def _curvature(g: Given, penalty_scale: float = 1) -> dict[str, Any]:
    size = len(g.point)
    hessian, origin = _hessians(g, np.array([g.point, [0] * size], float))
    signs = set(np.sign(np.linalg.eigvalsh(hessian).round(6)))
    kinds = {1: "positive", -1: "negative", 0: "indefinite"}
    # A search over a grid, which does not assume that the origin is the worst case.
    grid = np.array(list(product((-10, -1, 0, 1, 10), *[(-1, 0, 1)] * (size - 1))), float)
    own, added = _hessians(g, grid), _differenced(lambda w: (w**2).sum(-1), grid)

    def least(strength: float) -> float:
        return float(np.linalg.eigvalsh(own + strength * penalty_scale * added).min())

    steps = {
        "hessian": hessian,
        "determinant": np.linalg.det(hessian),
        "kind": "singular" if 0 in signs else kinds[sum(signs)],
        "eigenvalues": np.linalg.eigvalsh(origin),
        "is_convex": least(0) > -1e-6,
    }
    if size == 3:
        steps["leading_minor"] = np.linalg.det(hessian[:2, :2])
    if g.quartic >= 0:
        steps["fact.diagonal_misleads"] = min(g.squares) >= 0 and not steps["is_convex"]
        steps["penalty"] = max(0, brentq(lambda each: least(each) - g.least_curvature, -100, 100))
    return steps


def _hessians(g: Given, points: np.ndarray) -> np.ndarray:
    form = np.diag(np.array(g.squares, float))
    form[np.triu_indices(len(form), 1)] = [g.cross, *g.other_crosses]

    def loss(w: np.ndarray) -> Any:
        quadratic = ((w @ form) * w).sum(-1)
        return float(g.quartic) * w[..., 0] ** 4 + quadratic + float(g.linear) * w[..., 1]

    return _differenced(loss, points)


def _differenced(loss: Callable[[np.ndarray], Any], points: np.ndarray) -> np.ndarray:
    """Central differences at two widths, whose extrapolation is exact for a quartic."""

    def second(width: float) -> Any:
        moves = width * np.eye(points.shape[1])
        at, across, down = points[:, None, None], moves[None], moves[:, None]
        corners = (i * j * loss(at + i * across + j * down) for i in (-1, 1) for j in (-1, 1))
        return sum(corners) / (2 * width) ** 2

    return np.asarray((4 * second(1) - second(2)) / 3)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "squares-not-doubled":
        return _curvature(replace(g, squares=[each / 2 for each in g.squares]))
    if slip == "cross-halved":
        halves = [each / 2 for each in g.other_crosses]
        return _curvature(replace(g, cross=g.cross / 2, other_crosses=halves))
    if slip == "diagonal-only":
        uncrossed = replace(g, cross=0, other_crosses=[0] * len(g.other_crosses))
        return {"is_convex": _curvature(uncrossed)["is_convex"]}
    return _curvature(g, penalty_scale=0.5)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    curves_down = step["kind"] in ("negative", "indefinite")
    return {"a convex loss never curves downwards": not (step["is_convex"] and curves_down)}
