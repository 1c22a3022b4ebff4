from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _curvature(g)


def _curvature(g: Given, penalty_scale: float = 1) -> dict[str, Any]:
    # Entry (i, j) is the coefficient of w1^i w2^j.
    loss = np.zeros((5, 3))
    loss[4, 0], loss[2, 0], loss[0, 2] = g.quartic, *g.squares
    loss[1, 1], loss[0, 1] = g.cross, g.linear
    hessian = _hessians(loss, np.array([g.point], float))[0]
    signs = set(np.sign(np.linalg.eigvalsh(hessian).round(9)))
    kinds = {1: "positive", -1: "negative", 0: "indefinite"}
    # A search over a grid, which does not assume that the origin is the worst case.
    grid = np.mgrid[-3:4, -1:2].reshape(2, -1).T
    penalty = np.zeros_like(loss)
    penalty[2, 0] = penalty[0, 2] = penalty_scale
    own, added = _hessians(loss, grid), _hessians(penalty, grid)

    def least(strength: float) -> float:
        return float(np.linalg.eigvalsh(own + strength * added).min())

    return {
        "hessian": hessian,
        "determinant": np.linalg.det(hessian),
        "kind": "singular" if 0 in signs else kinds[sum(signs)],
        "eigenvalues": np.linalg.eigvalsh(_hessians(loss, np.zeros((1, 2)))[0]),
        "is_convex": least(0) > -1e-9,
        "penalty": max(0, brentq(lambda each: least(each) - g.least_curvature, -100, 100)),
    }


def _hessians(coefficients: np.ndarray, points: np.ndarray) -> np.ndarray:
    derive, evaluate = np.polynomial.polynomial.polyder, np.polynomial.polynomial.polyval2d
    slopes = [derive(coefficients, axis=i) for i in (0, 1)]
    x, y = points.T
    return np.array([[evaluate(x, y, derive(each, axis=j)) for j in (0, 1)] for each in slopes]).T


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "squares-not-doubled":
        return _curvature(replace(g, squares=[each / 2 for each in g.squares]))
    if slip == "cross-halved":
        return _curvature(replace(g, cross=g.cross / 2))
    if slip == "diagonal-only":
        return {"is_convex": _curvature(replace(g, cross=0))["is_convex"]}
    return _curvature(g, penalty_scale=0.5)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"a convex loss curves upwards": not step["is_convex"] or step["kind"] == "positive"}
