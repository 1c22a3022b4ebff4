from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    points, offset = np.array([g.x, g.z], float), float(g.offset)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        polynomial = polynomial_kernel(points, degree=g.degree, gamma=1, coef0=offset)
        rbf = rbf_kernel(points, gamma=float(g.rbf_gamma))
    first, second = (_features(point, offset) for point in points)
    return {
        "polynomial_kernel": polynomial[0, 1],
        "features": first,
        "feature_distance": np.sum((first - second) ** 2),
        "rbf_kernel": rbf[0, 1],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    (x, z), offset = np.array([g.x, g.z], float), float(g.offset)
    if slip == "distance-not-squared":
        return {"rbf_kernel": np.exp(-float(g.rbf_gamma) * np.linalg.norm(x - z))}
    if slip == "no-root":
        # The features of a point of ones are the constants, which are then applied twice.
        return {"features": _features(x, offset) * _features(np.ones_like(x), offset)}
    if slip == "offset-outside":
        first, second = _features(x, 0), _features(z, 0)
        distance = np.sum((first - second) ** 2)
        return {"polynomial_kernel": first @ second + offset, "feature_distance": distance}
    first, second = _features(x, offset), _features(z, offset)
    return {"feature_distance": np.sum((first - second) ** 2) + first @ second}


def _features(point: Any, offset: float) -> Any:
    # With the offset's root as one more coordinate, the outer product is a feature map.
    padded = np.insert(point, 0, np.sqrt(offset))
    outer = np.outer(padded, padded)
    # It holds each mixed monomial twice; merging the two copies must keep their length.
    merged = np.hypot(np.triu(outer), np.tril(outer, -1).T) * np.sign(outer)
    inner = merged[1:, 1:]
    return np.array([*merged[0], *np.diag(inner), *inner[np.triu_indices(len(inner), 1)]])


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    length = np.sum(np.square(step["features"]))
    return {
        "the features' squared length is k(x, x)": abs(length - step["own_kernels"][0]) < 1e-6,
        "the RBF kernel lies between 0 and 1": 0 < step["rbf_kernel"] < 1,
    }
