from typing import Any

import numpy as np
from scipy.spatial import distance
from scipy.stats import multivariate_normal

from .family import NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    mean, covariance = np.array(g.mean, float), np.array(g.covariance, float)
    points, inverse = np.array(g.points, float), np.linalg.inv(covariance)
    return {
        "offsets": points - mean,
        "euclidean_distances": [distance.euclidean(point, mean) for point in points],
        "inverse": inverse,
        "distances": [distance.mahalanobis(point, mean, inverse) for point in points],
        "more_unusual": NAMES[multivariate_normal.logpdf(points, mean, covariance).argmin()],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    covariance = np.array(g.covariance, float)
    # What the student's inverse is in truth the inverse of.
    inverted = {
        "correlation-ignored": np.diag(covariance.diagonal()),
        "sign-kept": covariance * [[1, -1], [-1, 1]],
    }.get(slip, covariance)
    inverse = np.linalg.inv(inverted)
    metric = covariance if slip == "not-inverted" else inverse
    mean, *points = np.array([g.mean, *g.points], float)
    distances = np.array([distance.mahalanobis(point, mean, metric) for point in points])
    return {
        "inverse": inverse,
        "distances": distances**2 if slip == "no-root" else distances,
        "more_unusual": "equal" if np.ptp(distances) < 1e-9 else NAMES[distances.argmax()],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    narrow, wide = np.sqrt(np.linalg.eigvalsh(np.array(g.covariance, float)))
    spreads = np.divide(step["euclidean_distances"], step["distances"])
    return {
        "each distance is scaled by a spread between the principal axes'": bool(
            np.all((narrow - 1e-9 <= spreads) & (spreads <= wide + 1e-9))
        )
    }
