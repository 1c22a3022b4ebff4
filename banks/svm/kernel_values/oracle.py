from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    points = np.array([g.x, g.z], float)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        polynomial = polynomial_kernel(points, degree=g.degree, gamma=1, coef0=float(g.offset))
        rbf = rbf_kernel(points, gamma=float(g.rbf_gamma))
    # With the offset's root as one more coordinate, the outer product is a feature map.
    padded = np.insert(points, 0, np.sqrt(float(g.offset)), axis=1)
    first, second = (np.outer(point, point) for point in padded)
    # It holds each mixed monomial twice; merging the two copies must keep their length.
    merged = np.hypot(np.triu(first), np.tril(first, -1).T) * np.sign(first)
    inner = merged[1:, 1:]
    return {
        "polynomial_kernel": polynomial[0, 1],
        "features": [*merged[0], *np.diag(inner), *inner[np.triu_indices(len(inner), 1)]],
        "feature_distance": np.sum((first - second) ** 2),
        "rbf_kernel": rbf[0, 1],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    length = np.sum(np.square(step["features"]))
    return {
        "the features' squared length is k(x, x)": abs(length - step["own_kernels"][0]) < 1e-6,
        "the RBF kernel lies between 0 and 1": 0 < step["rbf_kernel"] < 1,
    }
