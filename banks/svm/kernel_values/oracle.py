from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    points, offset = np.array([g.x, g.z], float), float(g.offset)
    gram = _gram(g, offset)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        rbf = rbf_kernel(points, gamma=float(g.rbf_gamma))
    found = {"polynomial_kernel": gram[0, 1], "rbf_kernel": rbf[0, 1]}
    if g.degree != 2:
        return found | {"feature_distance": _distance(gram)}
    first, second = (np.sqrt(float(g.amplitude)) * _features(point, offset) for point in points)
    return found | {"features": first, "feature_distance": np.sum((first - second) ** 2)}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    (x, z), offset = np.array([g.x, g.z], float), float(g.offset)
    if slip == "distance-not-squared":
        return {"rbf_kernel": np.exp(-float(g.rbf_gamma) * np.linalg.norm(x - z))}
    if slip == "no-root":
        # The features of a point of ones are the constants, which are then applied twice.
        constants = _features(np.ones_like(x), offset)
        return {"features": float(g.amplitude) * _features(x, offset) * constants}
    if slip == "offset-outside":
        gram = _gram(g, 0) + offset
        return {"polynomial_kernel": gram[0, 1], "feature_distance": _distance(gram)}
    right = expected(g)
    return {"feature_distance": right["feature_distance"] + right["polynomial_kernel"]}


def _gram(g: Given, offset: float) -> Any:
    with config_context(skip_parameter_validation=True, assume_finite=True):
        points = np.array([g.x, g.z], float)
        return float(g.amplitude) * polynomial_kernel(
            points, degree=g.degree, gamma=1, coef0=offset
        )


def _distance(gram: Any) -> Any:
    return np.array([1, -1]) @ gram @ [1, -1]


def _features(point: Any, offset: float) -> Any:
    # With the offset's root as one more coordinate, the outer product is a feature map.
    padded = np.insert(point, 0, np.sqrt(offset))
    outer = np.outer(padded, padded)
    # It holds each mixed monomial twice; merging the two copies must keep their length.
    merged = np.hypot(np.triu(outer), np.tril(outer, -1).T) * np.sign(outer)
    inner = merged[1:, 1:]
    return np.array([*merged[0], *np.diag(inner), *inner[np.triu_indices(len(inner), 1)]])


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    own = step["own_kernels"][0]
    length = np.sum(np.square(step["features"])) if g.degree == 2 else own
    return {
        "the features' squared length is k(x, x)": abs(length - own) < 1e-6,
        "the RBF kernel lies between 0 and 1": 0 < step["rbf_kernel"] <= 1,
    }
