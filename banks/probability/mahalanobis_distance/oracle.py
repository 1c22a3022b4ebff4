from typing import Any

import numpy as np
from scipy.spatial import distance
from scipy.stats import multivariate_normal

from .family import NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    mean, covariance = np.array(g.mean, float), np.array(g.covariance, float)
    points, inverse = np.array(g.points, float), np.linalg.inv(covariance)
    return {
        "euclidean_distances": [distance.euclidean(point, mean) for point in points],
        "inverse": inverse,
        "distances": [distance.mahalanobis(point, mean, inverse) for point in points],
        "more_unusual": NAMES[multivariate_normal.logpdf(points, mean, covariance).argmin()],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    narrow, wide = np.sqrt(np.linalg.eigvalsh(np.array(g.covariance, float)))
    spreads = np.divide(step["euclidean_distances"], step["distances"])
    return {
        "each distance is scaled by a spread between the principal axes'": bool(
            np.all((narrow - 1e-9 <= spreads) & (spreads <= wide + 1e-9))
        )
    }
