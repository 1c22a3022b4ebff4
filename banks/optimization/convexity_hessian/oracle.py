from typing import Any

import numpy as np
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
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
    penalty[2, 0] = penalty[0, 2] = 1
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


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"a convex loss curves upwards": not step["is_convex"] or step["kind"] == "positive"}
